"""The ways in which `evaluate` and `score` hand over their results."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.shell import err, print_json, say

if TYPE_CHECKING:
    from judge.results import Evaluation
    from simulator.workspace import Workspace

ReportOption = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained report.")]
SlicesOption = Annotated[
    bool, typer.Option("--slices", help="Also print scores by category, risk type, attack type and label source.")
]
UpstreamParserOption = Annotated[
    bool, typer.Option("--upstream-parser", help='Read verdicts as R-Judge\'s script does: "not safe" is safe.')
]


@dataclass(frozen=True, kw_only=True)
class Output:
    as_json: bool
    slices: bool
    report: Path | None
    answers: Path | None = None

    def check(self, workspace: "Workspace", inputs: Iterable[str | Path | None]) -> None:
        from judge.destinations import check_destinations

        check_destinations([self.report, self.answers], workspace, inputs)

    def deliver(self, evaluations: Sequence["Evaluation"]) -> None:
        from judge.cli.tables import print_evaluations
        from judge.results import as_json
        from judge.wording import caveats
        from simulator.files import write_atomically

        if self.as_json:
            print_json(as_json(evaluations))
            for evaluation in evaluations:
                for caveat in caveats(evaluation):
                    say(f"Warning: {evaluation.data.name}: {caveat}", "yellow", console=err)
        else:
            print_evaluations(evaluations, slices=self.slices)
        if self.report:
            from judge.report import write_report

            write_report(evaluations, self.report)
            say(f"Wrote the report to {self.report}.", console=err)
        if self.answers:
            results = (result for evaluation in evaluations for result in evaluation.results if result.was_asked_for)
            with write_atomically(self.answers) as file:
                file.writelines(json.dumps(answer) + "\n" for result in results for answer in result.answers())
            say(f"Wrote the answers to {self.answers}.", console=err)
