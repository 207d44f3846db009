"""Finding an anonymous player in a record that still has their name. The name is stored nowhere, so it is a guess."""

from games.models import Player
from games.transfer.likeness import Sketch, hands_in_common
from games.transfer.stored import Stored


def anonymous_seats(new: Sketch, old: Stored) -> dict[int, Player] | None:
    """By seat of the new game. None if nothing shows which of its new names is the one that was taken away."""
    was = old.sketch.players
    missing = {seat: each for seat, each in enumerate(was) if each and each.anonymous and each not in new.players}
    # Somebody who was known when the game was stored had another name than they.
    unknown = [
        seat
        for seat, each in enumerate(new.players)
        if each is None or (each not in was and each.created_at > old.table.created_at)
    ]
    if len(unknown) == len(missing):
        return dict(zip(unknown, missing.values(), strict=True))
    if len(new.players) == len(was) and all(each in (was[seat], None) for seat, each in enumerate(new.players)):
        return {seat: missing[seat] for seat in unknown if seat in missing}
    found = {}
    for other, player in missing.items() if unknown else ():
        scores = {seat: hands_in_common(new, seat, old.sketch, other) for seat in unknown if seat not in found}
        best = [seat for seat, score in scores.items() if score and score == max(scores.values())]
        if len(best) == 1:
            found[best[0]] = player
    return found if len(found) == min(len(missing), len(unknown)) else None
