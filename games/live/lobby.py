"""Opening, joining and cancelling a table."""

import secrets
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from games.accounts import permissions
from games.clubs.models import Membership
from games.common import limits
from games.common.errors import ConflictError, ForbiddenError, InvalidError
from games.common.language import _, gettext_noop
from games.live import play
from games.live.directors import director_of
from games.players import players as catalog
from games.players.bots import check_fits, check_plays
from games.players.models import Entry, Player
from games.rules.registry import check_size
from games.site import roles
from games.site.scopes import Reader
from games.spaces import spaces
from games.spaces.models import Space
from games.tables.finding import is_invitation, table_or_404
from games.tables.models import Seat, Table, TableLink
from games.tables.seating import copies
from games.tables.store import add_open, new_table
from games.variants.models import Variant
from games.variants.variants import hold

_OVER = {"finished": gettext_noop("This table is finished."), "unfinished": gettext_noop("This table is unfinished.")}


@transaction.atomic
def open_table(
    *,
    by: User,
    variant: Variant,
    seats: Sequence[Entry | None],
    move_seconds: int = limits.DEFAULT_MOVE_SECONDS,
    club: Space | None = None,
    title: str = "",
    kept: bool = False,
    listed: bool = False,
    paced: bool = False,
) -> Table:
    """Open a table, with None for each open seat. It begins as soon as it is full.

    It is the club's if that is named, or if an organiser seats people from the roster beside their own.
    If its seats are `kept`, they need its `invite`. If it is `listed`, anybody can see it until it begins.
    """
    if kept and listed:
        raise InvalidError(_("A table whose seats are kept cannot be listed."), code="invalid", field="listed")
    players = [entry.player for entry in seats if entry]
    space = spaces.lock(spaces.space_for(by, club or _club_seating(players, by)))
    variant = variant if variant.is_preset else hold(variant, for_use_in=space.pk)
    check_size(variant.rules, len(seats), field="seats")
    withheld = any(player.private for player in catalog.hold(players).values())
    for index, player in enumerate(players):
        permissions.check_may_seat(by, player, table_space_id=space.pk, field="seats")
        _check_can_sit(player, variant.game, beside=players[:index], field="seats")
        check_fits(player, variant.rules, len(seats), field="seats")
    if Table.objects.of(space).filter(status__in=Table.LIVE).count() >= limits.LIVE_TABLES_A_USER:
        raise ConflictError(
            _("A user may have {most} tables open or in play.", most=limits.LIVE_TABLES_A_USER), code="too_many_tables"
        )

    table = new_table(
        variant,
        len(seats),
        status=Table.Status.OPEN,
        origin=Table.Origin.LIVE,
        space=space,
        withheld=withheld,
        public=listed or (space.is_public and not withheld),
        title=title,
        seed=secrets.token_hex(16),
        move_seconds=move_seconds,
        invite=new_table_invite(),
        kept=kept,
        paced=paced,
    )
    table.deadline = table.created_at + limits.OPEN_TABLE_LIFE
    rows = [
        Seat(number=number, copy=copy, **(_seating(entry, by) if entry else {}))
        for number, (entry, copy) in enumerate(zip(seats, copies(seats), strict=True))
    ]
    add_open(table, rows)
    _note_sitting(players, by)
    if all(seats):
        play.begin(table)
    return table


def table_to_join(table_id: int | str, user: User, invite: str) -> Table:
    """One that they can see, or were invited to."""
    table = Table.objects.unscoped().filter(pk=table_id).first()
    return table if table and is_invitation(table, invite) else table_or_404(table_id, Reader.of(user))


