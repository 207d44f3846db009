"""A trial of one-card Kille, or of a game with lives.

Until the showdown the rules treat all plain cards alike, so a card that is asked for is picked only as one with a
power or as "some plain card". Its rank is picked at the showdown, where the rules' own check of the marks against
unseen cards says whether it is worth going on.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any

from games.analysis.unknowns.asking import rules_refuse, steps_to_judge
from games.analysis.unknowns.picking import Place
from games.analysis.unknowns.trial import MisfitError, PickedMoreError, Trial
from games.rules.cards import Hand, PackCard, Seen
from games.rules.moves import Choice, Turn
from games.rules.one_card.events import Struck, Swapped
from games.rules.one_card.moves import STAND
from games.rules.refusals import MisplacedMarksError, UnseenCardError
from games.rules.relatives.events import LivesLost
from games.rules.relatives.options import RelativeRules
from games.rules.sources import Marks

_DUEL = 2


class _Vague(Enum):
    PLAIN = "some card that has no power"


class SwappingTrial(Trial):
    # How many cards had been drawn when the showdown began. None until then.
    _drawn_in_play: int | None = None

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        self._drawn_in_play = None
        # Between two, a card can end the deal as it is dealt, and the rules do not ask for an unseen one.
        if len(self.clues.hands) == _DUEL:
            for seat in self.clues.hands:
                if self.card_at(place := Place("dealt", seat, 0)) is None:
                    self._pick_kind(place)
        return super().hands(deal, seats, size)

    def to_play(self, place: Place) -> Seen:
        card: Seen = self.clues.plain_cards[-1] if self.card_at(place) is _Vague.PLAIN else self.card_at(place)
        return card

    def draw(self, deal: int, position: int) -> Seen:
        if self._follows_an_unlisted_pass(position):
            raise MisfitError
        place = self.drawn[position] if position < len(self.drawn) else self.next_in_stock()
        if self._drawn_in_play is not None and self._is_vague(place):
            self.pick([(place, card) for card in self._to_break_a_tie()])
        elif self.card_at(place) is None:
            self._pick_kind(place)
        return self.to_play(place)

    def look_at(self, error: UnseenCardError) -> None:
        self._pick_kind(self._held()[error.seat])

    def unsaid(self, turn: Turn, upcoming: str | None) -> Sequence[Choice]:
        return (STAND,) if upcoming is None and STAND in turn.legal and self.clues.progress != "played" else ()

    def make(self, choice: Choice) -> None:
        """As `Match.choose`, with a pause before the showdown."""
        match: Any = self.match
        events = match.game.decide(match.state, match.turn, choice, None, self)
        match.state.apply(events)
        match.events += events
        if match.state.in_play and match.game.turn(match.state) is None:
            self._before_the_showdown()
        elif self.picker.is_thorough and any(type(event) in (Struck, LivesLost) for event in events):
            self._check_losses()
        match.proceed()

    def marks(self) -> Marks:
        """For the rules, at a showdown that has unseen cards."""
        listed = self.listed_drawn()
        to_come = [Place("listed", None, number) for number in range(listed, len(self.clues.marks.stock))]
        stock = [None if self._is_vague(place) else self.card_at(place) for place in (*self.drawn, *to_come)]
        return self.clues.marks._replace(stock=tuple(stock))

    def finish(self) -> dict[int, Place]:
        held = self._held()
        if any(self.card_at(held[seat]) != card for seat, card in self._shown().items() if seat in held):
            raise MisfitError
        if vague := [place for place in self._places().values() if self._is_vague(place)]:
            self._pick_rank(vague[0])
            raise PickedMoreError
        if turned_up := self.clues.turned_up:
            given = [event.gave for event in self.match.events if type(event) is Swapped and event.holder is None]
            if turned_up not in (*given, *(self.card_at(place) for place in self.drawn if place.kind == "unlisted")):
                raise MisfitError
        return held

    def _is_vague(self, place: Place) -> bool:
        return self.card_at(place) in (None, _Vague.PLAIN)

    def _places(self) -> dict[int, Place]:
        """By piece."""
        dealt = {seat: Place("dealt", seat, 0) for seat in self.clues.hands}
        return dealt | dict(enumerate(self.drawn, self.match.state.size))

    def _held(self) -> dict[int, Place]:
        places = self._places()
        return {seat: places[piece] for seat, piece in self.match.state.held.items()}

    def _shown(self) -> Mapping[int, Seen]:
        if self.unknown and self.unknown.kind == "shown" and self.unknown.seat is not None:
            return {**self.clues.marks.shown, self.unknown.seat: self.value}
        return self.clues.marks.shown

    def _ranks_for(self, place: Place) -> list[PackCard]:
        if self.card_at(place) is _Vague.PLAIN:
            return [card for card in self.clues.plain_cards if self.spare.get(card)]
        return self.left_in_pack()

    def _pick_kind(self, place: Place) -> None:
        with_powers = [card for card in self.left_in_pack() if card not in self.clues.plain_cards]
        kinds = [_Vague.PLAIN, *with_powers] if self.clues.plain_cards else with_powers
        self.pick([(place, kind) for kind in kinds])

    def _pick_rank(self, place: Place, *, low_first: bool = False) -> None:
        ranks = self._ranks_for(place)
        self.pick([(place, card) for card in (ranks if low_first else reversed(ranks))])

    def _follows_an_unlisted_pass(self, position: int) -> bool:
        """A card that is not listed and only brings on the next changes nothing, so the deal is tried without it."""
        is_in_the_same_move = position > self.match.state.drawn
        return is_in_the_same_move and self.drawn[position - 1].kind == "unlisted" and not self._may_draw_for_ties()

    def _to_break_a_tie(self) -> list[PackCard]:
        """Ties that are drawn for again and again have no end of ways to go, and most make no difference.

        If the record lists no card for the tie, all that counts is who draws the lowest. Two cards that cannot tie
        try each of those ways, so long as there are too many of that kind for ties to empty the stock.
        """
        pack, stock = self.match.state.rules.pack, self.clues.marks.stock
        is_unlisted = self.listed_drawn(self._drawn_in_play) == len(stock)
        last_of_their_rank = [card for card in self.clues.plain_cards if self.spare.get(card) == 1]
        to_be_picked = sum(map(self._is_vague, self._places().values()))
        if is_unlisted and len(last_of_their_rank) > max(pack.copies.values()) ** 2 + to_be_picked:
            return [last_of_their_rank[0], last_of_their_rank[-1]]
        return self.left_in_pack()

    def _check_losses(self) -> None:
        if rules_refuse(self.match, self.clues, self.clues.marks._replace(shown=self._shown()), self.budget):
            raise MisfitError

    def _before_the_showdown(self) -> None:
        self._drawn_in_play = len(self.drawn)
        self.check_moves()
        self.check_drawer()
        if not self._may_draw_for_ties():
            self.check_stock()
        held, shown = self._held(), self._shown()
        vague = {seat: place for seat, place in held.items() if self._is_vague(place)}
        if any(self.card_at(held[seat]) != shown[seat] for seat in held.keys() - vague.keys() if seat in shown):
            raise MisfitError
        if not vague:
            return
        if told := [seat for seat in vague if seat in shown]:
            for seat in told:
                self.pick([(vague[seat], card) for card in self._ranks_for(vague[seat]) if card == shown[seat]])
        elif self.picker.is_thorough:
            self._check_marks(list(vague))
            seat = max(vague, key=self.clues.is_loser)
            self._pick_rank(vague[seat], low_first=self.clues.is_loser(seat))
        else:
            for place in vague.values():
                self._pick_rank(place)
        raise PickedMoreError

    def _may_draw_for_ties(self) -> bool:
        rules = self.match.state.rules
        return isinstance(rules, RelativeRules) and rules.draws_for_ties

    def _check_marks(self, unseen: Sequence[int]) -> None:
        """It spoils the match."""
        clues, state = self.clues, self.match.state
        # The rules' check takes it that the cards which broke a tie are all listed.
        if not clues.marks.are_given or (self._may_draw_for_ties() and clues.progress != "played"):
            return
        if (steps := steps_to_judge(clues, unseen)) is None:
            return
        self.budget.spend(steps)
        state.cards.update({piece: None for piece, place in self._places().items() if self._is_vague(place)})
        with suppress(UnseenCardError):
            try:
                self.match.proceed()
            except MisplacedMarksError:
                raise MisfitError from None
