from argparse import ArgumentParser
from typing import Any

from games.management import base
from games.management.flags import existing_user
from games.players.models import Player
from tournaments.leaving.club_import import import_club


class Command(base.Command):
    help = "Take in a club that was exported from a server. It becomes a new private club, whole or not at all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="The zip file of the club's export.")
        parser.add_argument("--user", required=True, metavar="NAME", help="Who becomes its organiser.")

    def handle(self, *, file: str, user: str, **_: Any) -> None:
        self.prepare_database()
        with base.open_input(file) as archive:
            club, games, notes = import_club(archive, by=existing_user(user))
        people, seasons = Player.objects.of(club).count(), club.seasons.count()
        self.stdout.write(f"{club.slug}: {people:,} people, {games:,} games, {seasons:,} seasons")
        for note in notes:
            self.say(note)
