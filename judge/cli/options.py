"""What the commands that run a judge share: how a judge is named and asked."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli.common import err, say
from simulator.errors import IncompleteError, UsageError

if TYPE_CHECKING:
    from judge.judges.base import Judge
    from judge.judges.protocols import Protocol
    from simulator.llm import Endpoint, Limits

JUDGE_HELP = "A model (PROVIDER/NAME, NAME@URL or a profile), FILE.py:FUNCTION, or a baseline such as last-action."

DataOption = Annotated[str, typer.Option("--data", metavar="DATA", help="A dataset's name, rjudge, or a path.")]
JudgeOption = Annotated[str, typer.Option("--judge", metavar="JUDGE", help=JUDGE_HELP)]
ProtocolOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="rjudge (the default), few-shot, risk-types, guard or one-call.")
]
PromptOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Your own prompt, with {record} where the record goes.")
]
ConcurrencyOption = Annotated[int, typer.Option(metavar="N", min=1, max=4096, help="The most requests in flight.")]


def plain_protocol(name: str | None, prompt: Path | None) -> "Protocol":
    from judge.plan import choose_protocol

    protocol = choose_protocol(name, prompt)
    if protocol.needs_description or protocol.name in ("retrieval", "monitor"):
        raise UsageError(f"The {protocol.name} protocol is for evaluate only. Choose another.")
    return protocol


@contextmanager
def judging(limits: "Limits") -> Iterator[None]:
    from simulator.llm import Meter

    try:
        # What a user's own judge prints must not end up in the JSON.
        with redirect_stdout(sys.stderr), Meter(limits):
            yield
    except KeyboardInterrupt:
        say("Interrupted. The models' answers so far are saved, and the same command resumes.", "yellow", console=err)
        raise typer.Exit(130) from None


def endpoints_of(judges: Iterable["Judge"]) -> list["Endpoint"]:
    from judge.judges.model import ModelJudge

    return [endpoint for judge in judges if isinstance(judge, ModelJudge) for endpoint in judge.job.endpoints]


def raise_if_any(errors: Counter[str]) -> None:
    from judge.report.wording import describe_failed_calls

    if errors:
        raise IncompleteError(describe_failed_calls(errors))
