"""What a season's fuel for a move means: for the length of a round, and for each entry."""

from collections.abc import Sequence
from datetime import timedelta

from games.bots.scripts.limits import FUEL_A_SECOND
from games.common.language import _
from games.players.models import Entry
from games.players.trials import trials_in
from games.rules.registry import GAMES, game_of
from tournaments.seasons import organising
from tournaments.seasons.models import Season


def table_size_of(season: Season) -> int:
    """A league with few entries has smaller tables."""
    return season.table_size or game_of(organising.variant_of(season).rules).usual_table_size


def longest_round(season: Season, entries: int) -> timedelta:
    """On one core, if every bot used its whole budget for every move."""
    rules = organising.variant_of(season).rules
    moves: float = GAMES[rules.game].usual_choices(rules, size := table_size_of(season)) * (season.games or 0)
    if season.is_a_benchmark:
        moves *= max(1, entries) / size
    return timedelta(seconds=round(moves * season.move_fuel / FUEL_A_SECOND))


def warnings(season: Season, entries: Sequence[Entry]) -> dict[Entry, str]:
    """For those that the season would stop, to judge by their trials."""
    too_slow = _(
        "In its trial a move took more than this season's {fuel:,} fuel. Such a move is a time-out, and the passive "
        "move is made.",
        fuel=season.move_fuel,
    )
    return {
        entry: _("In its trial it ran out of fuel or memory, and it will in a round too.")
        if trial.ran_away
        else too_slow
        for entry, trial in trials_in(organising.variant_of(season).game, entries).items()
        if trial.ran_away or (trial.most_fuel or 0) > season.move_fuel
    }
