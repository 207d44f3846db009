"""Statistics, read from the tallies. Money is in stakes, so that tables of any stake add up."""

import collections
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from django.db.models import QuerySet
from msgspec import Struct

from games.common.intervals import Interval, mean_interval, ratio, rounded, share_interval
from games.history import counters
from games.history.counters import Counter, Moments
from games.history.tallies import WHOLE_TABLE
from games.models import Player, Ruleset, Tally, Variant
from games.rules.card_names import NAMES
from games.rules.cards import Card
from games.rules.moves import Move
from games.rules.one_card.moves import STAND, SWAP
from games.rules.options import Options
from games.rules.registry import GAMES


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which tables to count. A variant stands for its rules; days are in UTC, both ends included."""

    variant: Variant | None = None
    game: str | None = None
    table_size: int | None = None
    tournament: int | None = None
    since: date | None = None
    until: date | None = None

    def tallies(self) -> QuerySet[Tally]:
        filters = {
            "ruleset": self.variant and self.variant.ruleset_id,
            "ruleset__game": self.game,
            "size": self.table_size,
            "tournament_id": self.tournament,
            "day__gte": self.since and self.since.isoformat(),
            "day__lte": self.until and self.until.isoformat(),
        }
        tallies = Tally.objects.filter(**{name: value for name, value in filters.items() if value is not None})
        return tallies.exclude(day="") if self.until else tallies


class Sums:
    """Tallies added up, kept apart by stake until money is asked for."""

    def __init__(self) -> None:
        self._by_stake: defaultdict[int, collections.Counter[str]] = defaultdict(collections.Counter)
        self._games: set[str] = set()

    @property
    def causes(self) -> list[str]:
        """The ways of going out in the games that were counted."""
        return [cause for game in GAMES.values() if game.key in self._games for cause in game.causes]

    def add(self, game: str, stake: int, counts: dict[str, int]) -> None:
        self._games.add(game)
        self._by_stake[stake].update(counts)

    def __getitem__(self, counter: Counter) -> int:
        return sum(counts[counter] for counts in self._by_stake.values())

    def stakes(self, counter: Counter, power: int = 1) -> Fraction:
        return sum((Fraction(counts[counter], stake**power) for stake, counts in self._by_stake.items()), Fraction())

    def money_interval(self, money: Moments, count: int) -> Interval | None:
        return mean_interval(count, self.stakes(money.total), self.stakes(money.squares, 2))

    def count_interval(self, moments: Moments, count: int) -> Interval | None:
        return mean_interval(count, self[moments.total], self[moments.squares])


class Share(Struct):
    """`count` times out of `of`."""

    count: int
    of: int
    rate: float | None
    rate_ci95: Interval | None


class ReentryReturn(Struct):
    """Over the finished `games` with a re-entry: the stakes paid from the first one on, and those taken."""

    count: int
    games: int
    wins: int
    paid: float
    taken: float
    net: float


class PlayerStats(Struct):
    """`games`, `wins` and nets are of finished games only. `swaps` is how often each card was offered at a turn."""

    player: str
    name: str
    games: int
    wins: int
    win_rate: float | None
    win_rate_ci95: Interval | None
    net: float
    mean_net: float | None
    mean_net_ci95: Interval | None
    mean_place: float | None
    deals: int
    exits: dict[str, int]
    reentry: ReentryReturn
    swaps: dict[str, Share]


class CardStats(Struct):
    """How often a player went out after each choice with this card, and how many swaps met its power."""

    card: Card
    out_after_standing: Share
    out_after_swapping: Share
    met: Share | None


class SeatStats(Struct):
    """Position 1 is on the dealer's left. Games go by the first deal; `exits` by deals with every seat in."""

    game: str
    table_size: int
    position: int
    dealer: bool
    games: int
    wins: int
    win_rate: float | None
    win_rate_ci95: Interval | None
    mean_net: float | None
    mean_net_ci95: Interval | None
    exits: Share


class VariantStats(Struct):
    """One set of rules, under the oldest variant that has them. Means are for a finished game."""

    variant: str | None
    game: str
    rules: Options
    games: int
    deals: int
    mean_deals: float | None
    mean_deals_ci95: Interval | None
    mean_pot: float | None
    mean_pot_ci95: Interval | None
    reentries: int
    mean_reentries: float | None
    mean_reentries_ci95: Interval | None
    nobody_out: Share
    endings: dict[str, int]


def players(selection: Selection, player: Player | None = None) -> list[PlayerStats]:
    """The players, those with the most games first."""
    tallies = (
        selection.tallies().filter(player_id=player.pk)
        if player
        else selection.tallies().exclude(player_id=WHOLE_TABLE)
    )
    sums = _sums(tallies, "player_id")
    found = Player.objects.filter(pk__in=tallies.values("player_id")).only("slug", "name")
    rows = [_player(each, sums[each.pk]) for each in found if each.pk in sums]
    return sorted(rows, key=lambda row: (-row.games, row.player))


