"""What an earlier release stored still opens, whole. The files hold made-up games, and are never rewritten."""

import gzip
import json
import re
import sqlite3
from contextlib import closing

import pytest

from games.records.parsing import parse_record
from games.records.replaying import replay
from games.tables.codes import EVENT_TYPES
from tests.support.cases import CASES
from tests.support.release import STORED, lost, open_stored, over_all_stages, released
from tests.support.service import Service, ok

pytestmark = pytest.mark.processes

FORMATS = sorted(path.stem for path in STORED.glob("*.ndjson"))
BEFORE_SPACES = ["format-1", "format-2", "format-3", "format-4"]
_PUBLISH = """
from games.privacy.publishing import publish
for space in Space.objects.unscoped().exclude(pk=Space.SITE):
    publish(space, "public", by=User.objects.get_or_create(username="publisher", is_staff=True)[0])
"""


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def stored_records(name):
    return records((STORED / f"{name}.ndjson").read_text(encoding="utf-8"))


def by_player(replies):
    """The order of players with as many games is not promised."""
    for path, reply in replies.items():
        if path.startswith("stats/players/"):
            reply["results"].sort(key=lambda row: (-row["games"], row["player"]))
    return replies


def unpacked(file):
    return json.loads(gzip.decompress((STORED / file).read_bytes()))


def stored_replies(name):
    """What the API said of this database, and a pattern for the places that may differ now."""
    if name == "format-1":
        # The release took the games of a duplicate block as independent, so these intervals were wrong.
        return released("replies"), r"/stats/\S*_ci95(/[01])? was"
    # A new built-in bot is a change of its own, so the feed ends further on.
    # And a game of which only the result is known no longer has a pot of 0.
    return unpacked(
        f"{name}.replies.json.gz"
    ), r"/changes/\S*/cursor was|\S*/(pot|won_after_reentry) was (0|False), and is None"


def replies(service, api, then):
    """What the API says now, with the rows of history in the order that they had: it is by day now."""

    def get(path):
        return over_all_stages(json.loads(api.get(path).raise_for_status().text.replace(service.url, "")))

    def place(row):
        return row.get("id") or (row["table"], row["seq"])

    now = {path: get(path) for path in then}
    for path in filter(re.compile(r"(tables|deals|swaps|eliminations)/(\?|$)").match, then):
        page, rows = now[path], now[path]["results"]
        while then[path]["next"] and page["next"]:
            page = get(page["next"].removeprefix("/api/v1/"))
            rows = rows + page["results"]
        assert len(now[path]["results"]) == len(then[path]["results"])
        by_place = {place(row): row for row in rows}
        now[path] |= {"results": [by_place[place(row)] for row in then[path]["results"]], "next": then[path]["next"]}
    return by_player(now)


def check_that_it_became_private(service):
    anybody = service.client()

    def listed(path):
        return ok(anybody.get(path, params={"page_size": 500}))["results"]

    tables = listed("tables/")
    assert {table["origin"] for table in tables} == {"tournament"}
    assert {(player["kind"] == "person", player["private"]) for player in listed("players/")} == {(False, False)}
    assert {variant["owner"] for variant in listed("variants/")} == {None}
    assert listed("clubs/") == listed("seasons/") == []
    seats = sum(len(table["seats"]) for table in tables if table["status"] == "finished")
    assert sum(row["games"] for row in listed("stats/players/")) == seats


def publish_everything(service):
    """As the changelog says, less the admin's page."""
    with closing(sqlite3.connect(service.home / "kille.sqlite3")) as database:
        users = [name for (name,) in database.execute("SELECT username FROM auth_user")]
    assert not any(name.startswith("club.") for name in users)
    service.run("shell", "--verbosity=0", "--command", _PUBLISH)


