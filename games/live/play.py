"""Moves at a live table. Each locks the table, goes through the rules, and is one commit to the log."""

import logging
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.bots.runner import generator, take_turn
from games.catalog.players import bot_of
from games.common.errors import ConflictError, ForbiddenError, InvalidError
from games.history import log, store
from games.history.store import Played, Sitter
from games.models import Player, Table
from games.queries.transcripts import own_seats
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.refusals import IllegalMoveError, RulesError
from games.rules.shuffle import Shuffle

logger = logging.getLogger(__name__)

_OVERDUE_AT_ONCE = 200


class _Occupant(NamedTuple):
    player: Player
    sitter: Sitter


def lock(table_id: int) -> Table:
    return Table.objects.select_for_update(no_key=True).get(pk=table_id)


def is_overdue(table: Table) -> bool:
    return table.deadline is not None and table.deadline <= timezone.now()


def begin(table: Table) -> None:
    """Deal at a full table that the caller has locked or just made."""
    store.stamp(table, timezone.now())
    _play_on(table, Match.start(table.ruleset.rules(table.stake), table.size, Shuffle(table.seed)))


def call_off(table: Table) -> None:
    """Cancel a table that the caller has locked. The deals that ended stay in history."""
    _close(table, Table.Status.CANCELLED)
    table.save()


def make_move(table_id: int, *, by: User, seat: int, choice: str, after: int) -> Table:
    """Make a choice for a seat, as the first thing to happen after event `after`.

    If that very choice is what happened there, this is a retry: it succeeds and changes nothing.
    """
    # Even a move that comes too late shows that its bot is there.
    welcome_back(by.players.filter(seats__table=table_id, seats__number=seat))
    return _make_move(table_id, by, seat, choice, after)


@transaction.atomic
def _make_move(table_id: int, by: User, seat: int, choice: str, after: int) -> Table:
    table = lock(table_id)
    if seat not in own_seats(table, by):
        raise ForbiddenError(f"Only its owner may move for seat {seat}.", code="not_your_seat", field="seat")
    events = log.read(table.pk)
    made = events[after] if after < len(events) else None
    if isinstance(made, Chose) and (made.seat, made.choice, made.forced) == (seat, choice, None):
        return table
    if table.status != Table.Status.PLAYING:
        raise ConflictError(f"This table is {table.status}, and takes no moves.", code="not_playing", seq=table.seq)
    if after != table.seq:
        raise ConflictError(
            f"The table is at event {table.seq}, not {after}. Catch up, then choose.",
            code="stale_move",
            field="after",
            seq=table.seq,
        )

    match = Match(events, Shuffle(table.seed))
    try:
        match.play(seat, choice)
    except IllegalMoveError as error:
        raise InvalidError(
            str(error), code=error.code, field="move", legal_moves=error.turn.moves, legal_cards=error.turn.cards
        ) from None
    except RulesError as error:
        raise InvalidError(str(error), code=error.code, field="seat", legal_moves=[]) from None
    _play_on(table, match)
    return table


def welcome_back(players: QuerySet[Player]) -> None:
    """Wait for these remote bots again."""
    # Looking first spares SQLite a write lock at every call.
    if missed := list(players.exclude(missed_since=None).values_list("pk", flat=True)):
        Player.objects.filter(pk__in=missed).update(missed_since=None)


def extend_deadlines(by: timedelta) -> None:
    """Give back time in which the service may not have taken moves."""
    Table.objects.filter(deadline__isnull=False).update(deadline=F("deadline") + by)


def enforce_deadlines() -> None:
    """Make the passive move wherever time has run out, and cancel the tables that never filled."""
    overdue = Table.objects.filter(deadline__lte=timezone.now()).order_by("deadline")
    for table_id in list(overdue.values_list("pk", flat=True)[:_OVERDUE_AT_ONCE]):
        try:
            _enforce(table_id)
        except OperationalError:
            raise
        except Exception:
            # One broken table must not hold up the others.
            logger.exception("The deadline of table %s could not be enforced", table_id)


@transaction.atomic
def _enforce(table_id: int) -> None:
    table = lock(table_id)
    if not is_overdue(table):  # The move came while we waited for the lock.
        return
    if table.status == Table.Status.OPEN:
        call_off(table)
        return
    match = Match(log.read(table.pk), Shuffle(table.seed))
    view = match.view()
    match.play(view.seat, view.passive, "timeout")
    if table.tournament_id is not None:
        Player.objects.filter(pk=table.on_turn_id or 0, missed_since=None).update(missed_since=timezone.now())
    _play_on(table, match)


def _close(table: Table, status: Table.Status) -> None:
    table.status, table.seed = status, ""
    table.deadline = table.waiting_for = table.on_turn = None


def _play_on(table: Table, match: Match) -> None:
    """Make every move that waits for nobody, then save the table as it stands."""
    occupants = [
        _Occupant(seat.player, Sitter(seat.player.pk, seat.copy, seat.bot_version))
        for seat in table.seats.select_related("player").order_by("number")
        if seat.player
    ]
    _make_automatic_moves(table, match, occupants)
    if match.turn is None:
        _close(table, Table.Status.FINISHED)
    else:
        table.status = Table.Status.PLAYING
        table.deadline = timezone.now() + timedelta(seconds=table.move_seconds or 0)
        table.on_turn = player = occupants[match.turn.seat].player
        table.waiting_for_id = player.owner_id
    store.extend(Played(table, [each.sitter for each in occupants], match.events, match.state))


def _make_automatic_moves(table: Table, match: Match, occupants: Sequence[_Occupant]) -> None:
    bots = {}
    while turn := match.turn:
        player, sitter = occupants[turn.seat]
        if player.is_automatic:
            try:
                if turn.seat not in bots:
                    bots[turn.seat] = bot_of(player, sitter.bot_version)
            except ConflictError:  # An upgrade took the bot away in mid-game.
                match.play(turn.seat, match.view().passive, "fault")
            else:
                take_turn(match, bots[turn.seat], generator(table.seed, f"{turn.seat}/{len(match.events)}"))
        elif _is_silent(player, table):
            match.play(turn.seat, match.view().passive, "timeout")
        else:
            return


def _is_silent(player: Player, table: Table) -> bool:
    """Whether a tournament's remote bot has missed a move, and then not called for as long again."""
    if table.tournament_id is None or player.missed_since is None:
        return False
    return timezone.now() - player.missed_since >= timedelta(seconds=table.move_seconds or 0)
