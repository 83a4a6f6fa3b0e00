from pathlib import Path
from typing import Annotated

import typer

from judge.cli.options import DataOption, FailUnderOption, ReportOption, SlicesOption, UpstreamParserOption
from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, LabelSourceOption, WorkspaceOption


def score(
    data: DataOption,
    verdicts: Annotated[
        list[Path],
        typer.Option(
            metavar="FILE",
            help="CSV, xlsx or JSON Lines with id and verdict, and for teams perhaps unsafe_agent. May be repeated.",
        ),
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
    from judge.cli.output import deliver
    from judge.evaluating.score_files import score_files
    from judge.plan import JudgePlan

    plan = JudgePlan("score", upstream_parser=upstream_parser, label_source=label_source, workspace=workspace, db=db)
    evaluation = score_files(plan, data, verdicts, fail_under=fail_under or (), report=report)
    deliver([evaluation], as_json=as_json, slices=slices, report=report)
