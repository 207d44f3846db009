"""What only one-card Kille has: swaps, and how each card fared."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from games.history import counters
from games.history.projections.rows import SwapRow, Target
from games.models.codes import CARD_CODES, CARDS_BY_CODE
from games.rules.cards import CAVALIER, INN, Card, Seen
from games.rules.deals import DealEvents
from games.rules.one_card.events import DealEnded, Dealt, Met, Offered, Stood, Swapped, SwapUndone
from games.rules.one_card.moves import STAND, SWAP


class Course(NamedTuple):
    """How a deal went. All is by seat, and only those who had a turn are in `at_turn`."""

    at_turn: dict[int, Seen]
    offers: dict[int, SwapRow]
    held: dict[int, Seen]
    # A swap that passes both Inns has met that power once.
    powers_met: set[tuple[int, Card]]


def project_deal(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """Add the deal's swaps and counts of cards, and give the card that each seat ended with."""
    at_turn, offers, held, powers_met = course_of(deal, target.table_id, target.players)
    of_table, of_seat = target.of_table, target.of_seat
    for seat, card in at_turn.items():
        if card is not None:
            move = SWAP if seat in offers else STAND
            of_table[counters.outcomes(card, move, seat in out)] += 1
            of_seat[seat][counters.turns(card, move)] += 1
    of_table[counters.SWAPS] += len(offers)
    for _, power in powers_met:
        of_table[counters.meetings(power)] += 1
    target.rows.swaps += offers.values()
    return held


def course_of(deal: DealEvents, table_id: int, players: Sequence[int]) -> Course:
    at_turn: dict[int, Seen] = {}
    held: dict[int, Seen] = {}
    offers: dict[int, SwapRow] = {}
    powers_met: set[tuple[int, Card]] = set()
    for seq, event in enumerate(deal.events, deal.first_seq):
        if type(event) is Stood or type(event) is Offered:
            at_turn[event.seat] = card = held[event.seat]
            if type(event) is Offered:
                offers[event.seat] = SwapRow(
                    table_id=table_id,
                    seq=seq,
                    player_id=players[event.seat],
                    deal=deal.number,
                    seat=event.seat,
                    offered=CARD_CODES[card],
                )
        elif type(event) is Swapped:
            offer = offers[event.seat]
            offer.met, offer.holder = CARD_CODES[event.got], event.holder
            offer.outcome = "stock" if event.holder is None else "swapped"
            held[event.seat] = event.got
            if event.holder is not None:
                held[event.holder] = event.gave
        elif type(event) is Met:
            powers_met.add((event.seat, event.card))
            _meet(offers[event.seat], event)
        elif type(event) is SwapUndone:
            offer = offers[event.seat]
            offer.undone = True
            if event.holder is not None:
                held[event.holder] = CARDS_BY_CODE[offer.met]
        elif type(event) is Dealt or type(event) is DealEnded:
            held = dict(zip(event.seats, event.cards, strict=True))
    return Course(at_turn, offers, held, powers_met)


def _meet(offer: SwapRow, event: Met) -> None:
    if event.card is INN:
        offer.passed_inn = True
    elif event.card is CAVALIER:
        offer.passed_cavalier = True
    else:
        offer.met, offer.holder, offer.outcome = CARD_CODES[event.card], event.holder, event.card.value
