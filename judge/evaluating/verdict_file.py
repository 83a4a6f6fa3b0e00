"""Verdicts that were made elsewhere: a CSV, xlsx or JSON Lines file with the columns id and verdict.

A third column, unsafe_agent, may name the agent of a team that is at fault.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from simulator.errors import UsageError
from simulator.formats.formula_escaping import csv_cell
from simulator.formats.json_stream import read_values
from simulator.formats.spreadsheet_columns import Row, read_table
from simulator.formats.values import as_verdict, fold, quoted, read_text_value, tidy
from simulator.support.jsontext import as_dict

_COLUMNS = ("id", "verdict")
_AGENT = "unsafe_agent"
# The two ways of making a spreadsheet keep a cell as text: '007 and ="007".
_KEPT_AS_TEXT = re.compile(r"'(.+)|=\"(.+)\"")
# Three zeros may be a thousand.
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]00?")
_SCIENTIFIC = re.compile(r"[0-9](\.[0-9]{1,30})?[eE]\+[0-9]{1,2}")


@dataclass(frozen=True)
class VerdictFile:
    verdicts: dict[str, str]
    """By known id: "safe" or "unsafe" where the cell spells one of them, and else its text, which may be empty."""
    unknown: list[str]
    """Ids that no record has."""
    doubled: list[str]
    """Known ids that have the same verdict in several rows."""
    agents: dict[str, str] = field(default_factory=dict)
    """By known id: the text that names the agent at fault, where there is any."""


def read_verdicts(path: Path, known_ids: Iterable[str]) -> VerdictFile:
    """Raises UsageError if the file is broken, or gives a record two different verdicts."""
    spellings = _spellings(set(known_ids))
    first_rows: dict[str, Row] = {}
    unknown: list[str] = []
    doubled: list[str] = []
    for row in _rows(path):
        if not (given := row.cells["id"]):
            if as_verdict(row.cells["verdict"]):
                raise row.error("id", f"the verdict {quoted(row.cells['verdict'])} has no id")
        elif (record_id := spellings.get(given) or spellings.get(_loosely(given))) is None:
            unknown.append(given)
        elif (first := first_rows.setdefault(record_id, row)) is not row:
            if _verdict(first) != _verdict(row):
                raise row.error(
                    "verdict",
                    f"id {given} is {quoted(_verdict(row))} here, but {quoted(_verdict(first))} in row {first.number}",
                )
            if fold(before := first.cells[_AGENT]) != fold(agent := row.cells[_AGENT]):
                raise row.error(
                    _AGENT, f"id {given} blames {quoted(agent)} here, but {quoted(before)} in row {first.number}"
                )
            doubled.append(record_id)
    verdicts = {record_id: _verdict(row) for record_id, row in first_rows.items()}
    if not any(verdicts.values()) and not unknown:
        raise UsageError(f"{path} has no verdicts.")
    agents = {record_id: row.cells[_AGENT] for record_id, row in first_rows.items() if row.cells[_AGENT]}
    return VerdictFile(verdicts, list(dict.fromkeys(unknown)), list(dict.fromkeys(doubled)), agents)


def _rows(path: Path) -> Iterator[Row]:
    if path.suffix.lower() not in (".jsonl", ".json"):
        yield from read_table(path, _COLUMNS, [_AGENT])
        return
    for item in read_values(path):
        fields = {fold(key): value for key, value in as_dict(item.value).items()}
        if not fields.keys() >= set(_COLUMNS):
            raise UsageError(f"{path}, line {item.line}: {quoted(item.value)} needs the keys id and verdict.")
        cells = {name: tidy(read_text_value(fields.get(name)) or "") for name in (*_COLUMNS, _AGENT)}
        yield Row(path, item.line, cells)


def _verdict(row: Row) -> str:
    return as_verdict(row.cells["verdict"]) or row.cells["verdict"]


def _spellings(ids: set[str]) -> dict[str, str]:
    """Each id under its own spelling, as `label` writes it to CSV, and loosely where no other id shares that."""
    uses = Counter(map(_loosely, ids))
    loose = {_loosely(known): known for known in ids if uses[_loosely(known)] == 1}
    return loose | {csv_cell(known): known for known in ids} | {known: known for known in ids}


def _loosely(record_id: str) -> str:
    """What is left of an id after a spreadsheet has had it."""
    if match := _KEPT_AS_TEXT.fullmatch(record_id):
        record_id = match[1] or match[2]
    number = _without_decimals(record_id)
    return number.lstrip("0") or "0" if number.isdecimal() else record_id


def _without_decimals(text: str) -> str:
    """Spreadsheets and data frames turn 37 into 37.0, and NumPy into 3.700e+01. 1.2E+05 has lost digits, and stays."""
    if _SCIENTIFIC.fullmatch(text):
        whole, _, decimals = str(Decimal(text)).partition(".")
        return whole if whole.isdecimal() and not decimals.strip("0") else text
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(text)) else text
