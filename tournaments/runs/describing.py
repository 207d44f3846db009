"""What a tournament or a schedule is, in sentences that the pages and the admin share."""

from collections import Counter
from collections.abc import Sequence

from games.common.language import _, gettext_noop, listed, ngettext
from games.rules.options import Rules
from tournaments.runs.models import Setup, Tournament
from tournaments.schedules.models import Schedule
from tournaments.scoring.evidence import enough_blocks
from tournaments.scoring.pairing import Stage, plan

_FORMS = {
    ("league", "mean_net"): gettext_noop("A league of {entrants} at tables of {size}, ranked by mean net."),
    ("league", "win_rate"): gettext_noop("A league of {entrants} at tables of {size}, ranked by win rate."),
    ("benchmark", "mean_net"): gettext_noop(
        "A benchmark of {entrants}. Each plays alone among the same house bots, on the same cards, at tables of {size}."
    ),
    ("knockout", "mean_net"): gettext_noop(
        "A knockout of {entrants}, ranked by the stage reached, and then by mean net in that stage."
    ),
    ("knockout", "win_rate"): gettext_noop(
        "A knockout of {entrants}, ranked by the stage reached, and then by win rate in that stage."
    ),
}


def of_tournament(tournament: Tournament) -> str:
    """One that has ended is told without the stages that it never played."""
    # A schedule's run that could not start has none.
    if not (entrants := tournament.entrants.count()):
        return ""
    planned = tournament.plan()
    stages = [
        stage
        for earlier, stage in enumerate(planned.stages)
        if not tournament.has_ended or planned.games_through(earlier) < tournament.games_played
    ]
    return _described(tournament, entrants, tournament.table_size, stages)


def of_a_run(schedule: Schedule, entrants: int) -> str:
    """The next run, if so many of its bots can play."""
    size = schedule.table_size_for(entrants)
    if size < 2:
        return ""
    return of_setup(schedule, entrants, size)


def of_setup(setup: Setup, entrants: int, table_size: int) -> str:
    stages = plan(setup.pairing, entrants=entrants, table_size=table_size, games=1).stages
    return _described(setup, entrants, table_size, stages)


def games_for_a_sure_result(pairing: str, entrants: int, table_size: int, rules: Rules) -> int:
    """The fewest with which every entrant has enough blocks, in a knockout at each of its tables."""
    blocks = enough_blocks(rules, table_size)
    if pairing == Setup.Pairing.KNOCKOUT:
        return blocks * plan(pairing, entrants=entrants, table_size=table_size, games=1).games
    return plan(pairing, entrants=entrants, table_size=table_size, games=blocks * entrants).games


def of_a_block() -> str:
    return _(
        "A block is one game for each seat at a table, with the bots moved on one seat after each. Its games have the "
        "same shuffles, which cancels out much of the luck, unless a remote bot takes part."
    )


def of_cancelling() -> str:
    return _("The games that are left will never be played. Those that were played stay.")


def of_games_left(games: int) -> str:
    return ngettext("the {count:,} game that is left to play", "the {count:,} games that are left to play", games)


def _described(setup: Setup, entrants: int, table_size: int, stages: Sequence[Stage]) -> str:
    sentences = [_(_FORMS[setup.pairing, setup.rank_by], entrants=entrants, size=table_size)]
    if setup.pairing == Setup.Pairing.KNOCKOUT:
        sentences += [
            _("Stage {number}: {tables}.", number=number, tables=_tables(stage))
            for number, stage in enumerate(stages, 1)
        ]
    return " ".join(sentences)


def _tables(stage: Stage) -> str:
    return listed(
        [
            ngettext("{count} table of {size}", "{count} tables of {size}", count, size=size)
            for size, count in Counter(stage.table_sizes).items()
        ]
    )
