"""What a season's organisers may read of its members' bots. Every route and page that shows them any asks here.

That is the version which is entered, and those which have played, if the member was told so on entering and is
still in the club.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import Q

from games.accounts import permissions
from games.bots.registry import split_version
from games.clubs.models import Membership
from games.common.alphabet import alphabetical
from games.common.errors import ForbiddenError, NotFoundError
from games.common.language import _
from games.common.text import is_printable, quoted
from games.players.models import Entry, Player
from games.site.roles import Caller
from games.site.scopes import Reader
from tournaments.comparing.of_bots import LARGEST_FIELD
from tournaments.experiments import starting
from tournaments.experiments.models import Experiment
from tournaments.runs.models import entries_in
from tournaments.seasons import deadlines, entries, organising
from tournaments.seasons.models import Placing, Round, Season, SeasonEntry

# A comparison holds its games back from the day's allowance, which the rounds need too.
_GAMES_TO_COMPARE = 30_000


@dataclass
class Version:
    """One that may be read. `rounds` has the numbers of those that it played, and `faults` is its count in them."""

    player: Player
    number: int
    rounds: list[int] = field(default_factory=list)
    faults: int = 0

    @property
    def entry(self) -> Entry:
        return Entry(self.player, None if self.number == self.player.version else self.number)


@dataclass
class HandIn:
    """A member's. `current` is the entered version, and `graded` the last to play in a round that counts."""

    member: Membership
    entered: SeasonEntry | None = None
    current: Version | None = None
    graded: Version | None = None
    versions: dict[tuple[int, int], Version] = field(default_factory=dict)
    # The one that `entries/` lists: after the season's end, that which last played.
    shown: Version | None = None

    @property
    def who(self) -> str:
        username = self.member.user.username
        return f"{self.member.full_name} ({username})" if self.member.full_name else username

    def add(self, player: Player, number: int | None) -> Version:
        return self.versions.setdefault((player.pk, number or 1), Version(player, number or 1))


def of_season(season: Season, *, by: Caller) -> list[HandIn]:
    """One for each member, whether or not they have entered, by name."""
    permissions.check_may_organise(by, season.club)
    organising.check_takes_entries(season)
    return sorted(_of_season(season), key=lambda each: alphabetical(each.who))


def not_yet_played(season: Season, *, by: Caller) -> list[str]:
    """The members whose entered version has been in no round that counts."""
    return [each.who for each in of_season(season, by=by) if each.current and each.current is not each.graded]


def find(season: Season, slug: str, number: int | None = None, *, by: Caller) -> tuple[HandIn, Version]:
    return among(of_season(season, by=by), slug, number)


def among(hand_ins: Sequence[HandIn], slug: str, number: int | None = None) -> tuple[HandIn, Version]:
    for each in hand_ins:
        if version := _version_in(each, slug, number):
            return each, version
        if _version_in(each, slug, None):
            reason = _("Version {version} of {slug!r} is not handed in to this season.", version=number, slug=slug)
            raise ForbiddenError(reason, code="not_handed_in", field="version")
        if each.entered and each.entered.player.slug == slug:
            reason = _("It was entered before organisers could read entries, and is closed until it is entered again.")
            raise ForbiddenError(reason, code="not_handed_in")
    raise NotFoundError(_("No member has handed in {slug}.", slug=quoted(slug)), code="not_found")


def compare(season: Season, a: str, b: str, *, by: User) -> Experiment:
    """By the season's rules. The other seats are the house bots' if there are any."""
    hand_ins = of_season(season, by=by)
    one, other = (among(hand_ins, slug)[1].entry for slug in (a, b))
    return starting.compare_bots(
        by,
        a=one,
        b=other,
        field=entries_in(season.house_bots)[:LARGEST_FIELD],
        variant=organising.variant_of(season),
        table_size=table_size_of(season),
        max_games=_GAMES_TO_COMPARE,
        handed_in=are_of_one_season(one, other, Reader.of(by)),
    )


def table_size_of(season: Season) -> int:
    """Of its next round, which is the size that its networks are for."""
    return entries.table_size_for(season, max(season.entries.count() + len(season.house_bots), season.fewest_bots))


def private_entry_called(name: str, reader: Reader) -> Entry | None:
    """Somebody else's private bot that is handed in to the reader, by its slug or as `slug@VERSION`."""
    slug, number = split_version(name)
    others = Player.objects.unscoped().filter(private=True).exclude(space__user=reader.user_id)
    if is_printable(slug) and (player := others.filter(slug=slug).first()):
        for hand_ins in _in_seasons_with(player, reader):
            for version in filter(None, (_version_in(each, slug, number) for each in hand_ins)):
                return Entry(player, number) if number else version.entry
    return None


def are_of_one_season(a: Entry, b: Entry, reader: Reader) -> bool:
    """Whether both are handed in to a season that the reader organises."""
    wanted = {(each.player.pk, each.version) for each in (a, b)}
    return any(
        wanted <= {key for each in hand_ins for key in each.versions} for hand_ins in _in_seasons_with(a.player, reader)
    )


def _in_seasons_with(player: Player, reader: Reader) -> Iterator[list[HandIn]]:
    """The latest first."""
    clubs = Membership.objects.filter(user=reader.user_id or 0, role=Membership.Role.ORGANISER).values("club")
    entered = SeasonEntry.objects.filter(player=player).values("season")
    played = Placing.objects.filter(player=player, readable=True).values("round__season")
    seasons = Season.objects.visible_to(reader).filter(Q(pk__in=entered) | Q(pk__in=played), club__in=clubs)
    return map(_of_season, seasons.order_by("-pk"))


def _of_season(season: Season) -> list[HandIn]:
    members = season.club.memberships.select_related("user__space")
    by_space = {each.user.space.pk: HandIn(each) for each in members}
    placings = Placing.objects.filter(round__season=season, readable=True, left_out="")
    players = Player.objects.unscoped().filter(pk__in=placings.values("player"), space__in=by_space).in_bulk()
    played = placings.filter(player__in=players).exclude(round__status=Round.Status.SKIPPED).order_by("pk")
    for player_id, number, round_, status, faults in played.values_list(
        "player", "version", "round__number", "round__status", "faults"
    ):
        hand_in = by_space[players[player_id].space_id]
        version = hand_in.add(players[player_id], number)
        version.rounds.append(round_)
        version.faults += faults
        if status in (Round.Status.FINISHED, Round.Status.RUNNING):
            hand_in.graded = version
    entered = [row for row in entries.entries_of(season) if row.player.space_id in by_space]
    for row, entry in zip(entered, deadlines.as_handed_in(season, entered), strict=True):
        hand_in = by_space[row.player.space_id]
        hand_in.entered = row
        hand_in.current = hand_in.add(row.player, entry.version) if row.readable else None
    has_ended = season.status == Season.Status.ENDED
    for hand_in in by_space.values():
        hand_in.shown = (hand_in.graded if has_ended else None) or hand_in.current
    return list(by_space.values())


def _version_in(hand_in: HandIn, slug: str, number: int | None) -> Version | None:
    in_order = filter(None, (hand_in.shown, hand_in.current, *reversed(hand_in.versions.values())))
    return next((each for each in in_order if each.player.slug == slug and number in (None, each.number)), None)
