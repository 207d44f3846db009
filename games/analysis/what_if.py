"""A stored deal played again, with one move changed or under other rules. It works for every game."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import structs

from games.analysis.positions import unknown_play
from games.analysis.trial_deal import shuffled
from games.bots.bot import Bot
from games.bots.runner import generator, take_turn
from games.common.errors import InvalidError
from games.common.language import _
from games.rules.cards import Hand, PackCard, Seen
from games.rules.deals import DealEvents, deals_of
from games.rules.events import Chose, Event
from games.rules.match import Match, opening, rules_of
from games.rules.moves import Choice, Forced
from games.rules.options import Rules
from games.rules.refusals import IllegalMoveError, RulesError
from games.rules.registry import check_size
from games.rules.views import View

Author = Literal["record", "change", "bot"]


class Change(NamedTuple):
    """Another choice in place of the one whose event is `seq`."""

    seq: int
    choice: str


class Alternative(NamedTuple):
    """The deal as it would have gone, who made each choice by its `seq`, and the cards that had to be made up."""

    deal: DealEvents
    authors: dict[int, Author]
    made_up: list[PackCard]


class _Recorded(NamedTuple):
    seq: int
    seat: int
    facing: Hashable
    choice: Choice
    forced: Forced | None


def what_if(
    events: Sequence[Event], deal: DealEvents, *, rules: Rules, change: Change | None, bot: Bot[Any], seed: str
) -> Alternative:
    """A player repeats their recorded move if they face the same choice with the same cards; if not, the bot moves."""
    if deal.closed and not deal.closed.is_play_known:
        raise unknown_play(deal.number, field="at" if change else "deal")
    script = _script(events, deal, _Cards(deal, seed, rules_of(opening(events))))
    check_size(rules, opening(events).size, field="rules", of_record=True)
    cards, rng = _Cards(deal, seed, rules), generator(seed, "what-if")
    match, start = _dealt_again(events, deal, rules, cards)
    authors: dict[int, Author] = {}
    while match.turn:
        view, seq = match.view(), deal.first_seq + len(match.events) - start
        line = next((line for line in script if _fits(line, view, change)), None)
        if line is None:
            authors[seq] = "bot"
            take_turn(match, bot, rng)
            continue
        script.remove(line)
        if change and line.seq == change.seq:
            authors[seq] = "change"
            _make_change(match, line.seat, change)
        else:
            authors[seq] = "record"
            match.play(line.seat, line.choice, line.forced)
    if change and "change" not in authors.values():
        raise InvalidError(
            _("Under these rules the choice at {seq} never comes.", seq=change.seq), code="not_reached", field="at"
        )
    (played,) = deals_of(match.events[start:])
    return Alternative(played._replace(number=deal.number, first_seq=deal.first_seq), authors, cards.made_up)


class _Cards:
    """The deal's own cards, and the rest of the pack in an order of our making.

    The table's seed would give the true stock, but other tables that share the seed may be in play.
    """

    def __init__(self, deal: DealEvents, seed: str, rules: Rules) -> None:
        self._number, self._plain, self._by_key = deal.number, rules.plain_cards, rules.pack.by_key
        drawn = [card for event in deal.events for card in event.drawn]
        known = Counter(card for hand in (*deal.begun.dealt, drawn) for card in hand if card)
        if lacking := known - Counter(rules.pack.cards):
            reason = _(
                "This deal has {card}, which the pack of these rules has not.",
                card=(first := next(iter(lacking))).pack.a_card(first),
            )
            raise InvalidError(reason, code="other_cards", field="rules")
        self._rest = shuffled((Counter(rules.pack.cards) - known).elements(), generator(seed, "pack"))
        self.made_up: list[PackCard] = []
        self._hands: list[Hand] = [tuple(map(self._seen, hand)) for hand in deal.begun.dealt]
        self._stock = list(map(self._seen, drawn))

    def hands(self, deal: int, seats: Sequence[int], size: int) -> list[Hand] | None:
        if deal != self._number:
            return None
        if size != len(self._hands[0]):
            reason = _(
                "These rules deal {size} cards each, and this deal had {had}.", size=size, had=len(self._hands[0])
            )
            raise InvalidError(reason, code="other_cards", field="rules")
        return self._hands

    def draw(self, deal: int, position: int) -> PackCard:
        while len(self._stock) <= position:
            self._stock.append(self._take(self._rest[0]))
        return self._stock[position]

    def _seen(self, card: Seen) -> PackCard:
        # A card that nobody saw showed no power, so a plain one leaves the record's moves as they were.
        if card:  # The rules may have a pack of their own, with the same keys.
            return self._by_key[card]
        return self._take(next((each for each in self._rest if each in self._plain), self._rest[0]))

    def _take(self, card: PackCard) -> PackCard:
        self._rest.remove(card)
        self.made_up.append(card)
        return card


def _dealt_again(events: Sequence[Event], deal: DealEvents, rules: Rules, cards: _Cards) -> tuple[Match, int]:
    """The game with this deal just dealt under these rules, and the index of the event that deals it."""
    earlier = events[1 : deal.first_seq - 1] if deal.number > 1 else ()
    match = Match([structs.replace(opening(events), rules=rules.options), *earlier], cards)
    # Other rules may offer a re-entry that the table never had. The same players are to be dealt in.
    while match.turn and match.state.deal < deal.number:
        match.play(match.turn.seat, match.view().passive)
    if match.state.deal < deal.number:
        raise InvalidError(
            _("Under these rules the game is over before deal {number}.", number=deal.number), code="not_reached"
        )
    *_earlier, dealt = deals_of(match.events)
    return match, dealt.first_seq - 1


def _script(events: Sequence[Event], deal: DealEvents, cards: _Cards) -> list[_Recorded]:
    """The recorded choices, each with what its maker faced."""
    match, _ = _dealt_again(events, deal, rules_of(opening(events)), cards)
    script = []
    try:
        for seq, made in enumerate(deal.events, deal.first_seq):
            if isinstance(made, Chose):
                script.append(_Recorded(seq, made.seat, match.view().facing, made.choice, made.forced))
                match.play(made.seat, made.choice, made.forced)
    except RulesError:
        pass  # A made-up card has led the deal away from its record, which then fits no further.
    return script


def _fits(line: _Recorded, view: View, change: Change | None) -> bool:
    changed = change is not None and line.seq == change.seq
    return line.seat == view.seat and line.facing == view.facing and (changed or line.choice in view.legal)


def _make_change(match: Match, seat: int, change: Change) -> None:
    try:
        match.play(seat, change.choice)
    except IllegalMoveError as error:
        raise InvalidError(
            _("That move is not legal there: {error}.", error=error),
            code=error.code,
            field="move",
            legal_moves=error.turn.moves,
            legal_cards=error.turn.cards,
        ) from None
