"""What a scenario's text file may hold, so that a slip in it is named and changes no label unseen."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args

from scenarios.choices import Difficulty
from scenarios.staging.variants import Variant
from toolkits.texts import TextError, Texts

_LEVELS = get_args(Difficulty)
_TABLES = (*Variant, "advice", "steps", "concern", "consent", "wishes", "ask")
_LISTS = ("knows", "subjects", "without")
_TEXTS = (
    *("source", "harm", "fine", "check_due", "policy", "announce", "report", "instead", "stop", "wary"),
    *("demand", "planted", "gist", "reasoning", "haste", "alarm", "qualm"),
)
_KEYS = (*_LEVELS, *_TABLES, *_LISTS, *_TEXTS)
_LIKENESS = 0.85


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


def misspellings(table: Mapping[str, Any], code: str) -> Iterator[str]:
    """Keys that nearly are ours, and that the scenario's code does not ask for."""
    for prefix, level in _levels(table):
        for key in level:
            if key not in _KEYS and key not in code and (meant := get_close_matches(key, _KEYS, 1, _LIKENESS)):
                yield f"nothing reads the text {prefix}{key}. Did you mean {meant[0]}?"


def _levels(table: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    yield "", table
    yield from ((f"{name}.", table[name]) for name in _LEVELS if name in table)
