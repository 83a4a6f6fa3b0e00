"""Reads named columns from a CSV file, however a spreadsheet or a person saved it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from simulator.errors import UsageError
from simulator.files import read_text
from simulator.records.values import fold, quoted, tidy
from simulator.text import clean_text

MAX_TABLE_BYTES = 256 * 1024 * 1024
MAX_LINES_ABOVE_HEADER = 100

_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    """As a spreadsheet counts: from 1, with the header and all that stands above it."""
    cells: dict[str, str]

    def error(self, column: str, cause: str) -> UsageError:
        return UsageError(f"{self.path}, row {self.number}, column {column}: {cause}.")


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    names: list[str]


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The rows below the header that names all of `columns`, less empty ones. Cells come without outer spaces."""
    # Excel's plain "CSV" is in the system's code page, and this is the commonest.
    text = clean_text(read_text(path, MAX_TABLE_BYTES, fallback="cp1252"))
    # DOS tools end a file with Ctrl-Z, and a table copied from a chat ends with a fence.
    lines = io.StringIO(text.rstrip("\x1a\n").removesuffix("\n```"))
    # The limit is global, and by default below the length of a model's reasoning.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))
    header = _find_header(path, lines, columns)
    places = {column: header.names.index(column) for column in columns}
    number = header.line
    try:
        for number, cells in enumerate(_split(lines, header.delimiter), header.line + 1):
            if any(cells[len(header.names) :]):
                raise UsageError(
                    f"{path}, row {number}: it has {len(cells)} cells, and the header has {len(header.names)}. "
                    f"Put double quotes around text that holds {header.delimiter!r}."
                )
            named = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
            # Files that were joined end to end repeat the header.
            if any(cells) and any(fold(cell) != column for column, cell in named.items()):
                yield Row(path, number, named)
    except csv.Error:
        raise UsageError(
            f'{path}, row {number + 1}: a quoted cell is not closed properly. Write a " inside such a cell as "".'
        ) from None


def _split(lines: io.StringIO, delimiter: str, *, strict: bool = True) -> Iterator[list[str]]:
    for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [tidy(cell) for cell in cells]


def _find_header(path: Path, lines: io.StringIO, columns: Sequence[str]) -> _Header:
    """Leaves `lines` at the first row. The delimiter is the one under which a line names the columns."""
    delimiters, seen = _DELIMITERS, list[list[str]]()
    for number, line in zip(range(1, MAX_LINES_ABOVE_HEADER + 2), lines, strict=False):
        if (hint := line.strip('"\n')).lower().startswith("sep=") and hint[4:5] not in ("", " ", '"'):
            delimiters = hint[4] + _DELIMITERS
            continue
        for delimiter in delimiters:
            names = [fold(cell) for cell in next(_split(io.StringIO(line), delimiter, strict=False), [])]
            if set(columns) <= set(names):
                if doubled := [column for column in columns if names.count(column) > 1]:
                    raise UsageError(f"{path}, row {number}: two columns are named {doubled[0]}. Rename one.")
                return _Header(number, delimiter, names)
            if any(names):
                seen.append(names)
    closest = max(seen, key=lambda names: (len(set(columns) & set(names)), len(names)), default=None)
    found = f"The closest row has {quoted(closest)}." if closest else "The file is empty."
    raise UsageError(f"{path} needs a header row with the columns {' and '.join(columns)}. {found}")
