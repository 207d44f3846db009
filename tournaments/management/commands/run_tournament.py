from argparse import ArgumentParser
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from django.core.management import CommandError
from django.db import transaction

from games.accounts.users import local_user
from games.bots.policy import PolicyBot
from games.catalog import players
from games.catalog.variants import variant_with
from games.common.errors import ConflictError
from games.management import base
from games.management.bots_and_rules import add_jobs_argument, changed_rules, check_jobs, read_bot
from games.management.flags import parse_flags
from games.management.terminal import table_text
from games.models import Player
from games.records.record import LONGEST_NAME
from tournaments.api.inputs import NewTournament, settings_from, take
from tournaments.engine import lifecycle
from tournaments.engine.here import play_here
from tournaments.models import Tournament
from tournaments.planning.creating import create_tournament
from tournaments.queries.results import standings_of
from tournaments.scoring.standings import Standings

_PASSED_ON = ("name", "games", "table_size", "variant", "pairing", "rank_by", "keep", "seed")


class Command(base.Command):
    help = "Play a tournament, with no server running, and print its standings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bots", required=True, help="Slugs, slug@VERSION or policy files, with commas between.")
        parser.add_argument("--games", required=True, help="Tables in all; rounded up to whole blocks.")
        parser.add_argument("--table-size")
        parser.add_argument("--variant", help="By default classic.")
        parser.add_argument("--rules", default="{}", metavar="JSON", help="The options that differ from the variant's.")
        parser.add_argument("--keep", help="games (the default), or totals to store no game.")
        add_jobs_argument(parser)
        parser.add_argument("--pairing", help="league (the default) or knockout.")
        parser.add_argument("--rank-by", help="mean_net (the default) or win_rate.")
        parser.add_argument("--seed", help="The same seed and bots give the same games.")
        parser.add_argument("--name", default="From the command line")
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="Print the standings as the API gives them."
        )

    def handle(self, *, bots: str, rules: str, jobs: int, as_json: bool, **options: Any) -> None:
        check_jobs(jobs)
        self.prepare_database()
        tournament = _create(bots, rules, {name: options[name] for name in _PASSED_ON})
        try:
            self.play(tournament, jobs)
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
        self.show(tournament, as_json=as_json)

    def show(self, tournament: Tournament, *, as_json: bool) -> None:
        standings = standings_of(tournament)
        self.stdout.write(msgspec.json.encode(standings).decode() if as_json else _as_table(standings))

    def play(self, tournament: Tournament, jobs: int) -> None:
        with self.progress() as progress, closing(play_here(tournament, jobs=jobs)) as counts:
            task = progress.add_task("Playing", total=tournament.games)
            for played in counts:
                progress.update(task, completed=played)


@transaction.atomic
def _create(bots: str, rules: str, given: dict[str, str]) -> Tournament:
    names = [name.strip() for name in bots.split(",")]
    slugs = {name: _slug(name) for name in dict.fromkeys(names)}
    if len(set(slugs.values())) < len(slugs):
        raise CommandError("--bots: a policy file's name is its bot's name, so two files need two names")
    body = parse_flags(NewTournament, {**given, "entrants": [slugs[name] for name in names]}, entrants="bots")
    seed = take(body, "seed")
    settings = settings_from(body)
    if any(entry.player.kind == Player.Kind.REMOTE for entry in settings.entrants):
        raise CommandError("a remote bot needs a server to call; schedule this tournament over the API")
    variant = variant_with(changed_rules(settings.variant.rules, rules), based_on=settings.variant, owner=local_user())
    return create_tournament(replace(settings, variant=variant), **seed)


def _slug(bot: str) -> str:
    """The bot's slug. A policy file becomes a bot of the local user's, with a new version whenever it has changed."""
    path = Path(bot)
    if Player.objects.filter(slug=bot).exists() or not (path.suffix == ".json" or path.is_file()):
        return bot
    read = read_bot(bot)
    if not isinstance(read, PolicyBot):
        raise CommandError(f"{bot} is from train_expert, and cannot be stored as a bot. `compare` takes it.")
    owner, name = local_user(), path.stem[:LONGEST_NAME]
    if known := owner.players.filter(name_key=players.name_key(name), kind=Player.Kind.POLICY).first():
        return players.change_player(known, by=owner, policy=read.policy).slug
    if owner.players.filter(name_key=players.name_key(name)).exists():
        raise CommandError(f"{name!r} is the name of an imported player, so give {bot} another name")
    return players.create_player(owner=owner, name=name, kind=Player.Kind.POLICY, policy=read.policy).slug


def _as_table(standings: Standings) -> str:
    header = ("#", "entrant", "games", "mean net", "95% interval", "win rate", "place", "faults", "vs next")
    rows = (
        (
            str(row.rank),
            row.entrant,
            f"{row.games:,}",
            f"{row.mean_net:+.3f}",
            row.interval_text,
            f"{row.win_rate:.1%}",
            f"{row.mean_place:.2f}" if row.mean_place else "",
            f"{row.faults:,}",
            {True: "better", False: "too close", None: ""}[row.told_apart_from_next],
        )
        for row in standings.results
    )
    return "\n".join([table_text(header, rows, text_columns=2), *standings.notes])
