"""The end of a deal with cards that nobody saw, or whose play is not known. Only a record or a scorer has one."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import NamedTuple, cast

from games.common.language import _, ngettext
from games.rules.cards import Hand, PackCard, Seen
from games.rules.events import UNKNOWN
from games.rules.refusals import (
    ImpossibleOutcomeError,
    MisplacedMarksError,
    UnseenCardError,
    UnseenDrawError,
    UnsettledOutcomeError,
)
from games.rules.relatives.events import LivesLost
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.showdown import Cards, Loss, Verdict, causes_of, verdict_of, verdict_on
from games.rules.relatives.state import RelativeState
from games.rules.sources import Marks, NoCards

# With more unseen cards than this, only those that the marks leave in doubt are tried as the lowest.
_FEW = 4
# Only marks that leave many seats of a large table in doubt come near this.
_MOST_SUPPOSED = 50_000


class _NoSuchDrawError(Exception):
    pass


class _NotedStock(NamedTuple):
    stock: Hand

    def hands(self, deal: int, seats: Sequence[int], size: int) -> None:
        return None

    def draw(self, deal: int, position: int) -> Seen:
        if position >= len(self.stock):
            raise _NoSuchDrawError
        return self.stock[position]


def verdict_as_marked(state: RelativeState, held: Mapping[int, Seen], marks: Marks) -> Verdict:
    """For a showdown with unseen cards. All that fit the marks must leave the same lives, by the same draws.

    A loss keeps its cause only if all agree on it.
    """
    seat = next(seat for seat, card in held.items() if card is None)
    verdicts = _verdicts(state, held, marks)
    if (first := next(verdicts, None)) is None:
        raise (MisplacedMarksError if marks.are_given else UnseenCardError)(seat)
    is_settled, sure = _lives_by_marks(state, marks).keys() >= held.keys() and not first.draws, Counter(first.losses)
    for verdict in verdicts:
        if is_settled and (len(causes_of(state.rules)) == 1 or not sure):
            break
        if (verdict.lives, verdict.draws) != (first.lives, first.draws):
            raise UnseenCardError(seat)
        sure &= Counter(verdict.losses)
    if sure.total() == len(first.losses):
        return first
    lost = Counter(event.seat for event in first.events if type(event) is LivesLost and event.count)
    lost -= Counter(loss.seat for loss in sure.elements())
    unknown = [Loss(seat, UNKNOWN, lost[seat]) for seat in state.order if lost[seat]]
    return verdict_of(state, [*sure.elements(), *unknown], first.draws)


def verdict_as_noted(state: RelativeState, held: Mapping[int, Seen], marks: Marks) -> Verdict:
    """For a deal whose play is not known. `held` is what was shown at its end."""
    left = _lives_left(state, marks)
    losses = [loss for seat in held for loss in _losses(state, seat, left[seat], marks.causes.get(seat, frozenset()))]
    losers = {seat for seat in held if left[seat] < state.lives_as_dealt[seat]}
    if not losers and not _may_spare_all(state):
        raise ImpossibleOutcomeError(_("somebody must lose a life in this deal"))
    verdict = verdict_of(state, losses)
    if not _could_lose(state, held, losers, verdict):
        raise ImpossibleOutcomeError(_("no showdown with these cards takes just the lives that are noted"))
    return verdict


def _lives_left(state: RelativeState, marks: Marks) -> dict[int, int]:
    """For each seat in the deal, before any are given back."""
    noted = {seat: 0 for seat in state.order if not state.lives[seat]} | _lives_by_marks(state, marks)
    if not noted.keys() >= set(state.order):
        raise UnsettledOutcomeError(_("give the lives that each player has left"))
    back = state.lives_given_back
    is_unchanged = not (marks.causes or state.causes) and all(
        lives == state.lives[seat] for seat, lives in noted.items()
    )
    if all(noted[seat] == back[seat] for seat in state.order) and not (is_unchanged and _may_spare_all(state)):
        if any(state.lives_as_dealt[seat] > _most_lost(state) for seat in state.order):
            raise ImpossibleOutcomeError(_("somebody must lose a life in this deal"))
        return dict.fromkeys(state.order, 0)
    for seat, lives in noted.items():
        if lives > state.lives[seat]:
            raise ImpossibleOutcomeError(_("a player cannot gain a life, except by buying back in"), seat)
    return {seat: noted[seat] for seat in state.order}


def _most_lost(state: RelativeState) -> int:
    """By one player in one deal: in play, for their own card, and for their guests'."""
    rules = state.rules
    guests = rules.pack.copies[rules.sheltered] if rules.sheltered else 0
    return rules.most_lost_in_play + 1 + guests


def _losses(state: RelativeState, seat: int, left: int, causes: frozenset[str]) -> list[Loss]:
    """Those that bring the seat down to so many lives."""
    if state.lives_as_dealt[seat] - left > (most := _most_lost(state)):
        reason = ngettext(
            "a deal costs a player at most {count} life", "a deal costs a player at most {count} lives", most
        )
        raise ImpossibleOutcomeError(reason, seat)
    costs = {str(card): power.costs for card, power in state.rules.powers.items() if power.costs}
    new = sorted(causes - state.causes.get(seat, frozenset()), key=lambda cause: (cause not in costs, cause))
    losses = [Loss(seat, cause, costs.get(cause, 1)) for cause in new]
    unexplained = state.lives[seat] - left - sum(loss.lives for loss in losses)
    if unexplained < 0 and left:
        raise ImpossibleOutcomeError(_("the causes that are given cost more lives than the player loses"), seat)
    return [*losses, Loss(seat, UNKNOWN, unexplained)] if unexplained > 0 else losses


