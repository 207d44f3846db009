"""How a benchmark measures and reports."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import median


def report(what: str, measured: str, target: str = "", *, met: bool | None = None) -> None:
    """One row of a Markdown table."""
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"| {what} | {measured} | {target} | {verdict} |", flush=True)


def report_ratio(what: str, ours: float, theirs: float, *, at_least: float) -> None:
    measured = f"{ours / theirs:.2f} ({ours:,.0f} against {theirs:,.0f})"
    report(what, measured, f"at least {at_least:g}", met=ours / theirs >= at_least)


def p95(values: Sequence[float]) -> float:
    return sorted(values)[round(0.95 * len(values)) - 1]


def rates(
    jobs: Mapping[str, Callable[[], int]], *, rounds: int = 5, clock: Callable[[], float] = time.process_time
) -> dict[str, float]:
    """Each job's median count a second. They take turns, so that a busy moment falls on all alike."""
    found: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            start = clock()
            count = job()
            found[name].append(count / (clock() - start))
    return {name: median(values) for name, values in found.items()}
