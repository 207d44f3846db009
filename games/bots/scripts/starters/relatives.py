# A bot for Coucou, Gnav, Cuccù and Hexenspiel. Change it, and see whether it has got better:
#
#     kille compare relatives.py threshold-5 --variant gnav
#
# The file is run once for each game, so a variable outside `choose` can remember things until the game ends.
# All that your seat knows is in the view. "The view" in the manual lists its fields.
from typing import Any


def choose(view: dict[str, Any]) -> str:
    legal: list[str] = view["legal"]

    # You have gone out of Cuccù, and may buy back in for this price.
    if "reenter" in legal:
        return "reenter" if view["price"] <= view["pot"] / (view["players_in"] + 1) else "leave"

    # You asked for a swap and met Cuccù's Inn. It costs nothing to ask again.
    if "insist" in legal:
        return "insist"

    # A matador in Hexenspiel cannot be offered, so see whether a swap is legal at all.
    if "swap" in legal:
        ranks = view["ranks"]
        for event in view["history"]:
            # The player before you swapped with you, and got a lower card than the one that you now hold.
            is_with_you = event["type"] == "swapped" and event["holder"] == view["seat"]
            if is_with_you and ranks[event["got"]] < view["rank"] and event["got"] != "fool":
                return "stand"
        # The more players there are, the likelier it is that somebody holds a lower card.
        if view["rank"] < len(ranks) / len(view["order"]):
            return "swap"

    # The first legal move is always the safe one, such as standing.
    return legal[0]
