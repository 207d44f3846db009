"""Moves at a live table. Each locks the table, goes through the rules, and is one commit to the log."""

from collections.abc import Sequence
from datetime import timedelta
from random import Random
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.accounts import permissions
from games.bots.bot import Bot
from games.bots.runner import generators, play_on
from games.catalog.players import BotMissingError, bot_of
from games.common.errors import ConflictError, InvalidError
from games.history import log, store
from games.history.deriving import Played, Sitter
from games.history.new_tables import stamp
from games.live import directors
from games.models import Player, Table
from games.rules.events import Chose
from games.rules.match import Match
from games.rules.moves import Choice
from games.rules.refusals import IllegalMoveError, RulesError
from games.rules.shuffle import Shuffle
from games.rules.views import View


class _MissingBot(Bot[View]):
    """Sits in for a bot that an upgrade took away in mid-game."""

    def choose(self, view: View, rng: Random) -> Choice:
        raise LookupError


def lock(table_id: int) -> Table:
    return Table.objects.select_for_update(no_key=True).get(pk=table_id)


def is_overdue(table: Table) -> bool:
    return table.deadline is not None and table.deadline <= timezone.now()


def begin(table: Table) -> None:
    """Deal at a full table that the caller has locked or just made."""
    stamp(table, timezone.now())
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
    directors.note_call(by.players.filter(seats__table=table_id, seats__number=seat))
    return _make_move(table_id, by, seat, choice, after)


@transaction.atomic
def _make_move(table_id: int, by: User, seat: int, choice: str, after: int) -> Table:
    table = lock(table_id)
    permissions.check_may_move(by, table, seat)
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


def time_out(table: Table) -> None:
    """Make the passive move for the player on turn, at a table that the caller has locked."""
    match = Match(log.read(table.pk), Shuffle(table.seed))
    match.choose(match.view().passive, "timeout")
    if table.on_turn_id is not None:
        directors.director_of(table).note_timeout(table, table.on_turn_id)
    _play_on(table, match)


def _close(table: Table, status: Table.Status) -> None:
    table.status, table.seed = status, ""
    table.deadline = table.waiting_for = table.on_turn = table.bot_states = None


def _play_on(table: Table, match: Match) -> None:
    """Make every move that waits for nobody, then save the table as it stands."""
    director = directors.director_of(table)
    seats = list(table.seats.select_related("player").order_by("number"))
    players = [seat.player for seat in seats if seat.player]
    bots = [_bot_for(player, seat.bot_version) for player, seat in zip(players, seats, strict=True)]
    if not director.plays_on_without_a_bot and any(isinstance(bot, _MissingBot) for bot in bots):
        _close(table, Table.Status.CANCELLED)
    else:
        absent = director.absent(table)
        _make_automatic_moves(table, match, bots, [player.pk in absent for player in players])
        _wait_or_close(table, players[match.turn.seat] if match.turn else None)
    sitters = [Sitter(player.pk) for player in players]
    store.extend(Played(table, sitters, match.events, match.state))


def _bot_for(player: Player, version: int | None) -> Bot[Any] | None:
    try:
        return bot_of(player, version) if player.is_automatic else None
    except BotMissingError:
        return _MissingBot()


def _make_automatic_moves(table: Table, match: Match, bots: Sequence[Bot[Any] | None], absent: Sequence[bool]) -> None:
    # Each generator goes on from where the last move left it, so the game is the one that `play_game` gives.
    rngs = generators(table.seed, table.size)
    for rng, state in zip(rngs, table.bot_states or (), strict=False):
        rng.setstate(state)
    play_on(match, bots, rngs)
    while match.turn and absent[match.turn.seat]:
        match.choose(match.view().passive, "timeout")
        play_on(match, bots, rngs)
    table.bot_states = [rng.getstate() for rng in rngs]


def _wait_or_close(table: Table, on_turn: Player | None) -> None:
    if on_turn is None:
        _close(table, Table.Status.FINISHED)
    else:
        table.status, table.on_turn, table.waiting_for_id = Table.Status.PLAYING, on_turn, on_turn.owner_id
        table.deadline = timezone.now() + timedelta(seconds=table.move_seconds or 0)
