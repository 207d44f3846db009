"""Statistics, read from the tallies. Money is in stakes, so that tables of any stake add up."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Right
from django.db.models.lookups import LessThanOrEqual
from msgspec import Struct

from games.accounts.permissions import may_see_how_it_plays
from games.common.intervals import Interval, ratio, rounded
from games.players.models import Player
from games.rules.cards import PackCard
from games.rules.events import UNKNOWN
from games.rules.one_card.moves import STAND, SWAP
from games.rules.options import Options
from games.rules.registry import GAMES
from games.site.db.paging import Cursor, Page, page_of_ranking
from games.spaces.models import Space
from games.stats.models import Activity, Tally, Total
from games.stats.sums import Share, Sums
from games.tables.derived import counters, ratios
from games.tables.derived.counters import WHOLE_TABLE
from games.tables.models import is_no_rerun, is_shown
from games.tables.search import Search, given
from games.variants.models import Ruleset, Variant

_NO_SHARE = Share(0, 0, None, None)
# What players can be ordered by. None is unknown.
FIGURES: dict[str, Callable[[Sums], float | None]] = {
    "games": lambda sums: sums[counters.GAMES],
    "wins": lambda sums: sums[counters.WINS],
    "win_rate": lambda sums: ratio(sums[counters.WINS], sums[counters.GAMES]),
    "net": lambda sums: (
        None
        if sums[counters.GAMES] == sums[counters.GAMES_WITHOUT_NET] > 0
        else rounded(sums.stakes(counters.NET.total))
    ),
    "mean_net": lambda sums: ratio(
        sums.stakes(counters.NET.total), sums[counters.GAMES] - sums[counters.GAMES_WITHOUT_NET]
    ),
    "mean_place": lambda sums: ratio(sums[counters.PLACES], sums[counters.GAMES]),
}


class ReentryReturn(Struct):
    """Over the finished `games` with a re-entry: the stakes paid from the first one on, and those taken."""

    count: int
    games: int
    wins: int
    paid: float
    taken: float
    net: float


class PlayerStats(Struct):
    """`games`, `wins` and nets are of finished games only. `swaps` is how often each card was offered at a turn.

    A game of which only the places are known is left out of the nets, which are null if that leaves none.
    `swaps` is of one-card Kille, unless the filters name one of its relatives. For somebody else's private bot it is
    empty. `lives_lost` is by cause, in the games with lives. The exits and the lives that were lost for no known
    cause are counted apart.
    """

    player: str
    name: str
    games: int
    wins: int
    win_rate: float | None
    win_rate_ci95: Interval | None
    net: float | None
    mean_net: float | None
    mean_net_ci95: Interval | None
    mean_place: float | None
    deals: int
    exits: dict[str, int]
    reentry: ReentryReturn
    swaps: dict[str, Share]
    lives_lost: dict[str, int]
    exits_of_unknown_cause: int
    lives_lost_of_unknown_cause: int


class CardStats(Struct):
    """How often a player went out after each choice with this card, and how many swaps met its power.

    In a game with lives it is how often they lost a life.
    """

    card: PackCard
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
    """One set of rules, under the oldest variant that has them. Means are for a finished game.

    A deal whose play is not known counts in `deals`, and not in `endings`.
    """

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


def ranking(search: Search, ordering: str = "-games", min_games: int = 0) -> list[int]:
    """The ids of the players. Of two with the same figure the older is first, and those without it come last."""
    if ordering.endswith("games") and search == Search(reader=search.reader):
        played = Activity.summed_for(search.reader).values("player_id").annotate(in_all=Sum("games"))
        in_order = played.filter(in_all__gte=min_games).order_by(ordering.replace("games", "in_all"), "player_id")
        return list(in_order.values_list("player_id", flat=True))
    tallies = _tallies(search)
    tallies = tallies.filter(player_id=search.player.pk) if search.player else tallies.exclude(player_id=WHOLE_TABLE)
    figure, sign = FIGURES[ordering.lstrip("-")], -1 if ordering.startswith("-") else 1
    figures = {
        each: figure(own) for each, own in _sums(tallies, "player_id").items() if own[counters.GAMES] >= min_games
    }
    return sorted(figures, key=lambda each: (figures[each] is None, sign * (figures[each] or 0), each))


def players(search: Search, ids: Sequence[int]) -> list[PlayerStats]:
    """Those of them who have played, in the same order."""
    sums = _sums(_tallies(search).filter(player_id__in=ids), "player_id")
    found = Player.objects.unscoped().defer("games", "created_at").in_bulk(sums)
    return [_player(found[each], sums[each], search) for each in ids if each in found]


def page_of_players(search: Search, *, cursor: Cursor | None, size: int, **order: Any) -> Page[PlayerStats]:
    page = page_of_ranking(lambda: ranking(search, **order), cursor=cursor, size=size)
    return Page(players(search, page.rows), page.next, page.previous)


def cards(search: Search) -> list[CardStats]:
    sums = Sums()
    for row in _of_tables(search).values_list("ruleset__game", "stake", "counts"):
        sums.add(*row)

    own = ratios.of_cards(search.game_of_cards)
    return [
        CardStats(
            card,
            sums.share(own.lost_after[card, STAND]),
            sums.share(own.lost_after[card, SWAP]),
            sums.share(own.met[card]) if card in own.met else None,
        )
        for card in own.swapped
    ]


def seats(search: Search) -> list[SeatStats]:
    sums: defaultdict[tuple[str, int], Sums] = defaultdict(Sums)
    tallies = _of_tables(search)
    if not (search.variant or search.rules_of):
        # A user's own game says nothing of the seats in the one that it began as.
        tallies = tallies.filter(ruleset__own_cards=None)
    for game, size, stake, counts in tallies.values_list("ruleset__game", "size", "stake", "counts"):
        if counts:
            sums[game, size].add(game, stake, counts)
    order = sorted(sums, key=lambda key: (list(GAMES).index(key[0]), key[1]))
    return [_seat(game, size, position, sums[game, size]) for game, size in order for position in range(1, size + 1)]


def variants(search: Search) -> list[VariantStats]:
    sums = _sums(_of_tables(search), "ruleset_id")
    # Presets come last here, so that their slugs win.
    named = Variant.objects.visible_to(search.reader).filter(ruleset__in=sums).order_by("-pk")
    slugs = {variant.ruleset_id: variant.slug for variant in sorted(named, key=lambda each: each.is_preset)}
    return [
        _variant(ruleset, slugs.get(ruleset.pk), sums[ruleset.pk])
        for ruleset in Ruleset.objects.filter(pk__in=sums).order_by("pk")
    ]


def _tallies(search: Search) -> QuerySet[Any]:
    """The totals where those will do, since tallies grow with every day and tournament."""
    # The terms that are implied are what lets SQLite use the partial indexes, and they keep the two sums out.
    fitting = [Q(space_id=each, space_id__gt=Space.SITE) for each in search.spaces]
    fitting += [search.kind_of_table, given(ruleset__game=search.game)]
    if not (search.tournament or search.since or search.until):
        totals = Total.objects.visible_to(search.reader) if search.spaces else Total.summed_for(search.reader)
        return totals.filter(*fitting)
    if search.tournament:
        fitting.append(Q(tournament_id=search.tournament, tournament_id__gt=0))
    else:
        fitting.append(is_no_rerun())
    if search.since or search.until:
        since, until = str(search.since or date.min), str(search.until or date.max)
        # A tally of several days sorts by the earliest, and ends with the latest.
        fitting.append(Q(LessThanOrEqual(Right("day", len(until)), until), day__range=(since, until)))
    return Tally.objects.visible_to(search.reader).filter(*fitting, is_shown())


def _of_tables(search: Search) -> QuerySet[Any]:
    return _tallies(search).filter(player_id=WHOLE_TABLE)


def _sums(tallies: QuerySet[Any], by: str) -> dict[int, Sums]:
    sums: defaultdict[int, Sums] = defaultdict(Sums)
    for group, game, stake, counts in tallies.values_list(by, "ruleset__game", "stake", "counts"):
        if counts:
            sums[group].add(game, stake, counts)
    return sums


def _player(player: Player, sums: Sums, search: Search) -> PlayerStats:
    figures: dict[str, Any] = {name: figure(sums) for name, figure in FIGURES.items()}
    paid, taken = sums.stakes(counters.REENTRY_PAID), sums.stakes(counters.REENTRY_TAKEN)
    game = search.game_of_cards
    own = [game.pack.by_key.get(cause, cause) for cause in game.causes] if game.default_rules.is_own else None
    is_open = may_see_how_it_plays(search.reader, player)
    swaps = ratios.of_cards(game).swapped if is_open else {}
    return PlayerStats(
        player=player.slug,
        name=player.label,
        **figures,
        win_rate_ci95=sums.share(ratios.WIN_RATE).rate_ci95,
        mean_net_ci95=sums.interval(ratios.MEAN_NET, money=True),
        deals=sums[counters.DEALS],
        exits={cause: sums[counters.exits(cause)] for cause in own or sums.causes},
        reentry=ReentryReturn(
            sums[counters.REENTRY_COUNT],
            sums[counters.REENTRY_GAMES],
            sums[counters.REENTRY_WINS],
            rounded(paid),
            rounded(taken),
            rounded(taken - paid),
        ),
        swaps={card: sums.share(swapped) for card, swapped in swaps.items()},
        lives_lost={cause: sums[counters.lives_lost(cause)] for cause in own or sums.causes_of_lost_lives},
        exits_of_unknown_cause=sums[counters.exits(UNKNOWN)],
        lives_lost_of_unknown_cause=sums[counters.lives_lost(UNKNOWN)],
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
        win_rate_ci95=sums.share(ratios.WINS_FROM[position]).rate_ci95,
        mean_net=ratio(sums.stakes(here.net.total), games),
        mean_net_ci95=sums.interval(ratios.NET_FROM[position], money=True),
        exits=sums.share(ratios.EXITS_FROM[position]) if sums.causes else _NO_SHARE,
    )


def _variant(ruleset: Ruleset, slug: str | None, sums: Sums) -> VariantStats:
    games = sums[counters.GAMES]
    endings = {ending: sums[counters.endings(ending)] for ending in GAMES[ruleset.game].endings}
    return VariantStats(
        variant=slug,
        game=ruleset.game,
        rules=ruleset.rules().essence,
        games=games,
        deals=sum(endings.values()) + sums[counters.endings(UNKNOWN)],
        mean_deals=ratio(sums[counters.LENGTH.total], games),
        mean_deals_ci95=sums.interval(ratios.MEAN_LENGTH),
        mean_pot=ratio(sums.stakes(counters.POT.total), games),
        mean_pot_ci95=sums.interval(ratios.MEAN_POT, money=True),
        reentries=sums[counters.REENTRIES.total],
        mean_reentries=ratio(sums[counters.REENTRIES.total], games),
        mean_reentries_ci95=sums.interval(ratios.MEAN_REENTRIES),
        nobody_out=sums.share(ratios.NOBODY_OUT) if sums.causes else _NO_SHARE,
        endings=endings,
    )
