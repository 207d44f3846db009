"""What the commands draw: progress and tables."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table

_LINE_SECONDS = 2


def progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how work is going: in place on a terminal, and otherwise as a line now and then."""
    console, due = Console(stderr=True, markup=False, emoji=False, highlight=False), time.monotonic() + _LINE_SECONDS

    def log(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            console.print(text, soft_wrap=True)
            due = time.monotonic() + _LINE_SECONDS

    if not console.is_terminal:
        yield log
        return
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield lambda text: live.update(text, refresh=True)


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> str:
    """A table whose first columns are text, and the rest figures."""
    table = Table(*header, box=box.SIMPLE_HEAD, pad_edge=False)
    for column in table.columns[text_columns:]:
        column.justify = "right"
    for row in rows:
        table.add_row(*row)
    console = Console(width=200, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines() if line.strip())