@transaction.atomic
def join(
    table_id: int, entry: Entry, *, by: User, seat: int | None = None, invite: str = "", only_seat: bool = False
) -> Table:
    """Take an open seat: this one, or else the first. With `only_seat` not even the table's creator gets a second."""
    player = catalog.hold([entry.player]).get(entry.player.pk, entry.player)
    table = play.lock(table_id)
    seats = list(table.seats.select_related("player").order_by("number"))
    seated = [each.player for each in seats if each.player]
    permissions.check_may_seat(by, player, table_space_id=table.space_id, field="player")
    _check_can_sit(player, table.game, beside=seated, field="player")
    check_fits(player, table.ruleset.rules(), table.size, field="player")
    if seat is None and not player.is_automatic and player in seated:  # Or a retry would take a second seat.
        raise InvalidError(_("{player!r} has a seat already.", player=player.slug), code="already_seated", field="seat")
    if only_seat and permissions.own_seats(by, table):
        raise InvalidError(_("You have a seat at this table already."), code="already_seated")
    if table.seq:
        raise ConflictError(_("This table is full, and its game has begun."), code="not_open")
    if table.status != Table.Status.OPEN or (table.deadline and table.deadline <= timezone.now()):
        raise ConflictError(_("This table is not open any more."), code="not_open")
    if not is_invited(by, table, invite):
        reason = _("This table's seats are kept for friends. Ask its host for the link.")
        raise ForbiddenError(reason, code="not_invited", field="invite")
    free = next((each.number for each in seats if each.player is None and seat in (None, each.number)), None)
    if free is None:
        raise ConflictError(_("Seat {seat} is not open.", seat=seat), code="seat_taken", field="seat")
    permissions.check_may_fill_seat(by, table, player)
    there = [Entry(each.player, each.bot_version if each.version_named else None) for each in seats if each.player]
    table.seats.filter(number=free).update(copy=copies([*there, entry])[-1], **_seating(entry, by))
    _note_sitting([player], by)
    if player.private:
        _withhold(table, player)
    if len(seated) + 1 == table.size:
        play.begin(table)
    return table


@transaction.atomic
def cancel(table_id: int, *, by: User) -> Table:
    table = play.lock(table_id)
    permissions.check_may_cancel(by, table)
    if table.status == Table.Status.CANCELLED:
        return table
    if not table.is_live:
        raise ConflictError(_(_OVER[table.status]), code="table_over")
    director_of(table).check_may_cancel(table)
    play.call_off(table)
    return table


def is_invited(user: roles.Caller, table: Table, invite: str) -> bool:
    return not table.kept or is_invitation(table, invite) or may_invite(user, table)


def may_invite(user: roles.Caller, table: Table) -> bool:
    """Its host may, and those who sit there."""
    return permissions.passes(permissions.check_may_cancel, user, table) or bool(permissions.own_seats(user, table))


def people_played_as(user: User) -> QuerySet[Player]:
    """The user's own selves, the latest first: whom they have sat down as, and whom their clubs link them to."""
    own = catalog.people_of(user.space).filter(sat_at__isnull=False).values("pk")
    linked = Membership.objects.filter(user=user).values("player")
    return (
        Player.objects.unscoped().filter(Q(pk__in=own) | Q(pk__in=linked)).order_by(F("sat_at").desc(nulls_last=True))
    )


def tables_of(user: User) -> QuerySet[Table]:
    """The live ones at which the user has a seat, the most urgent first."""
    seated = Exists(permissions.seats_of(user).filter(table=OuterRef("pk")))
    return Table.objects.unscoped().filter(status__in=Table.LIVE).filter(seated).order_by("deadline")


def _withhold(table: Table, bot: Player) -> None:
    """A listed table stays so until it begins."""
    table.withheld, table.public = True, table.public and not table.space.is_public
    table.save(update_fields=["withheld", "public"])
    if bot.space_id != table.space_id:
        TableLink.objects.filter(table=table).delete()


def _note_sitting(players: Sequence[Player], by: User) -> None:
    catalog.people_of(by.space).filter(pk__in=[player.pk for player in players]).update(sat_at=timezone.now())


def _club_seating(players: Sequence[Player], by: User) -> Space | None:
    others = Player.objects.unscoped().filter(pk__in=[each.pk for each in players]).exclude(membership__user=by)
    return spaces.organised_by(by).filter(pk__in=others.values("space")).first()


def _seating(entry: Entry, by: User) -> dict[str, object]:
    return {
        "player": entry.player,
        "bot_version": entry.version,
        "version_named": entry.named_version is not None,
        "mover_id": _mover_id(entry.player, by),
    }


def _mover_id(player: Player, by: User) -> int | None:
    """Whoever seats the player, unless it is a club's person who is linked to a member.

    It is settled now, so that a link that is changed during the game shows nobody a card.
    """
    if player.is_automatic:
        return None
    return Membership.objects.filter(player=player).values_list("user_id", flat=True).first() or by.pk


def _check_can_sit(player: Player, game: str, *, beside: Sequence[Player], field: str) -> None:
    if player.kind == Player.Kind.PERSON and player in beside:
        raise InvalidError(
            _("{player!r} has a seat at this table already.", player=player.slug), code="already_seated", field=field
        )
    check_plays(player, game, field=field)


def renew_table_invites(club: Space) -> None:
    for table in Table.objects.of(club).filter(status=Table.Status.OPEN).only("pk"):
        Table.objects.of(club).filter(pk=table.pk).update(invite=new_table_invite())


def new_table_invite() -> str:
    return secrets.token_urlsafe(12)
