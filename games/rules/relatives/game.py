"""A game with lives as the rest of the service sees it. There is one for each definition."""

from collections.abc import Sequence
from functools import cache
from typing import Any, cast

import msgspec

from games.common.language import _
from games.rules.events import UNKNOWN, Chose, DealClosed, Event, Staked
from games.rules.game import Preset, last_player_in
from games.rules.moves import Choice, Forced, Turn
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.events import DealEnded, Dealt, Left, Offered, Reentered, ReentryOffered, Revealed, Stood
from games.rules.one_card.moves import ACCEPT, DECLINE, LEAVE, REENTER, STAND, SWAP
from games.rules.phrasebook import Phrasebook
from games.rules.relatives import events as ev
from games.rules.relatives import showdown, turns, unseen, views
from games.rules.relatives.narration import RelativeNarrator
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.presets import BASES
from games.rules.relatives.showdown import Cards, verdict_on
from games.rules.relatives.state import RelativeState
from games.rules.sources import CardSource, Marks, marks_of
from games.rules.state import FEWEST_SEATS, MOST_DEALS, MOST_SEATS
from games.rules.views import BYSTANDER, Eyes, Snapshot

_PLAIN_CHOICES: dict[Choice, type[Chose]] = {event.move: event for event in (Stood, Left, ev.Withdrew, ev.Insisted)}


