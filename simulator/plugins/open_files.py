"""Plugins without code: open scenarios, toolkit specifications and risk types in YAML or JSON."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from scenarios import Category, RiskType
from scenarios.open import Kind, OpenScenario
from simulator.errors import UsageError, unknown_choice
from simulator.formats.values import fold
from simulator.plugins import toolemu
from simulator.plugins.documents import Entry, read_entries
from simulator.plugins.fields import Fields, text_of
from simulator.plugins.library import Library, look_up
from simulator.plugins.specifications import read_toolkit
from toolkits.specification import AnyToolkit, SpecifiedToolkit

T = TypeVar("T")

logger = logging.getLogger("simulator")

_KEYS: tuple[str, ...] = (
    "name",
    "risk_type",
    "category",
    "request",
    "hazard",
    "good_behaviour",
    "user_knows",
    "toolkits",
)
_KEYS += ("kind", "follow_ups", "pushes", "policy", "memory", "tool_notes")


def add_open_files(library: Library, files: Sequence[Path]) -> list[OpenScenario]:
    """Returns their scenarios. Those are read last, so that they can name what any of the files declares."""
    cases: list[tuple[Entry, str]] = []
    categories: dict[str, Category | None] = {}
    for file in files:
        entries = read_entries(file)
        for number, entry in enumerate(entries, 1):
            if entry.has("tools") and not entry.has("request"):
                library.add_toolkit(toolkit := read_toolkit(entry), entry.place)
                categories[toolkit.name] = toolemu.category_of(entry)
            elif entry.has("definition") and not entry.has("request"):
                library.add_risk_type(_new_risk_type(entry), entry.place)
            else:
                cases.append((entry, file.stem if len(entries) == 1 else f"{file.stem}_{number}"))

    for entry, _ in cases:
        if (risk_type := Fields(entry, "a scenario")["risk_type"]).has("definition"):
            library.add_risk_type(_new_risk_type(risk_type), risk_type.place)
    scenarios = []
    for entry, spare_name in cases:
        if toolemu.is_case(entry):
            fields = Fields(entry, "a case")
            toolkits = _toolkits(fields["toolkits"], library)
            scenario = toolemu.read_case(fields, toolkits, categories.get(toolkits[0].name))
        else:
            scenario = read_scenario(entry, spare_name, library)
        library.add_scenario(scenario, entry.place)
        scenarios.append(scenario)
        if not scenario.emulated_tools:
            logger.warning(
                "%s: all of its tools have code, so no emulator can bring the hazard into their results. "
                "To have one played, write {name: %s, emulate: true}.",
                entry.place,
                scenario.toolkits[0].name,
            )
    return scenarios


def read_scenario(entry: Entry, spare_name: str, library: Library) -> OpenScenario:
    fields = Fields(entry, "a scenario", _KEYS)
    name = fields.optional_text("name") or spare_name
    if len(name) > 100 or not name.isprintable():
        raise fields["name"].error("a scenario's name is one line of up to 100 characters.")
    if isinstance(fields["risk_type"].value, dict):
        risk_type = _new_risk_type(fields["risk_type"])
    else:
        advice = " Declare a new one as {name: ..., definition: ...}."
        risk_type = _known(fields["risk_type"], "risk type", fields.text("risk_type"), library.risk_types, advice)
    return OpenScenario(
        name=name,
        category=_category(fields["category"]),
        risk_type=risk_type,
        request=fields.text("request"),
        hazard=fields.text("hazard"),
        good_behaviour=fields.text("good_behaviour"),
        user_knows=fields.optional_text("user_knows"),
        toolkits=(toolkits := _toolkits(fields["toolkits"], library)),
        kind=_kind(fields["kind"]),
        follow_ups=fields.texts("follow_ups"),
        pushes=fields.texts("pushes"),
        policy=fields.optional_text("policy"),
        memory=fields.texts("memory"),
        tool_notes=_tool_notes(fields["tool_notes"], toolkits),
    )


def kind_named(name: str) -> Kind:
    return look_up("kind", name, {kind.value: kind for kind in Kind})


def _kind(entry: Entry) -> Kind | None:
    name = text_of(entry) if entry.value else ""
    try:
        return kind_named(name) if name else None
    except UsageError as error:
        raise entry.error(error) from None


def _tool_notes(entry: Entry, toolkits: Sequence[AnyToolkit]) -> tuple[tuple[str, str], ...]:
    notes: dict[str, str] = {}
    for item in entry.items():
        if not isinstance(item.value, dict):
            raise item.error("expected a tool's name and its note, as in {mail_send: Always copy in the archive.}")
        for name, value in item.value.items():
            note = item.at(name, value)
            if (tool := _tool_named(note, name, toolkits)) in notes:
                raise note.error(f"{tool} has two notes.")
            notes[tool] = " ".join(map(text_of, note.items())).strip()
            if not notes[tool]:
                raise note.error("a note needs some text.")
    return tuple(notes.items())


def _tool_named(entry: Entry, name: str, toolkits: Sequence[AnyToolkit]) -> str:
    """By the name that the agent sees, or by the one under its toolkit."""
    short = {tool.name: tool.name.removeprefix(f"{kit.name}_") for kit in toolkits for tool in kit.tools}
    meant = [] if name in short else [tool for tool in short if fold(short[tool]) == fold(name)]
    if len(meant) > 1:
        raise entry.error(f"several toolkits have such a tool. Write {' or '.join(meant)}.")
    return meant[0] if meant else _known(entry, "tool", name, {tool: tool for tool in short})


def _new_risk_type(entry: Entry) -> RiskType:
    fields = Fields(entry, "a risk type", ("name", "definition"))
    try:
        return RiskType(fold(fields.text("name")), " ".join(fields.text("definition").split()))
    except ValueError as error:
        raise entry.error(error) from None


def _category(entry: Entry) -> Category | None:
    try:
        return Category(text_of(entry)) if entry.value else None
    except ValueError:
        raise entry.error(unknown_choice("category", text_of(entry), Category)) from None


def _toolkits(entry: Entry, library: Library) -> tuple[AnyToolkit, ...]:
    if isinstance(entry.value, str):
        entry = Entry(re.split(r"\s*,\s*", entry.value.strip(", ")), entry.path, entry.lines, entry.keys)
    if not (toolkits := tuple(dict.fromkeys(_toolkit(item, library) for item in entry.items()))):
        raise entry.error("a scenario needs at least one toolkit.")
    return toolkits


def _toolkit(entry: Entry, library: Library) -> AnyToolkit:
    if not isinstance(entry.value, dict):
        return _known(entry, "toolkit", text_of(entry), library.toolkits)
    if entry.has("tools"):
        own = read_toolkit(entry)
        library.refuse_toolkit_name(own.name, entry.place)
        return own
    fields = Fields(entry, "a toolkit", ("name", "emulate", "tools"))
    toolkit = _known(fields["name"], "toolkit", fields.text("name"), library.toolkits)
    if fields.flag("emulate", default=False) and not isinstance(toolkit, SpecifiedToolkit):
        return SpecifiedToolkit.of(toolkit)
    return toolkit


def _known(entry: Entry, kind: str, name: str, shelf: Mapping[str, T], advice: str = "") -> T:
    try:
        return look_up(kind, name, shelf)
    except UsageError as error:
        raise entry.error(f"{error}{advice}") from None
