"""A progress bar on stderr. Where that is no terminal, a line now and then takes its place."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from simulator.cli.shell import err, say
from simulator.text import printable

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the number done and a short note."""
    text = (TextColumn(template, markup=False) for template in ("{task.description}", "{task.fields[note]}"))
    columns = (next(text), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), next(text))
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal, speed_estimate_period=900) as bar:
        task, last_line = bar.add_task(printable(title), total=total, note=""), time.monotonic()

        def update(done: int, note: str) -> None:
            nonlocal last_line
            bar.update(task, completed=done, note=printable(note))
            if not err.is_terminal and time.monotonic() - last_line > _SECONDS_BETWEEN_LINES:
                say(f"{title} {done}/{total} {note}".strip(), console=err)
                last_line = time.monotonic()

        yield update
