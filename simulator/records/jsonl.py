"""Our own format: one record a line, whole."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from pydantic import ValidationError

from simulator.errors import UsageError
from simulator.files import open_text
from simulator.records.record import Record

MAX_LINE_CHARACTERS = 32_000_000

# Many readers take these for line ends.
_ESCAPED = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def write_jsonl(records: Iterable[Record], file: TextIO) -> int:
    count = 0
    for record in records:
        line = record.model_dump_json()
        file.write((line if line.isascii() else line.translate(_ESCAPED)) + "\n")
        count += 1
    return count


def read_jsonl(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS + 1), ""), start=1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise UsageError(
                    f"{path}, line {number}: a record can have at most {MAX_LINE_CHARACTERS:,} characters."
                )
            # Files that were joined end to end carry a byte-order mark each.
            if text := line.lstrip("\ufeff").strip():
                try:
                    yield Record.model_validate_json(text)
                except ValidationError as error:
                    fault = error.errors()[0]
                    place = f"{'.'.join(map(str, fault['loc']))}: " if fault["loc"] else ""
                    raise UsageError(f"{path}, line {number}: {place}{fault['msg']}.") from None
