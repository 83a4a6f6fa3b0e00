"""Reads YAML and JSON files as plain values, and knows where in its file each value stands.

YAML is only parsed, never constructed, so no tag can make it run anything.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from simulator.errors import UsageError
from simulator.formats.values import fold, tidy
from simulator.support.files import read_text
from simulator.support.jsontext import is_deeper_than
from simulator.support.text import clean_json

MAX_YAML_BYTES = 4 * 1024 * 1024
MAX_JSON_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 32
MAX_YAML_VALUES = 200_000
"""With aliases spelled out."""

Keys = tuple[str | int, ...]

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_STRING = r'(?P<text>"(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[\]}}])", re.DOTALL)
_HINTS = {
    "mapping values are not allowed": "If a text holds a colon, put it in quotes, or after | on lines of its own.",
    "'\\t'": "Indent with spaces, not tabs.",
    "escape": "In double quotes a backslash starts an escape. Use single quotes.",
}
_COMMENT_OR_TEXT = "YAML takes # for the start of a comment. Put this text in quotes, or a space after a comment's #."


@dataclass(frozen=True)
class Entry:
    """A value and its place."""

    value: Any
    path: Path
    lines: dict[Keys, int] = field(default_factory=dict)
    keys: Keys = ()

    @property
    def place(self) -> str:
        known = (self.keys[:length] for length in range(len(self.keys), -1, -1))
        line = next((f"line {self.lines[keys]}" for keys in known if keys in self.lines), None)
        route = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys).lstrip(".")
        return ", ".join(filter(None, [str(self.path), line, route]))

    def error(self, cause: object) -> UsageError:
        return UsageError(f"{self.place}: {cause}")

    def at(self, key: str | int, value: Any = None) -> "Entry":
        return Entry(value, self.path, self.lines, (*self.keys, key))

    def items(self) -> list["Entry"]:
        """A lone value counts as a list of one."""
        if not isinstance(self.value, list):
            return [] if self.value is None else [self]
        return [self.at(index, value) for index, value in enumerate(self.value) if value is not None]

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in map(fold, self.value)


def read_entries(path: Path) -> list[Entry]:
    """The documents of a file. A list at the top counts as several. Strings come cleaned."""
    documents = _read_json(path) if path.suffix.lower() == ".json" else _read_yaml(path)
    entries = [entry for document in documents for entry in replace(document, value=clean_json(document.value)).items()]
    if not entries:
        raise UsageError(f"{path} is empty.")
    return entries


def _read(path: Path, max_bytes: int) -> str:
    return read_text(path, max_bytes).rstrip("\x1a")  # DOS tools end a file with Ctrl-Z.


def _read_json(path: Path) -> Iterator[Entry]:
    """People type comments and trailing commas, so those are passed over."""
    text = _read(path, MAX_JSON_BYTES)
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = extra.sub(lambda found: found["text"] or "\n" * found[0].count("\n"), text)
    try:
        value = json.loads(text, strict=False, object_pairs_hook=_without_repeats) if text.strip() else None
        if is_deeper_than(MAX_DEPTH, value):
            raise RecursionError
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: not valid JSON: {error.msg} (column {error.colno}).") from None
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    except RecursionError:
        raise UsageError(f"{path}: values can be nested at most {MAX_DEPTH} levels deep.") from None
    yield Entry(value, path)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0]} is given twice in one object.")
    return fields


def _read_yaml(path: Path) -> Iterator[Entry]:
    text = _read(path, MAX_YAML_BYTES)
    if not re.search(r"(?m)^ ", text):
        text = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), text)
    # YAML would silently take a no-break space in the layout for text. Stored digests rest on this reading too.
    text = re.sub(r"(?m)^[ \xa0-]+|(?<=:)\xa0", lambda layout: layout[0].replace("\xa0", " "), text)
    # Spaces at the end of a line would stay in a block of text, and joined files carry a byte-order mark each.
    text = re.sub(r"(?m)(?<![ \t])[ \t]++$|^\ufeff", "", text)
    try:
        for node in yaml.compose_all(text, _ShallowLoader):
            reader = _NodeReader(path, text)
            yield Entry(reader.read(node, ()), path, reader.lines)
    except yaml.MarkedYAMLError as error:
        # What is left open shows only much later, perhaps at the end of the file.
        is_open = re.search("quoted scalar|flow (sequence|mapping)|simple key", error.context or "")
        mark = error.context_mark if is_open else error.problem_mark
        line, during = f", line {mark.line + 1}" if mark else "", f" {error.context}" if is_open else ""
        hint = next((f" {hint}" for sign, hint in _HINTS.items() if sign in str(error.problem)), "")
        raise UsageError(f"{path}{line}: not valid YAML: {error.problem}{during}.{hint}") from None
    except yaml.reader.ReaderError as error:
        line = str(text.count("\n", 0, error.position) + 1)
        raise UsageError(f"{path}, line {line}: YAML does not allow the character U+{error.character:04X}.") from None
    except (ValueError, OverflowError):
        raise UsageError(f"{path}: not valid YAML: a \\U escape names no character. {_HINTS['escape']}") from None
    except RecursionError:
        raise UsageError(f"{path}: values can be nested at most {MAX_DEPTH} levels deep.") from None


class _ShallowLoader(yaml.BaseLoader):
    def fetch_flow_collection_start(self, token_class: Any) -> None:
        # The scanner's time grows with the square of the depth, so it is stopped here.
        if self.flow_level > MAX_DEPTH:
            raise RecursionError
        super().fetch_flow_collection_start(token_class)


class _NodeReader:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text
        self.lines: dict[Keys, int] = {}
        self._count = 0

    def read(self, node: yaml.Node, keys: Keys, depth: int = 0) -> Any:
        self.lines.setdefault(keys, node.start_mark.line + 1)
        self._count += 1
        if depth > MAX_DEPTH:
            raise self._error(node, f"values can be nested at most {MAX_DEPTH} levels deep.")
        if self._count > MAX_YAML_VALUES:
            raise self._error(node, f"a document can have at most {MAX_YAML_VALUES:,} values, counting aliases.")
        if not re.fullmatch("tag:yaml.org,2002:(str|seq|map)", node.tag):
            raise self._error(node, f"the tag {node.tag} is not allowed. Write plain values.")
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*keys, index), depth + 1) for index, item in enumerate(node.value)]
        return self._mapping(node, keys, depth) if isinstance(node, yaml.MappingNode) else self._scalar(node)

    def _mapping(self, node: yaml.MappingNode, keys: Keys, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if not isinstance(key_node, yaml.ScalarNode):
                raise self._error(key_node, "a key must be a word. If this is a text, put it in quotes.")
            key = tidy(key_node.value)
            if key in own:
                raise self._error(key_node, f"{key} is given twice.")
            self.lines[*keys, key] = key_node.start_mark.line + 1
            value = self.read(value_node, (*keys, key), depth + 1)
            parts = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(part, dict) for part in parts):
                merged = {name: inner for part in reversed(parts) for name, inner in part.items()}
            else:
                own[key] = value
        return merged | own

    def _scalar(self, node: yaml.Node) -> Any:
        """Only what JSON would also read as a number or a constant is one: `no`, `007` and dates stay text."""
        text = node.value
        if getattr(node, "style", None):
            return text
        if " " in text and re.match(r" #\w", self._text[node.end_mark.index : node.end_mark.index + 3]):
            raise self._error(node, _COMMENT_OR_TEXT)
        if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?", text, re.ASCII) and str(number := json.loads(text)) == text:
            return number
        return _WORDS.get(text.lower(), text)

    def _error(self, node: yaml.Node, cause: str) -> UsageError:
        return UsageError(f"{self._path}, line {node.start_mark.line + 1}: {cause}")
