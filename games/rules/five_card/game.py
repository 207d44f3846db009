"""Five-card Kille as the rest of the service sees it, and its choices."""

from collections.abc import Sequence
from typing import Any

from games.common.language import _, gettext_noop
from games.rules.card_names import a_card
from games.rules.cards import Card, Hand
from games.rules.events import UNKNOWN, Chose, Event, GameEnded, Staked
from games.rules.five_card import narration, views
from games.rules.five_card.events import (
    Bid,
    CardsDrawn,
    Checked,
    Folded,
    Knocked,
    PotMatched,
    PotTaken,
    SkituppslagShown,
)
from games.rules.five_card.options import PRESETS
from games.rules.five_card.state import FiveCardState
from games.rules.moves import Choice, Forced, Turn
from games.rules.refusals import ImpossibleOutcomeError, UnseenCardError, UnsettledOutcomeError
from games.rules.sources import CardSource, Marks
from games.rules.tricks.events import CardPlayed, HandsDealt, TrickMove, TricksEnded, TrickWon
from games.rules.tricks.game import TrickGame

FIRST_CARDS = 3
FURTHER_CARDS = 2
SKITUPPSLAG_CARDS = 3
SKITUPPSLAG_RANKS = frozenset([Card.MASK, Card.FLOWERPOT, Card.WREATH])
# The passive move comes first in each.
_OPEN = (Bid.CHECK, Bid.FOLD, Bid.KNOCK)
_CLOSED = (Bid.FOLD, Bid.KNOCK)
_BIDS: dict[Choice, type[Chose]] = {event.move: event for event in (Checked, Folded, Knocked)}


def advance(state: FiveCardState, cards: CardSource) -> list[Event]:
    if not state.in_play:
        return _deal(state, cards) if state.deal < state.deals_in_game else _end_game(state)
    if not state.playing:
        return _after_bidding(state, cards)
    if (seat := state.unseen_hand()) is not None:
        raise UnseenCardError(seat)
    if shown := skituppslag(state):
        return [shown, *_won_by(shown.seat, "skituppslag", state)]
    if state.trick:
        return [TrickWon(state.best.seat, state.best.card)]
    winner = state.playing[0]
    return _won_by(winner, "tricks", state, tuple(seat for seat in state.who(Bid.KNOCK) if seat != winner))


def conclude(state: FiveCardState, marks: Marks) -> list[Event]:
    """The money is settled by who won, and by which other knockers lost and matched the pot."""
    winner, losers = marks.winner, marks.out
    knockers = frozenset(state.who(Bid.KNOCK))
    if winner is None:
        if losers is None or losers or knockers:
            raise UnsettledOutcomeError(_("mark who won the deal"))
        return [TricksEnded(UNKNOWN)]
    if losers is None:
        if state.to_bid or (state.rules.skituppslag and not (state.trick or state.tricks)):
            raise UnsettledOutcomeError(_("mark as out the knockers who lost and paid, even if there are none"))
        losers = knockers - {winner}
    if winner in losers:
        raise ImpossibleOutcomeError(_("the winner of a deal cannot also lose it"), winner)
    for seat in (losers | {winner}).intersection(state.who(Bid.FOLD)):
        raise ImpossibleOutcomeError(_("a player who has folded neither wins nor pays"), seat)
    if losers or not state.rules.skituppslag:
        for seat in knockers - losers - {winner}:
            raise ImpossibleOutcomeError(_("a knocker who does not win must pay"), seat)
    return _won_by(winner, UNKNOWN, state, tuple(seat for seat in state.order if seat in losers))


def skituppslag(state: FiveCardState) -> SkituppslagShown | None:
    """The first knocker who can show one, before any card is played."""
    if state.rules.skituppslag and not state.trick and not state.tricks:
        for seat in state.playing:
            lowest = tuple(card for card in state.held_by(seat) if card in SKITUPPSLAG_RANKS)
            if len(lowest) >= SKITUPPSLAG_CARDS:
                return SkituppslagShown(seat, lowest)
    return None


