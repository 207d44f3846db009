"""Statistics, read from the tallies. Money is in stakes, so that tables of any stake add up."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from fractions import Fraction

from django.db.models import QuerySet
from msgspec import Struct

from games.common.intervals import Interval, mean_interval, ratio, rounded, share_interval
from games.history.tallies import WHOLE_TABLE
from games.models import Player, Ruleset, Tally, Variant
from games.rules.card_names import NAMES
from games.rules.cards import Card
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
        self._by_stake: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self._games: set[str] = set()

    @property
    def causes(self) -> list[str]:
        """The ways of going out in the games that were counted."""
        return [cause for game in GAMES.values() if game.key in self._games for cause in game.causes]

    def add(self, game: str, stake: int, counts: dict[str, int]) -> None:
        self._games.add(game)
        self._by_stake[stake].update(counts)

    def __getitem__(self, name: str) -> int:
        return sum(counts[name] for counts in self._by_stake.values())

    def stakes(self, name: str, power: int = 1) -> Fraction:
        return sum((Fraction(counts[name], stake**power) for stake, counts in self._by_stake.items()), Fraction())

    def money_interval(self, name: str, count: int) -> Interval | None:
        return mean_interval(count, self.stakes(name), self.stakes(f"{name}:squared", 2))

    def count_interval(self, name: str, count: int) -> Interval | None:
        return mean_interval(count, self[name], self[f"{name}:squared"])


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

    def out_after(card: Card, move: str) -> Share:
        out = sums[f"turn:{card}:{move}:out"]
        return _share(out, out + sums[f"turn:{card}:{move}:in"])

    return [
        CardStats(
            card,
            out_after(card, "stand"),
            out_after(card, "swap"),
            _share(sums[f"met:{card}"], sums["swaps"]) if NAMES[card].call else None,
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
    games, wins = sums["games"], sums["wins"]
    paid, taken = sums.stakes("reentry:paid"), sums.stakes("reentry:taken")
    swapped = {card: sums[f"turn:{card}:swap"] for card in Card}
    return PlayerStats(
        player=player.slug,
        name=player.name,
        games=games,
        wins=wins,
        win_rate=ratio(wins, games),
        win_rate_ci95=share_interval(wins, games),
        net=rounded(sums.stakes("net")),
        mean_net=ratio(sums.stakes("net"), games),
        mean_net_ci95=sums.money_interval("net", games),
        mean_place=ratio(sums["places"], games),
        deals=sums["deals"],
        exits={cause: sums[f"exit:{cause}"] for cause in sums.causes},
        reentry=ReentryReturn(
            sums["reentry:count"],
            sums["reentry:games"],
            sums["reentry:wins"],
            rounded(paid),
            rounded(taken),
            rounded(taken - paid),
        ),
        swaps={card.value: _share(count, count + sums[f"turn:{card}:stand"]) for card, count in swapped.items()},
    )


def _seat(game: str, size: int, position: int, sums: Sums) -> SeatStats:
    games, wins, net = sums["games"], sums[f"position:{position}:wins"], f"position:{position}:net"
    return SeatStats(
        game=game,
        table_size=size,
        position=position,
        dealer=position == size,
        games=games,
        wins=wins,
        win_rate=ratio(wins, games),
        win_rate_ci95=share_interval(wins, games),
        mean_net=ratio(sums.stakes(net), games),
        mean_net_ci95=sums.money_interval(net, games),
        exits=_share(sums[f"position:{position}:exits"], sums["full_deals"] if sums.causes else 0),
    )


def _variant(ruleset: Ruleset, slug: str | None, sums: Sums) -> VariantStats:
    games, nobody_out = sums["games"], sums["played_out:nobody_out"]
    endings = {ending: sums[f"ending:{ending}"] for ending in GAMES[ruleset.game].endings}
    return VariantStats(
        variant=slug,
        game=ruleset.game,
        rules=ruleset.rules().essence,
        games=games,
        deals=sum(endings.values()),
        mean_deals=ratio(sums["length"], games),
        mean_deals_ci95=sums.count_interval("length", games),
        mean_pot=ratio(sums.stakes("pot"), games),
        mean_pot_ci95=sums.money_interval("pot", games),
        reentries=sums["reentries"],
        mean_reentries=ratio(sums["reentries"], games),
        mean_reentries_ci95=sums.count_interval("reentries", games),
        nobody_out=_share(nobody_out, nobody_out + sums["played_out:somebody_out"]) if sums.causes else _share(0, 0),
        endings=endings,
    )
