"""Correcting a stored game in place. Its deals are edited as the rows of a scoresheet, and replayed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from django.contrib.auth.models import User

from games.accounts import permissions
from games.imports import saving
from games.imports.contents import Incoming
from games.imports.differences import Version
from games.imports.planning import ImportOptions, Plan, Target
from games.records import spellings
from games.records.parsing import parse_record
from games.records.reading import NamedRules, Reading, Warnings
from games.records.record import UNSEEN, Outcome, Record, RecordedDeal
from games.records.replaying import Replay, replay
from games.records.scoresheets.rows import Row
from games.records.scoresheets.sheets import replay_sheet
from games.records.writing import as_json, losers_in
from games.rules.cards import Seen
from games.rules.deals import deals_of
from games.rules.events import DealClosed, Event
from games.rules.five_card.events import Bid
from games.rules.five_card.options import FiveCardRules
from games.rules.one_card.moves import LEAVE, STAND, SWAP
from games.rules.packs import Pack
from games.rules.registry import GAMES, RELATIVES, SWAPPING_GAMES
from games.tables.models import Table

# By a deal's number and a seat, the cells of that row by column.
Cells = dict[tuple[int, int], dict[str, str]]


def cells_of(game: Version) -> Cells:
    """With an empty deal at the end. How a deal ended is given only if something is unknown, and the rules need it."""
    record, played, cells = game.record, list(deals_of(game.events)), {}
    columns = _columns(record)
    for number, deal in enumerate([*record.deals, RecordedDeal({}, (), ())], 1):
        events = played[number - 1].events if number <= len(played) and played[number - 1].closed else ()
        for seat in range(len(record.players)):
            row = _row(deal, events, seat, record.rules.pack)
            cells[number, seat] = {column: row[column] for column in columns}
    return cells


def _columns(record: Record) -> list[str]:
    deals, game = record.deals, GAMES[record.rules.game]
    is_swapping = game.key in SWAPPING_GAMES
    is_marked = any(deal.marks.are_given or (is_swapping and None in chain(*deal.hands.values())) for deal in deals)
    wanted = {
        "card": True,
        "shown": any(deal.ended for deal in deals),
        "moves": True,
        "drew": True,
        "out": is_marked,
        "won": is_marked and game.key == FiveCardRules.game,
        "lives": is_marked and game.key in RELATIVES,
        "cause": any(deal.causes for deal in deals),
    }
    return [column for column, is_wanted in wanted.items() if is_wanted]


def _row(deal: RecordedDeal, events: Sequence[Event], seat: int, pack: Pack) -> dict[str, str]:
    """`events` are the deal's, if it has ended."""

    def words(cards: Iterable[Seen]) -> str:
        return " ".join(spellings.as_written(card, pack) if card else UNSEEN for card in cards)

    last = next((move.seat for move in reversed(deal.moves) if move.choice in (SWAP, Bid.KNOCK, UNSEEN)), None)
    drawn = [card for event in events if getattr(event, "seat", last) == seat for card in event.drawn]
    # Beside a `?`, an empty cell may be read as a move that is not known.
    unsaid = (LEAVE,) if deal.marks.are_given else (STAND, LEAVE)
    moves = [move.choice for move in deal.moves if move.seat == seat and move.choice not in unsaid]
    shown = (deal.ended or {}).get(seat)
    return {
        "card": words(deal.hands.get(seat, ())),
        "shown": words([shown]) if shown else "",
        "moves": " ".join(spellings.as_written(move, pack) for move in moves),
        "drew": words(drawn if events or seat != last else deal.stock),
        "out": "x" if seat in (deal.out or losers_in(events)) else "",
        "won": "x" if seat in (deal.winner, *(end.taker for end in events if isinstance(end, DealClosed))) else "",
        "lives": str((deal.lives or {}).get(seat, "")),
        "cause": " ".join(spellings.as_written(cause, pack) for cause in sorted((deal.causes or {}).get(seat, ()))),
    }


def edited(old: Record, *, heading: dict[str, str], names: Sequence[str], play: Cells | Outcome | None) -> Replay:
    """`play` is None if the deals stay as they are. Raises RecordError."""
    reading = Reading(lambda name: NamedRules(old.heading.variant, old.rules))
    bare = (
        as_json(replace(old, deals=(), result=None)) | heading | {"players": list(names), "dealer": names[old.dealer]}
    )
    opening = replace(parse_record(bare, reading), is_an_export=False)
    if isinstance(play, Outcome):
        return replay(parse_record(as_json(replace(opening, result=play)), reading))
    if play is None:
        return replay(replace(opening, deals=old.deals))
    rows = [
        Row(line, player=opening.players[seat], deal=str(number), deal_number=number, **cells)  # type: ignore[arg-type]
        for line, ((number, seat), cells) in enumerate(play.items(), 1)
        if number == 1 or any(cells.values())
    ]
    return replay_sheet(rows, reading, opening=opening)


def correct(table: Table, game: Replay, *, version: str, by: User) -> Plan:
    """As a file of this one game would, if the table is still in that `version`."""
    permissions.check_may_correct(by, table)
    options = ImportOptions(answers={1: table.pk}, if_match=[version], names_are_exact=True)
    return saving.carry_out([Incoming.of(game, number=1, line=None)], Target(table.space, by), options, Warnings())
