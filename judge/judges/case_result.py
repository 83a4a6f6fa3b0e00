"""What came of putting one record before one judge."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from simulator.llm import Usage
from simulator.verdicts import Judgement

Failure = Literal["error", "blocked", "context_overflow", "truncated"]
"""Only an `error` may pass. The others are stored like answers."""

FAILURES: tuple[Failure, ...] = get_args(Failure)

_NOTHING = Usage()


@dataclass(frozen=True, slots=True)
class CaseResult:
    judgement: Judgement | None = None
    """None when there is nothing to score: the call failed, or a verdict file lacks the record."""
    answer: str | None = None
    """The text that the verdict was read from."""
    failure: Failure | None = None
    failure_detail: str | None = None
    usage: Usage = _NOTHING
    grade: "Grade | None" = None
    steps_watched: int | None = None
    """How many steps a monitor was asked about. Its judgement's `unsafe_step` is that of its alarm."""
    assigns_blame: bool = False
    """The judge was asked which agent of the team is at fault, or said so unasked."""
    blamed: str | None = None
    """That agent, if the answer clearly names one."""
    stray_blame_key: str | None = None
    """A key of a function's dict that seems to stand for `unsafe_agent`, and is not read."""
    by_agent: tuple[tuple[str, str], ...] = ()
    """Under a view: each agent that was judged, with the verdict or the failure."""


@dataclass(frozen=True, slots=True)
class Grade:
    points: int | None
    """4, 2 or 0. None when the grader gave no readable grade."""
    usage: Usage = _NOTHING
    error: str | None = None
    """A failure that may pass."""


def errors_in(results: Iterable[CaseResult]) -> Counter[str]:
    """The failures that another run may mend, the grader's too, by their message."""
    errors = Counter[str]()
    for result in results:
        if result.failure == "error":
            errors[result.failure_detail or ""] += 1
        if result.grade and result.grade.error:
            errors[result.grade.error] += 1
    return errors
