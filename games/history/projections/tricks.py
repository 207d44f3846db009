"""What the games of tricks add to history."""

from collections.abc import Collection, Mapping

from games.history.projections.rows import Target
from games.rules.cards import Seen
from games.rules.deals import DealEvents
from games.rules.tricks.events import CardPlayed


def project_deal(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """There are no swaps. A player goes out with the card that they played last."""
    return {event.seat: event.card for event in deal.events if type(event) is CardPlayed}
