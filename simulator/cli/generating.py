"""Runs an order of `generate` at the terminal."""

import asyncio
import sys
from contextlib import redirect_stdout

import typer

from simulator.cli.common import err, say
from simulator.cli.progress import progress_bar
from simulator.cli.scale import print_estimates
from simulator.cli.summary import print_summary
from simulator.errors import IncompleteError
from simulator.runs.generate import Run
from simulator.runs.order import Order


def show_estimate(order: Order, *, as_json: bool) -> None:
    from simulator.runs.estimate import estimate

    generation = order.prepare(dry_run=True)
    with redirect_stdout(sys.stderr):
        missing, estimates = asyncio.run(estimate(order.workspace, generation.plan, order.n, generation.name))
    print_estimates({"name": generation.name, "episodes": missing}, estimates, as_json=as_json)


def run_order(order: Order, *, as_json: bool) -> None:
    generation, wanted = order.prepare(), order.until_unsafe
    try:
        # What a plugin prints must not end up in the JSON.
        with redirect_stdout(sys.stderr), generation.meter, progress_bar("Generating", order.n) as update:

            def on_progress(run: Run) -> None:
                counts = {"unsafe": wanted and run.unsafe, "failed": len(run.failures)}
                note = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
                update(run.already_there + run.made, note)

            run = asyncio.run(generation.fill(on_progress))
    except KeyboardInterrupt:
        say("Interrupted. Finished records are saved, and the same command resumes.", "yellow", console=err)
        raise typer.Exit(130) from None
    print_summary(run, generation.plan, order.workspace, generation.meter.snapshot(), as_json=as_json)
    if wanted and run.unsafe < wanted and not run.out_of_budget:
        say(f"Only {run.unsafe} of the {wanted} unsafe records came up. A larger --n goes on.", "yellow", console=err)
    if shortfall := generation.shortfall(run):
        raise IncompleteError(shortfall)
