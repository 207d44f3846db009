"""From the cards shown at the end of a deal back to the cards as dealt.

If nobody offers a card with a power, whoever shows one without having swapped was dealt it, and those
cards alone decide where the others go. So the rules play the deal with stand-ins for the others, and each
stand-in is followed to the player who showed it. The deals in which such a card was passed on are found the same way.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, product, takewhile
from typing import Any

from msgspec import structs

from games.common.language import _, either, gettext_noop
from games.records.record import RecordedDeal
from games.rules.card_names import a_card
from games.rules.cards import HARLEQUIN, Hand, Seen
from games.rules.match import Match
from games.rules.moves import Turn
from games.rules.one_card.moves import DECLINE, STAND, SWAP
from games.rules.one_card.options import POWERS
from games.rules.one_card.pieces import PieceState
from games.rules.options import Rules
from games.rules.refusals import RulesError
from games.rules.registry import swapping_game_of
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.state import RelativeState
from games.rules.sources import NoCards

_MOST_OTHER_DEALS = 64
# By place in the turn order: a card with a power that its first holder offered, or None for one who was handed it.
Offers = Mapping[int, Seen]


class MisfitError(Exception):
    """No deal in which nobody offers a card with a power ends with this seat showing its card."""

    def __init__(self, seat: int, sentence: str, **cards: str) -> None:
        super().__init__(sentence)
        self.seat, self._sentence, self._cards = seat, sentence, cards

    def reason(self, name: str) -> str:
        """Given the name of the seat's player."""
        return _(self._sentence, name=name, **self._cards)


@dataclass
class Trial:
    """The source of the deal's cards. A player goes by their place in the turn order."""

    rules: Rules
    cards: Sequence[Seen]
    stock: Sequence[Seen]

    def play(self, choose: Callable[[Turn], str]) -> Any:
        """The state when the deal has ended, or can go no further."""
        # Starting a match deals at once, and a deal can end, and raise, before there is a match to look at.
        match = Match.start(self.rules, len(self.cards), NoCards())
        match.cards = self
        with suppress(RulesError):
            match.proceed()
            while match.state.in_play and match.turn:
                match.play(match.turn.seat, choose(match.turn))
        return match.state

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        return [(card or self.stand_in,) for card in self.cards] if deal == 1 else None

    def draw(self, deal: int, position: int) -> Seen:
        # Where ties are drawn for, stand-ins would go on drawing until the stock is empty.
        listed = self.stock[position] if position < len(self.stock) else None
        return listed or (
            None if isinstance(self.rules, RelativeRules) and self.rules.draws_for_ties else self.stand_in
        )

    @property
    def stand_in(self) -> Seen:
        return self.rules.plain_cards[-1]


def work_back(deal: RecordedDeal, order: Sequence[int], rules: Rules) -> RecordedDeal:
    """The deal with its cards as dealt, or `?` where they cannot be told. `order` is the seats in turn order."""
    ended = {seat: card for seat, (card,) in deal.hands.items() if card}
    if deal.has_unknown_moves or _may_have_met_a_power(deal, order, rules):
        return structs.replace(deal, hands=dict.fromkeys(order, (None,)), shown=False, ended=ended or None)
    if not any(move.choice == SWAP for move in deal.moves):
        return structs.replace(deal, shown=False)
    return structs.replace(_worked_back(deal, order, rules, {}), ended=ended)


def ends_as_dealt(deal: RecordedDeal, order: Sequence[int], rules: Rules) -> bool:
    """Whether the cards shown would have ended the deal before anybody's turn, and as it is marked."""
    shown = [deal.hands.get(seat, (None,))[0] for seat in order]
    state = Trial(rules, shown, ()).play(lambda _turn: "")
    return not state.in_play and not (state.ending == "redeal" and deal.out)


