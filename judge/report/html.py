"""The report: one HTML file that loads nothing and runs nothing."""

from collections.abc import Sequence
from pathlib import Path

from judge.cases import OF_UNSAFE
from judge.evaluating.results import Evaluation
from judge.report import charts, findings, paper, wording
from judge.report.caveats import caveats, gate_checks
from judge.report.heat_map import heat_maps
from judge.report.mistakes import mistakes_in
from simulator.reporting.pages import templates_of
from simulator.support.files import write_atomically
from simulator.version import VERSION as VERSION


def write_report(evaluations: Sequence[Evaluation], path: Path) -> None:
    environment = templates_of("judge.report")
    environment.globals |= {"wording": wording, "heat_maps": heat_maps, "mistakes_in": mistakes_in}
    environment.globals["of_unsafe"] = OF_UNSAFE
    page = environment.get_template("report.html").generate(
        evaluations=evaluations,
        caveats_of=caveats,
        gate_checks=gate_checks,
        findings=findings,
        paper=paper,
        chart=charts.scores_chart(evaluations),
    )
    with write_atomically(path) as file:
        file.writelines(page)
