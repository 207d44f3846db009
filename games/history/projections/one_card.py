"""What only one-card Kille has: swaps, and how each card fared."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from games.history.projections.rows import Target
from games.rules.cards import CAVALIER, INN, Seen
from games.rules.deals import DealEvents
from games.rules.one_card.events import DealEnded, Dealt, Met, Offered, Stood, Swapped, SwapUndone


@dataclass(slots=True)
class _Offer:
    seq: int
    offered: Seen
    met: Seen = None
    holder: int | None = None
    passed_inn: bool = False
    passed_cavalier: bool = False
    undone: bool = False
    outcome: str = ""


def project_deal(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """Add the deal's swaps and counts of cards, and give the card that each seat ended with."""
    held: dict[int, Seen] = {}
    offers: dict[int, _Offer] = {}
    # A swap that passes both Inns has met that power once.
    powers_met: set[tuple[int, Seen]] = set()
    of_table, of_seat = target.of_table, target.of_seat
    for seq, event in enumerate(deal.events, deal.first_seq):
        if type(event) is Stood or type(event) is Offered:
            card = held[event.seat]
            if card is not None:
                of_table["turn", card, event.move, "out" if event.seat in out else "in"] += 1
                of_seat[event.seat]["turn", card, event.move] += 1
            if type(event) is Offered:
                offers[event.seat] = _Offer(seq, card)
        elif type(event) is Swapped:
            offer = offers[event.seat]
            offer.met, offer.holder = event.got, event.holder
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
                held[event.holder] = offer.met
        elif type(event) is Dealt or type(event) is DealEnded:
            held = dict(zip(event.seats, event.cards, strict=True))

    of_table["swaps",] += len(offers)
    for _, power in powers_met:
        of_table["met", power] += 1
    target.rows.swaps += [
        (
            target.table_id, offer.seq, target.players[seat], deal.number, seat,
            offer.offered and offer.offered.rank, offer.met and offer.met.rank, offer.holder,
            offer.passed_inn, offer.passed_cavalier, offer.undone, offer.outcome,
        )
        for seat, offer in offers.items()
    ]  # fmt: skip
    return held


def _meet(offer: _Offer, event: Met) -> None:
    if event.card is INN:
        offer.passed_inn = True
    elif event.card is CAVALIER:
        offer.passed_cavalier = True
    else:
        offer.met, offer.holder, offer.outcome = event.card, event.holder, event.card.value