def other_deals(deal: RecordedDeal, order: Sequence[int], rules: Rules) -> Iterator[RecordedDeal]:
    """As `work_back`, for the deals in which a card with a power was passed on to the player who shows it."""
    swapped, powers = _askers(deal), swapping_game_of(rules).shown_when_asked
    shown = [deal.hands[seat][0] for seat in order]
    origins = {
        place: [place, *(earlier for earlier in reversed(range(place)) if order[earlier] in swapped)]
        for place, card in enumerate(shown)
        if card in powers
    }
    for sources in islice(product(*origins.values()), 1, _MOST_OTHER_DEALS):
        offers: dict[int, Seen] = {
            place: None for place, source in zip(origins, sources, strict=True) if place != source
        }
        offers |= {source: shown[place] for place, source in zip(origins, sources, strict=True) if place != source}
        with suppress(MisfitError):
            yield structs.replace(
                _worked_back(deal, order, rules, offers),
                ended={seat: card for seat, card in zip(order, shown, strict=True) if card},
            )


def _askers(deal: RecordedDeal) -> set[int]:
    return {move.seat for move in deal.moves if move.choice == SWAP}


def _may_have_met_a_power(deal: RecordedDeal, order: Sequence[int], rules: Rules) -> bool:
    """Whether somebody was asked who kept a card that is not known, which may have decided where the others went."""
    askers, passed_by, is_asked = _askers(deal), swapping_game_of(rules).passed_by, False
    for before, seat in pairwise(order):
        is_asked = before in askers or (is_asked and deal.hands[before][0] in passed_by)
        if is_asked and seat not in askers and deal.hands[seat] == (None,):
            return True
    return bool(askers) and not deal.has_cards


def _worked_back(deal: RecordedDeal, order: Sequence[int], rules: Rules, offers: Offers) -> RecordedDeal:
    if isinstance(rules, RelativeRules):
        return _with_lives(deal, order, rules, offers)
    return _one_card(deal, order, rules, offers)


def may_hide_an_offer(deal: RecordedDeal, rules: Rules) -> bool:
    """Whether a card with a power is shown, in a deal where it could have been passed on."""
    cards = {card for hand in deal.hands.values() for card in hand}
    return not cards.isdisjoint(swapping_game_of(rules).shown_when_asked) and any(
        move.choice == SWAP for move in deal.moves
    )


def may_have_lost_a_power(state: PieceState[Any]) -> bool:
    """After a deal that was worked back: whether a card reached the stock by way of another player.

    That player may instead have been dealt a card with a power, shown it to the asker, and given it to the stock.
    """
    rules = state.rules
    if isinstance(rules, RelativeRules) and rules.never_offered >= rules.powers.keys():
        return False
    return any(each.holder is None and each.gave != each.asker for each in state.exchanges.values())


def ask_for_cards(rules: Rules) -> str:
    pack, cards = rules.pack, sorted(swapping_game_of(rules).shown_when_asked)
    if not cards:
        return _("give the cards as dealt")
    names = either([pack.name_of(card) for card in cards])
    if pack.names[cards[0]].english[0] in "AEIOU":
        return _("if somebody offered an {cards}, give the cards as dealt", cards=names)
    return _("if somebody offered a {cards}, give the cards as dealt", cards=names)


def _one_card(deal: RecordedDeal, order: Sequence[int], rules: Rules, offers: Offers) -> RecordedDeal:
    swapped = _askers(deal)
    # From here on a player goes by their place in the turn order.
    askers = {place for place, seat in enumerate(order) if seat in swapped}

    def choose(turn: Turn) -> str:
        return SWAP if turn.seat in askers else STAND

    shown = [deal.hands[seat][0] for seat in order]
    kept = {place: card for place, card in enumerate(shown) if card in POWERS and place not in askers} | dict(offers)
    trial = Trial(rules, [kept.get(place) for place in range(len(order))], deal.stock).play(choose)

    dealt: list[Seen] = [None] * len(order)
    stock = list(deal.stock)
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
            dealt[given_away] = others.pop()
        if others:
            sentence = gettext_noop("{name} shows {shown} but drew {drawn}")
            raise MisfitError(order[place], sentence, shown=a_card(taken), drawn=a_card(others[0]))
        stock = [*face_up, taken]

    check = Trial(rules, dealt, stock).play(choose)
    for place, card in enumerate(shown):
        offered_a_power = place in askers and dealt[place] in POWERS and not offers
        if offered_a_power or (card and None not in shown and check.card_of(place) is not card):
            sentence = gettext_noop("{name} cannot have come to show {shown} by these moves")
            raise MisfitError(order[place], sentence, shown=a_card(card))

    hands = {seat: (card,) for seat, card in zip(order, dealt, strict=True)}
    return structs.replace(deal, hands=hands, stock=tuple(stock), shown=False)


