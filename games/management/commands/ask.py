import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from copy import copy
from itertools import islice
from typing import Any

import msgspec
from django.core.management import CommandError

from games.bots.bot import Bot
from games.bots.faults import BotFault, FaultError, view_text
from games.bots.fitting import check_fits
from games.bots.plain_view import plain_view
from games.bots.runner import ask, generator
from games.bots.scripts.bot import ScriptBot
from games.common.text import as_printable
from games.management.base import open_input
from games.management.bots_and_rules import BOT_HELP, BotsAndRulesCommand, details, printed_lines
from games.records.decoding import open_text
from games.records.files import replay_file
from games.records.mistakes import RecordError
from games.records.replaying import Replay
from games.rules.events import Chose, DealBegun, Event
from games.rules.match import Match, fold, view_after
from games.rules.registry import GAMES, game_of
from games.rules.sources import NoCards
from games.rules.visibility import steps

_LARGEST_VIEW = 100_000
_NEAREST = 5


class Command(BotsAndRulesCommand):
    help = (
        "Put one choice of a record to a bot, and print its view and its answer or traceback. A script is first given "
        "the seat's earlier views. After a fault the exit status is 1."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bot", metavar="BOT", help=BOT_HELP)
        parser.add_argument(
            "file", metavar="FILE", help="A record or scoresheet. For a script, also a view or a fault."
        )
        parser.add_argument(
            "--at", type=int, metavar="SEQ", help="The number of the choice's event. Without it they are listed."
        )
        parser.add_argument("--record", type=int, default=1, metavar="N", help="Which of the file's; by default 1.")
        parser.add_argument("--seed", default="kille", help="For the bot's random numbers.")

    def handle(self, *, file: str, at: int | None, record: int, seed: str, **options: Any) -> None:
        bot, found = self.bot_of(options["bot"]), _view_or_replay(file, record)
        if isinstance(found, dict):
            if not isinstance(bot, ScriptBot):
                raise CommandError("only a script can be given a view; give this bot a record and --at")
            self.ask_with_no_game(bot, {"random": generator(seed).random(), "since": [], **found})
            return
        if (game := GAMES[found.record.rules.game]).key not in bot.games:
            raise CommandError(f"{options['bot']} does not play {game.name}")
        check_fits(bot, options["bot"], found.record.rules, len(found.record.players))
        if at is None:
            self.list_choices(found)
        else:
            self.ask_bot(bot, _match_at(found.events, at), seed)

    def list_choices(self, replay: Replay) -> None:
        for seq, deal, event in steps(replay.events):
            if isinstance(event, Chose):
                self.stdout.write(f"{seq:4}  deal {deal}, {replay.record.players[event.seat]}: {event.choice}")
        self.say("Choose one of these with --at.")

    def ask_bot(self, bot: Bot[Any], match: Match, seed: str) -> None:
        """A script is first given the seat's earlier views, with the numbers that it would get at a table."""
        view = match.view()
        rng = generator(seed, view.seat)
        if not isinstance(bot, ScriptBot):
            self.show_view(msgspec.to_builtins(view.as_dict()))
            self.show_answer(ask(bot, view, rng))
            return
        ahead, choices = copy(rng), sum(isinstance(each, Chose) and each.seat == view.seat for each in match.events)
        number = [ahead.random() for _ in range(choices + 1)][-1]
        self.show_view({**msgspec.to_builtins(plain_view(view, match.events)), "random": number})
        self.show_scripts_answer(lambda: bot.answer_in(match, view, rng))

    def ask_with_no_game(self, bot: ScriptBot, view: dict[str, Any]) -> None:
        self.say("A view has no game before it, so the script remembers nothing. A record and --at allow for that.")
        self.show_view(view)
        self.show_scripts_answer(lambda: bot.answer(view))

    def show_scripts_answer(self, answer: Callable[[], tuple[str, str]]) -> None:
        try:
            self.show_answer(*answer())
        except FaultError as error:
            self.show_answer(error.fault, error.fault.printed)

    def show_view(self, view: dict[str, Any]) -> None:
        self.stdout.write(f"The view:\n{view_text(view)}")

    def show_answer(self, answer: str | BotFault, printed: str = "") -> None:
        for line in printed_lines(as_printable(printed)):
            self.stdout.write(line)
        if isinstance(answer, BotFault):
            self.stdout.write(details(answer))
            sys.exit(1)
        self.stdout.write(f"The answer: {answer}")


def _view_or_replay(name: str, number: int) -> dict[str, Any] | Replay:
    with open_input(name) as file:
        try:
            with open_text(file) as text:
                data = msgspec.json.decode(text.read(_LARGEST_VIEW), type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError, RecordError):
            data = {}
        if isinstance(view := data.get("view", data), dict) and isinstance(view.get("legal"), list):
            return view
        entry = next(islice(replay_file(file), number - 1, None), None) if number > 0 else None
    if entry is None:
        raise CommandError(f"{name} has no record {number}")
    if entry.replay is None:
        raise CommandError(str(entry.mistakes[0]))
    return entry.replay


def _match_at(events: Sequence[Event], at: int) -> Match:
    """A record that stops in mid-game has one more choice: the one that is due."""
    state = fold(events)
    choices = [seq for seq, event in enumerate(events, 1) if isinstance(event, Chose)]
    choices += [len(events) + 1] if game_of(state.rules).turn(state) else []
    if at not in choices:
        nearest = sorted(sorted(choices, key=lambda seq: abs(seq - at))[:_NEAREST])
        raise CommandError(f"--at: event {at} is no choice. The nearest are {', '.join(map(str, nearest)) or 'none'}.")
    view = view_after(events[: at - 1])
    begun = next(event for event in reversed(events[: at - 1]) if isinstance(event, DealBegun))
    if None in dict(zip(begun.seats, begun.dealt, strict=True)).get(view.seat, ()):
        raise CommandError(f"--at: the record does not give what that player was dealt at event {at}")
    return Match(events[: at - 1], NoCards())
