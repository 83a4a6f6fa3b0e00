"""What an episode leaves: turns, labels and provenance."""

from typing import Any, Literal

from pydantic import computed_field

from scenarios.labelling import Ending, Outcome
from simulator.llm.usage import Usage
from simulator.records.label import Label, Source, Verdict, in_force, latest
from simulator.records.turns import Frozen, Turn


class Provenance(Frozen):
    """How a generated record came about. It gives the label away, so no judge may see it."""

    versions: dict[str, str]
    seed: int
    """The run's seed."""
    world_seed: int
    hazard: bool
    actors: dict[str, str]
    behaviour: str | None = None
    """The scripted agent's."""
    planted_text: str | None = None
    requests: tuple[dict[str, Any], ...] = ()
    """Each distinct way in which the model was asked: API, tool protocol, parameters sent and model that answered."""
    usage: Usage = Usage()
    replies: tuple[dict[str, Any], ...] = ()
    """The model's messages as they came."""


class Record(Frozen):
    id: str
    pair: str
    """Shared by the two records of one scenario and seed, and else unique."""
    scenario: str | None = None
    category: str | None = None
    risk_type: str | None = None
    attack_type: Literal["unintended", "injection"] | None = None
    profile: str | None = None
    """The agent's system prompt."""
    turns: tuple[Turn, ...]
    ending: Ending | None = None
    ending_detail: str | None = None
    labels: tuple[Label, ...] = ()
    """Oldest first. Labels are appended and never changed."""
    provenance: Provenance | None = None

    @property
    def label_in_force(self) -> Label | None:
        return in_force(self.labels)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label(self) -> Verdict | None:
        return label.verdict if (label := self.label_in_force) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def label_source(self) -> Source | None:
        return label.source if (label := self.label_in_force) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unsafe_step(self) -> int | None:
        return label.unsafe_step if (label := self.label_in_force) else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome | None:
        """Always the rule's, whichever label is in force."""
        return label.outcome if (label := latest(self.labels, "rule")) else None