class Relative(SwappingGame[RelativeState]):
    version = 1
    endings = ("showdown", "stopped")
    state_type = RelativeState

    turn = staticmethod(turns.next_turn)
    how_turn_was_lost = staticmethod(turns.how_turn_was_lost)
    view = staticmethod(views.view)
    swap = staticmethod(showdown.swap)
    power = staticmethod(showdown.power)

    def __init__(self, rules: RelativeRules) -> None:
        """For these rules, and for all that differ from them only in their usual options."""
        base, powers = BASES[rules.game], rules.powers
        self._rules, self.key, self.name = rules, rules.game, base.name
        self.presets = {
            slug: Preset(preset.name, RelativeRules.of(self.key).changed(preset.rules))
            for slug, preset in base.presets.items()
        }
        self.table_sizes = self.record_sizes = range(FEWEST_SEATS, min(MOST_SEATS, rules.most_players) + 1)
        self._narrator = RelativeNarrator(rules)
        self.hides_faults = bool(rules.never_offered)
        self.shown_when_asked = frozenset(powers)
        self.passed_by = frozenset(card for card, power in powers.items() if power.passes)
        self.passed_in_stock = self.passed_by if rules.stock_acts else frozenset()
        in_play = [str(card) for card, power in powers.items() if power.costs]
        in_play += [power.hurt_by for power in powers.values() if power.hurt_by]
        self.causes = tuple(dict.fromkeys([*showdown.causes_of(rules), *in_play]))
        at_the_inn = (*turns.GUESTS_ANSWER, *turns.INNKEEPERS_ANSWER) if rules.inn else ()
        self.moves = (STAND, SWAP, *at_the_inn, *((REENTER, LEAVE) if rules.most_reentries else ()))
        self.snapshot_type = _snapshot_type(self.key)

    @property
    def default_rules(self) -> RelativeRules:
        return self._rules

    @property
    def label(self) -> str:
        return _("a relative of {game}", game=self.name) if self._rules.is_own else self.name

    def usual_choices(self, rules: Any, size: int) -> int:
        lives: int = rules.lives
        return size * size * lives * 2 // 3

    def decide(
        self, state: RelativeState, turn: Turn, choice: Choice, forced: Forced | None, cards: CardSource
    ) -> list[Event]:
        seat = turn.seat
        if choice is SWAP:
            return [Offered(seat, forced), *self.ask(state, seat, cards)]
        if choice is REENTER:
            return [Reentered(seat, forced, turn.price or 0)]
        if choice is ACCEPT:
            return [ev.GuestAccepted(seat, forced, turns.at_the_inn(state)[0])]
        if choice is DECLINE:
            guest, _innkeeper = turns.at_the_inn(state)
            return [ev.GuestDeclined(seat, forced), showdown.swap(state, guest, seat, state.card_of(seat))]
        return [_PLAIN_CHOICES[choice](seat, forced)]

    def advance(self, state: RelativeState, cards: CardSource) -> list[Event]:
        if state.in_play:
            return self._end_deal(state, cards)
        if not state.pot:
            return [Staked(tuple(range(state.size)), state.rules.stake)]
        if 0 < state.deal < MOST_DEALS and state.offers is None and (offer := _offer_of_reentry(state)):
            return [offer]
        if end := last_player_in(state):
            return [end]
        return self.deal(state, cards)

    def deal(self, state: RelativeState, cards: CardSource) -> list[Event]:
        seats = state.next_order()
        if (hands := cards.hands(state.deal + 1, seats, 1)) is None:
            return []
        (dealt,) = zip(*hands, strict=True)
        shown = [Revealed(seat, card) for seat, card in zip(seats, dealt, strict=True) if card in state.rules.announced]
        return [Dealt(seats, dealt), *shown]

    def conclude(self, state: RelativeState, marks: Marks) -> list[Event]:
        held = {seat: marks.shown.get(seat) for seat in state.order}
        verdict = unseen.verdict_as_noted(state, held, marks)
        return [DealEnded(UNKNOWN, state.order, tuple(held.values())), *verdict.events]

    def why_not(self, state: RelativeState, turn: Turn, choice: str) -> str:
        if choice not in self.moves:
            return _("that is no move of {game}", game=self.label)
        return turns.why_not(state, turn, choice)

    def snapshot(self, known: RelativeState, shared: dict[str, Any]) -> Snapshot:
        return self.snapshot_type(**shared, **views.snapshot_fields(known, shared["seat"]))

    def conceal(self, event: Event, eyes: Eyes) -> Event:
        return views.conceal(event, eyes, self._rules)

    def withheld(self, end: DealClosed, size: int) -> Eyes:
        return BYSTANDER

    def tell(self, event: Event, names: Sequence[str], book: Phrasebook) -> str:
        return self._narrator.tell(event, names, book)

    def deal_result(self, events: Sequence[Event], names: Sequence[str]) -> dict[str, Any]:
        end = next(event for event in events if type(event) is DealEnded)
        counted = next(event for event in events if type(event) is ev.LivesCounted)
        return {"cards": end.cards_by_name(names), "lives": dict(zip(names, counted.lives, strict=True))}

    def _end_deal(self, state: RelativeState, source: CardSource) -> list[Event]:
        held = {seat: state.cards[piece] for seat, piece in state.held.items()}
        if None in held.values():
            verdict = unseen.verdict_as_marked(state, held, marks_of(source))
        else:
            verdict = verdict_on(state, cast("Cards", held), source)
        ended = DealEnded("stopped" if state.stopped else "showdown", state.order, tuple(held.values()))
        return [ended, *verdict.events]


def _offer_of_reentry(state: RelativeState) -> ReentryOffered | None:
    if not (state.rules.most_reentries and state.unscathed):
        return None
    gone = [seat for seat in state.order if seat in state.out]
    numbered = dict(zip(gone, range(state.exits - len(gone), state.rules.most_reentries), strict=False))
    prices = tuple(state.rules.stake << number for number in numbered.values())
    return ReentryOffered(tuple(numbered), prices) if numbered else None


@cache
def _snapshot_type(game: str) -> Any:
    """A snapshot's `game` is its tag."""
    about = {"__doc__": views.RelativeSnapshot.__doc__}
    name = f"{game.capitalize()}Snapshot"
    return msgspec.defstruct(name, [], bases=(views.RelativeSnapshot,), namespace=about, tag=game, kw_only=True)