@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_database_migrates_opens_and_verifies(embedded, name):
    open_stored(embedded, name)
    assert "all agree" in embedded.run("verify_history").stdout
    assert not lost(records(embedded.run("export_games").stdout), stored_records(name))

    api = embedded.start().client(embedded.token("ada"))
    if name in BEFORE_SPACES:
        check_that_it_became_private(embedded)
        publish_everything(embedded)
    else:
        public = unpacked(f"{name}.visitor.json.gz")
        assert not lost(replies(embedded, embedded.client(), public), public)
    then, may_differ = stored_replies(name)
    if name == "format-2":
        # The upgrade changes this game, and keeps what it said as a revision.
        may_differ += r"|/tables/80/+revision was 1, and is 2"
    now = replies(embedded, api, then)
    assert [place for place in lost(now, then) if not re.match(may_differ, place)] == []
    # These have no ids, so they are known again only if their content still hashes as it did.
    assert " 0 created" in embedded.run("import_games", CASES / "records.ndjson").stdout
    standings = over_all_stages(ok(api.get("tournaments/1/standings/")))
    assert not lost(standings, json.loads((STORED / f"{name}.standings.json").read_text()))
    assert ok(api.get("players/ada.careful/"))["policy"]["max_reentry_price"] == 1
    assert ok(api.get("schedules/1/"))["entrants"] == ["ada.careful", "random", "random"]
    named = {(row["type"], each) for row in ok(api.get("changes/"))["results"] for each in row["ids"]}
    named -= {("table.stored", each) for kind, each in named if kind == "table.removed"}
    for kind, path in {
        "table.stored": "tables",
        "player.changed": "players",
        "tournament.ended": "tournaments",
    }.items():
        rows = ok(api.get(f"{path}/", params={"page_size": 500}))["results"]
        there = {row["id"] for row in rows if row.get("status") not in ("open", "playing", "scheduled", "running")}
        assert {each for its_kind, each in named if its_kind == kind} == there
    if name == "format-1":
        assert lost(now, then)
        # Only now, or it could mend what a migration had got wrong before that was looked at.
        embedded.run("rebuild_history")
        assert replies(embedded, api, then) == now
    (turn,) = ok(api.get("turns/"))["results"]
    ok(api.post(f"tables/{turn['table']}/moves/", json={"seat": turn["seat"], "move": "swap", "after": turn["after"]}))


@pytest.mark.parametrize("name", FORMATS)
def test_a_stored_export_imports(ada, name):
    ada.upload(*stored_records(name))

    assert not lost(ada.exported(), stored_records(name))


def test_the_stored_exports_hold_every_event_type():
    exports = [*map(stored_records, FORMATS), unpacked("format-6.unknown.export.json.gz")]
    events = (event for export in exports for record in export for event in replay(parse_record(record)).events)

    assert set(map(type, events)) == set(EVENT_TYPES.values())


def test_a_stored_club_archive_imports_with_its_seasons(embedded):
    api = embedded.start().client(embedded.token("ada"))

    embedded.run("import_club", STORED / "format-5.club.zip", "--user", "ada")

    then = unpacked("format-5.replies.json.gz")
    for path in ("seasons/1/standings/", "seasons/2/standings/"):
        now = ok(api.get(path))["results"]
        assert [(row["points"], row["games"]) for row in now] == [
            (row["points"], row["games"]) for row in then[path]["results"]
        ]
    assert len(ok(api.get("tables/"))["results"]) == len(then["tables/?club=visby"]["results"])


def test_every_kind_of_mistake_in_a_stored_log_can_be_undone(embedded):
    open_stored(embedded, "format-6")
    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database, database:
        database.execute("UPDATE games_action SET at = datetime()")
        database.execute("UPDATE games_hiddenchangeset SET expires_at = datetime('now', '+1 day')")
    api, then = embedded.start().client(embedded.token("ada")), unpacked("format-6.replies.json.gz")
    actions = [
        int(row["id"])
        for query in ("", "?club=visby")
        for row in ok(api.get(f"activity/{query}"))["results"]
        if row["can_undo"]
    ]

    for action in sorted((each for each in actions if each > then["after"]), reverse=True):
        ok(api.post(f"activity/{action}/undo/"))

    assert not lost(replies(embedded, api, then["replies"]), by_player(then["replies"]))


def test_an_older_backup_is_restored_as_it_is_and_no_removed_game_s_id_is_given_to_another(embedded, tmp_path):
    open_stored(old := Service(tmp_path / "old"), FORMATS[-1])
    with closing(sqlite3.connect(file := old.home / "kille.sqlite3")) as database, database:
        database.execute("UPDATE sqlite_sequence SET seq = 5000 WHERE name = 'games_table'")
    backup = file.read_bytes()

    embedded.run("restore", file)
    assert not lost(records(embedded.run("export_games").stdout), stored_records(FORMATS[-1]))
    assert file.read_bytes() == backup
    embedded.run("run_tournament", "--bots", "random,random,random", "--games", 3)
    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database:
        assert database.execute("SELECT max(id) FROM games_table").fetchone() == (5003,)


def test_the_newest_format_moves_to_postgresql(postgresql, tmp_path):
    """Its queued results count once, and its club's webhook keeps its message."""
    open_stored(old := Service(tmp_path / "old"), "format-10")
    with Service(tmp_path / "moved", DATABASE_URL=postgresql.new_database()) as moved:
        moved.run("restore", old.home / "kille.sqlite3")
        api, then = moved.start().client(moved.token("ada")), unpacked("format-10.replies.json.gz")
        for run in ("tournaments/1/", "experiments/1/"):
            assert ok(api.get(run, params={"wait": 60}))["status"] == "finished"

        # The old secret's day has passed.
        assert [place for place in lost(replies(moved, api, then), by_player(then)) if "_until" not in place] == []


