"""How much a deal's cards favour each seat, by a rough rule that is fixed beforehand.

Taking this off a result removes noise and adds no bias. Every seat is as likely as any other to get each card, so
whatever the rule, a seat's share of the risk averages exactly an even share. This is AIVAT's correction for chance
(Burch and others, 2018), at the deal alone.
"""

from games.rules.cards import Card, Seen
from games.rules.match import Match
from games.rules.one_card.events import Dealt

# A card's part in the risk of going out, and how far the rule is trusted. Both were fitted to the built-in bots.
_RISK: dict[Seen, float] = {card: 0.85**card.rank for card in Card}
_TRUST = 0.85


def luck_of_deal(match: Match) -> dict[int, float]:
    """By seat, in counters, for a match that has no events of earlier deals. The games of tricks have no such rule."""
    dealt, state = next((event for event in match.events if type(event) is Dealt), None), match.state
    if dealt is None:
        return {}
    risks, players, rules = [_RISK[card] for card in dealt.cards], len(dealt.seats), state.rules
    total, even_share = sum(risks), state.pot / (players - 1)
    cheap_way_back = rules.reentry == "three_times" and players > 2
    return {
        seat: _TRUST
        * (1 / players - risk / total)
        * (rules.stake if cheap_way_back and not state.reentries[seat] else even_share)
        for seat, risk in zip(dealt.seats, risks, strict=True)
    }
