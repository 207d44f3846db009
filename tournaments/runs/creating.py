"""Checking a tournament's settings, choosing its space, and making it."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.contrib.auth.models import AnonymousUser, User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.accounts.users import local_user
from games.common import limits
from games.common.errors import InvalidError
from games.common.language import _, translatable
from games.players.bots import check_fits, check_plays
from games.players.models import Entry, Player
from games.rules.registry import check_size, game_of
from games.site import roles
from games.spaces.models import Space
from games.tables.seating import copies
from games.variants.models import Variant
from games.variants.variants import hold
from tournaments.runs.models import Entrant, Setup, Tournament
from tournaments.schedules.models import Schedule
from tournaments.scoring.pairing import default_table_size, plan

MOST_ENTRANTS = 200
MOST_GAMES = 2_000_000
MOST_UNSTORED_GAMES = 100_000_000
MOST_REMOTE_GAMES = 10_000
_SETUP_FIELDS = ("name", "variant", "games", "table_size", "pairing", "rank_by", "keep", "move_seconds")


@dataclass(frozen=True, kw_only=True)
class Settings:
    name: str
    entrants: Sequence[Entry]
    variant: Variant
    games: int
    table_size: int | None = None
    pairing: str = Setup.Pairing.LEAGUE
    rank_by: str = Setup.RankBy.MEAN_NET
    keep: str = Setup.Keep.GAMES
    move_seconds: int = 10
    # For a benchmark: the places in `entrants` of the opponents.
    field: Sequence[int] = ()

    @classmethod
    def of(cls, setup: Setup, entrants: Sequence[Entry]) -> "Settings":
        return cls(entrants=entrants, **{name: getattr(setup, name) for name in _SETUP_FIELDS})

    @property
    def has_remote_bots(self) -> bool:
        return not all(entry.player.is_automatic for entry in self.entrants)

    @property
    def most_games(self) -> int:
        if self.has_remote_bots:
            return MOST_REMOTE_GAMES
        return MOST_GAMES if self.keep == Setup.Keep.GAMES else MOST_UNSTORED_GAMES

    @property
    def default_table_size(self) -> int:
        return default_table_size(self.variant.rules, len(self.entrants))

    @property
    def fields(self) -> dict[str, Any]:
        """The settings as fields of a Setup."""
        return {name: getattr(self, name) for name in _SETUP_FIELDS}

    def check_may_enter(self, user: roles.Caller) -> None:
        for player, _version in self.entrants:
            permissions.check_may_use(user, player, field="entrants")

    def checked(self, *, seed: str = "") -> "Settings":
        """The settings with the table size filled in. If they cannot be played, InvalidError names the field."""
        game, count = game_of(self.variant.rules), len(self.entrants)
        if (self.pairing == Setup.Pairing.BENCHMARK) != bool(self.field):
            raise InvalidError(_("Only a season's round can be a benchmark."), code="invalid", field="pairing")
        if not (1 if self.field else game.table_sizes[0]) <= count <= MOST_ENTRANTS:
            raise InvalidError(
                translatable(
                    "A tournament takes {fewest} to {most} entrants, not {count}.",
                    fewest=game.table_sizes[0],
                    most=MOST_ENTRANTS,
                    count=count,
                ),
                code="entrant_count",
                field="entrants",
            )
        for player, _version in self.entrants:
            check_can_enter(player, game.key)

        size = self.default_table_size if self.table_size is None else self.table_size
        check_size(self.variant.rules, size, field="table_size")
        if size > count and not self.field:
            raise InvalidError(
                translatable("{count} entrants cannot fill {size} seats.", count=count, size=size),
                code="table_size",
                field="table_size",
            )
        for player, _version in self.entrants:
            check_fits(player, self.variant.rules, size, field="entrants")

        if self.has_remote_bots and self.keep == Setup.Keep.TOTALS:
            raise InvalidError(
                _("A remote bot's games cannot be played again, so they must be kept."), code="invalid", field="keep"
            )
        if not 1 <= self.games <= self.most_games:
            raise InvalidError(
                _(
                    "A tournament has 1 to {most:,} games. It may have {unstored:,} if it keeps only totals, and "
                    "{remote:,} with a remote bot.",
                    most=MOST_GAMES,
                    unstored=MOST_UNSTORED_GAMES,
                    remote=MOST_REMOTE_GAMES,
                ),
                code="game_count",
                field="games",
            )
        if seed and self.has_remote_bots:
            raise InvalidError(
                _("With a remote bot the seed cannot be given: whoever knew it would know the cards."),
                code="seed_not_allowed",
                field="seed",
            )
        if not 1 <= self.move_seconds <= limits.MOVE_SECONDS:
            raise InvalidError(
                _("A move may take 1 to {most:,} seconds.", most=limits.MOVE_SECONDS),
                code="invalid",
                field="move_seconds",
            )
        return replace(self, table_size=size)


def check_can_enter(player: Player, game: str, *, field: str = "entrants") -> None:
    if player.kind == Player.Kind.PERSON:
        reason = translatable("{slug!r} is a person. Its owner can offer it as a remote bot.", slug=player.slug)
        raise InvalidError(reason, code="not_a_bot", field=field)
    check_plays(player, game, field=field)


def create_tournament(
    settings: Settings,
    *,
    by: User | None = None,
    seed: str = "",
    starts_at: datetime | None = None,
    schedule: Schedule | None = None,
    occurrence: datetime | None = None,
) -> Tournament:
    """Schedule a tournament. Nothing is sent to the broker: beat finds it in the database when it is due.

    With no `by` and no `schedule` it is the operator's, who has the database and so may enter any bot.
    """
    if by or schedule:
        settings.check_may_enter(by or AnonymousUser())
    space_id = schedule.space_id if schedule else space_for((each.player for each in settings.entrants), by)
    return save_new(
        settings, space_id, seed=seed, starts_at=starts_at, created_by=by, schedule=schedule, occurrence=occurrence
    )


@transaction.atomic
def save_new(
    settings: Settings, space_id: int, *, seed: str = "", starts_at: datetime | None = None, **fields: Any
) -> Tournament:
    """For a caller that has the right to enter these bots."""
    settings = replace(settings.checked(seed=seed), variant=hold(settings.variant, for_use_in=space_id))
    tournament = Tournament(
        **settings.fields,
        field=list(settings.field),
        space_id=space_id,
        duplicate=not settings.has_remote_bots,
        seed=seed or secrets.token_hex(16),
        salt=secrets.token_hex(16),
        starts_at=starts_at or timezone.now(),
        **fields,
    )
    tournament.games = plan(
        settings.pairing, entrants=len(settings.entrants), table_size=tournament.table_size, games=settings.games
    ).games
    tournament.save()
    numbers = copies(settings.entrants)
    Entrant.objects.bulk_create(
        Entrant(
            tournament=tournament,
            number=number,
            player=player,
            copy=numbers[number],
            version=version,
            version_named=version is not None,
        )
        for number, (player, version) in enumerate(settings.entrants)
    )
    keep_private(tournament)
    return tournament


def run_again(tournament: Tournament, *, by: User | None, seed: str = "") -> Tournament:
    """A new tournament with the same settings, and a new seed unless one is given."""
    settings = Settings.of(tournament, [entrant.entry for entrant in tournament.entrants.select_related("player")])
    if tournament.schedule:
        # The time in a run's name would be wrong for this one.
        settings = replace(settings, name=tournament.schedule.name_of_run(timezone.now()))
    # Rounding up to whole blocks may have taken the number past the limit, and will again.
    return create_tournament(replace(settings, games=min(settings.games, settings.most_games)), by=by, seed=seed)


def space_for(bots: Iterable[Player], maker: User | None) -> int:
    """The site's, unless a private bot is entered. What the operator runs with one user's bots is that user's."""
    if not (owners := {bot.space_id for bot in bots if bot.private}):
        return Space.SITE
    if maker is None and len(owners) == 1:
        return owners.pop()
    return (maker or local_user()).space.pk


def keep_private(tournament: Tournament) -> bool:
    """As it is made, and again as it starts: a bot may have become private, and have a new version, meanwhile.

    If that is its maker's bot, it moves to their space. Gives False if it is somebody else's.
    """
    if tournament.space_id != Space.SITE:
        return True
    bots = Player.objects.unscoped().filter(entries__tournament=tournament, private=True)
    if not (owners := set(bots.values_list("space", flat=True))):
        return True
    maker = (tournament.schedule or tournament).created_by
    if maker is None or owners != {maker.space.pk}:
        return False
    tournament.space_id = maker.space.pk
    tournament.save(update_fields=["space"])
    # Its standings add up all its runs.
    Schedule.objects.of(Space.SITE).filter(pk=tournament.schedule_id or 0).update(space=maker.space)
    return True
