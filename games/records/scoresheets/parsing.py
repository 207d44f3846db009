"""From the rows of one game's deals to what they say, with every mistake of form that they have."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from games.common.language import _, gettext_noop
from games.common.text import near_match, quoted
from games.records import spellings
from games.records.mistakes import Mistake
from games.records.reading import Reading
from games.records.record import UNSEEN, Record
from games.records.scoresheets.opening import GameParser
from games.records.scoresheets.rows import Row, is_marked
from games.records.spellings import folded
from games.rules.cards import Card, Hand
from games.rules.five_card.options import FiveCardRules
from games.rules.moves import PLAY
from games.rules.options import Rules
from games.rules.registry import DEFAULT_VARIANT, PRESETS, RELATIVES, game_of
from games.rules.relatives.options import MOST_LIVES
from games.rules.state import MOST_DEALS

# A comma separates words, except in a number such as 7,0.
_BETWEEN_WORDS = re.compile(r"(?:[\s;/+&>→]|,(?!0+\b))+")
_WORDS_IN_A_NAME = 3
_MOST_KNOWN = 2000
_HOW_SEATED = gettext_noop(
    "each has a row in deal 1, and another game begins where the game's name or that deal's date changes"
)


class Note(Struct, gc=False):
    """What one row says. `card` and `shown` are empty where the cell is."""

    line: int
    card: Hand
    shown: Hand
    # Each is a move, a card played or `?`.
    moves: tuple[str, ...]
    drew: Hand
    out: bool
    lives: int | None = None
    won: bool = False
    causes: frozenset[str] = frozenset()
    lacks_moves: bool = False

    @property
    def played_cards(self) -> Hand:
        return tuple(move for move in self.moves if isinstance(move, Card))


@dataclass(frozen=True, slots=True)
class Sheet:
    """One game of a scoresheet."""

    # All of the record but its deals, or None if the mistakes leave no game to play.
    opening: Record | None
    # The notes of each deal by seat, as far as the first deal that has a mistake.
    deals: list[dict[int, Note]]
    mistakes: list[Mistake]


def parse_sheet(rows: Sequence[Row], reading: Reading) -> Sheet:
    return _Parser(reading, rows[0].variant).sheet(rows)


@lru_cache(maxsize=16)
def _known_play(_rules: Rules) -> dict[tuple[str, ...], tuple[Hand, Hand, tuple[str, ...], Hand]]:
    """What the cells of a row have been found to say under these rules. Most rows are like an earlier one."""
    return {}


class _Parser(GameParser):
    def __init__(self, reading: Reading, variant: str) -> None:
        super().__init__(reading)
        self.first_mistaken_deal = MOST_DEALS + 1
        found = reading.find_variant(variant or DEFAULT_VARIANT)
        rules = (found or PRESETS[DEFAULT_VARIANT]).rules
        game, self.pack, self.by_name = game_of(rules), rules.pack, spellings.cards_of(rules.pack)
        self.known = _known_play(rules)
        self.game, self.has_lives = game, rules.game in RELATIVES
        self.knows_the_game = found is not None
        self.has_hands = game.dealt_field == "hands"
        self.moves = {str(move): move for move in game.moves if move != PLAY}

    def mistake(self, row: Row, code: str, column: str | None, reason: str) -> None:
        super().mistake(row, code, column, reason)
        if column != "date":
            # A row with no number may belong to any deal.
            self.first_mistaken_deal = min(self.first_mistaken_deal, row.deal_number or 1)

    def sheet(self, rows: Sequence[Row]) -> Sheet:
        # A row whose number is wrong seats its player, so that the one mistake does not bring others.
        players: dict[str, str] = {}
        for row in takewhile(lambda row: row.deal_number in (1, None), rows):
            if row.player:
                players.setdefault(row.player.casefold(), row.player)
        names = list(players.values())
        opening = self.opening(rows, how_seated=_HOW_SEATED, players=names, deals=[]) if players else None
        seats = {name: seat for seat, name in enumerate(players)}

        deals: dict[int, dict[int, Note]] = {}
        first_rows: dict[int, Row] = {}
        for above, row in zip([rows[0], *rows], rows, strict=False):
            self.check_row(row, above)
            note, number, seat = self.note(row), row.deal_number, seats.get(row.player.casefold())
            if row.player and seat is None and players:
                reason = _(
                    "{name} has no row in the first deal{hint}",
                    name=quoted(row.player),
                    hint=near_match(row.player, names),
                )
                self.mistake(row, "unknown_player", "player", reason)
            if number is None:
                continue
            first_rows.setdefault(number, row)
            deal = deals.setdefault(number, {})
            if seat is not None and deal.setdefault(seat, note) is not note:
                reason = _(
                    "{name} already has a row in this deal, on line {line}",
                    name=quoted(row.player),
                    line=deal[seat].line,
                )
                if number == 1:
                    reason += "; " + _("if another game begins here, give it another name")
                self.mistake(row, "duplicate_player", "player", reason)
            if note.won and any(other.won and other is not note for other in deal.values()):
                self.mistake(row, "invalid", "won", _("a deal has only one winner"))
        if all(row.deal_number for row in rows):
            self.check_numbering(first_rows)
        if opening is None and not self.mistakes:
            self.mistake(rows[0], "missing_deal", "deal", _("a game opens with the rows of its deal 1"))
        return Sheet(
            opening, [deals[number] for number in sorted(deals) if number < self.first_mistaken_deal], self.mistakes
        )

    def check_row(self, row: Row, above: Row) -> None:
        super().check_row(row, above)
        if row.deal_number is None and not row.mistake and (row is above or row.deal != above.deal):
            reason = (
                _("a deal's number is from 1 to {most:,}, not {value}", most=MOST_DEALS, value=quoted(row.deal))
                if row.deal
                else _("a deal's number is from 1 to {most:,}, not empty", most=MOST_DEALS)
            )
            self.mistake(row, "invalid", "deal", reason)

    def check_numbering(self, first_rows: dict[int, Row]) -> None:
        for number, row in first_rows.items():
            if number > 1 and number - 1 not in first_rows:
                reason = _(
                    "this game has no deal {deal}; its deals count from 1, and its rows stay together", deal=number - 1
                )
                self.mistake(row, "missing_deal", "deal", reason)

    def note(self, row: Row) -> Note:
        if not self.knows_the_game:  # Or every card and move might be a mistake too.
            return Note(row.line, (), (), (), (), out=False)
        if self.has_hands and row.shown:
            self.mistake(row, "invalid", "shown", _("a game of tricks has no cards shown; give the hand under 'card'"))
        cells, mistakes = (row.card, row.shown, row.moves, row.drew), len(self.mistakes)
        if (play := self.known.get(cells)) is None:
            play = (
                self.cards(row, "card", list(self.words(row.card)) if self.has_hands else [row.card]),
                self.cards(row, "shown", [] if self.has_hands else [row.shown]),
                tuple(self.choices(row)),
                self.cards(row, "drew", list(self.words(row.drew))),
            )
            if len(self.mistakes) == mistakes and len(self.known) < _MOST_KNOWN:
                self.known[cells] = play
        note = Note(row.line, *play, is_marked(row.out), self.lives(row) if row.lives else None)
        note.lacks_moves = row.lacks_moves
        # Beside a card the rules check the mark.
        if UNSEEN in (row.out, row.won) and not any(note.card + note.shown):
            reason = _("how a deal ended cannot be '?'; write x or leave it empty, or give only the game's result")
            self.mistake(row, "invalid", "out" if row.out == UNSEEN else "won", reason)
        if row.won or row.cause:
            note.won, note.causes = self.has_won(row), self.causes(row)
        return note

    def has_won(self, row: Row) -> bool:
        if is_marked(row.won) and self.game.key != FiveCardRules.game:
            self.reading.warn_of_sheet(_("The column 'won' is read only in five-card Kille, whose deals have winners."))
            return False
        return is_marked(row.won)

    def causes(self, row: Row) -> frozenset[str]:
        """A scorer may have remarks of their own under this heading, so one that is no cause is only named."""
        known = spellings.causes_of(self.game)
        words = list(self.words(row.cause, also=known)) if is_marked(row.cause) else []
        if all(folded(word) in known for word in words):
            return frozenset(cause for word in words if (cause := known[folded(word)]))
        self.reading.warn_of_sheet(
            _("{text} on line {line} is no cause of this game, and is not read.", text=quoted(row.cause), line=row.line)
        )
        return frozenset()

    def lives(self, row: Row) -> int | None:
        if not self.has_lives:
            self.reading.warn_of_sheet(_("The column of lives is not read in a game that has none."))
        elif (digit := folded(row.lives)).isdecimal() and int(digit) <= MOST_LIVES:
            return int(digit)
        else:
            reason = _(
                "the lives left are a whole number from 0 to {most}, not {value}",
                most=MOST_LIVES,
                value=quoted(row.lives),
            )
            self.mistake(row, "invalid", "lives", reason)
        return None

    def choices(self, row: Row) -> Iterator[str]:
        for word in self.words(row.moves):
            if word == UNSEEN:
                yield UNSEEN
            elif move := self.moves.get(spellings.MOVES.get(folded(word), "")):
                yield move
            elif self.has_hands and isinstance(card := self.by_name.get(folded(word)), Card):
                yield card
            elif self.has_hands and folded(word) not in spellings.MOVES:
                reason = spellings.why_no_card(word, self.pack) or _("{word} is no card", word=quoted(word))
                self.mistake(row, "unknown_card", "moves", reason)
            else:
                self.mistake(row, "unknown_move", "moves", spellings.no_such_move(word, frozenset(self.moves)))

    def cards(self, row: Row, column: str, words: Sequence[str]) -> Hand:
        for word in words:
            if word and (reason := spellings.why_no_card(word, self.pack)):
                self.mistake(row, "unknown_card", column, reason)
        return tuple(self.by_name.get(folded(word)) for word in words if word)

    def words(self, cell: str, also: Container[str] = ()) -> Iterator[str]:
        """The words of a cell, several together where they make one name."""
        if self.pack.is_own and folded(cell) in self.by_name:
            yield cell
            return
        words, start = [word for word in _BETWEEN_WORDS.split(cell.rstrip(".")) if word], 0
        while start < len(words):
            end = min(len(words), start + _WORDS_IN_A_NAME)
            while end > start + 1 and not self.is_a_name(" ".join(words[start:end]), also):
                end -= 1
            yield " ".join(words[start:end])
            start = end

    def is_a_name(self, text: str, also: Container[str]) -> bool:
        return (name := folded(text)) in self.by_name or name in spellings.MOVES or name in also
