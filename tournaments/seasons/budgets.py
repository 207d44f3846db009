"""What a season's fuel for a move means: for the length of a round, and for each entry."""

from collections.abc import Sequence
from datetime import timedelta

import msgspec
from django.db.models import Q

from games.bots.scripts.bot import ScriptBot
from games.bots.scripts.limits import FUEL_A_SECOND
from games.bots.scripts.trial import Trial, try_out
from games.common.language import _
from games.players.bots import bot_for
from games.players.models import BotVersion, Entry, Player
from games.rules.registry import GAMES
from tournaments.scoring.pairing import USUAL_TABLE_SIZE
from tournaments.seasons import organising
from tournaments.seasons.models import Season


def table_size_of(season: Season) -> int:
    """A league with few entries has smaller tables."""
    return season.table_size or USUAL_TABLE_SIZE


def longest_round(season: Season, entries: int) -> timedelta:
    """On one core, if every bot used its whole budget for every move."""
    rules = organising.variant_of(season).rules
    moves: float = GAMES[rules.game].usual_choices(rules, size := table_size_of(season)) * (season.games or 0)
    if season.is_a_benchmark:
        moves *= max(1, entries) / size
    return timedelta(seconds=round(moves * season.move_fuel / FUEL_A_SECOND))


def measure(entry: Entry) -> None:
    """Try a script again whose trial is from before fuel was counted. This may take seconds, so hold no lock."""
    is_unmeasured = any(all(trial.most_fuel is None for trial in trials) for trials in _trials([entry]).values())
    if is_unmeasured and isinstance(bot := bot_for(entry), ScriptBot):
        entry.player.versions.filter(version=bot.version).update(trial=msgspec.to_builtins(try_out(bot)))


def warnings(season: Season, entries: Sequence[Entry]) -> dict[Entry, str]:
    """For those that the season would stop, to judge by their trials."""
    game = organising.variant_of(season).game
    warning = _(
        "In its trial a move took more than this season's {fuel:,} fuel. Such a move is a time-out, and the passive "
        "move is made.",
        fuel=season.move_fuel,
    )
    return {
        entry: warning
        for entry, trials in _trials(entries).items()
        if any(trial.game == game and _is_over(trial, season.move_fuel) for trial in trials)
    }


def _is_over(trial: Trial, budget: int) -> bool:
    return (trial.most_fuel or 0) > budget or any(fault.kind == "timeout" for fault in trial.faults)


def _trials(entries: Sequence[Entry]) -> dict[Entry, list[Trial]]:
    scripts = {(each.player.pk, each.version): each for each in entries if each.player.kind == Player.Kind.SCRIPT}
    wanted = Q(*(Q(player=player, version=version) for player, version in scripts), pk__in=[], _connector=Q.OR)
    rows = BotVersion.objects.filter(wanted).values_list("player", "version", "trial")
    return {scripts[player, version]: msgspec.convert(trial or [], list[Trial]) for player, version, trial in rows}
