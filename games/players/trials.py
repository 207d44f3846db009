"""What scripts' stored trials say of the work that they take."""

from collections.abc import Sequence
from math import ceil

import msgspec
from django.db.models import Q

from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.trial import Trial, try_out
from games.players.bots import bot_for
from games.players.models import BotVersion, Entry, Player

# A move of this much takes about as long as it takes to ask for it.
_PLAIN_FUEL = 2_000_000


def trials_in(game: str, entries: Sequence[Entry]) -> dict[Entry, Trial]:
    """For the scripts that have been tried in this game."""
    return {entry: trial for entry, trials in _stored(entries).items() for trial in trials if trial.game == game}


def ensure_tried(entry: Entry, game: str) -> None:
    """Try a script whose fuel in this game is not known. It may take seconds, so hold no lock."""
    for trials in _stored([entry]).values():
        is_known = any(trial.game == game and trial.most_fuel is not None for trial in trials)
        if not is_known and isinstance(bot := bot_for(entry), ScriptBot) and game in bot.games:
            bot.games = [game]
            tried = [*(trial for trial in trials if trial.game != game), *try_out(bot)]
            entry.player.versions.filter(version=bot.version).update(trial=msgspec.to_builtins(tried))


def heaviness(game: str, entries: Sequence[Entry]) -> int:
    """How many times as long their games take as those of plain scripts, so that a batch can be kept short.

    One that runs away is left out, since it is stopped after a few moves of each batch.
    """
    trials = trials_in(game, entries)
    fuel = sum(trial.fuel_a_move or 0 for entry in entries if (trial := trials.get(entry)) and not trial.ran_away)
    return max(1, ceil(fuel / len(entries) / _PLAIN_FUEL))


def _stored(entries: Sequence[Entry]) -> dict[Entry, list[Trial]]:
    scripts = [each for each in entries if each.player.kind == Player.Kind.SCRIPT]
    wanted = Q(*(Q(player=each.player, version=each.version) for each in scripts), pk__in=[], _connector=Q.OR)
    rows = BotVersion.objects.filter(wanted).values_list("player", "version", "trial")
    found = {(player, version): msgspec.convert(trial or [], list[Trial]) for player, version, trial in rows}
    return {each: found.get((each.player.pk, each.version or 1), []) for each in scripts}
