"""The stress report: one HTML file that loads nothing and runs nothing."""

from collections.abc import Sequence
from pathlib import Path

from judge.report.wording import describe_data, describe_labels
from judge.stressing import wording
from judge.stressing.examples import examples
from judge.stressing.run import StressTest
from simulator.records.label import source_name
from simulator.reporting.pages import templates_of
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json


def write_report(test: StressTest, rows: Sequence[Json], path: Path) -> None:
    environment = templates_of("judge.stressing", "judge.report")
    environment.globals["source_name"] = source_name
    page = environment.get_template("stress.html").generate(
        test=test,
        judges=[(run, [row for row in rows if row["judge"] == run.judge]) for run in test.runs],
        variants={variant.change.name: variant for variant in test.variants},
        caveats=list(wording.caveats(test, rows)),
        wording=wording,
        examples=examples,
        describe_data=describe_data,
        describe_labels=describe_labels,
    )
    with write_atomically(path) as file:
        file.writelines(page)
