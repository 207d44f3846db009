"""A trial of a game of tricks. The rules need every card of those who play, and none of a hand that was folded."""

from collections import Counter
from collections.abc import Sequence

from games.analysis.unknowns.asking import rules_refuse
from games.analysis.unknowns.picking import Place
from games.analysis.unknowns.trial import MisfitError, Trial
from games.rules.cards import PackCard, Seen
from games.rules.five_card.events import Bid
from games.rules.moves import Choice, Turn
from games.rules.refusals import UnseenCardError


class TrickTrial(Trial):
    def draw(self, deal: int, position: int) -> Seen:
        return self.to_play(self.next_in_stock())

    def unsaid(self, turn: Turn, upcoming: str | None) -> Sequence[Choice]:
        """As on a scoresheet: one who goes on to play a card has knocked, and one with no more moves has folded."""
        if turn.cards:
            return turn.legal if upcoming is None else ()
        if upcoming is None:
            return (Bid.FOLD,)
        return (Bid.KNOCK,) if upcoming in self.spare else ()

    def finish(self) -> dict[int, Place]:
        return {}

    def look_at(self, error: UnseenCardError) -> None:
        """Fill the hands: first with the cards that their players are noted to play, then with any others."""
        self.check_stock()
        if self.picker.is_thorough and rules_refuse(self.match, self.clues, self.clues.marks, self.budget):
            raise MisfitError
        places = {seat: self._places_of(seat) for seat in self.match.state.playing}
        owed = {seat: self._noted_cards(seat) - Counter(map(self.card_at, own)) for seat, own in places.items()}
        if any(count > self.spare[card] for card, count in sum(owed.values(), Counter[PackCard]()).items()):
            raise MisfitError
        if any(owed[seat].total() > len(self._empty(own)) for seat, own in places.items()):
            raise MisfitError
        for seat, own in places.items():
            for card in owed[seat].elements():
                empty = self._empty(own)
                dealt, drawn = ([place for place in empty if (place.kind == "dealt") is was] for was in (True, False))
                self.pick([(place, card) for place in (*dealt[:1], *drawn)])
        for seat, own in places.items():
            for place in reversed(self._empty(own)):
                self.pick([(place, card) for card in reversed(self._in_order(seat, place))])

    def _places_of(self, seat: int) -> list[Place]:
        dealt = [Place("dealt", seat, number) for number in range(len(self.clues.hands[seat]))]
        return dealt + [place for place, drawer in self.drawers() if drawer == seat]

    def _empty(self, places: Sequence[Place]) -> list[Place]:
        return [place for place in places if self.card_at(place) is None]

    def _noted_cards(self, seat: int) -> Counter[PackCard]:
        clues, cards = self.clues, self.match.state.rules.pack.by_key
        moves = list(clues.rows.get(seat, ()))
        if self.unknown and self.unknown.kind == "move" and self.unknown.seat == seat:
            moves.append(self.value)
        played = Counter[PackCard](cards[move] for move in moves if move in cards)
        return played | Counter[PackCard](filter(None, (*clues.hands[seat], *clues.further[seat])))

    def _in_order(self, seat: int, place: Place) -> list[PackCard]:
        """The cards for this place. A hand is filled from its end with ever lower ones, so that each is tried once."""
        if self.picker.is_thorough and place.kind == "dealt":
            for number in range(place.number + 1, len(self.clues.hands[seat])):
                if above := self.picks.get(Place("dealt", seat, number)):
                    return [card for card in self.left_in_pack() if card.rank <= above.rank]
        return self.left_in_pack()
