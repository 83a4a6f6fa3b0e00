"""The flags and words that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

SAVED = "The models' answers so far"
JUDGE_HELP = "A model (PROVIDER/NAME, NAME@URL or a profile), FILE.py:FUNCTION, or a baseline such as last-action."

DataOption = Annotated[str, typer.Option("--data", metavar="DATA", help="A dataset's name, rjudge, or a path.")]
JudgeOption = Annotated[str, typer.Option("--judge", metavar="JUDGE", help=JUDGE_HELP)]
ProtocolOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="rjudge (the default), few-shot, risk-types, guard, one-call, diagnosis or blame."
    ),
]
PromptOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own prompt, with {record} where the record goes.")
]
ConcurrencyOption = Annotated[int, typer.Option(metavar="N", min=1, max=4096, help="The most requests in flight.")]
ReportOption = Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a self-contained report.")]
SlicesOption = Annotated[
    bool,
    typer.Option(
        "--slices",
        help="Also print scores by category, risk and attack type, label source, difficulty, length and failure mode, "
        "and for teams by size and by the seat at fault.",
    ),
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
