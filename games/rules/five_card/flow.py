"""What happens by itself in five-card Kille: dealing, further cards, tricks won, and the settling up."""

from games.rules.cards import Card
from games.rules.events import Event, GameEnded, Staked
from games.rules.five_card.events import Bid, CardsDrawn, PotMatched, PotTaken, SkituppslagShown
from games.rules.five_card.state import FiveCardState
from games.rules.refusals import UnseenCardError
from games.rules.sources import CardSource
from games.rules.tricks.events import HandsDealt, TricksEnded, TrickWon

FIRST_CARDS = 3
FURTHER_CARDS = 2
SKITUPPSLAG_CARDS = 3


def advance(state: FiveCardState, cards: CardSource) -> list[Event]:
    if not state.in_play:
        return _deal(state, cards) if state.deal < state.deals_in_game else _end_game(state)
    if not state.playing:
        return _after_bidding(state, cards)
    if (seat := state.unseen_hand()) is not None:
        raise UnseenCardError(seat)
    if shown := skituppslag(state):
        return [shown, *_won_by(shown.seat, "skituppslag", state, state.pot)]
    if state.trick:
        return [TrickWon(state.best.seat, state.best.card)]
    winner = state.playing[0]
    losers = tuple(seat for seat in state.who(Bid.KNOCK) if seat != winner)
    return [PotMatched(losers, state.pot), *_won_by(winner, "tricks", state, state.pot * len(state.playing))]


def skituppslag(state: FiveCardState) -> SkituppslagShown | None:
    """The first knocker who can show one, before any card is played."""
    if state.rules.skituppslag and not state.trick and not state.tricks:
        for seat in state.playing:
            if len(lowest := tuple(card for card in state.held_by(seat) if card <= Card.WREATH)) >= SKITUPPSLAG_CARDS:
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
            return _won_by(lone, "lone_knocker", state, state.pot)
        case knockers:
            return [
                CardsDrawn(
                    seat, tuple(cards.draw(state.deal, FURTHER_CARDS * index + each) for each in range(FURTHER_CARDS))
                )
                for index, seat in enumerate(knockers)
            ]


def _won_by(winner: int, ending: str, state: FiveCardState, amount: int) -> list[Event]:
    return [PotTaken((winner,), amount), TricksEnded(ending, winner, state.who(Bid.FOLD))]


def _end_game(state: FiveCardState) -> list[Event]:
    if state.pot:
        # Only stakes are ever left in it, and everybody has paid the same.
        return [PotTaken(tuple(range(state.size)), state.pot // state.size)]
    net = tuple(taken - paid for taken, paid in zip(state.taken, state.paid, strict=True))
    places = tuple(1 + sum(other > own for other in net) for own in net)
    return [GameEnded(places.index(1) if places.count(1) == 1 else None, sum(state.paid), net, places)]
