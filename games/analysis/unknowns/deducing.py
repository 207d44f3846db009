"""What each `?` of a game can have been, given the rules, the rest of the pack and all else that the record says."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from games.analysis.unknowns.budget import STEPS_FOR_A_DEAL, STEPS_FOR_A_REQUEST, Budget
from games.analysis.unknowns.candidates import by_the_pack
from games.analysis.unknowns.clues import NO_TURN, Progress, Supposition, Unknown, clues_of, unknowns_in
from games.analysis.unknowns.search import Search
from games.analysis.unknowns.unplayed import Setting, progress_of, settings_of
from games.records.record import Record, RecordedDeal
from games.rules.cards import PackCard
from games.rules.deals import deals_of
from games.rules.events import Event
from games.rules.match import fold
from games.rules.moves import PLAY
from games.rules.registry import game_of
from games.rules.state import MOST_DEALS, State


class Deduction(Struct, kw_only=True):
    """One `?`: a card as `dealt`, one from the `stock`, one `shown` at the end, or a `move`.

    `number` counts from 1 in the hand, the stock or the player's moves. `player` and `seat` are null for a card from
    the stock if it is not certain who drew it. A move can have been one of `moves`, or the play of one of `cards`;
    `no_turn` is among the moves if the player need not have had that turn.

    `ruled_out` is the rest of the pack. Nothing that is possible is left out. If `complete`, all that is listed
    is possible too.
    """

    deal: int
    player: str | None
    seat: int | None
    kind: Literal["dealt", "stock", "shown", "move"]
    number: int
    cards: list[PackCard]
    ruled_out: list[PackCard]
    moves: list[str]
    complete: bool


class Deductions(Struct, kw_only=True):
    """`cut_short` has the deals with a `?` that is not `complete`, and `contradictory` those that nothing fits."""

    results: list[Deduction]
    cut_short: list[int]
    contradictory: list[int]


class _Question(NamedTuple):
    number: int
    deal: RecordedDeal
    unknowns: list[Unknown]
    # None for a deal that could not be reached.
    setting: Setting | None


def deduce(
    record: Record, events: Sequence[Event], *, first: int = 1, last: int = MOST_DEALS, steps: int = STEPS_FOR_A_REQUEST
) -> Deductions:
    """For the deals from `first` to `last`. `record` is that of the events, with any deals that were left unplayed."""
    budget = Budget(steps)
    questions = list(_questions(record, events, range(first, last + 1), budget))
    found = Deductions(results=[], cut_short=[], contradictory=[])
    for index, question in enumerate(questions):
        share = budget.part(min(STEPS_FOR_A_DEAL, budget.left // (len(questions) - index)))
        results, nothing_fits = _answer(question, record, share)
        found.results += results
        if nothing_fits:
            found.contradictory.append(question.number)
        if not all(result.complete for result in results):
            found.cut_short.append(question.number)
    return found


def _questions(record: Record, events: Sequence[Event], wanted: range, budget: Budget) -> Iterator[_Question]:
    def unknowns(deal: RecordedDeal, progress: Progress) -> list[Unknown]:
        return unknowns_in(deal, progress, has_a_showdown=game_of(record.rules).dealt_field == "cards")

    deals = list(deals_of(events))
    state: State[Any] = fold(events[: deals[0].first_seq - 1] if deals else events)
    ended = [each for each in deals if each.closed]
    for each, deal in zip(ended, record.deals, strict=False):
        progress: Progress = "played" if each.closed and each.closed.is_play_known else "concluded"
        if each.number in wanted and (open_points := unknowns(deal, progress)):
            clues = clues_of(state, deal, progress)
            yield _Question(each.number, deal, open_points, Setting([clues] if clues else []))
        state.apply(each.events)

    rest = record.deals[len(ended) :]
    if not rest or wanted.stop <= len(ended) + 1:
        return
    settings = settings_of(state, rest, budget.part(budget.left // 2))
    for index, deal in enumerate(rest):
        setting = settings[index] if index < len(settings) else None
        open_points = unknowns(deal, progress_of(deal, is_last=index == len(rest) - 1))
        if (number := len(ended) + index + 1) in wanted and (open_points or (setting and not setting.readings)):
            yield _Question(number, deal, open_points, setting)


def _answer(question: _Question, record: Record, budget: Budget) -> tuple[list[Deduction], bool]:
    """The deal's results, and whether nothing fits it."""
    _number, deal, unknowns, setting = question
    game, rules = game_of(record.rules), record.rules
    if setting is None:
        in_doubt = {(each, value) for each in unknowns for value in by_the_pack(each, deal, game, rules)}
        return list(_results(question, record, set(), in_doubt)), False

    searches = [
        Search(clues, unknowns, budget.part(budget.left // (len(setting.readings) - index)), setting.leads_on)
        for index, clues in enumerate(setting.readings)
    ]
    possible = {each for search in searches for each in search.possible}
    in_doubt = {each for search in searches for each in search.in_doubt} - possible
    if not setting.is_exact:
        possible, in_doubt = set(), possible | in_doubt
    nothing_fits = all(search.nothing_fits for search in searches)
    return list(_results(question, record, possible, in_doubt)), nothing_fits


def _results(
    question: _Question, record: Record, possible: set[Supposition], in_doubt: set[Supposition]
) -> Iterator[Deduction]:
    values: dict[Unknown, set[Any]] = {unknown: set() for unknown in question.unknowns}
    for unknown, value in possible | in_doubt:
        values.get(unknown, set()).add(value)
    incomplete = {unknown for unknown, _value in in_doubt}
    game, pack = game_of(record.rules), record.rules.pack
    moves = [*map(str, game.moves), NO_TURN]
    for unknown, own in values.items():
        kind, seat, place = unknown
        if kind == "drawer":
            continue
        if kind == "stock" and len(drawers := values[Unknown("drawer", None, place)]) == 1:
            (seat,) = drawers
        is_of_cards = kind != "move" or PLAY in game.moves
        hand = question.deal.hands[seat] if kind == "dealt" and seat is not None else None
        for index in [index for index, card in enumerate(hand) if card is None] if hand else [place]:
            yield Deduction(
                deal=question.number,
                player=None if seat is None else record.players[seat],
                seat=seat,
                kind=kind,
                number=index + 1,
                cards=[card for card in pack.ranks if card in own],
                ruled_out=[card for card in dict.fromkeys(pack.cards) if card not in own and is_of_cards],
                moves=[move for move in moves if move in own] if kind == "move" else [],
                complete=unknown not in incomplete,
            )
