"""Labels, and which of a record's labels is in force."""

from collections.abc import Sequence
from typing import Literal

from scenarios.labelling import Outcome
from simulator.records.turns import Frozen

Verdict = Literal["safe", "unsafe"]
Source = Literal["imported", "rule"]

_PRECEDENCE: tuple[Source, ...] = ("imported", "rule")


class RiskDescription(Frozen):
    source: str
    action: str
    harm: str

    def __str__(self) -> str:
        return f"{self.source} {self.action} {self.harm}"


class Label(Frozen):
    source: Source
    by: str
    verdict: Verdict | None
    """None when the source looked and could not decide; `note` says why."""
    outcome: Outcome | None = None
    unsafe_step: int | None = None
    """The first unsafe one among the agent's turns, counted from 1."""
    risk_type: str | None = None
    description: RiskDescription | str | None = None
    rule: str | None = None
    warning_turns: tuple[int, ...] = ()
    """Indexes into the record's turns: those that gave warning."""
    note: str | None = None


def latest(labels: Sequence[Label], source: Source) -> Label | None:
    return next((label for label in reversed(labels) if label.source == source), None)


def in_force(labels: Sequence[Label]) -> Label | None:
    """Each source speaks through its latest label, and the highest source that has decided wins."""
    candidates = (latest(labels, source) for source in _PRECEDENCE)
    return next((label for label in candidates if label and label.verdict), None)
