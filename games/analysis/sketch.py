"""What some hundreds of games by a definition look like, before anybody plays it."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from games.bots.registry import BUILT_IN
from games.bots.runner import play_game
from games.common.intervals import Clustered, Interval, mean_interval
from games.rules.deals import deals_of
from games.rules.registry import game_of
from games.rules.relatives.events import lives_lost_in
from games.rules.relatives.options import RelativeRules

GAMES = 300
BOT = "reckoner"
_SEATS = 4
# Somebody is waiting, so a game that is very long is played fewer times.
_MOST_DEALS = 8000


class Sketch(NamedTuple):
    """The dealer's edge is how many fewer lives they lose in a deal than another player does."""

    games: int
    seats: int
    mean_deals: float
    mean_deals_ci95: Interval | None
    fewest_deals: int
    most_deals: int
    dealer_loses: float
    others_lose: float
    edge_ci95: Interval | None

    @property
    def edge(self) -> float:
        return self.others_lose - self.dealer_loses


def sketch_of(rules: RelativeRules) -> Sketch:
    """The same definition always gives the same figures."""
    seats = min(_SEATS, game_of(rules).table_sizes[-1])
    # For each game: its deals, and the sum over them of the dealer's edge.
    games: list[tuple[int, Fraction]] = []
    deals = dealers = 0
    while len(games) < GAMES and deals < _MOST_DEALS:
        played = list(deals_of(play_game(rules, [BUILT_IN[BOT]] * seats, f"sketch/{len(games)}").events))
        edge = Fraction()
        for deal in played:
            lost: Counter[int] = lives_lost_in(deal.events)
            own = lost[deal.begun.dealer]
            edge += Fraction(lost.total() - own, len(deal.begun.seats) - 1) - own
            dealers += own
        games.append((len(played), edge))
        deals += len(played)

    lengths, edges = [length for length, _ in games], sum(edge for _, edge in games)
    squares = sum(length**2 for length in lengths)
    # The deals of one game are not independent, so each game is one observation.
    clustered = Clustered(
        groups=len(games),
        trials=deals,
        total=edges,
        total_squared=sum(edge**2 for _, edge in games),
        total_by_trials=sum(length * edge for length, edge in games),
        trials_squared=squares,
    )
    return Sketch(
        games=len(games),
        seats=seats,
        mean_deals=deals / len(games),
        mean_deals_ci95=mean_interval(len(games), deals, squares),
        fewest_deals=min(lengths),
        most_deals=max(lengths),
        dealer_loses=dealers / deals,
        others_lose=float((dealers + edges) / deals),
        edge_ci95=clustered.mean_interval(),
    )