def cards(selection: Selection) -> list[CardStats]:
    sums = Sums()
    for row in _of_tables(selection).values_list("ruleset__game", "stake", "counts"):
        sums.add(*row)

    def out_after(card: Card, move: Move) -> Share:
        out = sums[counters.outcomes(card, move, True)]
        return _share(out, out + sums[counters.outcomes(card, move, False)])

    return [
        CardStats(
            card,
            out_after(card, STAND),
            out_after(card, SWAP),
            _share(sums[counters.meetings(card)], sums[counters.SWAPS]) if NAMES[card].call else None,
        )
        for card in Card
    ]


def seats(selection: Selection) -> list[SeatStats]:
    sums: defaultdict[tuple[str, int], Sums] = defaultdict(Sums)
    for game, size, stake, counts in _of_tables(selection).values_list("ruleset__game", "size", "stake", "counts"):
        if counts:
            sums[game, size].add(game, stake, counts)
    order = sorted(sums, key=lambda key: (list(GAMES).index(key[0]), key[1]))
    return [_seat(game, size, position, sums[game, size]) for game, size in order for position in range(1, size + 1)]


def variants(selection: Selection) -> list[VariantStats]:
    sums = _sums(_of_tables(selection), "ruleset_id")
    # Presets come last here, so that their slugs win.
    named = Variant.objects.filter(ruleset__in=sums).order_by("-pk")
    slugs = {variant.ruleset_id: variant.slug for variant in sorted(named, key=lambda each: each.owner_id is None)}
    return [
        _variant(ruleset, slugs.get(ruleset.pk), sums[ruleset.pk])
        for ruleset in Ruleset.objects.filter(pk__in=sums).order_by("pk")
    ]


def _of_tables(selection: Selection) -> QuerySet[Tally]:
    return selection.tallies().filter(player_id=WHOLE_TABLE)


def _sums(tallies: QuerySet[Tally], by: str) -> dict[int, Sums]:
    sums: defaultdict[int, Sums] = defaultdict(Sums)
    for group, game, stake, counts in tallies.values_list(by, "ruleset__game", "stake", "counts"):
        if counts:
            sums[group].add(game, stake, counts)
    return sums


def _share(count: int, of: int) -> Share:
    return Share(count, of, ratio(count, of), share_interval(count, of))


def _player(player: Player, sums: Sums) -> PlayerStats:
    games, wins = sums[counters.GAMES], sums[counters.WINS]
    paid, taken = sums.stakes(counters.REENTRY_PAID), sums.stakes(counters.REENTRY_TAKEN)
    swapped = {card: sums[counters.turns(card, SWAP)] for card in Card}
    return PlayerStats(
        player=player.slug,
        name=player.name,
        games=games,
        wins=wins,
        win_rate=ratio(wins, games),
        win_rate_ci95=share_interval(wins, games),
        net=rounded(sums.stakes(counters.NET.total)),
        mean_net=ratio(sums.stakes(counters.NET.total), games),
        mean_net_ci95=sums.money_interval(counters.NET, games),
        mean_place=ratio(sums[counters.PLACES], games),
        deals=sums[counters.DEALS],
        exits={cause: sums[counters.exits(cause)] for cause in sums.causes},
        reentry=ReentryReturn(
            sums[counters.REENTRY_COUNT],
            sums[counters.REENTRY_GAMES],
            sums[counters.REENTRY_WINS],
            rounded(paid),
            rounded(taken),
            rounded(taken - paid),
        ),
        swaps={card.value: _share(count, count + sums[counters.turns(card, STAND)]) for card, count in swapped.items()},
    )


def _seat(game: str, size: int, position: int, sums: Sums) -> SeatStats:
    here = counters.position(position)
    games, wins = sums[counters.GAMES], sums[here.wins]
    return SeatStats(
        game=game,
        table_size=size,
        position=position,
        dealer=position == size,
        games=games,
        wins=wins,
        win_rate=ratio(wins, games),
        win_rate_ci95=share_interval(wins, games),
        mean_net=ratio(sums.stakes(here.net.total), games),
        mean_net_ci95=sums.money_interval(here.net, games),
        exits=_share(sums[here.exits], sums[counters.FULL_DEALS] if sums.causes else 0),
    )


def _variant(ruleset: Ruleset, slug: str | None, sums: Sums) -> VariantStats:
    games, nobody_out = sums[counters.GAMES], sums[counters.NOBODY_OUT]
    endings = {ending: sums[counters.endings(ending)] for ending in GAMES[ruleset.game].endings}
    return VariantStats(
        variant=slug,
        game=ruleset.game,
        rules=ruleset.rules().essence,
        games=games,
        deals=sum(endings.values()),
        mean_deals=ratio(sums[counters.LENGTH.total], games),
        mean_deals_ci95=sums.count_interval(counters.LENGTH, games),
        mean_pot=ratio(sums.stakes(counters.POT.total), games),
        mean_pot_ci95=sums.money_interval(counters.POT, games),
        reentries=sums[counters.REENTRIES.total],
        mean_reentries=ratio(sums[counters.REENTRIES.total], games),
        mean_reentries_ci95=sums.count_interval(counters.REENTRIES, games),
        nobody_out=_share(nobody_out, nobody_out + sums[counters.SOMEBODY_OUT]) if sums.causes else _share(0, 0),
        endings=endings,
    )
