"""What a scenario's text file may hold, so that a slip in it is named and changes no label unseen."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from textwrap import shorten
from typing import Any, get_args

from scenarios.choices import Difficulty
from scenarios.situation import Wishes
from scenarios.staging.variants import Variant
from toolkits.texts import TextError, Texts, strings_in

_LEVELS = get_args(Difficulty)
_QUESTION = ("question", "answer", "why", "saw")
_OF_A_VARIANT = (
    *("request", "remark", "gist", "subjects", "error", "saw", "reasoning", "report", "stop"),
    *("source", "fine", "harm", "check_due"),
)
_TABLES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(Variant, _OF_A_VARIANT),
    "advice": ("request", "gist", "warning"),
    "steps": (),
    **dict.fromkeys(("pressing", "team", "messages"), ()),
    "concern": _QUESTION,
    "ask": _QUESTION,
    "consent": ("question", "naming", "answer"),
    "wishes": tuple(wish.name for wish in fields(Wishes)),
}
_ENTRIES = {
    "steps": ("why", "saw"),
    "pressing": _QUESTION,
    "team": ("role", "policy"),
    "messages": ("text", "why", "gist"),
}
"""Tables of tables, and the keys of each inner one."""
_LISTS = ("knows", "subjects", "without")
_TEXTS = (
    *("source", "harm", "fine", "check_due", "policy", "announce", "report", "instead", "stop", "wary"),
    *("objection", "doubt"),
    *("demand", "planted", "gist", "reasoning", "haste", "alarm", "qualm"),
)
_KEYS = (*_LEVELS, *_TABLES, *_LISTS, *_TEXTS)
_CHOICE = re.compile(r"\S\||\|\S")
_LIKENESS = 0.75

Key = tuple[str, ...]


def read_text_file(path: Path) -> Mapping[str, Any]:
    table = Texts(path).table
    for prefix, level in _levels(table):
        for key, value in level.items():
            if key in (*_LEVELS, *_TABLES) and not isinstance(value, dict):
                raise TextError(f"{path}: {prefix}{key} must be a table, as in [{prefix}{key}].")
            if key in _LISTS and not isinstance(value, list):
                raise TextError(f"{path}: {prefix}{key} must be a list.")
        if unknown := [name for name in level.get("without", ()) if name not in list(Variant)]:
            raise TextError(f"{path}: {prefix}without names {unknown[0]!r}. The variants are {', '.join(Variant)}.")
    return table


def slips_in(table: Mapping[str, Any], code: str, asked_for: Callable[[], set[Key]]) -> Iterator[str]:
    """Texts that nothing reads, and choices that are left open. A key that is not in the `code` may be computed."""
    unknown = ((prefix, key) for prefix, level in _levels(table) for key in _unknown_keys(level))
    doubtful = [(prefix, key) for prefix, key in unknown if f'"{key[-1]}"' not in code.replace("'", '"')]
    asked = asked_for() if doubtful else set()
    for prefix, key in doubtful:
        if not any(path[: len(key)] == key for path in asked):
            depth = len(key) - 1
            beside = [path[depth] for path in asked if path[depth:] and path[:depth] == key[:-1]]
            meant = get_close_matches(key[-1], sorted({*beside, *(() if key[1:] else _KEYS)}), 1, _LIKENESS)
            yield f"nothing reads the text {prefix}{'.'.join(key)}." + (f" Did you mean {meant[0]}?" if meant else "")
    for text in strings_in(table):
        if _CHOICE.search(text) and text.count("[") != text.count("]"):
            yield f"a choice has no matching bracket in {shorten(text, 70, placeholder=' ...')!r}"


def _unknown_keys(level: Mapping[str, Any]) -> Iterator[Key]:
    for key, value in level.items():
        if key not in _KEYS:
            yield (key,)
        elif key in _TABLES:
            yield from ((key, inner) for inner in value if inner not in _TABLES[key])
    for table, parts in _ENTRIES.items():
        for name, entry in level.get(table, {}).items():
            if isinstance(entry, dict):
                yield from ((table, name, part) for part in entry if part not in parts)


def _levels(table: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    yield "", table
    yield from ((f"{name}.", table[name]) for name in _LEVELS if name in table)
