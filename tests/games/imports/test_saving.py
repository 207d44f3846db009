"""A file is written in short transactions, and appears whole or not at all."""

import io
import json
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.common.spool import spool
from games.imports import checking, saving
from games.imports.contents import Incoming
from games.imports.planning import ImportOptions, Target
from games.site.scopes import OPERATOR
from games.stats.models import Tally
from games.tables.derived import recounting
from games.tables.models import HiddenChangeset, LogEntry, Table
from tests.support.api import Api
from tests.support.feed import Follower
from tests.support.importing import all_that_is_read, let_time_pass
from tests.support.playing import random_record
from tests.support.spaces import assert_the_counts_are_those_of_the_log

OLD = [random_record(seed, id=f"old {seed}", played_at="2026-03-06") for seed in range(3)]
NEW = [random_record(seed, id=f"new {seed}", played_at="2026-03-06", names="WXYZ") for seed in range(5)]
CORRECTED = [random_record(-1 - seed, id=f"old {seed}", names=["Ada", "Bo", "W", "X"]) for seed in range(3)]


class DiedError(BaseException):
    pass


@pytest.fixture(autouse=True)
def _two_games_at_a_time(monkeypatch):
    for module in (checking, saving):
        monkeypatch.setattr(module, "CHUNK", 2)


def import_with(api, records, between_steps):
    with spool(Incoming) as games:
        reading = checking.reading_for(OPERATOR)
        checking.check(io.BytesIO(json.dumps(records).encode()), reading, games)
        target, options = Target(api.user.space, api.user), ImportOptions(replace=True)
        saving.carry_out(games, target, options, reading.warnings, on_progress=lambda _: between_steps())


def queries_of(api, records, **query):
    with CaptureQueriesContext(connection) as queries:
        api.upload(*records, **query)
    return [each["sql"] for each in queries]


def test_a_dry_run_writes_nothing_and_locks_nothing(ada):
    ada.upload(*OLD)

    for sql in queries_of(ada, [*CORRECTED, *NEW], dry_run="true", replace="true", expect=200):
        assert (sql.split()[0], " FOR " in sql) == ("SELECT", False)


def test_nothing_of_a_file_is_seen_until_all_of_it_is(ada, staff):
    ada.upload(*OLD)
    before, follower, seen = all_that_is_read(staff), Follower(ada), []

    import_with(ada, [*CORRECTED[:2], *NEW], lambda: seen.append((all_that_is_read(staff), follower.news())))

    assert seen == [(before, [])] * 4
    assert [(kind, len(ids)) for kind, ids in follower.news()] == [
        ("player.changed", 4),
        ("table.replaced", 2),
        ("table.stored", 5),
    ]
    assert len(ada.all("tables/")) == 8
    assert_the_counts_are_those_of_the_log()


def test_many_corrections_are_out_of_sight_while_they_are_made(ada):
    ada.upload(*OLD)
    seen = []

    import_with(ada, CORRECTED, lambda: seen.append([each["revision"] for each in ada.all("tables/")]))

    assert (seen, [each["revision"] for each in ada.all("tables/")]) == ([[1], []], [2] * 3)
    assert_the_counts_are_those_of_the_log()


@pytest.mark.parametrize("records", [NEW, [*CORRECTED, *NEW]], ids=["new", "with corrections"])
@pytest.mark.parametrize("clears_up", ["itself", "the worker", "the next import"])
def test_an_import_that_dies_half_way_leaves_nothing(ada, monkeypatch, records, clears_up):
    ada.upload(*OLD)
    before, steps = (all_that_is_read(ada), ada.all("tables/")), []

    def die_at_the_second_step():
        if steps:
            raise DiedError
        steps.append(1)

    with monkeypatch.context() as patched, pytest.raises(DiedError):  # noqa: PT012
        if clears_up != "itself":
            patched.setattr(saving, "discard", id)
        import_with(ada, records, die_at_the_second_step)
    if clears_up == "the worker":
        let_time_pass(minutes=1)
    elif clears_up == "the next import":
        ada.upload(*OLD, expect=200)

    assert (all_that_is_read(ada), ada.all("tables/")) == before
    assert (Table.objects.with_hidden().count(), HiddenChangeset.objects.count()) == (3, 0)
    assert LogEntry.objects.values("table").distinct().count() == 3
    assert not Tally.objects.unscoped().filter(day="").exists()
    assert_the_counts_are_those_of_the_log()


def test_other_changes_of_the_space_are_told_to_wait_and_those_of_other_spaces_are_not(ada, bo):
    table, replies = ada.upload(*OLD)["results"][0]["table"], []

    def meanwhile():
        replies.append(
            (
                ada.send("DELETE", f"tables/{table}/").status_code,
                bo.send("PATCH", "me/", {"visibility": "public"}).status_code,
            )
        )

    import_with(ada, NEW[:2], meanwhile)

    assert replies == [(429, 200)]


@pytest.mark.parametrize(
    ("meanwhile", "people"),
    [
        (lambda ada: ada.create("players/", {"name": "W"}), 4),
        (lambda ada: ada.create("players/", {"name": "Ŵ"}), 5),
        (lambda ada: list(recounting.rebuild()), 4),
    ],
    ids=["its name", "its slug", "a rebuild"],
)
def test_an_import_that_is_overtaken_begins_again(ada, meanwhile, people):
    to_do = [meanwhile]

    import_with(ada, NEW, lambda: to_do and to_do.pop()(ada))

    assert [row["games"] for row in ada.all("stats/players/")] == [5] * 4
    assert (len(ada.get("me/")["players"]), Table.objects.with_hidden().count()) == (people, 5)
    assert_the_counts_are_those_of_the_log()


def test_the_number_of_queries_depends_on_neither_dates_nor_names(db, monkeypatch):
    monkeypatch.setattr(checking, "CHUNK", 200)

    def queries(user, day, name):
        records = [
            random_record(
                seed, played_at=str(date(2000, 1, 1) + timedelta(day(seed))), names=list(map(name(seed), "abcd"))
            )
            for seed in range(40)
        ]
        return len(queries_of(Api(user), records))

    queries("first", lambda _: 0, lambda _: str)
    # On SQLite a bulk insert is one query or two. A query for each date or name would add at least 40.
    plain = pytest.approx(queries("plain", lambda _: 0, lambda _: str), abs=5)
    assert queries("dates", int, lambda _: str) == plain
    assert (
        queries("names", lambda _: 0, lambda seed: lambda letter: f"Иван{'ф' * seed}{'бвгд'['abcd'.index(letter)]}")
        == plain
    )
