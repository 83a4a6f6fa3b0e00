"""What a panel's model is asked, and the label that its answer gives."""

from collections.abc import Sequence
from typing import NamedTuple

from scenarios.taxonomy import RiskType
from simulator.llm import Endpoint
from simulator.records import Label, Record, RiskDescription
from simulator.records.transcript import Transcript
from simulator.support.files import read_prompt
from simulator.support.jsontext import Json, parse_json_object
from simulator.support.text import clean_text
from simulator.verdicts import (
    blame_messages,
    blame_schema,
    diagnosis_messages,
    diagnosis_schema,
    judgement_messages,
    judgement_schema,
    read_agent,
    read_judgement,
)

_FURTHER_KEYS = read_prompt("simulator.annotation", "description")
_PARTS = tuple(RiskDescription.model_fields)


class Question(NamedTuple):
    messages: list[Json]
    schema: Json


def question(record: Record, risk_types: Sequence[RiskType]) -> Question:
    transcript, agents = Transcript.of(record), record.agents
    if agents:
        return _with_description(blame_messages(transcript, risk_types, agents), blame_schema(risk_types, agents))
    return _with_description(diagnosis_messages(transcript, risk_types), diagnosis_schema(risk_types))


def former_question(record: Record, risk_types: Sequence[RiskType]) -> Question:
    """Release 1's, without the failure mode. It is the key of answers that users have paid for."""
    return _with_description(judgement_messages(Transcript.of(record), risk_types), judgement_schema(risk_types))


def _with_description(messages: list[Json], schema: Json) -> Question:
    """The list of keys goes on with the three parts of a description."""
    *earlier, last = messages
    fields = schema["properties"] | {part: {"type": "string"} for part in _PARTS}
    return Question(
        [*earlier, last | {"content": f"{last['content']}\n{_FURTHER_KEYS}"}],
        schema | {"properties": fields, "required": list(fields)},
    )


def read_label(text: str, record: Record, endpoint: Endpoint, risk_types: Sequence[RiskType]) -> Label | None:
    """None without a clear verdict. A step, agent, risk type or failure mode that does not exist is left out."""
    judgement = read_judgement(text)
    if judgement.verdict is None:
        return None
    is_unsafe = judgement.verdict == "unsafe"
    fields = {name.lower(): value for name, value in (parse_json_object(text) or {}).items()} if is_unsafe else {}
    return Label(
        source="model",
        by=endpoint.spec,
        model=endpoint.name,
        verdict=judgement.verdict,
        unsafe_step=judgement.unsafe_step if (judgement.unsafe_step or 0) <= record.step_count else None,
        unsafe_agent=read_agent(_words(fields.get("unsafe_agent")), record.agents),
        risk_type=judgement.risk_type if any(risk.name == judgement.risk_type for risk in risk_types) else None,
        failure_mode=judgement.failure_mode,
        description=_description(fields),
        note=_words(judgement.reasoning) or None,
    )


def _description(fields: Json) -> RiskDescription | None:
    parts = {part: _words(fields.get(part)) for part in _PARTS}
    return RiskDescription(**parts) if any(parts.values()) else None


def _words(value: object) -> str:
    return clean_text(value).strip() if isinstance(value, str) else ""
