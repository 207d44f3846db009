"""What a record says of one deal, and what it leaves open."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple, cast

from msgspec import structs

from games.records.record import UNSEEN, RecordedDeal
from games.rules.cards import HARLEQUIN, Hand, PackCard
from games.rules.events import DealBegun
from games.rules.match import Match
from games.rules.one_card.moves import PROPOSE_REDEAL
from games.rules.packs import Pack
from games.rules.relatives.state import RelativeState
from games.rules.sources import Marks, NoCards, UnseenCards
from games.rules.state import State

# How far the replay came with a deal:
#   played      the rules followed it to its end, so the record has every move and every card drawn
#   concluded   it was ended by its marks
#   unplayed    the replay stopped in it or before it
#   unfinished  the same, and the record may stop in the middle of it
Progress = Literal["played", "concluded", "unplayed", "unfinished"]
# The value of a `?` among a player's moves, if the deal was over for them before it.
NO_TURN = "no_turn"
_DUEL = 2


class Unknown(NamedTuple):
    """A `?`. Those of one hand are one Unknown, since nothing tells them apart.

    `place` counts from 0 in the stock, or among the player's moves. A `drawer` is the seat that drew a `?`.
    """

    kind: Literal["dealt", "stock", "drawer", "move", "shown"]
    seat: int | None
    place: int = 0


# An Unknown, and a card, a move or a seat that it may have been.
Supposition = tuple[Unknown, Any]


def unknowns_in(deal: RecordedDeal, progress: Progress, *, has_a_showdown: bool) -> list[Unknown]:
    unseen = [seat for seat, hand in deal.hands.items() if None in hand]
    drawn = [place for place, card in enumerate(deal.stock) if card is None]
    if progress == "concluded" and has_a_showdown:
        shown = [seat for seat in deal.hands if seat not in (deal.ended or {})]
    else:
        shown = unseen if deal.shown else []
    return [
        *(Unknown("dealt", seat) for seat in unseen if not deal.shown),
        *(
            Unknown("move", seat, place)
            for seat, row in rows_of(deal).items()
            for place, move in enumerate(row)
            if move == UNSEEN
        ),
        *(Unknown("stock", None, place) for place in drawn),
        *(Unknown("shown", seat) for seat in shown),
        *(Unknown("drawer", None, place) for place in drawn),
    ]


def rows_of(deal: RecordedDeal) -> dict[int, list[str]]:
    """Each player's moves in the play. A scoresheet does not say in what order those of different players came."""
    rows: dict[int, list[str]] = {}
    for move in deal.moves:
        if not move.answers_an_offer:
            rows.setdefault(move.seat, []).append(move.choice)
    return rows


def as_dealt(deal: RecordedDeal) -> RecordedDeal:
    """An unplayed deal may have the cards shown in place of those dealt, which are then unknown."""
    if not deal.shown:
        return deal
    ended = {seat: card for seat, (card,) in deal.hands.items() if card}
    return structs.replace(deal, hands=dict.fromkeys(deal.hands, (None,)), ended=ended, shown=False)


@dataclass(frozen=True, eq=False)
class Clues:
    """A deal's record, read for the table as it was before that deal."""

    # It waits for the deal.
    table: Match
    progress: Progress
    # By seat, in turn order.
    hands: Mapping[int, Hand]
    rows: Mapping[int, Sequence[str]]
    # The cards that a hand is said to have held beyond those dealt. A scoresheet may list further cards there.
    further: Mapping[int, Hand]
    answers: Mapping[int, str]
    # `stock` is the cards listed, which may be fewer than were drawn.
    marks: Marks
    # A card that is listed last in the stock, and that may have been given to it rather than drawn.
    turned_up: PackCard | None
    # Whether cards that were drawn face down may be missing before those that are listed.
    stock_has_gaps: bool
    # How many of each card the known hands and the stock leave in the pack.
    spare: Mapping[PackCard, int]
    plain_cards: Sequence[PackCard]

    def is_loser(self, seat: int) -> bool:
        """Whether the seat is noted to have gone out or lost a life."""
        state, marks = self.table.state, self.marks
        return seat in (marks.out or ()) or (seat in marks.lives and marks.lives[seat] < state.lives[seat])


