"""Reads named columns from a CSV file or an xlsx workbook, however a spreadsheet or a person saved it."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from simulator.errors import UsageError
from simulator.formats.values import fold, quoted, tidy
from simulator.formats.workbook import is_workbook, read_workbook
from simulator.support.files import decode_text, read_bytes
from simulator.support.text import clean_text

MAX_TABLE_BYTES = 256 * 1024 * 1024
MAX_LINES_ABOVE_HEADER = 100

_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    path: Path
    number: int
    """As a spreadsheet counts: from 1, with the header and all that stands above it."""
    cells: dict[str, str]
    has_more: bool = False
    """Whether a column that was not asked for holds something."""

    def error(self, column: str, cause: str) -> UsageError:
        return UsageError(f"{self.path}, row {self.number}, column {column}: {cause}.")


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    names: list[str]


def read_table(path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows below the header that names all of `columns`, less empty ones. Cells come without outer spaces.

    The cells of an `optional` column that the file lacks are empty.
    """
    header, rows = (_from_workbook if is_workbook(path) else _from_text)(path, columns)
    places = {column: header.names.index(column) for column in (*columns, *optional) if column in header.names}
    if doubled := [column for column in places if header.names.count(column) > 1]:
        raise UsageError(f"{path}, row {header.line}: two columns are named {doubled[0]}. Rename one.")
    for number, cells in enumerate(rows, header.line + 1):
        named = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
        # Files that were joined end to end repeat the header.
        if any(cells) and any(fold(named[column]) != column for column in columns):
            has_more = sum(map(bool, cells)) > sum(map(bool, named.values()))
            yield Row(path, number, dict.fromkeys(optional, "") | named, has_more)


def _from_workbook(path: Path, columns: Sequence[str]) -> tuple[_Header, Iterable[list[str]]]:
    found: dict[str, tuple[_Header, Iterable[list[str]]]] = {}
    seen = []
    for title, rows in read_workbook(path).items():
        for number, cells in enumerate(rows[: MAX_LINES_ABOVE_HEADER + 1], 1):
            if set(columns) <= set(names := [fold(cell) for cell in cells]):
                found[title] = _Header(number, "", names), islice(rows, number, None)
                break
            seen.append(names)
    if len(found) > 1:
        raise UsageError(f"{path} has several sheets with these columns: {quoted(list(found))}. Keep one to a file.")
    if not found:
        raise _no_header(path, columns, seen)
    return found.popitem()[1]


def _from_text(path: Path, columns: Sequence[str]) -> tuple[_Header, Iterable[list[str]]]:
    # DOS tools end a file with Ctrl-Z.
    lines = io.StringIO(clean_text(_read_csv(path)).rstrip("\x1a\n"))
    # The limit is global, and by default below the length of a model's reasoning.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))
    header = _find_header(path, lines, columns)
    return header, _checked(path, lines, header)


def _read_csv(path: Path) -> str:
    data = read_bytes(path, MAX_TABLE_BYTES)
    try:
        return decode_text(data)
    except UsageError as error:
        if json.detect_encoding(data) != "utf-8":
            raise UsageError(f"{path}: {error}") from None
    # Excel's plain "CSV" is in the system's code page, and this is the commonest.
    return io.TextIOWrapper(io.BytesIO(data), "cp1252", "replace").read()


def _checked(path: Path, lines: io.StringIO, header: _Header) -> Iterator[list[str]]:
    number = header.line
    try:
        for number, cells in enumerate(_split(lines, header.delimiter), header.line + 1):
            if any(cells[len(header.names) :]):
                raise UsageError(
                    f"{path}, row {number}: it has {len(cells)} cells, and the header has {len(header.names)}. "
                    f"Put double quotes around text that holds {header.delimiter!r}."
                )
            yield cells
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
                return _Header(number, delimiter, names)
            seen.append(names)
    raise _no_header(path, columns, seen)


def _no_header(path: Path, columns: Sequence[str], seen: Iterable[list[str]]) -> UsageError:
    closest = max(filter(any, seen), key=lambda names: (len(set(columns) & set(names)), len(names)), default=None)
    found = f"The closest row has {quoted(closest)}." if closest else "The file is empty."
    return UsageError(f"{path} needs a header row with the columns {' and '.join(columns)}. {found}")