def _deal(state: FiveCardState, cards: CardSource) -> list[Event]:
    seats = state.next_order()
    hands = cards.hands(state.deal + 1, seats, FIRST_CARDS)
    return [] if hands is None else [HandsDealt(seats, tuple(hands)), Staked(seats, state.rules.stake)]


def _after_bidding(state: FiveCardState, cards: CardSource) -> list[Event]:
    match state.who(Bid.KNOCK):
        case ():
            return [TricksEnded("no_knocker", None, state.order)]
        case (lone,):
            return _won_by(lone, "lone_knocker", state)
        case knockers:
            return [
                CardsDrawn(
                    seat, tuple(cards.draw(state.deal, FURTHER_CARDS * index + each) for each in range(FURTHER_CARDS))
                )
                for index, seat in enumerate(knockers)
            ]


def _won_by(winner: int, ending: str, state: FiveCardState, losers: tuple[int, ...] = ()) -> list[Event]:
    paid = [PotMatched(losers, state.pot)] if losers else []
    taken = PotTaken((winner,), state.pot * (1 + len(losers)))
    return [*paid, taken, TricksEnded(ending, winner, state.who(Bid.FOLD))]


def _end_game(state: FiveCardState) -> list[Event]:
    if state.pot:
        # Only stakes are ever left in it, and everybody has paid the same.
        return [PotTaken(tuple(range(state.size)), state.pot // state.size)]
    net = tuple(taken - paid for taken, paid in zip(state.taken, state.paid, strict=True))
    places = tuple(1 + sum(other > own for other in net) for own in net)
    return [GameEnded(places.index(1) if places.count(1) == 1 else None, sum(state.paid), net, places)]


class FiveCard(TrickGame[FiveCardState]):
    key = "five_card"
    name = gettext_noop("five-card Kille")
    version = 1
    table_sizes = record_sizes = range(3, 9)
    presets = PRESETS
    moves = (*Bid, *TrickMove)
    endings = ("tricks", "lone_knocker", "no_knocker", "skituppslag")
    causes = ()
    snapshot_type = views.FiveCardSnapshot
    state_type = FiveCardState

    advance = staticmethod(advance)
    conclude = staticmethod(conclude)
    view = staticmethod(views.view)
    snapshot = staticmethod(views.snapshot)
    conceal = staticmethod(views.conceal)
    tell = staticmethod(narration.tell)

    def usual_choices(self, rules: Any, size: int) -> int:
        return 4 * size * int(rules.deals or size)

    def turn(self, state: FiveCardState) -> Turn | None:
        if not state.in_play:
            return None
        if state.to_bid:
            bidder = state.to_bid[0]
            return Turn(bidder, _CLOSED if bidder in state.bids or Bid.KNOCK in state.bids.values() else _OPEN)
        seat = state.next_to_play()
        if seat is None or skituppslag(state):
            return None
        hand, to_head = state.held_by(seat), state.best.card.rank if state.trick else 0
        return Turn(seat, tuple(dict.fromkeys([card for card in hand if card.rank >= to_head] or hand)))

    def why_not(self, state: FiveCardState, turn: Turn, choice: str) -> str:
        if not state.to_bid:
            if choice in state.hands[turn.seat]:
                return _("a player who can match or beat {card} must head the trick", card=a_card(state.best.card))
            return _("a card from the hand must be played")
        if choice == Bid.CHECK:
            return _("a player may check only once, and only while nobody has knocked")
        return _("everybody must knock or fold first")

    def decide(
        self, state: FiveCardState, turn: Turn, choice: Choice, forced: Forced | None, cards: CardSource
    ) -> list[Event]:
        return [CardPlayed(turn.seat, forced, choice) if isinstance(choice, Card) else _BIDS[choice](turn.seat, forced)]

    def whole_hand(self, seat: int, dealt: Hand, events: Sequence[Event]) -> Hand:
        further = (event.cards for event in events if isinstance(event, CardsDrawn) and event.seat == seat)
        return dealt + next(further, ())
