"""How a deal ends, and who goes out."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from games.rules.cards import COPIES, CUCKOO, HARLEQUIN, RANKS, Card, Seen
from games.rules.events import Event, WentOut
from games.rules.one_card.events import DealEnded
from games.rules.one_card.state import OneCardState
from games.rules.refusals import UnseenCardError

Exits = dict[int, frozenset[str]]

_LOWEST, _LOW_HARLEQUIN = frozenset(["lowest"]), frozenset(["low_harlequin"])


def end_deal(state: OneCardState) -> list[Event]:
    """End a deal that was played out."""
    cards = state.cards
    held: dict[int, Any] = {}
    for seat, piece in state.held.items():
        held[seat] = cards[piece]
    if state.struck and state.is_duel:
        ending, exits = "struck", state.struck
    else:
        ending = "cuckoo" if state.cuckoo_shown else "showdown"
        exits = _losers_whatever_is_unseen(state, held) if None in held.values() else losers(state, held)
    events: list[Event] = [DealEnded(ending, state.order, tuple(held.values()))]
    for seat in state.order:
        if seat in exits:
            events.append(WentOut(seat, tuple(sorted(exits[seat]))))
    return events


def losers(state: OneCardState, cards: Mapping[int, Card]) -> Exits:
    """Who goes out, and why, at a showdown of these cards."""
    struck = state.struck
    exits = struck.copy()
    lowest, holders, high_harlequin = HARLEQUIN, [], False
    for seat, card in cards.items():
        compared = seat not in struck or state.rules.struck_cards_count
        if card is HARLEQUIN:
            if state.held[seat] in state.low:
                exits[seat] = exits[seat] | _LOW_HARLEQUIN if seat in exits else _LOW_HARLEQUIN
            elif compared:
                high_harlequin = True
        elif compared and card.rank < lowest.rank:
            lowest, holders = card, [seat]
        elif compared and card is lowest:
            holders.append(seat)
    if lowest is CUCKOO and high_harlequin and state.rules.harlequin == "dealt_high":
        holders = []

    if len(exits) + len(holders) >= len(cards) and len(exits.keys() | holders) == len(cards):
        return exits if struck and len(exits) < len(cards) else {}
    for seat in holders:
        exits[seat] = exits[seat] | _LOWEST if seat in exits else _LOWEST
    return exits


def _losers_whatever_is_unseen(state: OneCardState, held: Mapping[int, Seen]) -> Exits:
    known = {seat: card for seat, card in held.items() if card is not None}
    unseen, *more = (seat for seat in state.order if seat not in known)
    if not more:
        seen = Counter([*known.values(), *(state.cards[piece] for piece in state.set_aside)])
        first, *others = (losers(state, {**known, unseen: card}) for card in RANKS if seen[card] < COPIES)
        if all(other == first for other in others):
            return first
    raise UnseenCardError(unseen)
