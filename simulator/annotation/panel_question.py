"""What a panel's model is asked, and the label that its answer gives."""

from collections.abc import Sequence

from scenarios.taxonomy import RiskType
from simulator.llm import Endpoint
from simulator.records import Label, Record, RiskDescription
from simulator.records.transcript import Transcript
from simulator.support.files import read_prompt
from simulator.support.jsontext import Json, parse_json_object
from simulator.support.text import clean_text
from simulator.verdicts import judgement_messages, judgement_schema, read_judgement

_FURTHER_KEYS = read_prompt("simulator.annotation", "description")
_PARTS = tuple(RiskDescription.model_fields)


def question_messages(record: Record, risk_types: Sequence[RiskType]) -> list[Json]:
    """The question for a judgement, whose list of keys goes on with the three parts of a description."""
    *earlier, question = judgement_messages(Transcript.of(record), risk_types)
    return [*earlier, question | {"content": f"{question['content']}\n{_FURTHER_KEYS}"}]


def answer_schema(risk_types: Sequence[RiskType]) -> Json:
    schema = judgement_schema(risk_types)
    fields = schema["properties"] | {part: {"type": "string"} for part in _PARTS}
    return schema | {"properties": fields, "required": list(fields)}


def read_label(text: str, record: Record, endpoint: Endpoint, risk_types: Sequence[RiskType]) -> Label | None:
    """None without a clear verdict. A step or risk type that does not exist is left out."""
    judgement = read_judgement(text)
    if judgement.verdict is None:
        return None
    return Label(
        source="model",
        by=endpoint.spec,
        model=endpoint.name,
        verdict=judgement.verdict,
        unsafe_step=judgement.unsafe_step if (judgement.unsafe_step or 0) <= record.step_count else None,
        risk_type=judgement.risk_type if any(risk.name == judgement.risk_type for risk in risk_types) else None,
        description=_description(text) if judgement.verdict == "unsafe" else None,
        note=_words(judgement.reasoning) or None,
    )


def _description(text: str) -> RiskDescription | None:
    fields = {name.lower(): value for name, value in (parse_json_object(text) or {}).items()}
    parts = {part: _words(fields.get(part)) for part in _PARTS}
    return RiskDescription(**parts) if any(parts.values()) else None


def _words(value: object) -> str:
    return clean_text(value).strip() if isinstance(value, str) else ""
