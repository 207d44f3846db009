"""Who has handed in what, and the faults of a version, for the API, the pages and the zip."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from games.bots.scripts.trial import Trial
from games.common.times import Instant
from games.players.faults import in_words
from games.players.models import Player
from games.players.trials import trials_in
from games.site.replies import reply
from tournaments.seasons import deadlines, organising
from tournaments.seasons.hand_ins import HandIn, Version
from tournaments.seasons.models import Season
from tournaments.seasons.replies import entry_infos


class ReadableVersion(Struct):
    """`rounds` has the numbers of those that it played, and `faults` is its count in them."""

    player: str
    version: int
    rounds: list[int]
    faults: int


class HandInInfo(Struct, kw_only=True):
    """A member's entry. `player` is null if they have none, and `closes_at` is their own hand-in time.

    `trial` is null unless it is a script that you may read. It has `failed` if it had a fault, or a move took more
    than the season's fuel. `versions` are all that you may read.
    """

    member: str
    role: str
    full_name: str | None
    reference: str | None
    closes_at: Instant | None
    has_more_time: bool
    versions: list[ReadableVersion]
    player: str | None = None
    version: int | None = None
    entered_at: Instant | None = None
    pinned: bool = False
    readable: bool = False
    trial: Literal["passed", "failed", "untried"] | None = None
    left_out: str | None = None
    warning: str | None = None


class EntryFault(Struct):
    """`round` is the number of the round that it came in, or null for the trial.

    The view and what was printed are left out, since they would show the cards of a round's secret games.
    """

    round: int | None
    kind: str
    message: str
    line: int | None
    traceback: str
    count: int


def hand_in_infos(season: Season, hand_ins: Sequence[HandIn]) -> list[HandInInfo]:
    entered, times = [each.entered for each in hand_ins if each.entered], deadlines.Times(season)
    entries = dict(zip(entered, entry_infos(season, entered), strict=True))
    trials = trials_in(organising.variant_of(season).game, [each.current.entry for each in hand_ins if each.current])
    infos = []
    for each in hand_ins:
        member = each.member
        info = HandInInfo(
            member=member.user.username,
            role=str(member.role),
            full_name=member.full_name or None,
            reference=member.reference or None,
            closes_at=times.of(member.user_id),
            has_more_time=member.user_id in times.extended,
            versions=[ReadableVersion(v.player.slug, v.number, v.rounds, v.faults) for v in each.versions.values()],
        )
        if each.entered:
            for name in ("player", "version", "entered_at", "pinned", "readable", "left_out", "warning"):
                setattr(info, name, getattr(entries[each.entered], name))
        if each.current and each.current.player.kind == Player.Kind.SCRIPT:
            info.trial = _verdict(trials.get(each.current.entry), has_a_warning=bool(info.warning))
        infos.append(info)
    return infos


def faults_of(season: Season, version: Version) -> list[EntryFault]:
    """Of its trial in the season's game, and of the season's rounds. Those of any other games are its owner's alone."""
    trial = trials_in(organising.variant_of(season).game, [version.entry]).get(version.entry)
    rounds = dict(
        season.rounds.filter(number__in=version.rounds, tournament__isnull=False).values_list("tournament", "number")
    )
    stored = version.player.faults.filter(version=version.number, tournament_id__in=rounds).defer("view", "printed")
    return [
        *(reply(EntryFault, each, round=None, **in_words(each)) for each in (trial.faults if trial else ())),
        *(
            reply(EntryFault, each, round=rounds[each.tournament_id or 0], **in_words(each))
            for each in stored.order_by("pk")
        ),
    ]


def _verdict(trial: Trial | None, *, has_a_warning: bool) -> Literal["passed", "failed", "untried"]:
    if trial is None:
        return "untried"
    return "failed" if trial.faults or has_a_warning else "passed"
