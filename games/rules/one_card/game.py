"""One-card Kille as the rest of the service sees it."""

from collections.abc import Sequence
from typing import Any

from games.rules.endings import last_player_in
from games.rules.events import Chose, DealClosed, Event, Staked
from games.rules.game import Game
from games.rules.moves import Choice, Forced, Turn
from games.rules.one_card import dealing, narration, showdown, swapping, turns, views
from games.rules.one_card import events as ev
from games.rules.one_card.moves import ACCEPT, REENTER, STAND, SWAP, OneCardMove
from games.rules.one_card.options import PRESETS
from games.rules.one_card.state import OneCardState
from games.rules.sources import CardSource
from games.rules.views import BYSTANDER, Eyes

_PLAIN_CHOICES: dict[Choice, type[Chose]] = {
    event.move: event for event in (ev.RedealProposed, ev.RedealDeclined, ev.RedealReferred, ev.Left)
}


class OneCard(Game[OneCardState]):
    key = "one_card"
    name = "one-card Kille"
    version = 1
    table_sizes = range(3, 14)
    record_sizes = range(2, 14)
    dealt_field = "cards"
    presets = PRESETS
    moves = tuple(OneCardMove)
    endings = ("showdown", "cuckoo", "struck", "redeal")
    causes = ("lowest", "low_harlequin", "hussar", "pig")
    snapshot_type = views.OneCardSnapshot
    state_type = OneCardState

    turn = staticmethod(turns.next_turn)
    why_not = staticmethod(turns.why_not)
    view = staticmethod(views.view)
    snapshot = staticmethod(views.snapshot)
    conceal = staticmethod(views.conceal)
    tell = staticmethod(narration.tell)

    def usual_choices(self, rules: Any, size: int) -> int:
        return size * size

    def decide(
        self, state: OneCardState, turn: Turn, choice: Choice, forced: Forced | None, cards: CardSource
    ) -> list[Event]:
        seat = turn.seat
        if choice is STAND:
            return [ev.Stood(seat, forced)]
        if choice is SWAP:
            return [ev.Offered(seat, forced), *swapping.ask(state, seat, cards)]
        if choice is REENTER:
            return [ev.Reentered(seat, forced, turn.price or 0)]
        if choice is ACCEPT:
            thrown_in = tuple(map(state.card_of, state.order))
            return [ev.RedealAccepted(seat, forced), ev.DealEnded("redeal", state.order, thrown_in)]
        return [_PLAIN_CHOICES[choice](seat, forced)]

    def advance(self, state: OneCardState, cards: CardSource) -> list[Event]:
        if state.in_play:
            return showdown.end_deal(state, cards)
        if not state.pot:
            return [Staked(tuple(range(state.size)), state.rules.stake)]
        if state.deal and state.offers is None:
            if end := last_player_in(state):
                return [end]
            if state.ending != "redeal" and (offer := dealing.offer_reentry(state)):
                return [offer]
        return dealing.deal(state, cards)

    def withheld(self, end: DealClosed, size: int) -> Eyes:
        return BYSTANDER if end.played_out else frozenset(range(size))

    def deal_result(self, events: Sequence[Event], names: Sequence[str]) -> dict[str, Any]:
        end = next(event for event in events if isinstance(event, ev.DealEnded))
        return {"cards": {names[seat]: card or "?" for seat, card in zip(end.seats, end.cards, strict=True)}}
