"""What a replay comes to: its result as JSON, and its story as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec

from games.common.language import _
from games.records.replaying import Replay
from games.rules.deals import deals_of
from games.rules.events import DealBegun, Event, WentOut
from games.rules.game import Game
from games.rules.narration import tell
from games.rules.packs import PACKS_KEPT
from games.rules.phrasebook import Phrasebook, phrasebook
from games.rules.registry import game_of
from games.rules.visibility import Step, steps

_FORMS_KEPT = 16_384
# More than any table has seats.
_BLANKS = tuple(f"{{{seat}}}" for seat in range(100))


def told(game: Game[Any], numbered: Iterable[Step], names: Sequence[str]) -> list[dict[str, Any]]:
    """Events as clients get them: each with its `seq`, `deal`, `type` and `text`."""
    book = phrasebook()
    rows, names, with_blanks = [], tuple(names), _teller_with_blanks(game, book)
    for seq, deal, event in numbered:
        if event.recurs:
            row = with_blanks(event).copy()
            row["text"] = row["text"].format(*names)
        else:
            row = _row(game, event, names, book)
        row["seq"], row["deal"] = seq, deal
        rows.append(row)
    return rows


def _row(game: Game[Any], event: Event, names: Sequence[str], book: Phrasebook) -> dict[str, Any]:
    return {"seq": 0, "deal": 0, **msgspec.to_builtins(event), "text": tell(game, event, names, book)}


@lru_cache(maxsize=PACKS_KEPT)
def _teller_with_blanks(game: Game[Any], book: Phrasebook) -> Callable[[Event], dict[str, Any]]:
    """An event that recurs is told once in each language, with blanks for the names."""
    return lru_cache(_FORMS_KEPT)(partial(_row, game, names=_BLANKS, book=book))


def result_of(replay: Replay) -> dict[str, Any]:
    names, game = replay.record.players, game_of(replay.record.rules)
    state = replay.state
    end = state.result
    result: dict[str, Any] = {
        "finished": replay.finished,
        "winner": names[end.winner] if end and end.winner is not None else None,
        "pot": None if replay.record.result else end.pot if end else state.pot,
        "deals": [
            {
                "number": deal.number,
                "dealer": names[deal.begun.dealer],
                "ending": deal.closed.ending,
                **game.deal_result(deal.events, names),
                "out": {names[event.seat]: list(event.causes) for event in deal.events if type(event) is WentOut},
            }
            for deal in deals_of(replay.events)
            if deal.closed is not None
        ],
    }
    if end:
        result |= {"net": dict(zip(names, end.net, strict=True))} if end.net else {}
        result["places"] = dict(zip(names, end.places, strict=True))
    if replay.stopped:
        result["stopped"] = replay.stopped
    if replay.doubted:
        result["doubted_deals"] = list(replay.doubted)
    result["events"] = told(game, steps(replay.events), names)
    return result


def story_of(replay: Replay) -> Iterator[str]:
    """The game as lines of plain words."""
    record = replay.record
    game, heading, book = game_of(record.rules), record.heading, phrasebook()
    if title := ", ".join(filter(None, [heading.title, heading.played_at])):
        yield title
    for _seq, deal, event in steps(replay.events):
        if isinstance(event, DealBegun):
            yield book.gettext("Deal {number}", number=deal)
        yield f"  {tell(game, event, record.players, book)}"
    if record.result:
        yield _("Only its result is known.")
    elif replay.stopped:
        yield _("The replay stops in {stopped}.", stopped=replay.stopped)
    elif not replay.finished:
        yield _("The record stops before the game does.")