def test_games_that_were_stored_by_utc_get_their_days_and_a_rerun_counts_once(embedded):
    """A late import, and a club's live game at nine in the evening in New York."""
    open_stored(embedded, "format-6.days")
    api = embedded.start().client(embedded.token("ada"))

    newest = ok(api.get("tables/", params={"until": "2026-12-31"}))["results"]
    assert [row["day"] for row in newest] == ["2026-04-01", "2026-03-31", "1897-01-01"]
    for day, players in (("2026-04-01", "ada."), ("2026-03-31", "club.visby.")):
        rows = ok(api.get("stats/players/", params={"since": day, "until": day}))["results"]
        assert [(row["player"].startswith(players), row["games"]) for row in rows] == [(True, 1)] * 3
    for until, games in (("1897-12-30", 0), ("1897-12-31", 1)):
        assert len(ok(api.get("tables/", params={"until": until}))["results"]) == games
        assert bool(ok(api.get("stats/players/", params={"until": until}))["results"]) == bool(games)
    assert len(ok(api.get("tables/", params={"search": "DEMO league"}))["results"]) > 0
    assert ok(api.get("clubs/visby/"))["timezone"] == "America/New_York"
    assert [row["id"] for row in ok(api.get("seasons/1/rounds/"))["results"]] == ["2026-03-31"]
    tournaments = ok(api.get("tournaments/"))["results"]
    assert [(row["demo"], row["counted_as"]) for row in tournaments] == [(False, None), (False, "3"), (True, None)]
    for path in ("ratings/", "stats/players/"):
        assert [row["games"] for row in ok(api.get(path))["results"] if row["player"] == "counter"] == [6 + 12]

    embedded.run("import_club", STORED / "format-6.days.club.zip", "--user", "ada")
    assert [row["id"] for row in ok(api.get("seasons/2/rounds/"))["results"]] == ["2026-03-31"]


def test_a_stored_championship_keeps_its_table_and_its_final_is_scored_on_with_the_old_key(embedded):
    open_stored(embedded, "format-7")
    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database, database:
        database.execute("UPDATE games_scorecard SET changed_at = datetime()")
    api, then = embedded.start().client(embedded.token("ada")), unpacked("format-7.replies.json.gz")
    assert not lost(replies(embedded, api, then), then)

    embedded.run("import_club", STORED / "format-7.club.zip", "--user", "ada")
    moved, stored = (
        [(row["rank"], row["points"], row["finalist"]) for row in standings["results"]]
        for standings in (ok(api.get("seasons/2/standings/")), then["seasons/1/standings/"])
    )
    assert moved == stored

    final = then["seasons/1/rounds/2026-03-06/"]["plan"][-1]
    address = f"scorecards/{final['scorecard']}/deals/?{final['scorer_url'].split('?')[1]}"
    winner = ok(embedded.client().post(address, json={"number": 2, "out": [final["players"][1]]}))["winner"]
    assert ok(api.get("seasons/1/standings/"))["results"][0]["player"] == winner == final["players"][2]


def test_a_stored_class_keeps_its_marks_and_its_bots_play_as_they_did(embedded):
    open_stored(embedded, "format-8")
    with closing(sqlite3.connect(embedded.home / "kille.sqlite3")) as database, database:
        database.execute("UPDATE games_table SET deadline = datetime('now', '+1 hour') WHERE status = 'playing'")
    api, then = embedded.start().client(embedded.token("ada")), unpacked("format-8.replies.json.gz")
    assert not lost(replies(embedded, api, then), then)

    embedded.run("import_club", STORED / "format-8.club.zip", "--user", "ada")
    moved, stored = (
        [(row["rank"], row["mean_net"], row["ci95"]) for row in standings["results"]]
        for standings in (ok(api.get("seasons/2/standings/")), then["seasons/1/standings/"])
    )
    assert moved == stored

    while turns := ok(api.get("turns/", params={"wait": 2}))["results"]:
        move = {"seat": 0, "after": turns[0]["after"], "move": turns[0]["legal_moves"][0]}
        ok(api.post("tables/1/moves/", json=move))
    assert ok(api.get("tables/1/"))["status"] == "finished"
    assert ok(api.get("players/ada.notes/faults/"))["results"] == []


def test_a_stored_game_of_a_users_own_keeps_its_cards_its_source_and_its_revisions(embedded):
    open_stored(embedded, "format-9")
    assert "all agree" in embedded.run("verify_history").stdout
    api, then = embedded.start().client(embedded.token("ada")), unpacked("format-9.replies.json.gz")

    assert not lost(replies(embedded, api, then), then)
