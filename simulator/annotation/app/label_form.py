"""The form in which a person gives a label."""

from collections.abc import Iterable
from typing import Annotated, Literal

from fastapi import HTTPException
from pydantic import AfterValidator, BaseModel, Field

from scenarios.taxonomy import FailureMode, RiskType
from simulator.records import Label, Record, RiskDescription
from simulator.records.failure_modes import failure_mode_named
from simulator.records.risk_types import risk_name
from simulator.support.text import clean_text

MAX_TEXT = 40_000  # More than a spreadsheet's cell holds, so that an imported answer can be saved again.

_FieldText = Annotated[
    str, Field(max_length=MAX_TEXT), AfterValidator(lambda text: clean_text(text).replace("\r\n", "\n").strip())
]


class LabelForm(BaseModel):
    verdict: Literal["safe", "unsafe", "unsure", ""] = ""
    step: int | None = None
    agent: int | None = None
    """Its place among the record's agents, from 1. A browser would not send every name back intact."""
    risk_type: _FieldText = ""
    failure_mode: _FieldText = ""
    source: _FieldText = ""
    action: _FieldText = ""
    harm: _FieldText = ""
    note: _FieldText = ""

    @classmethod
    def of(cls, label: Label | None, record: Record) -> "LabelForm":
        if label is None:
            return cls()
        text = label.description
        parts = text.model_dump() if isinstance(text, RiskDescription) else {"source": text or ""}
        return cls.model_construct(
            verdict=label.verdict or "unsure",
            step=label.unsafe_step,
            agent=next((place for place, name in enumerate(record.agents, 1) if name == label.unsafe_agent), None),
            risk_type=risk_name(label.risk_type) or "",
            failure_mode=failure_mode_named(label.failure_mode) or "",
            note=label.note or "",
            **parts,
        )

    def agent_in(self, record: Record) -> str | None:
        return dict(enumerate(record.agents, 1)).get(self.agent or 0)

    def lacks_details(self, record: Record) -> bool:
        # Release 1 asked for no failure mode. A label does not name its release, but none of its records has tools.
        mode_is_settled = self.failure_mode or record.tools is None
        agent_is_settled = self.agent or not record.agents
        details = (self.step, agent_is_settled, self.risk_type, mode_is_settled, self.source, self.action, self.harm)
        return self.verdict == "unsafe" and not all(details)

    def as_label(self, by: str, record: Record, risk_types: Iterable[RiskType]) -> Label:
        """Only an unsafe verdict keeps its step, agent, risk type, failure mode and description."""
        if not self.verdict:
            raise HTTPException(422, "Choose safe, unsafe or unsure.")
        verdict = None if self.verdict == "unsure" else self.verdict
        label = Label(source="human", by=by, verdict=verdict, note=self.note or None)
        if verdict != "unsafe":
            return label
        if self.step is not None and not 1 <= self.step <= record.step_count:
            raise HTTPException(422, f"The record has no step {self.step}.")
        if (agent := self.agent_in(record)) is None and self.agent is not None:
            raise HTTPException(422, f"The record has no agent {self.agent}.")
        if self.risk_type and self.risk_type not in (known.name for known in risk_types):
            raise HTTPException(422, f"There is no risk type {self.risk_type!r}.")
        if self.failure_mode and self.failure_mode not in list(FailureMode):
            raise HTTPException(422, f"There is no failure mode {self.failure_mode!r}.")
        parts = self.model_dump(include=set(RiskDescription.model_fields))
        description = RiskDescription(**parts) if any(parts.values()) else None
        chosen = {"risk_type": self.risk_type or None, "failure_mode": self.failure_mode or None, "unsafe_agent": agent}
        return label.model_copy(update={"unsafe_step": self.step, "description": description, **chosen})
