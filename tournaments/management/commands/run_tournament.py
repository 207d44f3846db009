from argparse import ArgumentParser
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import msgspec
from django.core.management import CommandError
from django.db import transaction

from games.accounts.users import local_user
from games.bots.bot import Bot
from games.common.errors import ConflictError
from games.management.bots_and_rules import BOT_HELP, BotsAndRulesCommand, add_jobs_argument, changed_rules, check_jobs
from games.management.flags import parse_flags
from games.management.local_bots import LocalBot, local_bots
from games.management.terminal import table_text
from games.players.models import Player
from games.spaces.models import Space
from games.variants.variants import variant_with
from tournaments.runs import lifecycle
from tournaments.runs.creating import create_tournament
from tournaments.runs.here import play_here
from tournaments.runs.inputs import NewTournament, settings_from, take
from tournaments.runs.models import Tournament
from tournaments.runs.results import standings_of
from tournaments.scoring.standings import Standings

_PASSED_ON = ("name", "games", "table_size", "variant", "pairing", "rank_by", "keep", "seed")


class Command(BotsAndRulesCommand):
    help = (
        "Play and store a tournament, with no server needed, and print its standings. A bot's file is stored as a "
        "private bot of the user `local`, and on the site only staff then see the tournament."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bots", required=True, help=f"With commas between. {BOT_HELP}")
        parser.add_argument("--games", required=True, help="Tables in all; rounded up to whole blocks.")
        parser.add_argument("--table-size", help="By default the number of bots if the game allows it, or else 6.")
        parser.add_argument("--variant", help="By default classic.")
        parser.add_argument("--rules", default="{}", metavar="JSON", help="The options that differ from the variant's.")
        parser.add_argument("--keep", help="games (the default), or totals to store no game.")
        add_jobs_argument(parser)
        parser.add_argument("--pairing", help="league (the default) or knockout.")
        parser.add_argument("--rank-by", help="mean_net (the default) or win_rate.")
        parser.add_argument("--seed", help="The same seed and bots give the same games.")
        parser.add_argument("--name", default="From the command line", help="What the site calls it.")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="Print the standings as the API gives them."
        )

    def handle(self, *, bots: str, rules: str, jobs: int, as_json: bool, **options: Any) -> None:
        check_jobs(jobs)
        self.prepare_database()
        names = [name.strip() for name in bots.split(",")]
        given = {name: options[name] for name in _PASSED_ON}
        tournament, at_hand = _create(names, local_bots(names), rules, given)
        try:
            self.play(tournament, at_hand, jobs)
        except KeyboardInterrupt:
            with suppress(ConflictError):  # It has just finished.
                lifecycle.cancel(tournament.pk)
            tournament.refresh_from_db()
            self.say(f"Tournament {tournament.pk} is stopped after {tournament.games_played:,} games.")
            self.show(tournament, as_json=as_json)
            raise
        if tournament.status != Tournament.Status.FINISHED:
            raise CommandError(f"tournament {tournament.pk} {tournament.status}. {tournament.failure}")
        self.say(f"Tournament {tournament.pk}: {tournament.games:,} games from the seed {tournament.seed}")
        if tournament.space_id != Space.SITE:
            self.say("A private bot played in it, so it is not public on the site.")
        self.show(tournament, as_json=as_json)

    def show(self, tournament: Tournament, *, as_json: bool) -> None:
        standings = standings_of(tournament)
        self.stdout.write(msgspec.json.encode(standings).decode() if as_json else _as_table(standings))

    def play(self, tournament: Tournament, at_hand: Mapping[int, Bot[Any]], jobs: int) -> None:
        names = {entrant.player_id: entrant.player.name for entrant in tournament.entrants.select_related("player")}
        with self.progress() as progress, closing(play_here(tournament, jobs=jobs, at_hand=at_hand)) as batches:
            task = progress.add_task("Playing", total=tournament.games)
            for played, faults in batches:
                for author, found in faults.items():
                    self.faults.report(names[author.player_id], found)
                progress.update(task, completed=played)


@transaction.atomic
def _create(
    names: list[str], files: Mapping[str, LocalBot], rules: str, given: dict[str, str]
) -> tuple[Tournament, dict[int, Bot[Any]]]:
    """The tournament, and by player id the bots that were read from files."""
    stored = {name: file.store() for name, file in files.items()}
    if len(set(stored.values())) < len(stored):
        raise CommandError("--bots: a file's name is its bot's name, so two files need two names")
    slugs = [stored[name].slug if name in stored else name for name in names]
    body = parse_flags(NewTournament, {**given, "entrants": slugs}, entrants="bots")
    seed = take(body, "seed")
    settings = settings_from(body)
    if any(entry.player.kind == Player.Kind.REMOTE for entry in settings.entrants):
        raise CommandError("a remote bot needs a server to call; schedule this tournament over the API")
    variant = variant_with(
        changed_rules(settings.variant.rules, rules), based_on=settings.variant, space=local_user().space
    )
    tournament = create_tournament(replace(settings, variant=variant), **seed)
    return tournament, {stored[name].pk: file.bot for name, file in files.items()}


def _as_table(standings: Standings) -> str:
    stage = ["stage"] if standings.stages else []
    header = ("#", "entrant", *stage, "games", "mean net", "95% interval", "win rate", "place", "faults", "vs next")
    rows = (
        (
            str(row.rank) if row.ranked else "-",
            row.entrant,
            *([str(row.stage)] if stage else []),
            f"{row.games:,}",
            f"{row.mean_net:+.3f}" if row.games else "",
            row.interval_text,
            f"{row.win_rate:.1%}" if row.games else "",
            f"{row.mean_place:.2f}" if row.mean_place else "",
            f"{row.faults:,}",
            {True: "better", False: "too close", None: ""}[row.told_apart_from_next],
        )
        for row in standings.results
    )
    return "\n".join([table_text(header, rows, text_columns=2), *standings.notes])
