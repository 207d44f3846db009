import pytest

from games.common.errors import BusyError
from games.serving.rooms import Room


def test_one_caller_cannot_take_every_place_and_leaving_twice_frees_one():
    room = Room("downloads", places=3, places_each=2)
    leave, _ = room.enter("ada"), room.enter("ada")
    with pytest.raises(BusyError, match="Too many downloads"):
        room.enter("ada")
    room.enter("bo")

    leave(), leave()
    room.enter("cia")
    with pytest.raises(BusyError):
        room.enter("dag")
