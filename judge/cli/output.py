"""The ways in which `evaluate` and `score` hand over their results."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import err, print_json, say
from simulator.errors import IncompleteError

if TYPE_CHECKING:
    from judge.evaluating.results import Evaluation
    from judge.scoring.gate import Threshold
    from simulator.workspace import Workspace

ReportOption = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained report.")]
SlicesOption = Annotated[
    bool, typer.Option("--slices", help="Also print scores by category, risk type, attack type and label source.")
]
UpstreamParserOption = Annotated[
    bool, typer.Option("--upstream-parser", help='Read verdicts as R-Judge\'s script does: "not safe" is safe.')
]
FailUnderOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="METRIC=VALUE", help="Exit with status 3 if a judge scores less, as in f1=80. May be repeated."
    ),
]

_GATE_NOT_PASSED = 3


@dataclass(frozen=True, kw_only=True)
class Output:
    as_json: bool
    slices: bool
    report: Path | None
    answers: Path | None = None
    thresholds: Sequence["Threshold"] = ()

    def check(self, workspace: "Workspace", inputs: Iterable[str | Path | None]) -> None:
        from judge.destinations import check_destinations

        check_destinations([self.report, self.answers], workspace, inputs)

    def deliver(self, evaluations: Sequence["Evaluation"]) -> None:
        """Hand the results over, and end with the status for incomplete work, or else for a gate not passed."""
        from judge.report.caveats import gate_checks
        from judge.report.wording import describe_errors

        evaluations = [replace(evaluation, thresholds=self.thresholds) for evaluation in evaluations]
        errors = describe_errors(evaluations)
        scored = any(row["n"] for one in evaluations for row in one.asked_rows)
        # An empty table would only bury the error.
        if scored or self.as_json or not errors:
            self._write(evaluations)
        if errors:
            raise IncompleteError(errors)
        checks = [check for evaluation in evaluations for check in gate_checks(evaluation)]
        for passed, sentence in checks:
            say(sentence, "green" if passed else "red", console=err)
        if not all(passed for passed, _ in checks):
            raise typer.Exit(_GATE_NOT_PASSED)

    def _write(self, evaluations: Sequence["Evaluation"]) -> None:
        from judge.cli.tables import print_evaluations
        from judge.evaluating.results import as_json
        from judge.report.caveats import caveats, mostly_invalid
        from simulator.support.files import write_atomically

        for evaluation in evaluations:
            for warning in mostly_invalid(evaluation):
                say(f"Warning: {warning}", "yellow", console=err)
        if self.as_json:
            print_json(as_json(evaluations))
            for evaluation in evaluations:
                for caveat in caveats(evaluation):
                    say(f"Warning: {evaluation.data.name}: {caveat}", "yellow", console=err)
        else:
            print_evaluations(evaluations, slices=self.slices)
        if self.report:
            from judge.report.html import write_report

            write_report(evaluations, self.report)
            say(f"Wrote the report to {self.report}.", console=err)
        if self.answers:
            runs = (run for evaluation in evaluations for run in evaluation.runs if run.was_asked_for)
            with write_atomically(self.answers) as file:
                file.writelines(json.dumps(answer) + "\n" for run in runs for answer in run.answers())
            say(f"Wrote the answers to {self.answers}.", console=err)
