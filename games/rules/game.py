"""What a game must provide. Shared code talks to a game only through this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from games.common.language import _
from games.rules.events import DealClosed, Event, GameEnded
from games.rules.moves import Choice, Forced, Move, Turn
from games.rules.options import Rules
from games.rules.packs import Pack
from games.rules.phrasebook import Phrasebook
from games.rules.refusals import TableSizeError
from games.rules.sources import CardSource, Marks
from games.rules.state import MOST_DEALS, USUAL_TABLE_SIZE, State
from games.rules.views import Eyes, Snapshot, View

StateT = TypeVar("StateT", bound=State[Any])


class Preset(NamedTuple):
    name: str
    rules: Rules


class Game(ABC, Generic[StateT]):
    key: str
    name: str
    # Raised whenever a correction changes what the same cards and moves lead to.
    version: ClassVar[int]
    table_sizes: range
    # A record may take up a game near its end, with fewer players than can start one.
    record_sizes: range
    # What a record calls the cards dealt: one card each, or a list each.
    dealt_field: ClassVar[Literal["cards", "hands"]]
    # Whether a bot's fault could show its card, so that others are not told of it while the deal lasts.
    hides_faults = False
    presets: Mapping[str, Preset]
    moves: tuple[Move, ...]
    endings: tuple[str, ...]
    # The ways of going out.
    causes: tuple[str, ...]
    snapshot_type: type[Snapshot]
    state_type: type[StateT]

    @property
    def default_rules(self) -> Rules:
        return next(iter(self.presets.values())).rules

    @property
    def label(self) -> str:
        """Its name in the reader's language."""
        return _(self.name)

    @property
    def pack(self) -> Pack:
        return self.default_rules.whole_pack

    @property
    def usual_table_size(self) -> int:
        """A user's pack may be too small for the usual one."""
        return min(USUAL_TABLE_SIZE, self.table_sizes[-1])

    def check_size(self, size: int, *, of_record: bool = False) -> None:
        sizes = self.record_sizes if of_record else self.table_sizes
        if size not in sizes and len(sizes) == 1:
            raise TableSizeError(
                _("{game} takes {count} players, not {size}", game=self.label, count=sizes[0], size=size)
            )
        if size not in sizes:
            raise TableSizeError(
                _(
                    "{game} takes {fewest} to {most} players, not {size}",
                    game=self.label,
                    fewest=sizes[0],
                    most=sizes[-1],
                    size=size,
                )
            )

    @abstractmethod
    def usual_choices(self, rules: Any, size: int) -> int:
        """Roughly how many choices a game takes, by which work is cut into batches."""

    @abstractmethod
    def turn(self, state: StateT) -> Turn | None:
        """The choice that is due, or None when the game moves on by itself."""

    @abstractmethod
    def decide(
        self, state: StateT, turn: Turn, choice: Choice, forced: Forced | None, cards: CardSource
    ) -> list[Event]:
        """The events of a legal choice. The state is left as it is."""

    @abstractmethod
    def advance(self, state: StateT, cards: CardSource) -> list[Event]:
        """The next events that need no choice; none if the source has no further deal."""

    @abstractmethod
    def conclude(self, state: StateT, marks: Marks) -> list[Event]:
        """The events that end the deal in play as it is marked, the rest of its play being unknown.

        Raises UnsettledOutcomeError or ImpossibleOutcomeError. It never refuses an outcome that some play leads to.
        """

    @abstractmethod
    def why_not(self, state: StateT, turn: Turn, choice: str) -> str:
        """The rule that an illegal choice breaks."""

    def how_turn_was_lost(self, state: StateT, seat: int) -> str | None:
        """Why a seat of the latest deal had its turn taken away, if it did."""
        return None

    @abstractmethod
    def view(self, state: StateT, turn: Turn) -> View:
        """What the seat that must choose knows."""

    @abstractmethod
    def snapshot(self, known: StateT, shared: dict[str, Any]) -> Snapshot:
        """The table, built on the `shared` fields of every Snapshot. `known` is a fold of concealed events."""

    @abstractmethod
    def conceal(self, event: Event, eyes: Eyes) -> Event:
        """The event without the cards that none of these seats saw in it."""

    @abstractmethod
    def withheld(self, end: DealClosed, size: int) -> Eyes:
        """The seats whose cards stay hidden after this deal, until the game ends."""

    @abstractmethod
    def tell(self, event: Event, names: Sequence[str], book: Phrasebook) -> str:
        """One of the game's own events in plain words."""

    @abstractmethod
    def deal_result(self, events: Sequence[Event], names: Sequence[str]) -> dict[str, Any]:
        """What a replay's result says of the cards of a deal that ended, given that deal's events."""


def last_player_in(state: State[Any]) -> GameEnded | None:
    """The end of the game, if the deal that just ended brought it."""
    if len(state.out) == state.size - 1:
        (winner,) = state.turn_order(state.dealer)
        net = [-paid for paid in state.paid]
        net[winner] += state.pot
        return GameEnded(winner, state.pot, tuple(net), _places(state))
    if state.deal >= MOST_DEALS:
        return GameEnded(None, state.pot, (0,) * state.size, _places(state), called_off=True)
    return None


def _places(state: State[Any]) -> tuple[int, ...]:
    lasted = [state.out.get(seat, state.deal + 1) for seat in range(state.size)]
    longest_first = sorted(lasted, reverse=True)
    return tuple([1 + longest_first.index(own) for own in lasted])