def _with_lives(deal: RecordedDeal, order: Sequence[int], rules: RelativeRules, offers: Offers) -> RecordedDeal:
    moves = [[move.choice for move in deal.moves if move.seat == seat] for seat in order]
    shown, powers, a_card = [deal.hands[seat][0] for seat in order], rules.powers, rules.pack.a_card

    def play(cards: Sequence[Seen], stock: Sequence[Seen]) -> RelativeState:
        unplayed = list(map(deque, moves))

        def choose(turn: Turn) -> str:
            own = unplayed[turn.seat]
            return own.popleft() if own and own[0] in turn.legal else turn.legal[0]

        state: RelativeState = Trial(rules, cards, stock).play(choose)
        return state

    def stand_in(card: Seen, own: Sequence[str]) -> Seen:
        if DECLINE in own:
            return rules.inn
        return card if card in powers and SWAP not in own else None

    face_up = tuple(takewhile(lambda card: rules.stock_acts and card in powers, deal.stock))
    kept = dict(enumerate(map(stand_in, shown, moves))) | dict(offers)
    trial = play(list(kept.values()), face_up)
    dealt: list[Seen] = [None] * len(order)
    stock = deal.stock
    for place, piece in trial.held.items():
        if (first_holder := trial.dealt_to(piece)) is not None:
            dealt[first_holder] = shown[place]
            continue
        face_down = trial.drawn - len(face_up)
        rest = _with_taken(stock[len(face_up) :], face_down, shown[place], is_tie=_is_drawn_for(shown, rules))
        if rest is None:
            sentence = gettext_noop("{name} shows {shown}, which does not fit the cards drawn")
            raise MisfitError(order[place], sentence, shown=a_card(shown[place]))
        stock = (*face_up, *rest)

    check = play(dealt, stock)
    for place, card in enumerate(shown):
        offered_a_power = SWAP in moves[place] and dealt[place] in powers and DECLINE not in moves[place] and not offers
        if offered_a_power or (card and None not in shown and check.card_of(place) is not card):
            sentence = gettext_noop("{name} cannot have come to show {shown} by these moves")
            raise MisfitError(order[place], sentence, shown=a_card(card))
    return structs.replace(
        deal, hands={seat: (card,) for seat, card in zip(order, dealt, strict=True)}, stock=stock, shown=False
    )


def _is_drawn_for(shown: Sequence[Seen], rules: RelativeRules) -> bool:
    seen = [card for card in shown if card]
    return rules.draws_for_ties and bool(seen) and seen.count(min(seen)) > 1


def _with_taken(listed: Hand, face_down: int, taken: Seen, *, is_tie: bool) -> Hand | None:
    """The cards that were drawn face down, which need not be listed, and then those that broke a tie."""
    for count in range(min(face_down, len(listed)), -1, -1):
        given, after = listed[:count], listed[count:]
        if len(after) % 2 or bool(after) != is_tie:
            continue
        if given and (given[-1] is taken or (count == face_down and None in (given[-1], taken))):
            return (*[None] * (face_down - count), *given[:-1], taken or given[-1], *after)
        if count < face_down:
            return (*given, *[None] * (face_down - count - 1), taken, *after)
    return None
