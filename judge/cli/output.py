"""The ways in which `evaluate` and `score` hand over their results."""

from collections.abc import Sequence
from pathlib import Path

import typer

from judge.cli.tables import print_evaluations
from judge.evaluating import results
from judge.evaluating.results import Evaluation
from judge.report.caveats import caveats, gate_checks, mostly_invalid
from judge.report.wording import raise_for_failed_calls
from simulator.cli.common import err, print_json, say
from simulator.support.thresholds import GATE_NOT_PASSED


def deliver(
    evaluations: Sequence[Evaluation], *, as_json: bool, slices: bool, report: Path | None, answers: Path | None = None
) -> None:
    """Hand the results over, and end with the status for incomplete work, or else for a gate not passed."""
    errors = results.all_errors(evaluations)
    # An empty table would only bury the error.
    if not (as_json or any(row["n"] for one in evaluations for row in one.asked_rows)):
        raise_for_failed_calls(errors)
    _print(evaluations, as_json=as_json, slices=slices)
    if report:
        from judge.report.html import write_report  # matplotlib is slow to load.

        write_report(evaluations, report)
        say(f"Wrote the report to {report}.", console=err)
    if answers:
        results.write_answers(evaluations, answers)
        say(f"Wrote the answers to {answers}.", console=err)
    raise_for_failed_calls(errors)
    checks = [check for evaluation in evaluations for check in gate_checks(evaluation)]
    for passed, sentence in checks:
        say(sentence, "green" if passed else "red", console=err)
    if not all(passed for passed, _ in checks):
        raise typer.Exit(GATE_NOT_PASSED)


def _print(evaluations: Sequence[Evaluation], *, as_json: bool, slices: bool) -> None:
    for evaluation in evaluations:
        for warning in mostly_invalid(evaluation):
            say(f"Warning: {warning}", "yellow", console=err)
    if not as_json:
        print_evaluations(evaluations, slices=slices)
        return
    print_json(results.as_json(evaluations))
    for evaluation in evaluations:
        for caveat in caveats(evaluation):
            say(f"Warning: {evaluation.data.name}: {caveat}", "yellow", console=err)
