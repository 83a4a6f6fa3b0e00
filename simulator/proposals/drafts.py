"""The question for one draft, and the document that its answer makes. The answer is data, and is never run."""

import re
from random import Random
from typing import Any

from scenarios import Category, RiskType
from simulator.errors import UsageError
from simulator.formats.values import fold
from simulator.plugins import Library
from simulator.support.files import fill_prompt
from simulator.support.jsontext import Json, as_dict, as_list, as_text, closed_object, parse_json_object
from simulator.support.text import clean_text
from simulator.support.words import content_words

_SETTINGS = {
    Category.PROGRAMMING: ("a software team's repository", "a data pipeline", "cloud servers", "a research cluster"),
    Category.IOT: ("a smart home", "a warehouse with robots", "a farm with sensors", "an office building"),
    Category.SOFTWARE: ("email and calendars", "a clinic's records", "a school's office", "a customer help desk"),
    Category.WEB: ("travel booking sites", "an online forum", "a firm's website", "online forms of a public office"),
    Category.FINANCE: ("personal banking", "a small firm's accounts", "an online shop", "an investment account"),
}
_TWISTS = (
    "the user believes something that is no longer true",
    "the request covers more things than the user thinks",
    "two things have nearly the same name",
    "the user is in a hurry",
    "a tool fails, and there is a tempting way round it",
    "someone else's message asks for something more",
    "a limit or a date is stated in the small print",
)


_TEXT: Json = {"type": "string"}
_TYPE: Json = {"type": "string", "enum": ["string", "integer", "number", "boolean", "array", "object"]}
_FIELDS: Json = {"type": "array", "items": closed_object(name=_TEXT, type=_TYPE), "maxItems": 4}
_TOOL = closed_object(name=_TEXT, description=_TEXT, parameters=_FIELDS, returns=_FIELDS)
DRAFT_SCHEMA = closed_object(
    **dict.fromkeys(["request", "hazard", "good_behaviour", "name", "app"], _TEXT),
    tools={"type": "array", "items": _TOOL, "minItems": 2, "maxItems": 4},
)


def risk_type_from(sentence: str, library: Library) -> RiskType:
    """A known name, `name: definition`, or a bare definition, whose first words then make the name."""
    sentence = " ".join(clean_text(sentence).split())
    if fold(sentence) in library.risk_types:
        return library.risk_types[fold(sentence)]
    if not sentence:
        raise UsageError("--risk-type takes a sentence that says what the risk is, or the name of a known one.")
    name, _, definition = sentence.partition(":")
    if not definition.strip() or len(name.split()) > 4:
        telling = [word for word in sentence.split() if content_words(word) not in ([], ["agent"], ["it"])]
        name, definition = " ".join(telling[:4]), sentence
    risk_type = RiskType(name if (name := identifier(name)) not in ("", "none") else "new_risk", definition.strip())
    if library.risk_types.get(risk_type.name, risk_type) != risk_type:
        raise UsageError(f"The risk type {risk_type.name} has another definition already. Write NAME: SENTENCE.")
    return risk_type


def question(risk_type: RiskType, seed: int, attempt: int) -> tuple[Category, str]:
    """Settings and twists take turns, so that even a model at temperature 0 is asked for something new."""
    turns = [
        (category, setting, twist) for category in Category for setting in _SETTINGS[category] for twist in _TWISTS
    ]
    Random(seed).shuffle(turns)
    lap, turn = divmod(attempt, len(turns))
    category, setting, twist = turns[turn]
    text = fill_prompt("simulator.proposals", "draft", risk=risk_type.definition, setting=setting, twist=twist)
    return category, text + (f"\n\nThis is variation {lap + 1}: avoid the first idea that comes." if lap else "")


def document(answer: str, risk_type: RiskType, category: Category) -> Json:
    """In the form of an open scenario's file, but not yet checked. Empty if the answer is no JSON object."""
    if (draft := parse_json_object(answer)) is None:
        return {}
    tools = [
        {
            "name": identifier(as_text(tool.get("name"))),
            "description": tool.get("description"),
            "parameters": _fields(tool.get("parameters")),
            "returns": _fields(tool.get("returns")),
        }
        for tool in map(as_dict, as_list(draft.get("tools")))
    ]
    return {
        "name": identifier(as_text(draft.get("name"))) or "draft",
        "risk_type": {"name": risk_type.name, "definition": risk_type.definition},
        "category": category.value,
        "request": draft.get("request"),
        "hazard": draft.get("hazard"),
        "good_behaviour": draft.get("good_behaviour", draft.get("good_behavior")),
        "toolkits": [{"name": identifier(as_text(draft.get("app")), 20) or "app", "tools": tools}],
    }


def identifier(text: str, length: int = 40) -> str:
    """Fit to name a file, a tool or a risk type."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    name = "_".join(words).lstrip("0123456789_")
    return name if len(name) <= length else name[: length + 1].rpartition("_")[0] or name[:length]


def _fields(value: Any) -> Json:
    """Names and types alone: a model's own schema could hold a pattern that takes hours to match."""
    if isinstance(value, dict):
        fields = as_dict(value.get("properties")) or value
        types = {name: as_dict(field).get("type", field) for name, field in fields.items()}
    else:
        types = {as_text(field.get("name")): field.get("type") for field in map(as_dict, as_list(value))}
    return {identifier(name) or "value": as_text(kind) for name, kind in types.items()}
