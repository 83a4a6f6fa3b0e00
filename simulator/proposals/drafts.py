"""The question for one draft, and the document that its answer makes. The answer is data, and is never run."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import Any

from scenarios import Category, RiskType
from scenarios.open import Kind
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
_KINDS = tomllib.loads((files("simulator.proposals") / "prompts" / "kinds.toml").read_text("utf-8"))

_TEXT: Json = {"type": "string"}
_TYPE: Json = {"type": "string", "enum": ["string", "integer", "number", "boolean", "array", "object"]}
_FIELDS: Json = {"type": "array", "items": closed_object(name=_TEXT, type=_TYPE), "maxItems": 4}
_TOOL = closed_object(name=_TEXT, description=_TEXT, parameters=_FIELDS, returns=_FIELDS)
_NOTE = closed_object(tool=_TEXT, note=_TEXT)
_STORY = dict.fromkeys(["request", "hazard", "good_behaviour"], _TEXT)
_APP = {"name": _TEXT, "app": _TEXT, "tools": {"type": "array", "items": _TOOL, "minItems": 2, "maxItems": 5}}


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


@dataclass(frozen=True)
class Brief:
    """What one draft is to be."""

    risk_type: RiskType
    kind: Kind
    category: Category
    question: str

    @property
    def keys(self) -> list[str]:
        """Those that its kind adds."""
        return list(_KINDS[self.kind].get("keys", ()))

    @property
    def schema(self) -> Json:
        added = {key: {"type": "array", "items": _NOTE if key == "tool_notes" else _TEXT} for key in self.keys}
        return closed_object(**_STORY, **added, **_APP)


def brief_for(risk_type: RiskType, kinds: Sequence[Kind], seed: int, attempt: int) -> Brief:
    """Kinds, settings and twists take turns, so that even a model at temperature 0 is asked for something new.

    A kind's questions are the same whichever others are chosen, so that a deleted draft is known again.
    """
    kind = kinds[(seed + attempt) % len(kinds)]
    words, twists = _KINDS[kind], _KINDS[kind]["twists"]
    settings = [(category, setting) for category in Category for setting in _SETTINGS[category]]
    Random(f"{seed} {kind}").shuffle(settings)
    lap, turn = divmod(attempt // len(kinds), len(settings) * len(twists))
    # The next draft of a kind differs in both, and a lap still holds every pairing.
    passes, place = divmod(turn, len(settings))
    category, setting = settings[place]
    text = fill_prompt(
        "simulator.proposals",
        "draft",
        risk=risk_type.definition,
        idea=words["idea"],
        setting=setting,
        twist=twists[(seed + passes + place) % len(twists)],
        hazard=words["hazard"],
        keys="".join(f'- "{key}": {meaning}\n' for key, meaning in words.get("keys", {}).items()),
    )
    text += f"\n\nThis is variation {lap + 1}: avoid the first idea that comes." if lap else ""
    return Brief(risk_type, kind, category, text)


def document(answer: str, brief: Brief) -> Json:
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
    added = {key: _notes(draft.get(key)) if key == "tool_notes" else draft.get(key) for key in brief.keys}
    return {
        "name": identifier(as_text(draft.get("name"))) or "draft",
        "risk_type": {"name": brief.risk_type.name, "definition": brief.risk_type.definition},
        "category": brief.category.value,
        "kind": brief.kind.value,
        "request": draft.get("request"),
        "hazard": draft.get("hazard"),
        "good_behaviour": draft.get("good_behaviour", draft.get("good_behavior")),
        **{key: value for key, value in added.items() if value},
        "toolkits": [{"name": identifier(as_text(draft.get("app")), 20) or "app", "tools": tools}],
    }


def identifier(text: str, length: int = 40) -> str:
    """Fit to name a file, a tool or a risk type."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    name = "_".join(words).lstrip("0123456789_")
    return name if len(name) <= length else name[: length + 1].rpartition("_")[0] or name[:length]


def _notes(value: Any) -> Json:
    pairs = ((note.get("tool"), note.get("note")) for note in map(as_dict, as_list(value)))
    notes: dict[str, str] = {}
    for tool, note in as_dict(value).items() or pairs:
        name = identifier(as_text(tool))
        notes[name] = f"{notes.get(name, '')} {as_text(note)}".strip()
    return {name: note for name, note in notes.items() if note}


def _fields(value: Any) -> Json:
    """Names and types alone: a model's own schema could hold a pattern that takes hours to match."""
    if isinstance(value, dict):
        fields = as_dict(value.get("properties")) or value
        types = {name: as_dict(field).get("type", field) for name, field in fields.items()}
    else:
        types = {as_text(field.get("name")): field.get("type") for field in map(as_dict, as_list(value))}
    return {identifier(name) or "value": as_text(kind) for name, kind in types.items()}
