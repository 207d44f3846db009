"""What a `?` can be before any deal is played: the cards that the pack has left, and the game's moves."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from games.analysis.unknowns.clues import NO_TURN, Clues, Unknown, as_dealt
from games.records.record import RecordedDeal
from games.records.scoring import once_dealt
from games.rules.game import Game
from games.rules.moves import PLAY
from games.rules.one_card.base import SwappingGame
from games.rules.one_card.turns import REENTRY, TURN
from games.rules.options import Rules
from games.rules.relatives.options import RelativeRules
from games.rules.relatives.turns import GUESTS_ANSWER, INNKEEPERS_ANSWER


def by_the_pack(unknown: Unknown, deal: RecordedDeal, game: Game[Any], rules: Rules) -> list[Any]:
    """For a deal whose table is not known. The cards come from the lowest up."""
    deal = as_dealt(deal)
    if unknown.kind == "drawer":
        return []
    if unknown.kind == "move":
        return [*_moves(game, rules), NO_TURN]
    # With no card known as dealt, a listed card may be one that was dealt and then given to the stock.
    stock = deal.stock if deal.has_cards or unknown.kind == "stock" else ()
    seen = Counter((deal.ended or {}).values() if unknown.kind == "shown" else chain(*deal.hands.values(), stock))
    return [card for card, copies in rules.pack.copies.items() if copies > seen[card]]


def at_the_table(unknown: Unknown, clues: Clues) -> Sequence[Any]:
    if unknown.kind == "drawer":
        return list(clues.hands)
    if unknown.seat is not None and unknown.seat not in clues.hands:
        return []
    if unknown.kind == "move":
        return _moves_in_this_deal(unknown, clues)
    if unknown.kind == "shown":
        seen = Counter(clues.marks.shown.values())
        return [card for card, copies in clues.table.state.rules.pack.copies.items() if copies > seen[card]]
    return [card for card, count in clues.spare.items() if count > 0]


def _moves(game: Game[Any], rules: Rules) -> list[Any]:
    named = [move for move in game.moves if move not in (*REENTRY, PLAY)]
    return [*named, *dict.fromkeys(rules.pack.cards)] if PLAY in game.moves else named


def _moves_in_this_deal(unknown: Unknown, clues: Clues) -> list[Any]:
    """It leaves out those that cannot come up, since to show that by trials would take every line of play."""
    game, rules, is_first = clues.table.game, clues.table.state.rules, unknown.place == 0
    opening = game.turn(once_dealt(clues.table))
    if not isinstance(game, SwappingGame):
        # Everybody bids, or where there is no bidding plays a card.
        return (
            [*_moves(game, rules), NO_TURN] if not is_first else list(opening.legal if opening else _moves(game, rules))
        )
    if isinstance(rules, RelativeRules) and rules.inn:
        return [*TURN, *(() if is_first else GUESTS_ANSWER), *INNKEEPERS_ANSWER, NO_TURN]
    return [*(TURN if opening and opening.legal == TURN else _moves(game, rules)), NO_TURN]
