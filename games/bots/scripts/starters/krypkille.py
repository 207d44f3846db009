# A bot for Krypkille. Change it, and see whether it has got better:
#
#     kille compare krypkille.py sampler --variant krypkille --games 600
#
# The file is run once for each game, so a variable outside `choose` can remember things until the game ends.
# All that your seat knows is in the view. "The view" in the manual lists its fields.
from typing import Any


def choose(view: dict[str, Any]) -> str:
    # The cards that you may play, the lowest first. To play one, return it.
    legal: list[str] = view["legal"]

    # The highest card of the last trick goes out, so a low card is worth keeping to the end.
    # When you lead, a middling card makes the others choose between beating it and spending their lowest.
    if view["to_beat"] is None:
        return legal[len(legal) // 2]

    # Otherwise get rid of the highest card that you can.
    return legal[-1]
