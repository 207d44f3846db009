"""The rules of Krypkille."""

from collections.abc import Sequence
from typing import Any, cast

from games.common.language import _, gettext_noop
from games.rules.card_names import a_card
from games.rules.cards import COPIES, PACK, Card, Seen
from games.rules.events import UNKNOWN, Event, Staked, WentOut
from games.rules.game import last_player_in
from games.rules.krypkille.options import PRESETS, KrypkilleRules
from games.rules.krypkille.views import KrypkilleSnapshot, KrypkilleView
from games.rules.moves import Choice, Forced, Turn
from games.rules.phrasebook import Phrasebook
from games.rules.refusals import ImpossibleOutcomeError, UnseenCardError, UnsettledOutcomeError
from games.rules.sources import CardSource, Marks
from games.rules.tricks import narration
from games.rules.tricks.events import CardPlayed, HandsDealt, TrickMove, TricksEnded, TrickWon
from games.rules.tricks.game import TrickGame
from games.rules.tricks.state import TrickState
from games.rules.tricks.views import TrickSeat, conceal_hands, trick_fields, trick_seat_fields
from games.rules.views import Eyes


class KrypkilleState(TrickState[KrypkilleRules]):
    @property
    def to_beat(self) -> Seen:
        if not self.trick or not self.in_play:
            return None
        return (self.best if self.rules.beat == "best" else self.trick[-1]).card


def hand_size(rules: KrypkilleRules, players: int) -> int:
    size, left_over = divmod(len(PACK), players)
    return size - (rules.hold_back and not left_over)


class Krypkille(TrickGame[KrypkilleState]):
    key = "krypkille"
    name = gettext_noop("Krypkille")
    version = 1
    table_sizes = range(3, 8)
    record_sizes = range(2, 8)
    presets = PRESETS
    moves = tuple(TrickMove)
    endings = ("tricks",)
    causes = ("last_trick",)
    snapshot_type = KrypkilleSnapshot
    state_type = KrypkilleState

    def usual_choices(self, rules: Any, size: int) -> int:
        return len(PACK) * (size - 1)

    def turn(self, state: KrypkilleState) -> Turn | None:
        seat = state.next_to_play() if state.in_play else None
        if seat is None:
            return None
        hand, to_beat = state.held_by(seat), state.to_beat
        beating = [card for card in hand if to_beat is None or card.rank >= to_beat.rank]
        creeping = () if beating and state.rules.must_beat else hand[:1]
        return Turn(seat, tuple(dict.fromkeys([*creeping, *beating])))

    def why_not(self, state: KrypkilleState, turn: Turn, choice: str) -> str:
        if choice not in state.hands[turn.seat]:
            return _("a card from the hand must be played")
        if choice == state.held_by(turn.seat)[0]:
            return _("only a player who cannot match or beat {card} may creep", card=a_card(state.to_beat))
        return _("a player must match or beat {card}, or creep with their lowest card", card=a_card(state.to_beat))

    def decide(
        self, state: KrypkilleState, turn: Turn, choice: Choice, forced: Forced | None, cards: CardSource
    ) -> list[Event]:
        card, to_beat = cast("Card", choice), state.to_beat
        return [CardPlayed(turn.seat, forced, card, crept=to_beat is not None and card.rank < to_beat.rank)]

    def advance(self, state: KrypkilleState, cards: CardSource) -> list[Event]:
        if state.in_play:
            return _end_trick(state)
        if not state.pot:
            return [Staked(tuple(range(state.size)), state.rules.stake)]
        if end := last_player_in(state):
            return [end]
        seats = state.next_order()
        hands = cards.hands(state.deal + 1, seats, hand_size(state.rules, len(seats)))
        return [] if hands is None else [HandsDealt(seats, tuple(hands))]

    def conclude(self, state: KrypkilleState, marks: Marks) -> list[Event]:
        if (out := marks.out) is None:
            raise UnsettledOutcomeError(_("mark who went out"))
        if len(out) == len(state.order):
            raise ImpossibleOutcomeError(_("everybody in a deal cannot go out, since then nobody does"))
        if len(out) > COPIES or (not out and len(state.order) > COPIES):
            raise ImpossibleOutcomeError(_("one or two players go out: those with the highest card of the last trick"))
        for seat in marks.causes.keys() - out:
            raise ImpossibleOutcomeError(_("a cause is given for a player who does not go out"), seat)
        exits = [WentOut(seat, tuple(marks.causes.get(seat, ()))) for seat in state.order if seat in out]
        return [TricksEnded(UNKNOWN), *exits]

    def view(self, state: KrypkilleState, turn: Turn) -> KrypkilleView:
        table = (state.order, tuple(state.trick), tuple(state.tricks), state.pot, tuple(state.paid))
        return KrypkilleView(
            turn.seat, turn.legal, turn.legal[0], state.held_by(turn.seat), *table, state.rules, state.to_beat
        )

    def snapshot(self, known: KrypkilleState, shared: dict[str, Any]) -> KrypkilleSnapshot:
        seats = [TrickSeat(**trick_seat_fields(known, seat)) for seat in range(known.size)]
        return KrypkilleSnapshot(**shared, **trick_fields(known, shared["seat"]), seats=seats, to_beat=known.to_beat)

    def conceal(self, event: Event, eyes: Eyes) -> Event:
        return conceal_hands(event, eyes) if isinstance(event, HandsDealt) else event

    def tell(self, event: Event, names: Sequence[str], book: Phrasebook) -> str:
        match event:
            case TricksEnded(is_play_known=False):
                return book.gettext("The deal ends.")
            case WentOut(causes=()):
                return book.gettext("{name} goes out.", name=names[event.seat])
            case TricksEnded():
                return book.gettext("The last trick is played.")
            case WentOut():
                return book.gettext("{name} goes out, with the highest card of the last trick.", name=names[event.seat])
        return narration.tell(event, names, book)


def _end_trick(state: KrypkilleState) -> list[Event]:
    if (seat := state.unseen_hand()) is not None:
        raise UnseenCardError(seat)
    best = state.best
    if state.hands[best.seat]:
        return [TrickWon(best.seat, best.card)]
    highest = {play.seat for play in state.trick if play.card is best.card}
    out = [seat for seat in state.order if seat in highest and len(highest) < len(state.order)]
    return [TricksEnded("tricks"), *(WentOut(seat, ("last_trick",)) for seat in out)]
