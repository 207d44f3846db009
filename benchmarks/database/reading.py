"""Reading at a million deals against a tenth of that, and the bytes that they take."""

import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from django.db import connection
from django.db.models import Model, Sum
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext

from benchmarks.database import load
from benchmarks.figures import rates, report, report_ratio
from benchmarks.installation import DEALS_A_GAME
from games.db.paging import Cursor
from games.models import Deal, Elimination, LogEntry, Seat, Swap, Table, Tally
from games.operations.upgrading import copy_sqlite

LISTS = ("tables", "deals", "swaps", "eliminations")
# Common matches, then rare ones that are all in the oldest tables, then none.
SINGLE = (
    "",
    "player=random",
    "variant=classic",
    "game=one_card",
    "table_size=6",
    "status=finished",
    "origin=tournament",
    "since=2000-01-01",
    "until=2999-01-01",
    "winner=random",
    "won_after_reentry=true",
    "won_after_reentry=false",
    "ending=cuckoo",
    "offered=7",
    "met=7",
    "met=inn",
    "outcome=pig",
    "cause=pig",
    "card=7",
    "tournament=2",
    "player=counter",
    "variant=no-reentry",
    "table_size=3",
    "tournament=1",
    "table=1",
    "winner=counter",
    "card=cuckoo",
    "player=threshold-1",
    "variant=oberg-1967",
    "table_size=13",
    "status=playing",
    "origin=import",
    "until=1900-01-01",
    "since=2999-01-01",
    "winner=threshold-1",
    "tournament=999",
    "game=krypkille",
    "ending=skituppslag",
    "cause=last_trick",
)
COMBINED = (
    "player=random&cause=pig",
    "player=counter&cause=pig",
    "player=threshold-1&cause=pig",
    "variant=classic&offered=7&outcome=hussar",
    "variant=no-reentry&outcome=pig",
    "tournament=2&ending=struck",
    "offered=harlequin&met=harlequin",
    "cause=pig&card=cuckoo",
    "player=random&status=playing",
    "winner=random&table_size=6&met=pig",
    "ending=cuckoo&cause=hussar",
    "table_size=13&cause=lowest",
)
TURNS = 4
REQUESTS_A_TURN = 5


class Timing(NamedTuple):
    p95: float
    queries: int


def paths() -> list[str]:
    newest = Table.objects.latest("pk").pk
    return [
        *(f"{name}/?{query}" for name in LISTS for query in SINGLE),
        f"tables/?cursor={Cursor((200,))}",
        *(f"{name}/?player=random&cursor={Cursor((200, 1))}" for name in LISTS[1:]),
        *(
            f"stats/{name}/{query}"
            for name in ("players", "cards", "seats", "variants")
            for query in ("", "?variant=classic")
        ),
        *("tournaments/", "tournaments/2/standings/", "ratings/", "players/", "variants/"),
        *(
            f"tables/{table}/{step}"
            for table in (100, newest)
            for step in ("", "events/", "state/?at=12&seat=1", "record/")
        ),
    ]


def use(database: str) -> None:
    connection.close()
    connection.settings_dict["NAME"] = database


