"""From the rows of one game to what they say, with every fault of form that they have."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from msgspec import structs

from games.common.text import is_printable, near_match, quoted
from games.records import limits, spellings
from games.records.date_spellings import DateError, read_date
from games.records.faults import Fault, RecordError
from games.records.parsing import FindVariant, parse_record
from games.records.record import LONGEST_NAME, Record
from games.records.scoresheets.rows import Row
from games.records.spellings import folded
from games.rules.cards import Hand
from games.rules.one_card.moves import OneCardMove
from games.rules.one_card.options import OneCardRules
from games.rules.refusals import TableSizeError
from games.rules.state import MOST_DEALS

# A comma separates words, except in a number such as 7,0.
_BETWEEN_WORDS = re.compile(r"(?:[\s;/+&>→]|,(?!0+\b))+")
_MOVES = frozenset(map(str, OneCardMove))
# What a column of tick boxes, or of yes and no, has for no.
_NO_MARKS = frozenset(["", "0", "false", "falskt", "no", "nej"])
_HOW_SEATED = "; each has a row in deal 1, and another game begins where the game's name or that deal's date changes"


class Note(NamedTuple):
    """What one row says. `card` and `shown` are empty where the cell is."""

    line: int
    card: Hand
    shown: Hand
    moves: tuple[OneCardMove, ...]
    drew: Hand
    out: bool


@dataclass(frozen=True, slots=True)
class Sheet:
    """One game of a scoresheet."""

    # All of the record but its deals, or None if the faults leave no game to play.
    opening: Record | None
    # The notes of each deal by seat, as far as the first deal that has a fault.
    deals: list[dict[int, Note]]
    faults: list[Fault]


def parse_sheet(rows: Sequence[Row], find_variant: FindVariant) -> Sheet:
    return _Parser(find_variant).sheet(rows)


class _Parser:
    def __init__(self, find_variant: FindVariant) -> None:
        self.find_variant = find_variant
        self.faults: list[Fault] = []
        self.first_faulty_deal = MOST_DEALS + 1

    def fault(self, row: Row, code: str, column: str | None, reason: str) -> None:
        deal = row.deal_number
        player = row.player[:LONGEST_NAME] if row.player and is_printable(row.player) else None
        self.faults.append(Fault(code=code, reason=reason, line=row.line, deal=deal, player=player, field=column))
        if len(self.faults) >= limits.FAULTS_IN_A_RECORD:
            raise RecordError(*self.faults)
        if column != "date":
            # A row with no number may belong to any deal.
            self.first_faulty_deal = min(self.first_faulty_deal, deal or 1)

    def sheet(self, rows: Sequence[Row]) -> Sheet:
        # A row whose number is wrong seats its player, so that the one fault does not bring others.
        first_deal = list(takewhile(lambda row: row.deal_number in (1, None), rows))
        players: dict[str, str] = {}
        for row in first_deal:
            if row.player:
                players.setdefault(row.player.casefold(), row.player)
        opening = self.opening(first_deal[0], list(players.values())) if players else None
        seats = {name: seat for seat, name in enumerate(players)}

        deals: dict[int, dict[int, Note]] = {}
        first_rows: dict[int, Row] = {}
        for above, row in zip([rows[0], *rows], rows, strict=False):
            self.check_repeated(row, above)
            note, number, seat = self.note(row), row.deal_number, seats.get(row.player.casefold())
            if not row.player:
                self.fault(row, "required", "player", "the row names no player")
            elif seat is None and players:
                reason = f"{quoted(row.player)} has no row in the first deal{near_match(row.player, players.values())}"
                self.fault(row, "unknown_player", "player", reason)
            if number is None:
                continue
            first_rows.setdefault(number, row)
            deal = deals.setdefault(number, {})
            if seat is not None and deal.setdefault(seat, note) is not note:
                reason = f"{quoted(row.player)} already has a row in this deal, on line {deal[seat].line}"
                self.fault(row, "duplicate_player", "player", reason)
        if all(row.deal_number for row in rows):
            self.check_numbering(first_rows)
        return Sheet(
            opening, [deals[number] for number in sorted(deals) if number < self.first_faulty_deal], self.faults
        )

    def opening(self, row: Row, players: list[str]) -> Record | None:
        data = {"title": row.game, "played_at": self.date(row), "variant": row.variant, "players": players, "deals": []}
        try:
            record = parse_record(data, self.find_variant)
        except RecordError as error:
            for fault in error.faults:
                hint = _HOW_SEATED if fault.code == TableSizeError.code else ""
                self.faults.append(structs.replace(fault, line=row.line, reason=fault.reason + hint))
            return None
        if not isinstance(record.rules, OneCardRules):
            self.fault(row, "invalid", "variant", f"a scoresheet is for one-card Kille, not {quoted(row.variant)}")
            return None
        return record

    def date(self, row: Row) -> str:
        try:
            return row.date and read_date(row.date)
        except DateError as error:
            self.fault(row, error.code, "date", str(error))
            return ""

    def check_repeated(self, row: Row, above: Row) -> None:
        """The cells that hold for a whole game. It may run past midnight, and keeps the date on which it began."""
        if row.date != above.date:
            self.date(row)
        if spellings.variant_slug(row.variant or "classic") != spellings.variant_slug(above.variant or "classic"):
            self.fault(row, "invalid", "variant", f"the variant changes to {quoted(row.variant)} within a game")
        if row.deal_number is None and (row is above or row.deal != above.deal):
            reason = f"a deal's number is from 1 to {MOST_DEALS:,}, not {quoted(row.deal) if row.deal else 'empty'}"
            self.fault(row, "invalid", "deal", reason)

    def check_numbering(self, first_rows: dict[int, Row]) -> None:
        for number, row in first_rows.items():
            if number > 1 and number - 1 not in first_rows:
                reason = f"this game has no deal {number - 1}; its deals count from 1, and its rows stay together"
                self.fault(row, "missing_deal", "deal", reason)

    def note(self, row: Row) -> Note:
        if row.overflow:
            reason = f"{quoted(row.overflow)} is under no heading; does a cell hold the separator without quotes?"
            self.fault(row, "invalid_csv", None, reason)
        moves = []
        for word in _words(row.moves, spellings.MOVES):
            if (move := spellings.MOVES.get(folded(word))) in _MOVES:
                moves.append(OneCardMove(move))
            else:
                self.fault(row, "unknown_move", "moves", f"{quoted(word)} {spellings.no_such_move(word, _MOVES)}")
        return Note(
            row.line,
            card=self.cards(row, "card", [row.card]),
            shown=self.cards(row, "shown", [row.shown]),
            moves=tuple(moves),
            drew=self.cards(row, "drew", list(_words(row.drew, spellings.CARDS))),
            out=folded(row.out) not in _NO_MARKS,
        )

    def cards(self, row: Row, column: str, words: Sequence[str]) -> Hand:
        for word in words:
            if word and folded(word) not in spellings.CARDS:
                self.fault(row, "unknown_card", column, f"{quoted(word)} {spellings.no_such_card(word)}")
        return tuple(spellings.CARDS.get(folded(word)) for word in words if word)


def _words(cell: str, known: Container[str]) -> Iterator[str]:
    """The words of a cell, two together where they make one name."""
    words = [word for word in reversed(_BETWEEN_WORDS.split(cell)) if word]
    while words:
        word = words.pop()
        yield f"{word} {words.pop()}" if words and folded(f"{word} {words[-1]}") in known else word
