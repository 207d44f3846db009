"""Moves at a live table. Each locks the table, goes through the rules, and is one commit to the log."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.common.errors import ConflictError, InvalidError
from games.common.language import Reason, _, gettext_noop
from games.feed.models import Change
from games.live import directors, seated_bots
from games.live.seated_bots import SeatedBots
from games.players.models import Player
from games.rules.events import Chose, Event
from games.rules.match import Match, fold
from games.rules.refusals import IllegalMoveError, RulesError
from games.rules.shuffle import Shuffle
from games.spaces import spaces
from games.tables import log, store
from games.tables.derived.deriving import Played, Sitter
from games.tables.models import Seat, Table

# At a paced table a person's clock gets this much for each event that they are to watch first, up to a limit.
_TO_WATCH_AN_EVENT = timedelta(seconds=0.7)
_LONGEST_WATCH = timedelta(seconds=25)
# And this much before their first move, since they may have turned to something else while the table filled.
_TO_NOTICE_THE_START = timedelta(minutes=2)
SECONDS_TO_THINK = 1.0
# Nobody else asks a table's bots for so long after somebody has begun to. It only spares double work.
LEASE_TO_THINK = timedelta(seconds=10)
_NOT_PLAYING = {
    "open": gettext_noop("This table is open, and takes no moves."),
    "finished": gettext_noop("This table is finished, and takes no moves."),
    "unfinished": gettext_noop("This table is unfinished, and takes no moves."),
    "cancelled": gettext_noop("This table is cancelled, and takes no moves."),
}


def lock(table_id: int) -> Table:
    return Table.objects.unscoped().select_for_update(no_key=True).get(pk=table_id)


def begin(table: Table) -> None:
    """Deal at a full table that the caller has locked or just made."""
    store.stamp_the_start(table)
    _stop_seating(table)
    rules = table.ruleset.rules(table.stake)
    _play_on(table, Match.start(rules, table.size, Shuffle(table.seed, rules.pack)))


def call_off(table: Table) -> None:
    """Cancel a table that the caller has locked. The deals that ended stay in history."""
    if table.status == Table.Status.OPEN:
        _stop_seating(table)
    _close(table, Table.Status.CANCELLED)
    table.save()


def stop_waiting(table: Table) -> None:
    """Play on at a table that the caller has locked, since the player on turn has left."""
    _play_on(table, _taken_up(table, log.read(table.pk)))


def make_move(table_id: int, *, by: User, seat: int, choice: str, after: int) -> Table:
    """Make a choice for a seat, as the first thing to happen after event `after`.

    If that very choice is what happened there, this is a retry: it succeeds and changes nothing.
    """
    # Even a move that comes too late shows that its bot is there.
    directors.note_call(Player.objects.of(by.space).filter(seats__table=table_id, seats__number=seat))
    try:
        return _make_move(table_id, by, seat, choice, after)
    except IllegalMoveError as error:
        note_illegal_move(table_id, by=by, seat=seat, after=after, answer=choice)
        raise InvalidError(
            str(error), code=error.code, field="move", legal_moves=error.turn.moves, legal_cards=error.turn.cards
        ) from None


@transaction.atomic
def note_illegal_move(table_id: int, *, by: User, seat: int, after: int, answer: str, reason: Reason = "") -> None:
    """For a move that was refused. `reason` is for one that was wrong in its form."""
    table = lock(table_id)
    if table.seq == after and table.status == Table.Status.PLAYING and seat in permissions.own_seats(by, table):
        seated_bots.note_illegal(table, seat, answer, reason)


@transaction.atomic
def _make_move(table_id: int, by: User, seat: int, choice: str, after: int) -> Table:
    table = lock(table_id)
    permissions.check_may_move(by, table, seat)
    events = log.read(table.pk)
    made = events[after] if after < len(events) else None
    if isinstance(made, Chose) and (made.seat, made.choice, made.forced) == (seat, choice, None):
        return table
    if table.status != Table.Status.PLAYING:
        raise ConflictError(_(_NOT_PLAYING[table.status]), code="not_playing", seq=table.seq)
    if after != table.seq:
        raise ConflictError(
            _("The table is at event {seq}, not {after}. Catch up, then choose.", seq=table.seq, after=after),
            code="stale_move",
            field="after",
            seq=table.seq,
        )

    match = _taken_up(table, events)
    try:
        match.play(seat, choice)
    except IllegalMoveError:
        raise
    except RulesError as error:
        raise InvalidError(str(error), code=error.code, field="seat", legal_moves=[]) from None
    table.absences.filter(player=table.on_turn_id).delete()
    _play_on(table, match)
    return table


def time_out(table: Table) -> None:
    """Make the passive move for the person or remote bot on turn, at a table that the caller has locked."""
    match = _taken_up(table, log.read(table.pk))
    view, was_illegal = match.view(), table.illegal_at == table.seq
    # Where others are not shown faults, a move with no mark at the clock's end would give one away.
    match.choose(view.passive, "fault" if was_illegal and not match.game.hides_faults else "timeout")
    if not was_illegal:
        seated_bots.note_timeout(table, view)
    directors.director_of(table).note_timeout(table, table.on_turn_id or 0)
    _play_on(table, match)


def _taken_up(table: Table, events: Sequence[Event]) -> Match:
    state = fold(events)
    return Match(events, Shuffle(table.seed, state.rules.pack), state)


def _stop_seating(table: Table) -> None:
    """It is not kept or listed any more, and who may see it goes by those who have stayed."""
    if table.origin == Table.Origin.LIVE:
        table.kept, table.withheld = False, table.seats.filter(player__private=True).exists()
        table.public = not table.withheld and spaces.is_public(table.space_id)


def _close(table: Table, status: Table.Status) -> None:
    table.status, table.seed = status, ""
    table.absences.all().delete()
    table.deadline = table.waiting_for = table.on_turn = table.bot_states = None
    Change.objects.note(Change.Type.TABLE_STORED, [table.pk], space_id=table.space_id, was_public=table.public)


def let_bots_think(table: Table) -> Table:
    """Make the moves of the scripts and other slow bots that the table waits for, and give it as it then is.

    They think with no lock held, so call this outside any transaction. After a second a worker takes them on.
    """
    if table.status != Table.Status.PLAYING or not (table.on_turn and table.on_turn.is_automatic):
        return table
    now, as_it_was = timezone.now(), Table.objects.unscoped().filter(pk=table.pk, seq=table.seq, status=table.status)
    if not as_it_was.filter(deadline__lte=now).update(deadline=now + LEASE_TO_THINK):
        return table
    match, seats = _taken_up(table, log.read(table.pk)[: table.seq]), _seats(table)
    bots = SeatedBots(table, seats)
    if not _is_to_be_cancelled(table, bots):
        bots.play_on(match, absent=_absent(table, seats), seconds=SECONDS_TO_THINK)
    with transaction.atomic():
        locked = lock(table.pk)
        if as_it_was.exists():
            _play_on(locked, match, bots)
    return locked


def _is_to_be_cancelled(table: Table, bots: SeatedBots) -> bool:
    return bots.one_is_missing and not directors.director_of(table).plays_on_without_a_bot


def _seats(table: Table) -> list[Seat]:
    return list(table.seats.select_related("player").order_by("number"))


def _absent(table: Table, seats: Sequence[Seat]) -> list[bool]:
    absent = directors.director_of(table).absent(table)
    return [seat.player_id in absent for seat in seats]


def _play_on(table: Table, match: Match, bots: SeatedBots | None = None) -> None:
    """Make every move that waits for nobody and needs no thought, then save the table as it stands."""
    seats = _seats(table)
    players, bots = [seat.player for seat in seats if seat.player], bots or SeatedBots(table, seats)
    if _is_to_be_cancelled(table, bots):
        _close(table, Table.Status.CANCELLED)
    else:
        bots.play_on(match, absent=_absent(table, seats))
        bots.save(table, match)
        _wait_or_close(table, seats[match.turn.seat] if match.turn else None)
    sitters, grace = [Sitter(player.pk) for player in players], _grace(table, match, players)
    store.extend(Played(table, sitters, match.events, match.state))
    if table.waiting_for_id:
        # Only now, since storing may wait for another writer, and the player cannot see the turn meanwhile.
        table.deadline = timezone.now() + timedelta(seconds=table.move_seconds or 0) + grace
        table.save(update_fields=["deadline"])


def _grace(table: Table, match: Match, players: Sequence[Player]) -> timedelta:
    """What the player on turn gets beyond their time for a move. The new events must not be stored yet."""
    if not (table.paced and match.turn and players[match.turn.seat].kind == Player.Kind.PERSON):
        return timedelta()
    grace = min(_TO_WATCH_AN_EVENT * (len(match.events) - table.seq), _LONGEST_WATCH)
    has_moved = any(isinstance(event, Chose) and event.seat == match.turn.seat for event in match.events)
    has_waited = sum(player.kind == Player.Kind.PERSON for player in players) > 1
    return grace + _TO_NOTICE_THE_START * (has_waited and not has_moved)


def _wait_or_close(table: Table, seat: Seat | None) -> None:
    if seat is None or (on_turn := seat.player) is None:
        _close(table, Table.Status.FINISHED)
    else:
        table.status, table.on_turn, table.deadline = Table.Status.PLAYING, on_turn, timezone.now()
        table.waiting_for_id = seat.mover_id
