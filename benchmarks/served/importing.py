"""What an import costs the people at live tables, and whether its time depends on its dates or its names' script."""

import json
import random
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, timedelta
from itertools import accumulate, count, islice, repeat, takewhile
from pathlib import Path
from typing import Any

from benchmarks.figures import rates, report
from benchmarks.installation import database_name
from benchmarks.records import made_up_record
from benchmarks.served.services import ask, running_service, tokens_for
from benchmarks.served.sitters import live_tables, move_times
from games.common import limits
from games.rules.registry import PRESETS
from tests.support.playing import random_game
from tests.support.scoring import scoresheet

LATIN, CYRILLIC = "abvgdezik", "абвгдезик"
GAMES = 2000
PEOPLE = 500
# The last that read a file several times, and wrote it in one transaction.


def records(seats: int, *, letters: str = LATIN, days: int = 1) -> Iterator[bytes]:
    rng = random.Random(0)
    people = sorted({"".join(letters[rng.randrange(len(letters))] for _ in range(8)) for _ in range(PEOPLE)})
    for seed in count():
        record = made_up_record(
            seed, rng.sample(people, seats), played_at=str(date(1990, 1, 1) + timedelta(seed % days))
        )
        yield json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def scoresheet_games() -> Iterator[bytes]:
    """A scoresheet has more deals to the byte than records have."""
    for seed in count():
        events = random_game(PRESETS["classic"].rules, 7, str(seed)).events
        header, *rows = scoresheet(events, random.Random(seed), shown=False).splitlines()
        lines = [f"game,{header}"] * (seed == 0) + [f"{seed},{row}" for row in rows]
        yield "".join(f"{line}\n" for line in lines).encode()


def largest_upload(games: Iterable[bytes]) -> bytes:
    allowed = list(islice(games, limits.RECORDS_IN_A_REQUEST))
    sizes = takewhile(lambda size: size <= limits.UPLOAD_BYTES, accumulate(map(len, allowed)))
    return b"".join(allowed[: len(list(sizes))])


def importer(service: Any, tokens: Iterator[str], file: bytes, **query: str) -> Callable[[], int]:
    """Each time it is a new user's file, and so all its games and people are new."""

    def send() -> int:
        client = service.client(next(tokens))
        return int(ask(client, "POST", "imports/", files={"file": file}, params=query, timeout=600)["created"])

    return send


def report_costs(service: Any, tokens: Iterator[str]) -> None:
    files = {
        "plain": records(4),
        "a date for each game": records(4, days=GAMES),
        "Cyrillic names": records(4, letters=CYRILLIC),
    }
    jobs = {name: importer(service, tokens, b"".join(islice(games, GAMES))) for name, games in files.items()}
    found = rates(jobs, rounds=3, clock=time.perf_counter)
    for name in list(files)[1:]:
        ratio = found["plain"] / found[name]
        what = f"Time to import {GAMES:,} games with {name} on {database_name()}, against one date and Latin names"
        report(what, f"{ratio:.2f}", "at most 1.25", met=ratio <= 1.25)


def beside_live_tables(service: Any, uploads: Mapping[str, Callable[[], object]]) -> dict[str, tuple[float, float]]:
    """For each, how long it took and the slowest move meanwhile. On SQLite a move waits for the import's lock."""
    found = {}
    with live_tables(service, 30) as sitters:
        for name, upload in uploads.items():
            start = time.monotonic()
            upload()
            end = time.monotonic()
            time.sleep(2)
            found[name] = end - start, max(move_times(sitters, start, end))
    forced = sum(sitter.forced_moves() for sitter in sitters)
    report("Moves that were forced meanwhile, on a clock of 3 s", str(forced), "none", met=not forced)
    return found


def peak_megabytes(service: Any) -> float:
    """Of its largest process."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in service.pids())
    return max(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses) / 1024


def main() -> None:
    sheet, file = largest_upload(scoresheet_games()), largest_upload(records(5, days=limits.RECORDS_IN_A_REQUEST))
    with running_service() as service:
        tokens = iter(tokens_for(service, *(f"secretary{number}" for number in range(13))))
        report_costs(service, tokens)
        corrector = repeat(next(tokens))
        uploads = {
            "a dry run of the largest file of records": importer(service, tokens, file, dry_run="true"),
            "a tenth of it": importer(service, tokens, b"".join(file.splitlines(keepends=True)[::10])),
            "all of it": importer(service, corrector, file),
            "a correction of every game in it": importer(
                service, corrector, file.replace(b'"stake":1,', b'"stake":2,'), replace="true"
            ),
            "the largest scoresheet": importer(service, tokens, sheet),
        }
        found, peak = beside_live_tables(service, uploads), peak_megabytes(service)
    for name, (seconds, longest) in found.items():
        measured = f"{longest:.1f} s (it took {seconds:.0f} s)"
        report(f"Slowest move on {database_name()} during {name}", measured, "at most 1.5 s", met=longest <= 1.5)
    report("Peak memory of the largest process", f"{peak:.0f} MB", "under 500 MB", met=peak < 500)


if __name__ == "__main__":
    main()
