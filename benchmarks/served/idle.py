"""What `serve` uses when nobody uses it. It reads /proc, so it needs Linux."""

import time
from pathlib import Path
from typing import Any

from benchmarks.figures import report
from benchmarks.installation import database_name
from benchmarks.served.services import cpu_seconds, running_service

_SECONDS = 120
_SECONDS_A_DAY = 24 * 3600


def bytes_written(service: Any) -> int:
    fields = (line.split() for pid in service.pids() for line in Path(f"/proc/{pid}/io").read_text().splitlines())
    return sum(int(count) for name, count in fields if name == "write_bytes:")


if __name__ == "__main__":
    with running_service() as running:
        time.sleep(20)
        cpu, written = cpu_seconds(running), bytes_written(running)
        time.sleep(_SECONDS)
        share = (cpu_seconds(running) - cpu) / _SECONDS
        gigabytes = (bytes_written(running) - written) / _SECONDS * _SECONDS_A_DAY / 1e9
    report(f"An idle `serve`, {database_name()}: share of a core", f"{share:.1%}", "2%", met=share <= 0.02)
    report(f"An idle `serve`, {database_name()}: written a day", f"{gigabytes:.2f} GB", "1 GB", met=gigabytes <= 1)
