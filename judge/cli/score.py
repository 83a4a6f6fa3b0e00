from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import DataOption
from judge.cli.output import FailUnderOption, Output, ReportOption, SlicesOption, UpstreamParserOption
from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, LabelSourceOption, WorkspaceOption


def score(
    data: DataOption,
    verdicts: Annotated[
        list[Path], typer.Option(metavar="FILE", help="CSV, xlsx or JSON Lines with id and verdict. May be repeated.")
    ],
    label_source: LabelSourceOption = None,
    fail_under: FailUnderOption = None,
    upstream_parser: UpstreamParserOption = False,
    report: ReportOption = None,
    slices: SlicesOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score verdicts that were made elsewhere."""
    from judge.evaluating.score_files import score_files
    from judge.judges.protocols import reader
    from judge.plan import JudgePlan
    from judge.scoring.gate import read_thresholds
    from simulator.records.label import choose_label_source
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    output = Output(as_json=as_json, slices=slices, report=report, thresholds=read_thresholds(fail_under or ()))
    output.check(place, inputs=[data, *verdicts])
    [cases] = JudgePlan(workspace=place, label_source=choose_label_source(label_source)).data([data])
    output.deliver([score_files(cases, verdicts, reader(upstream=upstream_parser))])
