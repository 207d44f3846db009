"""Many deals of tricks, played to their end at once and as `Thrifty` would. A test holds this to the rules."""

from collections.abc import Sequence

import numpy as np

from games.bots.sampler.hands import Bits, bit_of, highest, lowest, ranked
from games.bots.thrifty import lowest_to_spend, place_to_lead
from games.rules.cards import Card
from games.rules.krypkille.options import KrypkilleRules
from games.rules.options import Rules


def last_trick(
    rules: Rules, hands: Bits, tricks: int, trick: Sequence[Card], own: int, chosen: Bits | None
) -> tuple[Bits, Bits]:
    """The last trick's cards by rank, in the order of play, and where in it each deal has the player's own.

    `hands` has a row for each player from this trick's leader, and a column for each deal. It is used up. An empty
    hand sits the deal out. `tricks` counts this one, which has begun with `trick`. The player is in row `own`, and if
    cards are `chosen` plays those next.
    """
    players, deals = hands.shape
    is_krypkille = isinstance(rules, KrypkilleRules)
    beats_best = not isinstance(rules, KrypkilleRules) or rules.beat == "best"
    rows, columns, nothing = np.arange(players)[:, None], np.arange(deals), np.zeros(deals, np.int64)
    places, table = np.full(deals, own), np.empty_like(hands)
    for left in range(tricks, 0, -1):
        to_beat = nothing
        for row in range(players):
            if left == tricks and row < len(trick):
                table[row] = bit_of(trick[row].rank)
            else:
                if left == tricks and row == own and chosen is not None:
                    cards = chosen
                elif left == 1:
                    cards = hands[row]
                elif is_krypkille:
                    cards = _beat_or_creep(hands[row], to_beat, players) if row else _lead(hands[row], left)
                else:
                    cards = _head(hands[row], to_beat)
                table[row] = ranked(cards)
                hands[row] ^= cards
            to_beat = np.maximum(to_beat, table[row]) if beats_best else table[row]
        if left > 1:
            winners = winner_of(table)
            hands = hands.take((rows + winners) % players * deals + columns)
            places = (places - winners) % players
    return table, places


def winner_of(table: Bits) -> Bits:
    """The row of each deal's highest card, the later of two equal ones."""
    winners: Bits = (table << 3 | np.arange(len(table))[:, None]).max(axis=0) & 7
    return winners


def _head(hands: Bits, to_beat: Bits) -> Bits:
    heading = hands & -to_beat
    return lowest(np.where(heading, heading, hands))


def _lead(hands: Bits, cards: int) -> Bits:
    for _ in range(place_to_lead(cards)):
        hands = hands & hands - 1
    return lowest(hands)


def _beat_or_creep(hands: Bits, to_beat: Bits, players: int) -> Bits:
    low = lowest(hands)
    beating = (hands ^ low) & -to_beat
    spare = beating & -bit_of(lowest_to_spend(players))
    return np.where(spare, lowest(spare), highest(beating | low))
