"""What is left to whoever runs a table, as the rules of the game say nothing of it.

An app that opens tables of its own, as `tournaments` does, registers a Director for their origin.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from games.models import Player, Table


class Director:
    """The director of an ordinary table, who waits for everybody and sees every game to its end."""

    # When an upgrade has taken a seated bot away: whether its moves are made as faults, or the table is cancelled.
    plays_on_without_a_bot = True

    def absent(self, table: Table) -> Collection[int]:
        """The ids of the players who are not waited for. Their passive move is made at once."""
        return ()

    def note_timeout(self, table: Table, player_id: int) -> None:
        """The player let their time run out."""

    def note_call(self, players: QuerySet[Player]) -> None:
        """These players have asked for their turns, or sent a move."""

    def check_may_cancel(self, table: Table) -> None:
        """Raise a refusal if the table cannot be cancelled by itself."""


_ORDINARY = Director()
_BY_ORIGIN: dict[str, Director] = {}


def register(origin: str, director: Director) -> None:
    _BY_ORIGIN[origin] = director


def director_of(table: Table) -> Director:
    return _BY_ORIGIN.get(table.origin, _ORDINARY)


def note_call(players: QuerySet[Player]) -> None:
    for director in (_ORDINARY, *_BY_ORIGIN.values()):
        director.note_call(players)