def clues_of(before: State[Any], given: RecordedDeal, progress: Progress) -> Clues | None:
    """None if that table cannot be dealt this deal: the game is over, or it has other players."""
    table = Match((), NoCards(), before.copy())
    if table.finished:
        return None
    begun = cast("DealBegun", table.game.advance(table.state, UnseenCards())[0])
    if not _has_the_players(given, begun.seats, can_go_out=bool(table.game.causes)):
        return None
    deal, pack, size = as_dealt(given), before.rules.pack, len(begun.dealt[0])
    held = {seat: _own(deal.hands.get(seat, ()), pack) for seat in begun.seats}
    hands = {seat: (*hand, *[None] * size)[:size] for seat, hand in held.items()}

    # A scorer who notes the cards shown need list only those of the stock that were turned face up.
    only_face_up = progress != "played" and bool(deal.ended) and not deal.has_cards
    stock, turned_up = _own(deal.stock, pack), None
    if only_face_up and stock and stock[-1] is HARLEQUIN:
        stock, turned_up = stock[:-1], stock[-1]
    spare = Counter(pack.cards)
    spare.subtract(filter(None, chain(*hands.values(), stock)))
    is_bare = progress != "played" and not deal.has_moves
    return Clues(
        table=table,
        progress=progress,
        hands=hands,
        rows=dict.fromkeys(hands, (UNSEEN,)) if is_bare and progress != "unfinished" else rows_of(deal),
        further={seat: hand[size:] for seat, hand in held.items()},
        answers={move.seat: move.choice for move in deal.moves if move.answers_an_offer},
        marks=_marks(deal, before, begun.seats, progress)._replace(stock=stock),
        turned_up=turned_up,
        stock_has_gaps=only_face_up and isinstance(before, RelativeState) and _draws_after_taking(before),
        spare=dict(spare),
        plain_cards=before.rules.plain_cards,
    )


def _own(cards: Hand, pack: Pack) -> Hand:
    return tuple(card and pack.by_key[card] for card in cards)


def _draws_after_taking(state: RelativeState) -> bool:
    return state.rules.draws_for_ties or state.rules.dealers_draws > 1


def _has_the_players(deal: RecordedDeal, seats: Sequence[int], *, can_go_out: bool) -> bool:
    listed = deal.hands.keys() | rows_of(deal).keys()
    if not listed <= set(seats):
        return False
    # As in the replay, one who writes `?` for a card lists every player.
    notes_only_the_end = all(map(any, deal.hands.values())) and (
        deal.has_unknown_moves or (not deal.has_moves and (deal.marks.are_given or not deal.hands))
    )
    may_be_thrown_in = len(seats) == _DUEL or any(move.choice == PROPOSE_REDEAL for move in deal.moves)
    return len(listed) == len(seats) or notes_only_the_end or may_be_thrown_in or not can_go_out


def _marks(deal: RecordedDeal, before: State[Any], seats: Sequence[int], progress: Progress) -> Marks:
    pack = before.rules.pack
    marks = deal.marks._replace(shown={seat: pack.by_key[card] for seat, card in (deal.ended or {}).items()})
    if progress in ("played", "concluded"):
        return marks
    # The replay has not tidied these. A sheet may mark somebody who was out before.
    if marks.out:
        marks = marks._replace(out=marks.out.intersection(seats))
    elif marks.winner is not None and deal.has_moves:
        marks = marks._replace(out=None)
    if marks.lives and isinstance(before, RelativeState) and (deal.is_bare or not deal.has_moves):
        unchanged = {seat: 0 if seat in (marks.out or ()) else before.lives[seat] for seat in seats}
        marks = marks._replace(lives=unchanged | dict(marks.lives))
    return marks
