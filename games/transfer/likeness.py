"""Whether a game that has no id is a changed copy of a stored one, or another game of the same evening."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from games.models import Player
from games.rules.cards import Hand
from games.rules.deals import deals_of
from games.rules.events import Event, GameEnded
from games.rules.match import opening
from games.rules.one_card.events import DealEnded

# Two games that have nothing to do with each other share about one card in twenty.
_SHARE_OF_CARDS = 2 / 3
_FEWEST_CARDS = 2


class _Cards(NamedTuple):
    """A seat's in one deal. A corrected move changes only one of the two."""

    dealt: Hand
    at_the_end: Hand

    def is_like(self, other: "_Cards") -> bool:
        return any(map(_are_alike, self, other))


@dataclass(frozen=True)
class Sketch:
    """What a game is recognised by. A player is None if the name is new."""

    title: str
    played_at: str
    players: Sequence[Player | None]
    events: Sequence[Event]

    @cached_property
    def deals(self) -> list[dict[int, _Cards]]:
        found = []
        for deal in deals_of(self.events):
            end = dict(zip(deal.closed.seats, deal.closed.cards, strict=True)) if type(deal.closed) is DealEnded else {}
            hands = zip(deal.begun.seats, deal.begun.dealt, strict=True)
            found.append({seat: _Cards(hand, (end.get(seat),)) for seat, hand in hands})
        return found

    @cached_property
    def clues(self) -> frozenset[Hashable]:
        """Games that have too few of these in common need not be compared."""
        return frozenset(
            (holder, card)
            for deal in self.deals[:2]
            for seat, cards in deal.items()
            for holder in (seat, self.players[seat])
            for card in (*cards.dealt, *cards.at_the_end)
            if card and holder is not None
        )

    @cached_property
    def all_cards(self) -> Hashable:
        return tuple(tuple(cards.dealt for cards in deal.values()) for deal in self.deals)

    @property
    def end(self) -> GameEnded | None:
        return last if isinstance(last := self.events[-1], GameEnded) else None


class Likeness(NamedTuple):
    """`is_sure` is whether `replace` may act on it. The better of two compares as the greater."""

    is_sure: bool
    share: float


def likeness(new: Sketch, old: Sketch) -> Likeness | None:
    if new.deals and old.deals and len(new.clues & old.clues) < _FEWEST_CARDS:
        return None
    if opening(new.events).game != opening(old.events).game:
        return None
    pairs = paired_seats(new.players, old.players)
    strangers = sum(not _may_be(new.players[seat], old.players[other]) for seat, other in pairs.items())
    strangers += abs(len(new.players) - len(old.players))
    by_cards = bool(new.deals and old.deals)
    alike, compared = _cards_alike(new, old, pairs) if by_cards else _results_alike(new, old, pairs)
    if not compared or strangers > (len(pairs) // 2 if by_cards and alike == compared else 1):
        return None
    share = alike / compared
    if by_cards and (alike < _FEWEST_CARDS or share < _SHARE_OF_CARDS):
        return None
    # A title or date that was left out may be filled in. With another one it may well be a made-up copy.
    if old.title.casefold() not in ("", new.title.casefold()) or old.played_at not in ("", new.played_at):
        return Likeness(False, share) if by_cards and new.all_cards == old.all_cards else None
    if by_cards:
        return Likeness(bool(old.title) or share == 1 or len(new.deals) > 1 < len(old.deals), share)
    if (old.title, old.played_at) == ("", "") or (strangers and share < 1):
        return Likeness(False, share) if share >= 1 / 2 and not strangers else None
    return Likeness(bool(old.title), share) if old.title or share >= 1 / 2 else None


def paired_seats(new: Sequence[Player | None], old: Sequence[Player | None]) -> dict[int, int]:
    """For each new seat the old one: that of the same player, or else the same seat, or else any that is left."""
    pairs = {seat: old.index(player) for seat, player in enumerate(new) if player and player in old}
    left = [seat for seat in range(len(old)) if seat not in pairs.values()]
    pairs |= {seat: seat for seat in left if seat < len(new) and seat not in pairs}
    left = [seat for seat in left if seat not in pairs.values()]
    return pairs | dict(zip((seat for seat in range(len(new)) if seat not in pairs), left, strict=False))


def _may_be(new: Player | None, old: Player | None) -> bool:
    return new == old or (old is not None and old.anonymous)


def _cards_alike(new: Sketch, old: Sketch, pairs: dict[int, int]) -> tuple[int, int]:
    """How many hands are alike, of how many, in the deals that both have. A deal may have been put in or taken out."""

    def scores(index: int, deal: dict[int, _Cards]) -> Iterator[tuple[int, int]]:
        for other in old.deals[max(0, index - 1) : index + 2]:
            both = [(cards, other[pairs[seat]]) for seat, cards in deal.items() if pairs.get(seat) in other]
            seen = [(ours, theirs) for ours, theirs in both if any(map(any, ours)) and any(map(any, theirs))]
            yield sum(ours.is_like(theirs) for ours, theirs in seen), len(seen)

    best = sorted(
        (max(scores(index, deal)) for index, deal in enumerate(new.deals[: len(old.deals) + 1])), reverse=True
    )
    best = best[: len(old.deals)]
    return sum(alike for alike, _ in best), sum(compared for _, compared in best)


def _results_alike(new: Sketch, old: Sketch, pairs: dict[int, int]) -> tuple[int, int]:
    if not (new.end and old.end):
        return 0, 0
    return sum(new.end.places[seat] == old.end.places[other] for seat, other in pairs.items()), len(pairs)


def _are_alike(ours: Hand, theirs: Hand) -> bool:
    shared = (Counter(filter(None, ours)) & Counter(filter(None, theirs))).total()
    return shared > 0 and shared >= _SHARE_OF_CARDS * len(ours)
