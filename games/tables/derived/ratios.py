"""The means and shares of the statistics, and what must be counted for their intervals to be right.

The games of a duplicate block share their shuffles, so they are not independent: the block is one observation. The
variance of a ratio then needs sums over observations of hits², hits times trials, and trials². The counters here
hold how far those sums are from what independent trials would give, so they are zero where there are no blocks.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from games.rules.game import Game
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.moves import STAND, SWAP
from games.rules.packs import PACKS_KEPT
from games.rules.state import MOST_SEATS
from games.tables.derived import counters
from games.tables.derived.counters import Counter, Counts, Moments


class Trials:
    """What is divided by: the sum of some counters. `merged` is how many trials joined another's observation."""

    def __init__(self, *parts: Counter) -> None:
        self.parts = parts
        self.squares = Counter(f"blocks:{parts[0]}:nn", since=2)
        self.merged = Counter(f"blocks:{parts[0]}:merged", since=2)
        self.ratios: list[Ratio] = []

    def ratio(self, hits: Counter | Moments) -> "Ratio":
        total, squares = hits if isinstance(hits, Moments) else (hits, hits)
        xx, xn = (Counter(f"blocks:{total}:{name}", since=2, signed=True) for name in ("xx", "xn"))
        self.ratios.append(ratio := Ratio(self, total, squares, xx, xn))
        return ratio


class Ratio(NamedTuple):
    trials: Trials
    total: Counter
    # For a share, whose hits are 0 or 1, this is the total again.
    squares: Counter
    block_squares: Counter
    block_products: Counter
    # The trials whose outcome is not known. None of them is in a block.
    unknown: Counter | None = None


_players_games, _games = Trials(counters.GAMES), Trials(counters.GAMES)
_full_deals = Trials(counters.FULL_DEALS)

WIN_RATE = _players_games.ratio(counters.WINS)
MEAN_NET = _players_games.ratio(counters.NET)._replace(unknown=counters.GAMES_WITHOUT_NET)

MEAN_LENGTH = _games.ratio(counters.LENGTH)
MEAN_POT = _games.ratio(counters.POT)
MEAN_REENTRIES = _games.ratio(counters.REENTRIES)
NOBODY_OUT = Trials(counters.NOBODY_OUT, counters.SOMEBODY_OUT).ratio(counters.NOBODY_OUT)
_positions = {number: counters.position(number) for number in range(1, MOST_SEATS + 1)}
WINS_FROM = {number: _games.ratio(position.wins) for number, position in _positions.items()}
NET_FROM = {number: _games.ratio(position.net) for number, position in _positions.items()}
EXITS_FROM = {number: _full_deals.ratio(position.exits) for number, position in _positions.items()}


class CardRatios:
    """Those of one game's cards."""

    def __init__(self, game: SwappingGame[Any]) -> None:
        ranks, pack = game.pack.ranks, counters.pack_of(game)
        self.swaps = Trials(counters.swaps(pack))
        self.swapped = {card: _share(*(counters.turns(pack, card, move) for move in (SWAP, STAND))) for card in ranks}
        self.lost_after = {
            (card, move): _share(*(counters.outcomes(pack, card, move, lost) for lost in (True, False)))
            for card in ranks
            for move in (STAND, SWAP)
        }
        self.met = {card: self.swaps.ratio(counters.meetings(pack, card)) for card in game.shown_when_asked}


def _share(hits: Counter, misses: Counter) -> Ratio:
    return Trials(hits, misses).ratio(hits)


of_cards = lru_cache(maxsize=PACKS_KEPT)(CardRatios)


@lru_cache(maxsize=PACKS_KEPT)
def of_a_player(game: Game[Any]) -> tuple[Trials, ...]:
    cards = of_cards(game) if isinstance(game, SwappingGame) else None
    return _players_games, *(ratio.trials for ratio in (cards.swapped.values() if cards else ()))


@lru_cache(maxsize=PACKS_KEPT)
def of_a_table(game: Game[Any]) -> tuple[Trials, ...]:
    cards = of_cards(game) if isinstance(game, SwappingGame) else None
    own = (cards.swaps, *(ratio.trials for ratio in cards.lost_after.values())) if cards else ()
    return _games, _full_deals, NOBODY_OUT.trials, *own


def count_as_one_observation(counts: Counts, all_trials: tuple[Trials, ...]) -> None:
    """Add to the counts of one whole block what makes it one observation."""
    for trials in all_trials:
        count = 0
        for part in trials.parts:
            count += counts.get(part, 0)
        if count > 1:
            counts[trials.squares], counts[trials.merged] = count * count - count, count - 1
            for ratio in trials.ratios:
                if squares := counts.get(ratio.squares):
                    total = counts[ratio.total]
                    counts[ratio.block_squares], counts[ratio.block_products] = (
                        total * total - squares,
                        total * count - total,
                    )
