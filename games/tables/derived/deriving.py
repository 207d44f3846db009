"""From a table's events to all that is derived from them: its summary, its rows and its counts. It writes nothing."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from games.rules.cards import Seen
from games.rules.deals import DealEvents, deals_of
from games.rules.events import UNKNOWN, DealClosed, Event, GameEnded, WentOut
from games.rules.match import opening
from games.rules.registry import RELATIVES, game_of
from games.rules.relatives.events import losses_in
from games.rules.state import State
from games.rules.tricks.events import CardPlayed
from games.tables.codes import CAUSE_BITS, code_and_key
from games.tables.derived import counters, one_card
from games.tables.derived.counters import WHOLE_TABLE
from games.tables.derived.models import bits_and_keys
from games.tables.derived.rows import DealRow, ExitRow, Rows, SeatRow, Target
from games.tables.derived.tallies import Tallies
from games.tables.models import Table

# Given a deal and who went out in it, adds the game's own rows and gives the card that each went out with.
ProjectDeal = Callable[[DealEvents, Collection[int], Target], Mapping[int, Seen]]


def _project_with_lives(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """A card has fared badly if its holder lost a life."""
    losses = losses_in(deal.events)
    for loss in losses:
        target.of_seat[loss.seat][counters.lives_lost(loss.cause)] += loss.count
    return one_card.project_deal(deal, {loss.seat for loss in losses}, target)


def _project_tricks(deal: DealEvents, out: Collection[int], target: Target) -> Mapping[int, Seen]:
    """There are no swaps. A player goes out with the card that they played last."""
    if deal.closed and not deal.closed.is_play_known:
        return {}
    return {event.seat: event.card for event in deal.events if type(event) is CardPlayed}


_BY_GAME: dict[str, ProjectDeal] = {
    "one_card": one_card.project_deal,
    "five_card": _project_tricks,
    "krypkille": _project_tricks,
    **dict.fromkeys(RELATIVES, _project_with_lives),
}


def project(events: Sequence[Event], state: State[Any], target: Target, *, after: int = 0) -> None:
    """Project the deals that ended after event `after`, and the game if it has. `state` is the events' fold.

    A deal in play leaves no trace, or a filter could give one of its cards away.
    """
    start = opening(events)
    project_own = _BY_GAME[start.game]
    for deal in deals_of(events):
        if deal.closed is not None and (end_seq := deal.first_seq + deal.events.index(deal.closed)) > after:
            _project_deal(deal, deal.closed, end_seq, project_own, target)
    if state.result is not None and len(events) > after:
        _project_result(state.result, target)
        # A game of which only the result is known says nothing of lengths, pots or positions.
        if state.deal:
            _project_game(state.result, state, start.dealer, target)


def _project_deal(deal: DealEvents, end: DealClosed, end_seq: int, project_own: ProjectDeal, target: Target) -> None:
    seats, of_table, of_seat = deal.begun.seats, target.of_table, target.of_seat
    following = deal.events[end_seq - deal.first_seq :]
    exits = {event.seat: (seq, event.causes) for seq, event in enumerate(following, end_seq) if type(event) is WentOut}
    cards = project_own(deal, exits, target)

    dealt_in = went_out = 0
    for seat in seats:
        dealt_in |= 1 << seat
        of_seat[seat][counters.DEALS] += 1
    for seat, (seq, causes) in exits.items():
        went_out |= 1 << seat
        (bits, cause_keys), (code, key) = bits_and_keys(causes, CAUSE_BITS), code_and_key(cards.get(seat))
        target.rows.exits.append(
            ExitRow(
                table_id=target.table_id,
                seq=seq,
                player_id=target.players[seat],
                deal=deal.number,
                seat=seat,
                causes=bits,
                cause_keys=cause_keys,
                card=code,
                card_key=key,
            )
        )
        for cause in causes or (UNKNOWN,):
            of_seat[seat][counters.exits(cause)] += 1
    target.rows.deals.append(
        DealRow(
            table_id=target.table_id,
            seq=deal.first_seq,
            end_seq=end_seq,
            number=deal.number,
            dealer=seats[-1],
            dealt_in=dealt_in,
            went_out=went_out,
            winner=end.taker,
            ending=end.ending,
        )
    )

    of_table[counters.endings(end.ending)] += 1
    if not end.played_out:
        return
    of_table[counters.SOMEBODY_OUT if exits else counters.NOBODY_OUT] += 1
    # Positions are compared only in deals with every seat in, where each has the same rivals.
    if len(seats) == len(target.players):
        of_table[counters.FULL_DEALS] += 1
        for seat in exits:
            of_table[counters.position(seats.index(seat) + 1).exits] += 1


def _project_result(end: GameEnded, target: Target) -> None:
    for seat, counts in enumerate(target.of_seat):
        counts[counters.GAMES] += 1
        counts[counters.WINS] += seat == end.winner
        counts[counters.PLACES] += end.places[seat]
        if end.net:
            counters.NET.add(counts, end.net[seat])
        else:
            counts[counters.GAMES_WITHOUT_NET] += 1


def _project_game(end: GameEnded, state: State[Any], first_dealer: int, target: Target) -> None:
    of_table = target.of_table
    of_table[counters.GAMES] += 1
    counters.LENGTH.add(of_table, state.deal)
    counters.POT.add(of_table, end.pot)
    counters.REENTRIES.add(of_table, sum(state.reentries))

    for seat, (net, counts) in enumerate(zip(end.net, target.of_seat, strict=True)):
        won, position = seat == end.winner, counters.position((seat - first_dealer - 1) % state.size + 1)
        of_table[position.wins] += won
        position.net.add(of_table, net)
        if state.reentries[seat]:
            counts[counters.REENTRY_COUNT] += state.reentries[seat]
            counts[counters.REENTRY_GAMES] += 1
            counts[counters.REENTRY_WINS] += won
            counts[counters.REENTRY_PAID] += state.paid[seat] - state.paid_before_reentry[seat]
            counts[counters.REENTRY_TAKEN] += net + state.paid[seat]


class Sitter(NamedTuple):
    # 0 for a seat that was never filled.
    player_id: int
    copy: int = 1
    bot_version: int | None = None
    version_named: bool | None = None


class Played(NamedTuple):
    """A table with its events, their fold, and who sat there."""

    table: Table
    sitters: Sequence[Sitter]
    events: Sequence[Event]
    state: State[Any]


def derive(games: Iterable[Played], rows: Rows, tallies: Tallies) -> None:
    """Project each table's events after its `seq`. The tables of a duplicate block must come together, and whole."""
    for (_, block), together in groupby(games, lambda game: (game.table.tournament_id, game.table.block)):
        counted = tallies if block is None else Tallies()
        for game in together:
            _derive(game, rows, counted)
        if block is not None:
            counted.count_as_one_block(game_of(game.state.rules))
            tallies.add(counted)


def _derive(game: Played, rows: Rows, tallies: Tallies) -> None:
    table, state = game.table, game.state
    players = [sitter.player_id for sitter in game.sitters]
    counts = tallies.of(table)
    deals = len(rows.deals)
    target = Target(
        game_of(state.rules), table.pk, players, rows, counts[WHOLE_TABLE], [counts[player] for player in players]
    )
    project(game.events, state, target, after=table.seq)

    table.seq = len(game.events)
    table.deal_count += len(rows.deals) - deals
    table.pot = state.result.pot if state.result else state.pot
    table.winner_seat = winner = state.result.winner if state.result else None
    table.winner_id = None if winner is None else players[winner]
    table.won_after_reentry = winner is not None and state.reentries[winner] > 0

    end = state.result
    rows.seats += [
        SeatRow(
            table_id=table.pk,
            number=seat,
            player_id=sitter.player_id or None,
            copy=sitter.copy,
            bot_version=sitter.bot_version,
            version_named=sitter.version_named,
            net=end.net[seat] if end and end.net else None,
            place=end.places[seat] if end else None,
        )
        for seat, sitter in enumerate(game.sitters)
    ]
