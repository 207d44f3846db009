"""The bots at a live table: the moves of those that the service plays, and the faults of remote ones."""

import time
from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import msgspec

from games.bots.bot import Bot
from games.bots.faults import BotFault, illegal_fault
from games.bots.plain_view import plain_view
from games.bots.registry import slowness_of
from games.bots.runner import generator, generators, take_turn
from games.bots.supervised import Supervised, take_faults
from games.common.language import Reason
from games.live import kept_scripts
from games.players import faults
from games.players.bots import BotMissingError, bot_of
from games.players.faults import Author, Occasion
from games.players.models import Player
from games.rules.match import Match, view_after
from games.rules.moves import Choice
from games.rules.views import View
from games.tables import log
from games.tables.models import Seat, Table


class _MissingBot(Bot[View]):
    """Sits in for a bot that an upgrade took away in mid-game."""

    def choose(self, view: View, rng: Random) -> Choice:
        raise LookupError


class SeatedBots:
    def __init__(self, table: Table, seats: Sequence[Seat]) -> None:
        self._table, self._occasion = table, Occasion(table.pk, table.tournament_id)
        self._authors = [Author(seat.player_id or 0, seat.bot_version) for seat in seats]
        self._players = dict(zip(self._authors, (seat.player for seat in seats), strict=True))
        self._loaded: dict[Author, Bot[Any] | None] = {}
        self._faults = defaultdict[Author, list[BotFault]](list)
        # Each generator goes on from where the last move left it, so the game is the one `play_game` gives.
        self._rngs = generators(table.seed, table.size)
        for rng, state in zip(self._rngs, table.bot_states or (), strict=False):
            rng.setstate(state)

    @property
    def one_is_missing(self) -> bool:
        return any(isinstance(self._bot_at(seat), _MissingBot) for seat in range(len(self._authors)))

    def play_on(self, match: Match, *, absent: Sequence[bool], seconds: float | None = None) -> None:
        """Make every move that waits for nobody. This stores nothing.

        Bots that may be slow are asked only by a caller that holds no lock, and gives them some `seconds` in all.
        """
        may_think, until = seconds is not None, time.monotonic() + (seconds or 0)
        while turn := match.turn:
            bot = self._bot_at(turn.seat)
            if bot is None and absent[turn.seat]:
                match.choose(match.view().passive, "timeout")
            elif bot is None or (_has_to_think(bot) and not may_think):
                break
            else:
                if bot.remembers and (bot, turn.seat) not in match.memories:
                    self._recall(match, bot, turn.seat)
                if take_turn(match, bot, self._rngs[turn.seat]):
                    self._faults[self._authors[turn.seat]] += take_faults(bot)
                may_think = may_think and time.monotonic() < until

    def save(self, table: Table, match: Match) -> None:
        """For the locked table, which the caller saves."""
        faults.record(self._faults, self._occasion)
        table.bot_states = [rng.getstate() for rng in self._rngs]
        for (_bot, seat), memory in match.memories.items() if match.turn else ():
            kept_scripts.keep(self._table, seat, memory, self._rngs[seat])

    def _recall(self, match: Match, script: Bot[Any], seat: int) -> None:
        """If nothing is kept of it here, it is given the game from the start, with its first numbers."""
        if kept := kept_scripts.take(self._table, seat):
            memory, self._rngs[seat] = kept
            match.memories = {**match.memories, (script, seat): memory}
        else:
            self._rngs[seat] = generator(self._table.seed, seat)

    def _bot_at(self, seat: int) -> Bot[Any] | None:
        if (author := self._authors[seat]) not in self._loaded:
            self._loaded[author] = self._load(self._players[author], author.version)
        return self._loaded[author]

    def _load(self, player: Player | None, version: int | None) -> Bot[Any] | None:
        try:
            return bot_of(player, version, self._occasion) if player and player.is_automatic else None
        except BotMissingError:
            return _MissingBot()


def _has_to_think(bot: Bot[Any]) -> bool:
    return isinstance(bot, Supervised) or slowness_of([bot]) > 1


def note_illegal(table: Table, seat: int, answer: str, reason: Reason) -> None:
    """For a locked table. The bot may try again in time. If it does not, that counts as illegal and no time-out."""
    if _waits_for_a_remote_bot(table) and (view := view_after(log.read(table.pk))).seat == seat:
        table.illegal_at = table.seq
        table.save(update_fields=["illegal_at"])
        fault = illegal_fault(answer, view.legal)
        _record(table, msgspec.structs.replace(fault, message=reason or fault.message), view)


def note_timeout(table: Table, view: View) -> None:
    if _waits_for_a_remote_bot(table):
        message = f"It sent no move within {table.move_seconds:,} s."
        _record(table, BotFault(kind="timeout", cause="no move", message=message), view)


def _waits_for_a_remote_bot(table: Table) -> bool:
    return table.on_turn is not None and table.on_turn.kind == Player.Kind.REMOTE


def _record(table: Table, fault: BotFault, view: View) -> None:
    seat = table.seats.get(number=view.seat)
    fault.view, fault.seq = msgspec.to_builtins(plain_view(view, log.read(table.pk))), table.seq + 1
    faults.record({Author(seat.player_id or 0, seat.bot_version): [fault]}, Occasion(table.pk, table.tournament_id))
