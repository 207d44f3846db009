"""What a seat at Krypkille is shown."""

from games.rules.cards import Seen
from games.rules.krypkille.options import KrypkilleRules
from games.rules.tricks.views import TrickSeat, TrickSnapshot, TrickView


class KrypkilleView(TrickView, frozen=True):
    rules: KrypkilleRules
    # None for the leader.
    to_beat: Seen


class KrypkilleSnapshot(TrickSnapshot, kw_only=True, tag="krypkille"):
    """A table of Krypkille after one event. `hand` is that of `seat`; `to_beat` is null for a leader."""

    seats: list[TrickSeat]
    to_beat: Seen
