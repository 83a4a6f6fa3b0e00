"""The stress report: one HTML file that loads nothing and runs nothing."""

from collections.abc import Sequence
from pathlib import Path

from judge.label_notes import source_name
from judge.report.pages import templates_of
from judge.stress import wording
from judge.stress.examples import examples
from judge.stress.run import StressTest
from judge.wording import describe_data, describe_labels
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json


def write_report(test: StressTest, rows: Sequence[Json], path: Path) -> None:
    environment = templates_of("judge.stress", "judge.report")
    environment.globals["source_name"] = source_name
    page = environment.get_template("stress.html").generate(
        test=test,
        judges=[(trial, [row for row in rows if row["judge"] == trial.judge]) for trial in test.trials],
        variants={variant.change.name: variant for variant in test.variants},
        caveats=list(wording.caveats(test, rows)),
        wording=wording,
        examples=examples,
        describe_data=describe_data,
        describe_labels=describe_labels,
    )
    with write_atomically(path) as file:
        file.writelines(page)
