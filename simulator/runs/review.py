"""Reviews a stored dataset."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from simulator.datasets.tally import Tally
from simulator.datasets.writing import writing
from simulator.errors import UsageError
from simulator.llm import Limits, Meter, resolve_model
from simulator.llm.errors import stopping_on_endpoint_errors
from simulator.llm.settings import load_settings
from simulator.options import ModelChoice
from simulator.reviewing.run import Review
from simulator.support.blocking import run_blocking
from simulator.support.progress import ProgressBar, no_progress_bar
from simulator.workspace import Workspace


def review_dataset(
    workspace: Workspace,
    name: str,
    reviewer: ModelChoice,
    *,
    parameters: Mapping[str, Any],
    concurrency: int,
    retry_failed: bool,
    limits: Limits,
    settings: Path | None,
    progress_bar: ProgressBar = no_progress_bar,
) -> tuple[Review, Tally]:
    size, done = workspace.dataset(name).size, count(1)
    if not any(record.has_free_agent for record in workspace.records(name)):
        raise UsageError(
            f"The reviewer reads records that an LLM agent played here, and {name!r} has none. "
            f"To have models label other records, use: python -m simulator annotate panel {name} --model MODEL"
        )
    endpoint = resolve_model(reviewer, load_settings(settings)).with_parameters(dict(parameters))
    limits.require_prices([endpoint])
    review = Review(endpoint, concurrency, retry_failed)

    async def read_all() -> None:
        async with review.asking(writer.store) as asker:
            await review.of_dataset(writer, asker, lambda: update(next(done), ""))

    with (
        Meter(limits),
        writing(workspace, name) as writer,
        progress_bar("Reviewing", size) as update,
        stopping_on_endpoint_errors(),
    ):
        run_blocking(read_all())
    return review, writer.tally
