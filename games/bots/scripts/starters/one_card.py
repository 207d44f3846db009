# A bot for one-card Kille. Change it, and see whether it has got better:
#
#     kille compare one_card.py threshold-5
#
# The file is run once for each game, so a variable outside `choose` can remember things until the game ends.
# All that your seat knows is in the view. "The view" in the manual lists its fields.
from typing import Any


def choose(view: dict[str, Any]) -> str:
    legal: list[str] = view["legal"]

    # You have gone out, and may buy back in for this price.
    if "reenter" in legal:
        return "reenter" if view["price"] <= view["pot"] / (view["players_in"] + 1) else "leave"

    # The lowest card goes out, so pass a low one on. Ranks run from 0, the Mask, to 20, the Harlequin.
    if "swap" in legal:
        # A Harlequin is the highest card or the lowest, by how it came to you.
        if view["low_harlequin"]:
            return "swap"
        # The more players there are, the likelier it is that somebody holds a lower card.
        highest_to_swap = "4" if len(view["order"]) > 4 else "7"
        if view["rank"] <= view["ranks"][highest_to_swap]:
            return "swap"

    # The first legal move is always the safe one, such as standing.
    return legal[0]
