"""What the first release gave, and how to ask today's code the same. The files are never rewritten."""

import gzip
import hashlib
import json
import re
import sqlite3
from contextlib import closing

from tests.support.service import CHECKOUT

STORED = CHECKOUT / "tests/stored"


def released(name):
    return json.loads(gzip.decompress((STORED / f"release-1.0.0.{name}.json.gz").read_bytes()))


def open_stored(service, name):
    """Give an installation the database of this format."""
    service.home.mkdir()
    (file := service.home / "kille.sqlite3").write_bytes(gzip.decompress((STORED / f"{name}.sqlite3.gz").read_bytes()))
    if name == "format-9":
        # The file lacks the token that this row belongs to, and every migration checks the foreign keys.
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("DELETE FROM games_tokenterms")


def lost(now, then, path=""):
    """Each place where something that was there then is gone or different. A later release may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [
            place
            for name, value in then.items()
            for place in (lost(now[name], value, f"{path}/{name}") if name in now else [f"{path}/{name} is gone"])
        ]
    # A bot may come to play new games as well.
    if isinstance(then, list) and isinstance(now, list) and re.search(r"players/.*/games$|/results/\d+/games$", path):
        now = now[: len(then)]
    if isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        return [place for index, value in enumerate(then) for place in lost(now[index], value, f"{path}/{index}")]
    return [] if now == then else [f"{path} was {then!r:.200}, and is {now!r:.200}"]


def over_all_stages(reply):
    """A knockout's rows had the figures that are now in `all_stages`, as the changelog says, and no note on that."""
    if not isinstance(reply, dict) or not reply.get("stages"):
        return reply
    return reply | {"results": [row | row["all_stages"] for row in reply["results"]], "notes": reply["notes"][1:]}


def tournament_outcome(service, arguments):
    """Run a tournament in an empty installation. Gives its standings, and a digest of each game as it is stored."""
    standings = json.loads(service.run("run_tournament", *arguments, "--json", cwd=CHECKOUT).stdout)
    with closing(sqlite3.connect(service.home / "kille.sqlite3")) as database:
        games = database.execute(
            "SELECT events, (SELECT group_concat(slug) FROM (SELECT slug FROM games_seat JOIN games_player "
            "ON player_id = games_player.id WHERE games_seat.table_id = games_table.id ORDER BY number)) "
            "FROM games_table JOIN games_logentry ON table_id = games_table.id ORDER BY tournament_game"
        ).fetchall()
    # The first event lists the options, of which a later release may have more.
    digests = [hashlib.sha256(repr((json.loads(log)[1:], seats)).encode()).hexdigest()[:12] for log, seats in games]
    return {"standings": over_all_stages(standings), "games": digests}
