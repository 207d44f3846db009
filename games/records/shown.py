"""From the cards shown at the end of a deal back to the cards as dealt.

If nobody offers a card with a power, whoever shows one without having swapped was dealt it, and those
cards alone decide where the others go. So the rules play the deal with stand-ins for the others, and each
stand-in is followed to the player who showed it.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from games.records.record import RecordedDeal
from games.rules.card_names import a_card
from games.rules.cards import HARLEQUIN, Card, Hand, Seen
from games.rules.match import Match
from games.rules.one_card.moves import STAND, SWAP
from games.rules.one_card.state import OneCardState
from games.rules.one_card.swapping import POWERS
from games.rules.options import Rules
from games.rules.refusals import UnseenCardError

ASK_FOR_CARDS = "if somebody offered an Inn, Cavalier, Pig, Hussar or Cuckoo, give the cards as dealt"

_STAND_IN = Card.SEVEN


class MisfitError(Exception):
    """No deal in which nobody offers a card with a power ends with this seat showing its card."""

    def __init__(self, seat: int, reason: str) -> None:
        super().__init__(reason)
        self.seat = seat


def may_hide_an_offer(deal: RecordedDeal) -> bool:
    """Whether a card with a power is shown, in a deal where it could have been passed on."""
    cards = {card for hand in deal.hands.values() for card in hand}
    return not cards.isdisjoint(POWERS) and any(move.choice == SWAP for move in deal.moves)


def work_back(deal: RecordedDeal, order: Sequence[int], rules: Rules) -> RecordedDeal:
    """The deal with its cards as dealt and its whole stock. `order` is the seats in turn order."""
    swapped = {move.seat for move in deal.moves if move.choice == SWAP}
    if not swapped:
        return replace(deal, shown=False)
    # From here on a player goes by their place in the turn order.
    askers = {place for place, seat in enumerate(order) if seat in swapped}
    shown = [deal.hands[seat][0] for seat in order]
    stand_ins = [card if card in POWERS and place not in askers else _STAND_IN for place, card in enumerate(shown)]
    trial = _Trial(stand_ins, deal.stock).play(rules, askers)

    dealt: list[Seen] = [None] * len(order)
    stock, given_away = list(deal.stock), None
    for place, piece in trial.held.items():
        if (first_holder := trial.dealt_to(piece)) is not None:
            dealt[first_holder] = shown[place]
            continue
        given_away = trial.dealt_to(trial.exchanges[place].gave)
        taken = shown[place]
        face_up, others = stock[: trial.drawn - 1], [card for card in stock[trial.drawn - 1 :] if card]
        if taken in others:
            others.remove(taken)
        elif taken is None and others:
            taken = others.pop(0)
        # A Harlequin is turned face up when it is given to the stock, too.
        if others == [HARLEQUIN] and given_away is not None:
            dealt[given_away], given_away = others.pop(), None
        if others:
            raise MisfitError(order[place], f"shows {a_card(taken)} but drew {a_card(others[0])}")
        stock = [*face_up, taken]

    check = _Trial(dealt, stock).play(rules, askers)
    for place, card in enumerate(shown):
        offered_a_power = place in askers and dealt[place] in POWERS
        if offered_a_power or (card and None not in shown and check.card_of(place) is not card):
            raise MisfitError(order[place], f"cannot have come to show {a_card(card)} by these moves")

    # Only the marks can tell that the card given away was a Harlequin, which lifted its twin as it passed.
    if given_away is not None and deal.out is not None and deal.out != {order[place] for place in check.out}:
        other = [HARLEQUIN if place == given_away else card for place, card in enumerate(dealt)]
        if deal.out and deal.out == {order[place] for place in _Trial(other, stock).play(rules, askers).out}:
            dealt = other
    hands = {seat: (card,) for seat, card in zip(order, dealt, strict=True)}
    return replace(deal, hands=hands, stock=tuple(stock), shown=False)


@dataclass
class _Trial:
    """One deal played apart from its game, and the source of its cards."""

    cards: Sequence[Seen]
    stock: Sequence[Seen]

    def play(self, rules: Rules, askers: Collection[int]) -> OneCardState:
        """The table when the deal has ended, or has come to hang on a card that nobody saw."""
        match = Match.start(rules, len(self.cards), _NOT_YET)
        match.cards = self
        state: OneCardState = match.state
        with suppress(UnseenCardError):
            match.proceed()
            while state.in_play and match.turn:
                match.play(match.turn.seat, SWAP if match.turn.seat in askers else STAND)
        return state

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        return [(card,) for card in self.cards] if deal == 1 and self.cards else None

    def draw(self, deal: int, position: int) -> Seen:
        return self.stock[position] if position < len(self.stock) else None


# Starting a match deals at once, and a deal can end, and raise, before there is a match to look at.
_NOT_YET = _Trial((), ())