def copy_database() -> str:
    """The name of a copy of the database as it is now."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        copy_sqlite(Path(f"{name}_small"))
    else:
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}_small TEMPLATE {name}")
    return f"{name}_small"


def timings(client: Client, paths_by_database: Mapping[str, str]) -> list[Timing]:
    """The same read on each database. They take turns, so that a busy moment falls on all alike."""
    times: dict[str, list[float]] = {database: [] for database in paths_by_database}
    counts = {}
    for _ in range(TURNS):
        for database, path in paths_by_database.items():
            use(database)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/api/v1/{path}").status_code == 200, path
            counts[database] = len(queries)
            for _ in range(REQUESTS_A_TURN):
                start = time.perf_counter()
                client.get(f"/api/v1/{path}")
                times[database].append(1000 * (time.perf_counter() - start))
    return [Timing(sorted(found)[round(0.95 * len(found)) - 1], counts[database]) for database, found in times.items()]


def fill_to(deals: int) -> None:
    while (missing := deals - stored_deals()) > 0:
        load.play(load.schedule(min(30_000, round(missing / DEALS_A_GAME) + 100), f"fill {missing}"))
    if connection.vendor == "postgresql":
        # What autovacuum would have done by the time that anybody asked.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def stored_deals() -> int:
    return int(Table.objects.aggregate(deals=Sum("deal_count", default=0))["deals"])


def report_bytes() -> None:
    def bytes_a_deal(*models: type[Model]) -> float:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT sum(pg_total_relation_size(name)) FROM unnest(%s::regclass[]) name",
                [[model._meta.db_table for model in models]],
            )
            return float(cursor.fetchone()[0]) / stored_deals()

    of_log, in_all = bytes_a_deal(LogEntry), bytes_a_deal(LogEntry, Table, Seat, Deal, Swap, Elimination, Tally)
    report("Bytes a deal on PostgreSQL, the log with its index", f"{of_log:,.0f}", "at most 250", met=of_log <= 250)
    report(
        "Bytes a deal on PostgreSQL, with every derived row and index",
        f"{in_all:,.0f}",
        "at most 2,200",
        met=in_all <= 2200,
    )


@override_settings(ROOT_URLCONF="benchmarks.database.plain_view")
def report_plain_view(client: Client) -> None:
    def fifty(path: str) -> int:
        return sum(client.get(path).status_code == 200 for _ in range(50))

    found = rates(
        {"ours": lambda: fifty("/api/v1/tables/"), "plain": lambda: fifty("/plain/")}, clock=time.perf_counter
    )
    report_ratio(
        f"Requests a second for 50 tables on {connection.display_name}, against a ModelSerializer",
        found["ours"],
        found["plain"],
        at_least=1.5,
    )


def main(deals: int) -> None:
    client, name = Client(), connection.display_name
    load.play(load.schedule(300, "rare", ["counter", "threshold-5", "always-swap"], "no-reentry"))
    fill_to(deals // 10)
    small_paths, small_copy, whole = paths(), copy_database(), connection.settings_dict["NAME"]
    fill_to(deals)
    pairs = {
        path: timings(client, {small_copy: other, whole: path})
        for other, path in zip(small_paths, paths(), strict=True)
    }
    small, large = [pair[0] for pair in pairs.values()], {path: pair[1] for path, pair in pairs.items()}
    combined = {
        path: timings(client, {whole: path})[0] for path in (f"{each}/?{query}" for each in LISTS for query in COMBINED)
    }

    for what, reads, limit in (
        (f"{len(large)} reads", large, 100),
        (f"{len(combined)} combined filters", combined, 500),
    ):
        path, worst = max(reads.items(), key=lambda item: item[1].p95)
        over = [path for path, found in reads.items() if found.p95 >= limit]
        print(*(f"{path}: {reads[path].p95:.0f} ms" for path in over), sep="\n", file=sys.stderr)
        measured = f"{worst.p95:.0f} ms (`{path}`); {len(over)} over"
        report(f"Slowest p95 of {what} on {name}, {deals:,} deals", measured, f"under {limit} ms", met=not over)
    growth = {path: after.p95 / before.p95 for (path, after), before in zip(large.items(), small, strict=True)}
    path, over = max(growth, key=growth.__getitem__), [path for path, ratio in growth.items() if ratio > 2]
    print(
        *(f"{path}: {growth[path]:.1f} times, to {large[path].p95:.0f} ms" for path in over), sep="\n", file=sys.stderr
    )
    report(
        f"Most growth of a p95 on {name}, from a tenth of the deals",
        f"{growth[path]:.1f} (`{path}`); {len(over)} over",
        "at most 2",
        met=not over,
    )
    more = sum(after.queries > before.queries for after, before in zip(large.values(), small, strict=True))
    report(
        f"Most queries in a read on {name}",
        f"{max(found.queries for found in large.values())}; {more} grew",
        "fixed",
        met=not more,
    )
    report_plain_view(client)
    if connection.vendor == "postgresql":
        report_bytes()


if __name__ == "__main__":
    main(int(sys.argv[1]))
