"""What only one-card Kille has: swaps, and how each card fared."""

from collections.abc import Collection, Mapping

from games.history import counters
from games.history.projections.rows import SwapRow, Target
from games.models.codes import CARD_CODES, CARDS_BY_CODE
from games.rules.cards import CAVALIER, INN, Card, Seen
from games.rules.deals import DealEvents
from games.rules.one_card.events import DealEnded, Dealt, Met, Offered, Stood, Swapped, SwapUndone


def project_deal(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """Add the deal's swaps and counts of cards, and give the card that each seat ended with."""
    held: dict[int, Seen] = {}
    offers: dict[int, SwapRow] = {}
    # A swap that passes both Inns has met that power once.
    powers_met: set[tuple[int, Card]] = set()
    of_table, of_seat = target.of_table, target.of_seat
    for seq, event in enumerate(deal.events, deal.first_seq):
        if type(event) is Stood or type(event) is Offered:
            card = held[event.seat]
            if card is not None:
                of_table[counters.outcomes(card, event.move, event.seat in out)] += 1
                of_seat[event.seat][counters.turns(card, event.move)] += 1
            if type(event) is Offered:
                offers[event.seat] = SwapRow(
                    table_id=target.table_id,
                    seq=seq,
                    player_id=target.players[event.seat],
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

    of_table[counters.SWAPS] += len(offers)
    for _, power in powers_met:
        of_table[counters.meetings(power)] += 1
    target.rows.swaps += offers.values()
    return held


def _meet(offer: SwapRow, event: Met) -> None:
    if event.card is INN:
        offer.passed_inn = True
    elif event.card is CAVALIER:
        offer.passed_cavalier = True
    else:
        offer.met, offer.holder, offer.outcome = CARD_CODES[event.card], event.holder, event.card.value
