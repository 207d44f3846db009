"""Running a scoresheet through the rules, which put its moves in order and supply those left unsaid."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from games.records import limits
from games.records.faults import Fault, RecordError
from games.records.parsing import FindVariant
from games.records.record import Record, RecordedDeal, RecordedMove
from games.records.replaying import Replay, Replayer
from games.records.scoresheets.parsing import Note, parse_sheet
from games.records.scoresheets.rows import Row
from games.rules.card_names import a_card
from games.rules.events import Event
from games.rules.moves import Turn
from games.rules.one_card.events import Met, Swapped
from games.rules.one_card.moves import LEAVE, STAND, OneCardMove
from games.rules.one_card.turns import REENTRY


def replay_sheet(rows: Sequence[Row], find_variant: FindVariant) -> Replay:
    """Replay the rows of one game. Raises RecordError with the faults of their form and of their play."""
    sheet = parse_sheet(rows, find_variant)
    faults = sheet.faults
    if sheet.opening:
        try:
            replay = _SheetReplayer(sheet.opening, sheet.deals).run()
        except RecordError as error:
            faults += error.faults
        else:
            if not faults:
                return replay
    raise RecordError(*sorted(faults, key=lambda fault: fault.line or 0)[: limits.FAULTS_IN_A_RECORD])


def _as_noted(notes: Mapping[int, Note], *, marked: bool) -> RecordedDeal:
    """The deal with its stock and moves in the order of the rows."""
    shown = any(note.shown and not note.card for note in notes.values())
    hands = {seat: hand for seat, note in notes.items() if (hand := note.shown if shown else note.card)}
    return RecordedDeal(
        hands,
        stock=tuple(card for note in notes.values() for card in note.drew),
        moves=tuple(RecordedMove(seat, move) for seat, note in notes.items() for move in note.moves),
        shown=shown,
        # A mark beside no card only says that the player is still out.
        out=frozenset(seat for seat in hands if notes[seat].out) if marked else None,
    )


class _SheetReplayer(Replayer):
    def __init__(self, opening: Record, notes: Sequence[Mapping[int, Note]]) -> None:
        self.notes_by_deal = notes
        marked = any(note.out for deal in notes for note in deal.values())
        super().__init__(replace(opening, deals=tuple(_as_noted(deal, marked=marked) for deal in notes)))

    @property
    def notes(self) -> Mapping[int, Note]:
        return self.notes_by_deal[self.number - 1]

    def as_dealt(self, deal: RecordedDeal, seats: Sequence[int], size: int) -> RecordedDeal:
        rows = [seat for seat in seats if seat in self.notes]
        # An empty cell is right only if the cards are thrown in, which `play_moves` finds out.
        hands = dict.fromkeys(rows, (None,)) | dict(deal.hands)
        in_turn = sorted(self.notes, key=lambda seat: seats.index(seat) if seat in seats else len(seats))
        stock = tuple(card for seat in in_turn for card in self.notes[seat].drew)
        return super().as_dealt(replace(deal, hands=hands, stock=stock), seats, size)

    def play_moves(self) -> None:
        unplayed = {seat: deque(note.moves) for seat, note in self.notes.items()}
        played: list[RecordedMove] = []
        try:
            while turn := self.match.turn:
                played.append(RecordedMove(turn.seat, self.choice(turn, unplayed.get(turn.seat, deque()))))
                self.play_move(played[-1])
        finally:
            self.deal = replace(self.deal, moves=tuple(played))
            if self.match.state.ending != "redeal":
                self.check_cards_given()
        if faults := [self.no_turn(seat, moves[0]) for seat, moves in unplayed.items() if moves]:
            raise RecordError(*faults)

    def choice(self, turn: Turn, noted: deque[OneCardMove]) -> OneCardMove:
        """The player's next move if it belongs to this part of the deal, or else the one that goes unsaid."""
        if noted and (noted[0] in REENTRY) == (turn.legal == REENTRY):
            return noted.popleft()
        for unsaid in (STAND, LEAVE):
            if unsaid in turn.legal:
                return unsaid
        name = self.names[turn.seat]
        raise self.error("missing_move", f"{name} must answer the proposal: {' or '.join(turn.legal)}", name)

    def no_turn(self, seat: int, move: OneCardMove) -> Fault:
        state = self.match.state
        if move in REENTRY:
            why = "the game is over" if self.match.finished else "no offer of re-entry is open to them after this deal"
        elif seat not in state.order:
            why = "they are out"
        elif any(made.seat == seat and made.choice not in REENTRY for made in self.deal.moves):
            why = "they have had their turn"
        else:
            why = "they were struck before their turn" if seat in state.struck else "the deal ended before their turn"
        return self.fault("no_choice", f"{self.names[seat]} cannot choose {move}: {why}", self.names[seat])

    def check_cards_given(self) -> None:
        given = self.record.deals[self.number - 1]
        column = "shown" if given.shown else "card"
        faults = [
            self.fault("missing_card", f"{name} is in this deal and has no {column!r}; write ? if nobody saw it", name)
            for seat, name in enumerate(self.names)
            if seat in self.deal.hands and seat not in given.hands
        ]
        if faults:
            raise RecordError(*faults)

    def check_stock(self, events: Sequence[Event]) -> None:
        drawers = {event.seat for event in events if isinstance(event, Met | Swapped) and event.drawn}
        others = [self.names[seat] for seat, note in self.notes.items() if note.drew and seat not in drawers]
        for name in others:
            self.faults.append(self.fault("wrong_drawer", f"{name} does not draw from the stock in this deal", name))
        if not others:
            super().check_stock(events)

    def check_ending(self, events: Sequence[Event]) -> None:
        super().check_ending(events)
        state = self.match.state
        for seat, note in self.notes.items():
            name, card = self.names[seat], state.card_of(seat) if seat in state.held else None
            if note.card and any(note.shown) and card and (card,) != note.shown:
                reason = f"{name} is said to show {a_card(note.shown[0])}, but the moves give {a_card(card)}"
                self.faults.append(self.fault("wrong_shown", reason, name))

    def fault(self, code: str, reason: str, player: str | None = None, *, deal: int | None = None) -> Fault:
        """The fault on the line of its player's row, or else on the first of its deal."""
        notes = self.notes_by_deal[(deal or self.number) - 1]
        note = notes.get(self.names.index(player)) if player else None
        line = note.line if note else min(each.line for each in notes.values())
        return structs.replace(super().fault(code, reason, player, deal=deal), line=line)
