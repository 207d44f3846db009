"""What the games of one card each have: swaps, and how each card fared."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, cast

from games.rules.cards import CAVALIER, INN, PackCard, Seen
from games.rules.deals import DealEvents
from games.rules.events import MoveNoted
from games.rules.game import Game
from games.rules.moves import Move
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.events import DealEnded, Dealt, Met, Offered, Stood, Swapped, SwapUndone
from games.rules.one_card.moves import STAND, SWAP, OneCardMove
from games.rules.one_card.turns import TURN
from games.tables.codes import PASSED_BITS, code_and_key, key_of
from games.tables.derived import counters
from games.tables.derived.models import bits_and_keys, keys_in
from games.tables.derived.rows import SwapRow, Target


class Course(NamedTuple):
    """How a deal went."""

    # By the `seq` of each turn: its seat, the card held and the move, and what came of a swap if that is known.
    turns: dict[int, tuple[int, Seen, Move]]
    offers: dict[int, SwapRow]
    # By seat, at the end.
    held: dict[int, Seen]
    # A swap that passes both Inns has met that power once.
    powers_met: set[tuple[int, PackCard]]


def project_deal(deal: DealEvents, losers: Collection[int], target: Target) -> Mapping[int, Seen]:
    """Add the deal's swaps and counts of cards, and give the card that each seat ended with."""
    turns, offers, held, powers_met = course_of(deal, target.game, target.table_id, target.players)
    pack, of_table, of_seat = counters.pack_of(target.game), target.of_table, target.of_seat
    for seat, card, move in turns.values():
        if card is not None:
            of_table[counters.outcomes(pack, card, move, seat in losers)] += 1
            of_seat[seat][counters.turns(pack, card, move)] += 1
    of_table[counters.swaps(pack)] += len(offers)
    for _, power in powers_met:
        of_table[counters.meetings(pack, power)] += 1
    target.rows.swaps += offers.values()
    return held


def course_of(deal: DealEvents, game: Game[Any], table_id: int, players: Sequence[int]) -> Course:
    turns: dict[int, tuple[int, Seen, Move]] = {}
    held: dict[int, Seen] = {}
    offers: dict[int, SwapRow] = {}
    powers_met: set[tuple[int, PackCard]] = set()
    for seq, event in enumerate(deal.events, deal.first_seq):
        if type(event) is Stood:
            turns[seq] = event.seat, held[event.seat], STAND
        elif type(event) is Offered:
            turns[seq] = event.seat, (card := held[event.seat]), SWAP
            code, key = code_and_key(card)
            offers[seq] = offer = SwapRow(
                table_id=table_id,
                seq=seq,
                player_id=players[event.seat],
                deal=deal.number,
                seat=event.seat,
                offered=code,
                offered_key=key,
            )
        elif type(event) is Swapped:
            (offer.met, offer.met_key), offer.holder = code_and_key(event.got), event.holder
            offer.outcome = "stock" if event.holder is None else "swapped"
            held[event.seat] = event.got
            if event.holder is not None:
                held[event.holder] = event.gave
        elif type(event) is Met:
            powers_met.add((event.seat, event.card))
            _meet(offer, event, cast("SwappingGame[Any]", game).passed_by)
        elif type(event) is SwapUndone:
            undone = next(each for each in offers.values() if each.seat == event.seat)
            undone.undone = True
            if event.holder is not None:
                held[event.holder] = game.pack.by_key.get(key_of(undone.met, undone.met_key) or "")
        elif type(event) is Dealt or type(event) is DealEnded:
            held = dict(zip(event.seats, event.cards, strict=True))
        elif type(event) is MoveNoted:
            if event.move in TURN:
                turns[seq] = event.seat, held.get(event.seat), OneCardMove(event.move)
            if event.move != STAND:
                held = {}
    return Course(turns, offers, held, powers_met)


def _meet(offer: SwapRow, event: Met, passed_by: Collection[PackCard]) -> None:
    if event.card is INN:
        offer.passed_inn = True
    elif event.card is CAVALIER:
        offer.passed_cavalier = True
    elif event.card in passed_by:
        passed = dict.fromkeys([*keys_in(offer.passed, offer.passed_keys, PASSED_BITS), event.card])
        offer.passed, offer.passed_keys = bits_and_keys(passed, PASSED_BITS)
    else:
        (offer.met, offer.met_key), offer.holder = code_and_key(event.card), event.holder
        offer.outcome = "" if offer.met_key else str(event.card)
