"""A progress bar on stderr. Where that is no terminal, a line now and then takes its place."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from simulator.cli.common import err, say
from simulator.llm import Meter, Snapshot
from simulator.llm.pacing.meter import entered_meter
from simulator.support.text import printable

SECONDS_BETWEEN_LINES = 30.0
_SECONDS_BETWEEN_LOOKS = 0.25
_WAITS = {"rpm": "for the rpm limit", "tpm": "for the tpm limit", "rate limit": "after a 429", "retry": "to retry"}


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the number done and a short note. The models' retries and waits are added."""
    text = (TextColumn(template, markup=False) for template in ("{task.description}", "{task.fields[note]}"))
    columns = (next(text), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), next(text))
    bar = Progress(*columns, console=err, transient=True, disable=not err.is_terminal, speed_estimate_period=900)
    task, meter, stop = (
        bar.add_task(printable(title), total=total, note=""),
        entered_meter() or Meter(),
        threading.Event(),
    )
    latest = (0, "")

    def update(done: int, note: str) -> None:
        nonlocal latest
        latest = (done, note)

    def watch() -> None:
        # In a thread, since it matters most when nothing is getting done.
        last_line = time.monotonic()
        while not stop.wait(min(_SECONDS_BETWEEN_LOOKS, SECONDS_BETWEEN_LINES)):
            done, note = latest
            note = ", ".join(filter(None, [note, *_traffic(meter.snapshot())]))
            bar.update(task, completed=done, note=printable(note))
            if not err.is_terminal and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
                say(f"{title} {done}/{total} {note}".strip(), console=err)
                last_line = time.monotonic()

    with meter, bar:
        (watcher := threading.Thread(target=watch, daemon=True)).start()
        try:
            yield update
        finally:
            stop.set()
            watcher.join()


def _traffic(now: Snapshot) -> Iterator[str]:
    if now.retries:
        yield f"{now.retries:,} retries"
    yield from (f"{now.waiting[cause]} waiting {words}" for cause, words in _WAITS.items() if now.waiting.get(cause))
    if now.concurrency < now.max_concurrency:
        yield f"backed off to {now.concurrency} of {now.max_concurrency} at once"
    if now.cost:
        yield f"cost {now.cost:.4f}"
