"""How a deal ends, and who goes out."""

from collections import Counter
from collections.abc import Mapping

from games.rules.cards import COPIES, CUCKOO, HARLEQUIN, RANKS, Card
from games.rules.events import Event, WentOut
from games.rules.one_card.events import DealEnded
from games.rules.one_card.state import OneCardState
from games.rules.refusals import UnseenCardError

Exits = dict[int, set[str]]


def end_deal(state: OneCardState) -> list[Event]:
    """End a deal that was played out."""
    cards = tuple([state.held[seat].card for seat in state.order])
    if state.struck and state.is_duel:
        ending, exits = "struck", state.struck
    else:
        ending = "cuckoo" if state.cuckoo_shown else "showdown"
        known = {seat: card for seat, card in zip(state.order, cards, strict=True) if card is not None}
        exits = losers(state, known) if len(known) == len(cards) else _losers_whatever_is_unseen(state, known)
    return [
        DealEnded(ending, state.order, cards),
        *[WentOut(seat, tuple(sorted(exits[seat]))) for seat in state.order if seat in exits],
    ]


def losers(state: OneCardState, cards: Mapping[int, Card]) -> Exits:
    """Who goes out, and why, at a showdown of these cards."""
    struck = state.struck
    exits = {seat: set(causes) for seat, causes in struck.items()}
    lowest, holders, high_harlequin = HARLEQUIN, [], False
    for seat, card in cards.items():
        compared = seat not in struck or state.rules.struck_cards_count
        if card is HARLEQUIN:
            if state.held[seat].low:
                exits.setdefault(seat, set()).add("low_harlequin")
            elif compared:
                high_harlequin = True
        elif compared and card.rank < lowest.rank:
            lowest, holders = card, [seat]
        elif compared and card is lowest:
            holders.append(seat)
    if lowest is CUCKOO and high_harlequin and state.rules.harlequin == "dealt_high":
        holders = []

    if len(exits.keys() | holders) == len(cards):
        return exits if struck and len(exits) < len(cards) else {}
    for seat in holders:
        exits.setdefault(seat, set()).add("lowest")
    return exits


def _losers_whatever_is_unseen(state: OneCardState, known: Mapping[int, Card]) -> Exits:
    unseen, *more = (seat for seat in state.order if seat not in known)
    if not more:
        seen = Counter([*known.values(), *(piece.card for piece in state.set_aside)])
        first, *others = (losers(state, {**known, unseen: card}) for card in RANKS if seen[card] < COPIES)
        if all(other == first for other in others):
            return first
    raise UnseenCardError(unseen)
