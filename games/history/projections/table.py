"""The projection of a table: what all games have in common, and the hand-over to each game's own."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from games.history.projections import one_card, tricks
from games.history.projections.rows import Target
from games.models.derived import cause_bits
from games.rules.cards import Seen
from games.rules.deals import DealEvents, deals_of
from games.rules.events import DealClosed, Event, GameEnded, WentOut
from games.rules.match import opening
from games.rules.state import State

# Given a deal and who went out in it, adds the game's own rows and gives the card that each went out with.
ProjectDeal = Callable[[DealEvents, Collection[int], Target], Mapping[int, Seen]]

BY_GAME: dict[str, ProjectDeal] = {
    "one_card": one_card.project_deal,
    "five_card": tricks.project_deal,
    "krypkille": tricks.project_deal,
}


def project(events: Sequence[Event], state: State[Any], target: Target, *, after: int = 0) -> None:
    """Project the deals that ended after event `after`, and the game if it has. `state` is the events' fold.

    A deal in play leaves no trace, or a filter could give one of its cards away.
    """
    start = opening(events)
    project_own = BY_GAME[start.game]
    for deal in deals_of(events):
        if deal.closed is not None and (end_seq := deal.first_seq + deal.events.index(deal.closed)) > after:
            _project_deal(deal, deal.closed, end_seq, project_own, target)
    if state.result is not None and len(events) > after:
        _project_game(state.result, state, start.dealer, target)


def _project_deal(deal: DealEvents, end: DealClosed, end_seq: int, project_own: ProjectDeal, target: Target) -> None:
    seats, of_table, of_seat = deal.begun.seats, target.of_table, target.of_seat
    following = deal.events[end_seq - deal.first_seq :]
    exits = {event.seat: (seq, event.causes) for seq, event in enumerate(following, end_seq) if type(event) is WentOut}
    cards = project_own(deal, exits, target)

    dealt_in = went_out = 0
    for seat in seats:
        dealt_in |= 1 << seat
        of_seat[seat]["deals",] += 1
    for seat, (seq, causes) in exits.items():
        went_out |= 1 << seat
        card = cards[seat]
        target.rows.exits.append(
            (target.table_id, seq, target.players[seat], deal.number, seat, cause_bits(causes), card and card.rank)
        )
        for cause in causes:
            of_seat[seat]["exit", cause] += 1
    target.rows.deals.append(
        (target.table_id, deal.first_seq, end_seq, deal.number, seats[-1], dealt_in, went_out, end.taker, end.ending)
    )

    of_table["ending", end.ending] += 1
    if not end.played_out:
        return
    of_table["played_out", "somebody_out" if exits else "nobody_out"] += 1
    # Positions are compared only in deals with every seat in, where each has the same rivals.
    if len(seats) == len(target.players):
        of_table["full_deals",] += 1
        for seat in exits:
            of_table["position", seats.index(seat) + 1, "exits"] += 1


def _project_game(end: GameEnded, state: State[Any], first_dealer: int, target: Target) -> None:
    of_table = target.of_table
    of_table["games",] += 1
    for name, value in (("length", state.deal), ("pot", end.pot), ("reentries", sum(state.reentries))):
        of_table[name,] += value
        of_table[name, "squared"] += value * value

    for seat, (net, place, counts) in enumerate(zip(end.net, end.places, target.of_seat, strict=True)):
        won, position = seat == end.winner, (seat - first_dealer - 1) % state.size + 1
        counts["games",] += 1
        counts["wins",] += won
        counts["net",] += net
        counts["net", "squared"] += net * net
        counts["places",] += place
        of_table["position", position, "wins"] += won
        of_table["position", position, "net"] += net
        of_table["position", position, "net", "squared"] += net * net
        if state.reentries[seat]:
            counts["reentry", "count"] += state.reentries[seat]
            counts["reentry", "games"] += 1
            counts["reentry", "wins"] += won
            # What they paid from their first re-entry on, and what they took for it.
            counts["reentry", "paid"] += state.paid[seat] - state.paid_before_reentry[seat]
            counts["reentry", "taken"] += net + state.paid[seat]
