"""Reads the values of a JSON array or of JSON Lines one at a time, so that a file of any size fits in memory."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from simulator.errors import UsageError
from simulator.support.files import open_text
from simulator.support.jsontext import is_deeper_than
from simulator.support.text import clean_json

MAX_RECORD_CHARACTERS = 32_000_000
MAX_RECORD_DEPTH = 100

_CHUNK = 256 * 1024
_LONGEST_TOKEN = len(r"\ud83d\ude00")
# Files that were joined end to end carry a byte-order mark each, and DOS tools end one with Ctrl-Z.
_GAP = re.compile(r"[\s\ufeff\x1a]*")
# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda word: None if word == "NaN" else word)


@dataclass(frozen=True)
class Located:
    value: Any
    line: int
    unit: str = "line"
    """What `line` counts."""
    array: int | None = None
    """Which of the file's top-level arrays holds it."""
    size: int = 0
    """In characters."""


def read_values(path: Path) -> Iterator[Located]:
    """The items of each top-level array, and each other top-level value. Strings come cleaned."""
    with open_text(path) as file:
        stream, array = _Stream(path, file), 0
        while stream.peek():
            if not stream.take("["):
                yield stream.value()
                stream.take(",")
                continue
            array += 1
            while not stream.take("]"):
                yield stream.value(array)
                if not stream.take(",") and stream.peek() not in ("]", ""):
                    raise stream.error("not valid JSON: a comma is missing before it")


class _Stream:
    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file = path, file
        self._text, self._at = "", 0
        self._line, self._count = 1, 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while True:
            gap = _GAP.match(self._text, self._at)
            self._advance(gap.end() if gap else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._at += 1
        return found

    def value(self, array: int | None = None) -> Located:
        if not self.peek():
            raise self.error("the file ends before its closing ], so it was cut short")
        try:
            value, end = self._decode()
            too_deep = is_deeper_than(MAX_RECORD_DEPTH, value)
        except RecursionError:
            too_deep = True
        if too_deep:
            raise self.error(f"a record can be nested at most {MAX_RECORD_DEPTH} levels deep")
        located = Located(clean_json(value), self._line, array=array, size=end - self._at)
        self._advance(end)
        self._count += 1
        return located

    def error(self, cause: str) -> UsageError:
        return UsageError(f"{self._path}, record {self._count + 1} (line {self._line}): {cause}.")

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                in_string = error.msg.startswith("Unterminated")
                if not in_string and error.pos < len(self._text) - _LONGEST_TOKEN:
                    raise self._syntax_error(error) from None
                if len(self._text) - self._at >= MAX_RECORD_CHARACTERS:
                    raise self.error(f"a record can have at most {MAX_RECORD_CHARACTERS:,} characters") from None
                if not self._read_more():
                    if in_string or error.pos >= len(self._text.rstrip()):
                        raise self.error("the file ends inside this record, so it was cut short") from None
                    raise self._syntax_error(error) from None
            except ValueError:
                raise self.error("it holds a number with too many digits") from None

    def _syntax_error(self, error: json.JSONDecodeError) -> UsageError:
        line = self._line + self._text.count("\n", self._at, error.pos)
        found = self._text[error.pos : error.pos + 20].partition("\n")[0]
        cause = error.msg.removesuffix(" at")
        return self.error(f"not valid JSON: {cause[0].lower()}{cause[1:]} on line {line}, at {found!r}")

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        # Doubling keeps the time for a long record linear.
        held = len(self._text) - self._at
        if more := self._file.read(min(max(_CHUNK, held), MAX_RECORD_CHARACTERS - held)):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
