"""The choices that wait for a user's players."""

from typing import Any

from django.contrib.auth.models import User
from msgspec import Struct

from games.bots.plain_view import plain_view
from games.common.times import Instant
from games.players.models import Player
from games.rules.cards import Card
from games.rules.match import view_after
from games.rules.views import Snapshot
from games.rules.visibility import Transcript
from games.tables import log
from games.tables.models import Table
from games.tables.seating import seated_at

MOST_AT_ONCE = 100


class WaitingTurn(Struct):
    """A choice that waits for you. Answer with `POST tables/{table}/moves/`, giving `seat` and `after`.

    `view` is all that the seat knows, as a script gets it, less `random`.
    """

    table: str
    seat: int
    player: str
    after: int
    legal_moves: list[str]
    legal_cards: list[Card]
    price: int | None
    deadline: Instant
    state: Snapshot
    view: dict[str, Any]


def waiting_turns(user: User, player: Player | None = None) -> list[WaitingTurn]:
    """The most urgent first."""
    waiting = Table.objects.unscoped().filter(waiting_for=user)
    tables = list((waiting.filter(on_turn=player) if player else waiting).order_by("deadline")[:MOST_AT_ONCE])
    ids = [table.pk for table in tables]
    logs, seats = log.read_many(ids), seated_at(ids)
    turns = []
    for table in tables:
        # The log may have grown since the table was read, and the next turn may be another user's.
        events = logs[table.pk][: table.seq]
        if table.deadline and (seat := Transcript(events, live=True).snapshot().turn) is not None:
            state = Transcript(events, live=True, own_seats=[seat]).snapshot(seat=seat)
            slug = seats[table.pk][seat].player or ""
            turns.append(
                WaitingTurn(
                    str(table.pk),
                    seat,
                    slug,
                    table.seq,
                    state.legal_moves,
                    state.legal_cards,
                    state.price,
                    table.deadline,
                    state,
                    plain_view(view_after(events), events),
                )
            )
    return turns