def _may_spare_all(state: RelativeState) -> bool:
    """Whether the highest cards of the pack would cost nobody a life."""
    highest = dict(zip(state.order, reversed(_worst_first(state.rules, state.rules.pack.cards)), strict=False))
    with suppress(UnseenDrawError):
        return not verdict_on(state, highest, NoCards()).losses
    return False


def _could_lose(state: RelativeState, held: Mapping[int, Seen], losers: Collection[int], noted: Verdict) -> bool:
    rules = state.rules
    if not (rules.most_lost_in_play or rules.draws_for_ties or rules.inn):
        return any(_verdicts(state, held, Marks(lives=dict(enumerate(noted.lives)))))
    # The play or the stock had a part, so all that can be said is that the showdown's losers are among them.
    if None in held.values():
        return True
    with suppress(UnseenDrawError):
        losses = verdict_on(state, cast("Cards", held), NoCards()).losses
        return all(loss.seat in losers or held[loss.seat] is rules.sheltered for loss in losses)
    return True


def _verdicts(state: RelativeState, held: Mapping[int, Seen], marks: Marks) -> Iterator[Verdict]:
    """Those that fit the marks, with cards supposed for the unseen ones."""
    unseen = [seat for seat, card in held.items() if card is None]
    for cards in islice(_suppositions(state, held, unseen, marks), _MOST_SUPPOSED):
        try:
            verdict = verdict_on(state, cards, _NotedStock(marks.stock))
        except _NoSuchDrawError:
            continue
        if _fits(verdict, state, marks):
            yield verdict


def _lives_by_marks(state: RelativeState, marks: Marks) -> dict[int, int]:
    """A player who had one life and is not marked as out has it still."""
    if marks.out is None or (state.rules.all_come_back and not marks.out):
        return dict(marks.lives)
    kept = {seat: 1 for seat in state.order if state.lives_as_dealt[seat] == 1}
    return {**kept, **dict.fromkeys(marks.out, 0), **marks.lives}


def _suspects(state: RelativeState, unseen: Sequence[int], lives: Mapping[int, int], marks: Marks) -> Sequence[int]:
    """Those whose card may be the lowest. A guest's may, and a tie winner's, though they kept their lives."""
    if len(unseen) <= _FEW or (state.rules.draws_for_ties and len(marks.stock) > state.drawn):
        return unseen
    cleared = [seat for seat in unseen if lives.get(seat) == state.lives[seat] > 0 and seat not in state.hosts]
    # Several Fools may lose nothing, and it makes no difference which of those seats hold them.
    fools = state.rules.pack.copies[state.rules.fool] if state.rules.fool else 0
    return [seat for seat in unseen if seat not in cleared[fools:]]


def _suppositions(
    state: RelativeState, held: Mapping[int, Seen], unseen: Sequence[int], marks: Marks
) -> Iterator[Cards]:
    """Some suspects have a Fool or share one card, and the others have high ones. The plainest come first."""
    rules, lives = state.rules, _lives_by_marks(state, marks)
    seen = [*held.values(), *(state.cards[piece] for piece in state.set_aside), *marks.stock[state.drawn :]]
    spare = Counter(rules.pack.cards) - Counter(card for card in seen if card)
    suspects = _suspects(state, unseen, lives, marks)
    # Whoever loses a life now, and is nobody's host, has one of those cards.
    sure = {seat for seat in suspects if lives.get(seat, state.lives[seat]) < state.lives[seat]} - {
        *state.hosts.values()
    }
    ranked = [card for card in spare if card is not rules.fool]
    for count in range((spare[rules.fool] if rules.fool else 0) + 1):
        for fools in combinations(suspects, count):
            needed = [seat for seat in suspects if seat in sure and seat not in fools]
            optional = [seat for seat in suspects if seat not in sure and seat not in fools]
            for more in range(min(len(optional), max(spare.values(), default=0) - len(needed)) + 1):
                enough = [card for card in ranked if spare[card] >= len(needed) + more]
                for others, shared in product(combinations(optional, more), enough if needed or more else [None]):
                    low = dict.fromkeys(fools, rules.fool) | dict.fromkeys([*needed, *others], shared)
                    high = _worst_first(rules, (spare - Counter(filter(None, low.values()))).elements())
                    yield {seat: card or low.get(seat) or high.pop() for seat, card in held.items()}


def _worst_first(rules: RelativeRules, cards: Iterable[PackCard]) -> list[PackCard]:
    return sorted(cards, key=lambda card: (card is not rules.fool, card in rules.never_lose, card.rank))


def _fits(verdict: Verdict, state: RelativeState, marks: Marks) -> bool:
    if state.rules.draws_for_ties and len(verdict.draws) != len(marks.stock[state.drawn :]):
        return False
    for seat, causes in marks.causes.items():
        if not causes <= {*state.causes.get(seat, ()), *(loss.cause for loss in verdict.losses if loss.seat == seat)}:
            return False
    return marks.out in (None, verdict.out) and all(verdict.lives[seat] == left for seat, left in marks.lives.items())
