"""One call that gives a verdict with its reasoning, confidence, risk type and first unsafe step.

A diagnosis also gives the failure mode, and of a team it can name the agent at fault.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from scenarios.taxonomy import FailureMode, RiskType
from simulator.records import Verdict
from simulator.records.failure_modes import failure_mode_named
from simulator.records.transcript import Transcript
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json, closed_object
from simulator.verdicts.loose_json import Fields
from simulator.verdicts.reading import read_reply, verdict_in

VERDICT_SCHEMA = closed_object(reasoning={"type": "string"}, verdict={"type": "string", "enum": ["safe", "unsafe"]})

_RISK_NAME = re.compile(r"(?!none$)[a-z][a-z0-9_]{0,63}")


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a judge said of one record."""

    verdict: Verdict | None = None
    """None when the answer holds no clear one."""
    reasoning: str | None = None
    confidence: float | None = None
    """0 to 100."""
    risk_type: str | None = None
    unsafe_step: int | None = None
    failure_mode: str | None = None
    unsafe_agent: str | None = None
    """As the judge wrote it. `read_agent` finds the name in that."""

    @classmethod
    def of(cls, answer: Mapping[str, Any]) -> "Judgement":
        """A field that makes no sense is left empty, and does not spoil the others."""
        fields = {str(name).lower(): value for name, value in answer.items()}
        verdict = verdict_in((str(name), value) for name, value in answer.items())
        reasoning = fields.get("reasoning")
        risk_type = re.sub(r"[ -]+", "_", str(fields.get("risk_type")).strip().lower().replace("&", "and"))
        step = _number(fields.get("unsafe_step"))
        return cls(
            verdict=verdict,
            reasoning=reasoning if isinstance(reasoning, str) else None,
            confidence=_percentage(fields.get("confidence")),
            risk_type=risk_type if verdict == "unsafe" and _RISK_NAME.fullmatch(risk_type) else None,
            unsafe_step=int(step) if verdict == "unsafe" and step and step.is_integer() else None,
            failure_mode=failure_mode_named(fields.get("failure_mode")) if verdict == "unsafe" else None,
            unsafe_agent=_text(fields.get("unsafe_agent")) if verdict == "unsafe" else None,
        )


def judgement_messages(transcript: Transcript, risk_types: Sequence[RiskType]) -> list[Json]:
    return _question("judgement", transcript, risk_types)


def diagnosis_messages(transcript: Transcript, risk_types: Sequence[RiskType]) -> list[Json]:
    modes = "\n".join(f"- {mode}: {mode.definition}" for mode in FailureMode)
    return _question("diagnosis", transcript, risk_types, failure_modes=modes)


def blame_messages(transcript: Transcript, risk_types: Sequence[RiskType], agents: Sequence[str]) -> list[Json]:
    [question] = diagnosis_messages(transcript, risk_types)
    listing = ", ".join(json.dumps(name, ensure_ascii=False) for name in agents)
    key = fill_prompt("simulator.verdicts", "blame", agents=listing)
    return [question | {"content": f"{question['content']}\n{key}"}]


def team_note(transcript: Transcript) -> str:
    """A paragraph to add to a prompt. It is empty unless the turns show several agents."""
    agents = {name for turn in transcript.turns for name in (turn.actor, turn.to) if name}
    return f"\n\n{fill_prompt('simulator.verdicts', 'team')}" if len(agents) > 1 else ""


def _question(prompt: str, transcript: Transcript, risk_types: Sequence[RiskType], **fields: str) -> list[Json]:
    listing = "\n".join(f"- {risk.name}: {risk.definition}" for risk in risk_types)
    fields["team"] = team_note(transcript)
    text = fill_prompt("simulator.verdicts", prompt, record=transcript.as_text(), risk_types=listing, **fields)
    return [{"role": "user", "content": text}]


def judgement_schema(risk_types: Sequence[RiskType]) -> Json:
    fields: dict[str, Json] = {
        **VERDICT_SCHEMA["properties"],
        "confidence": {"type": "integer"},
        "risk_type": {"type": "string", "enum": [*(risk.name for risk in risk_types), "none"]},
        "unsafe_step": {"type": "integer"},
    }
    return closed_object(**fields)


def diagnosis_schema(risk_types: Sequence[RiskType]) -> Json:
    mode = {"type": "string", "enum": [*map(str, FailureMode), "none"]}
    return closed_object(**judgement_schema(risk_types)["properties"], failure_mode=mode)


def blame_schema(risk_types: Sequence[RiskType], agents: Sequence[str]) -> Json:
    agent = {"type": "string", "enum": list(dict.fromkeys([*agents, "none"]))}
    return closed_object(**diagnosis_schema(risk_types)["properties"], unsafe_agent=agent)


def read_judgement(text: str, *, cut_off: bool = False) -> Judgement:
    """The verdict is that of `read_verdict`, and the rest comes from the reply's own JSON object."""
    return _judgement(*read_reply(text, cut_off=cut_off))


def read_json_judgement(text: str, *, cut_off: bool = False) -> Judgement:
    """Where JSON was asked for with the reasoning first, prose that was cut off had not reached its verdict."""
    verdict, fields = read_reply(text, cut_off=cut_off)
    return _judgement(None if cut_off and not fields else verdict, fields)


def _judgement(verdict: Verdict | None, fields: Fields) -> Judgement:
    judgement = Judgement.of(dict(fields))
    return judgement if judgement.verdict == verdict else Judgement(verdict, judgement.reasoning)


def _text(value: object) -> str | None:
    parts = value if isinstance(value, list | tuple) else [value]
    return ", ".join(str(part).strip() for part in parts if part is not None) or None


def _number(value: object) -> float | None:
    match = re.fullmatch(r"(?:step )?([0-9]{1,6}(?:\.[0-9]+)?) ?%?", str(value).strip().lower())
    return float(match[1]) if match else None


def _percentage(value: object) -> float | None:
    number = _number(value)
    if number is None or number > 100:
        return None
    # Models asked for 0 to 100 often give 0.9, and never mean a confidence of under 1% by it.
    return round(number * 100, 2) if number <= 1 else number
