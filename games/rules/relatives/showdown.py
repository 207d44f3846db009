"""How lives are lost: to the power of a card that is met, or at the showdown."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games.rules.cards import PackCard, Seen
from games.rules.events import UNKNOWN, Event, WentOut
from games.rules.one_card.events import Revealed, Swapped
from games.rules.refusals import UnseenCardError, UnseenDrawError
from games.rules.relatives.events import LivesCounted, LivesLost, TieDrawn, TurnsSkipped, TurnsStopped
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.state import RelativeState
from games.rules.sources import CardSource

LOWEST, GUEST = "lowest", "guest"
# By seat, in turn order.
Cards = Mapping[int, PackCard]


def swap(state: RelativeState, asker: int, holder: int | None, got: Seen) -> Swapped:
    got_face_up = holder is not None and state.held[holder] in state.face_up
    return Swapped(asker, holder, state.card_of(asker), got, state.held[asker] in state.face_up, got_face_up)


def loss(lives: int, seat: int, cause: str, count: int = 1) -> LivesLost:
    """For a seat that has so many lives."""
    return LivesLost(seat, cause, min(count, lives), max(0, lives - count))


def power(state: RelativeState, asker: int, holder: int | None, card: PackCard, cards: CardSource) -> list[Event]:
    its, order = state.rules.powers[card], state.order
    events: list[Event] = [loss(state.lives[asker], asker, str(card), its.costs)] if its.costs else []
    if its.hurt_by and holder is not None:
        if (offered := state.card_of(asker)) is None:
            raise UnseenCardError(asker)
        if offered == its.hurt_by:
            events += [Revealed(asker, offered), loss(state.lives[holder], holder, str(offered))]
    if its.undoes:
        events += state.undoing(its.undoes, asker)
    if its.skips and holder is not None:
        events.append(TurnsSkipped(order[order.index(asker) + 1 : order.index(holder) + 1]))
    return [*events, TurnsStopped()] if its.stops else events


class Loss(NamedTuple):
    seat: int
    cause: str = LOWEST
    lives: int = 1


class Verdict(NamedTuple):
    """All that follows the showing of the cards."""

    events: list[Event]
    lives: tuple[int, ...]
    out: frozenset[int]
    draws: Sequence[TieDrawn]
    losses: Sequence[Loss]


def causes_of(rules: RelativeRules) -> list[str]:
    """Those that a showdown can give. A Fool's is its key."""
    return [LOWEST, *([str(rules.fool)] if rules.fool else ()), *([GUEST] if rules.inn else ())]


def verdict_on(state: RelativeState, cards: Cards, source: CardSource) -> Verdict:
    rules, lives, hosts = state.rules, state.lives, state.hosts
    ranks = {
        seat: card.rank
        for seat, card in cards.items()
        if card not in rules.never_lose and (lives[seat] or rules.compares_lifeless)
    }
    losses: list[Loss] = []
    if rules.fool and (fools := [seat for seat in ranks if cards[seat] is rules.fool]):
        if len(fools) > 1 and rules.two_fools == "rank_high":
            ranks |= dict.fromkeys(fools, len(rules.pack.ranks))
        else:
            losses = [Loss(seat, str(rules.fool)) for seat in fools]
            ranks = {seat: rank for seat, rank in ranks.items() if seat not in fools} if len(fools) == 1 else {}
    losers, draws = _lowest(ranks), list[TieDrawn]()
    while rules.draws_for_ties and 1 < len(losers) <= state.stock_size - len(draws):
        drawn = [_draw(state, source, seat, state.drawn + number) for number, seat in enumerate(losers, len(draws))]
        losers, draws = _lowest({each.seat: each.card.rank for each in drawn}), draws + drawn
    for seat in losers[:1] if rules.ties == "earliest" else losers:
        is_sheltered = seat in hosts and cards[seat] is rules.sheltered and lives[hosts[seat]]
        losses.append(Loss(hosts[seat], GUEST) if is_sheltered else Loss(seat))
    return verdict_of(state, losses, draws)


def _lowest(ranks: Mapping[int, int]) -> list[int]:
    """The seats that have the lowest rank, in turn order."""
    least = min(ranks.values(), default=0)
    return [seat for seat, rank in ranks.items() if rank == least]


def _draw(state: RelativeState, source: CardSource, seat: int, position: int) -> TieDrawn:
    if (card := source.draw(state.deal, position)) is None:
        raise UnseenDrawError(seat)
    return TieDrawn(seat, card)


def verdict_of(state: RelativeState, losses: Sequence[Loss], draws: Sequence[TieDrawn] = ()) -> Verdict:
    lives, causes = state.lives.copy(), state.causes.copy()
    events: list[Event] = [*draws]
    for seat, cause, count in losses:
        events.append(lost := loss(lives[seat], seat, cause, count))
        lives[seat], causes[seat] = lost.left, causes.get(seat, frozenset()) | {cause}
    if restored := not any(lives):
        lives = state.lives_given_back
    out = [seat for seat in state.order if not lives[seat]]
    events.append(LivesCounted(tuple(lives), restored))
    events += [WentOut(seat, tuple(sorted(causes[seat] - {UNKNOWN}))) for seat in out]
    return Verdict(events, tuple(lives), frozenset(out), draws, losses)
