# A bot for Femkortskille. Change it, and see whether it has got better:
#
#     kille compare five_card.py sampler --variant femkortskille --games 600
#
# The file is run once for each game, so a variable outside `choose` can remember things until the game ends.
# All that your seat knows is in the view. "The view" in the manual lists its fields.
from typing import Any


def choose(view: dict[str, Any]) -> str:
    # Both lists have the lowest card first.
    legal: list[str] = view["legal"]
    hand: list[str] = view["hand"]

    # First everybody knocks, to play for the pot, or folds. A knocker who loses must match the pot.
    if "knock" in legal:
        best = view["ranks"][hand[-1]]
        return "knock" if best >= view["ranks"]["10"] else legal[0]

    # Only the last trick counts, so keep the best card for it. To play a card, return it.
    return legal[0]
