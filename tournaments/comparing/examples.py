"""A few games in which two bots parted, each played once with A and once with B."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from msgspec import Struct

from games.common.language import _
from games.records.record import LONGEST, Heading
from games.records.writing import as_json, record_of
from games.rules.events import Chose
from games.rules.match import view_after
from games.rules.visibility import steps
from tournaments.comparing.lines import A, B, Contest, play_line

MOST_EXAMPLES = 3
# An experiment stores its examples, and a record takes about a kilobyte a deal.
_MOST_DEALS = 60


class ExampleGame(Struct):
    """`choice` is the bot's where the two parted, and `net` is its result in stakes."""

    choice: str
    net: float
    record: dict[str, Any]


class Example(Struct):
    """The two games are the same up to the event `seq`, in `deal`. The bot is the player called A or B."""

    seat: int
    deal: int
    seq: int
    situation: str
    a: ExampleGame
    b: ExampleGame


def examples_among(candidates: Iterable[tuple[int, int]], contest: Contest, names: tuple[str, str]) -> list[Example]:
    """From the first of these blocks and seats whose two games end with different nets."""
    return list(islice(filter(None, (_example(contest, *each, names) for each in candidates)), MOST_EXAMPLES))


def seat_name(seat: int) -> str:
    """People count seats from 1."""
    return _("Seat {number}", number=seat + 1)


def _example(contest: Contest, block: int, seat: int, names: tuple[str, str]) -> Example | None:
    games = [play_line(contest, block, seat, rival) for rival in (A, B)]
    if games[A].state.result.net[seat] == games[B].state.result.net[seat]:
        return None
    if any(game.state.deal > _MOST_DEALS for game in games):
        return None
    steps_apart = (
        step
        for step, other in zip(steps(games[A].events), games[B].events, strict=False)
        if isinstance(step.event, Chose) and isinstance(other, Chose) and step.event.choice != other.choice
    )
    seq, deal, _event = next(steps_apart)

    def game(rival: int) -> ExampleGame:
        events, end = games[rival].events, games[rival].state.result
        made, players = events[seq - 1], list(map(seat_name, range(contest.size)))
        players[seat] = "AB"[rival]
        title = _(
            "Game {number}, with {bot} as {player}",
            number=block * contest.size + seat + 1,
            bot=names[rival],
            player=players[seat],
        )
        record = as_json(record_of(events, players, Heading(title=title[: LONGEST["title"]])))
        return ExampleGame(
            str(made.choice) if isinstance(made, Chose) else "", end.net[seat] / contest.rules.stake, record
        )

    situation = view_after(games[A].events[: seq - 1]).situation
    return Example(seat, deal, seq, situation, game(A), game(B))
