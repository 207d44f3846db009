"""How much a deal's cards favour each seat, by a rough rule that is fixed beforehand.

Taking this off a result removes noise and adds no bias. Every seat is as likely as any other to get each card, so
whatever the rule, a seat's share of the risk averages exactly an even share. This is AIVAT's correction for chance
(Burch and others, 2018), at the deal alone.
"""

from typing import Any

from games.rules.match import Match
from games.rules.one_card.events import Dealt
from games.rules.relatives.state import RelativeState

# A card's part in the risk of losing, against that of the rank below, and how far the rule is trusted.
# Both were fitted to the built-in bots.
_RISK_A_RANK = 0.85
_TRUST = 0.85
# A life is worth about this many times its even share of the pot.
_OF_A_LIFE = 1.5


def luck_of_deal(match: Match) -> dict[int, float]:
    """By seat, in counters, for the latest deal. The games of tricks have no such rule."""
    dealt, state = next((event for event in reversed(match.events) if type(event) is Dealt), None), match.state
    if dealt is None:
        return {}
    risks, players = [_RISK_A_RANK**card.rank for card in dealt.cards if card], len(dealt.seats)
    total = sum(risks)
    return {
        seat: _TRUST * (1 / players - risk / total) * _cost_of_losing(state, seat)
        for seat, risk in zip(dealt.seats, risks, strict=True)
    }


def _cost_of_losing(state: Any, seat: int) -> float:
    """In counters. It must not depend on the cards."""
    players = len(state.order)
    if isinstance(state, RelativeState):
        return _OF_A_LIFE * state.pot / sum(state.lives_as_dealt)
    is_cheap = state.rules.reentry == "three_times" and players > 2 and not state.reentries[seat]
    cost: float = state.rules.stake if is_cheap else state.pot / (players - 1)
    return cost
