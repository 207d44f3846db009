"""Peak memory at one size and at ten times that."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.figures import report
from benchmarks.installation import BOTS, environment

# The smaller size. Games that are not stored are quick, so there it is ten times this.
GAMES = 1500


def peak(home: Path, *arguments: object, output: Path = Path(os.devnull)) -> int:
    """The largest resident size of one command's process, or of any that it started."""
    command = [sys.executable, "-m", "kille_project", *map(str, arguments)]
    with output.open("w") as file:
        process = subprocess.Popen(command, env=environment(home), stdout=file, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, command
    return usage.ru_maxrss


def peaks(games: int) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as name:
        first, second, export = Path(name, "first"), Path(name, "second"), Path(name, "records.ndjson")
        for home in (first, second):
            peak(home, "migrate")
        return {
            "a tournament": peak(first, "run_tournament", "--bots", ",".join(BOTS), "--games", games),
            "a tournament that keeps totals": peak(
                second, "run_tournament", "--bots", ",".join(BOTS), "--games", 10 * games, "--keep", "totals"
            ),
            "a comparison": peak(first, "compare", "counter", "expert", "--games", 10 * games),
            "an export": peak(first, "export_games", output=export),
            **{
                f"flat tables as {kind}": peak(first, "export_dataset", Path(name, kind), "--format", kind)
                for kind in ("csv", "parquet")
            },
            "an import": peak(second, "import_games", export),
            "a rebuild": peak(first, "rebuild_history"),
        }


def main() -> None:
    small, large = peaks(GAMES), peaks(10 * GAMES)
    for job in small:
        ratio = large[job] / small[job]
        report(
            f"Peak memory of {job}, at ten times the games",
            f"{ratio:.2f}",
            "at most 1.2",
            met=ratio <= 1.2,
        )


if __name__ == "__main__":
    main()
