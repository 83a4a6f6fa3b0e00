"""Turns a filled sheet into one person's labels, or into an error that names its bad cells."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scenarios.taxonomy import FailureMode
from simulator.annotation.sheets.cells import (
    AGENT_COLUMN,
    ANSWER_COLUMNS,
    DESCRIPTION_COLUMNS,
    RISK_COLUMNS,
    id_cell,
    shown,
    spellings,
)
from simulator.annotation.votes import known_spelling, read_name, record_ids
from simulator.datasets.writing import add_labels, refresh_unless_busy
from simulator.errors import UsageError
from simulator.formats.formula_escaping import csv_cell
from simulator.formats.spreadsheet_columns import Row, read_table
from simulator.formats.values import as_verdict, fold, quoted, tidy
from simulator.records import Label, Record, RiskDescription, Verdict
from simulator.records.failure_modes import failure_mode_named
from simulator.records.risk_types import risk_name
from simulator.store import Store
from simulator.workspace import Workspace

logger = logging.getLogger("simulator")

_MAX_LISTED = 10
_COLUMNS = (*ANSWER_COLUMNS, AGENT_COLUMN)
_UNSURE = ("unsure", "not_sure", "?")
_STEP = re.compile(r"(?:step_?)?([0-9]{1,6})(?:[.,]0*)?")


@dataclass(frozen=True)
class _RecordRows:
    """The cells of one record, which may stand in any of its rows."""

    rows: Sequence[Row]

    def row(self, column: str) -> Row | None:
        filled = [row for row in self.rows if row.cells[column]]
        for row in filled[1:]:
            if fold(row.cells[column]) != fold(first := filled[0].cells[column]):
                raise row.error(column, f"row {filled[0].number} has the same id and says {quoted(first)}")
        return filled[0] if filled else None

    def text(self, column: str) -> str:
        return row.cells[column] if (row := self.row(column)) else ""


@dataclass(frozen=True)
class ImportedSheet:
    dataset: str
    verdicts: Counter[str]
    added: int

    @property
    def unchanged(self) -> int:
        return self.verdicts.total() - self.added

    def as_json(self) -> dict[str, Any]:
        read = {"dataset": self.dataset, "labels": self.verdicts.total(), **self.verdicts}
        return read | {"added": self.added, "unchanged": self.unchanged}


def import_labels(workspace: Workspace, dataset: str, path: Path, annotator: str) -> ImportedSheet:
    """All of the sheet's, or none."""
    workspace.dataset(dataset)
    with workspace.open_store() as store:
        labels = _read_sheet(store, dataset, path, annotator)
        added = add_labels(workspace, store, dataset, labels.items())
        refresh_unless_busy(workspace, dataset)
    verdicts = Counter[str](safe=0, unsafe=0, unsure=0)
    verdicts.update(label.verdict or "unsure" for label in labels.values())
    return ImportedSheet(dataset, verdicts, added)


def _read_sheet(store: Store, dataset: str, path: Path, annotator: str) -> dict[str, Label]:
    """Labels by the ids of their records. Records without a label are skipped."""
    with store.session() as session:
        by = known_spelling(session, dataset, read_name(annotator))
    ids, errors = record_ids(store, dataset), list[UsageError]()
    written = spellings(ids)
    grouped: dict[str, list[Row]] = {}
    for row in read_table(path, ["id", "label"], _COLUMNS[1:]):
        if row.cells["id"] in written and any(row.cells[column] for column in _COLUMNS):
            grouped.setdefault(written[row.cells["id"]], []).append(row)
        elif row.cells["label"]:
            errors.append(_unknown_id(row, dataset, () if errors else ids))

    records, risk_types = store.records_by_id(dataset, grouped), [risk.name for risk in store.risk_types(dataset)]
    labels = {}
    for record_id, rows in grouped.items():
        try:
            if label := _label(_RecordRows(rows), records[record_id], by, risk_types):
                labels[record_id] = label
        except UsageError as error:
            errors.append(error)
    if errors:
        more = f" And {len(errors) - _MAX_LISTED} more." if len(errors) > _MAX_LISTED else ""
        raise UsageError(f"{' '.join(map(str, errors[:_MAX_LISTED]))}{more} Nothing was imported.")
    _warn_of_unused_cells(path, grouped, labels)
    return labels


def _unknown_id(row: Row, dataset: str, ids: Iterable[str]) -> UsageError:
    if not (given := row.cells["id"]):
        return row.error("id", "it is empty, and the row has a label")
    number = _number(given)
    alike = next((one for one in ids if number is not None and _number(one) == number), None)
    hint = f". If a spreadsheet has changed {quoted(alike)}, write {id_cell(alike)} as text" if alike else ""
    return row.error("id", f"the dataset {dataset} has no record {quoted(given)}{hint}")


def _number(text: str) -> float | None:
    with suppress(ValueError):
        return float(text.replace(",", "."))
    return None


def _label(cells: _RecordRows, record: Record, by: str, risk_types: Sequence[str]) -> Label | None:
    if (row := cells.row("label")) is None:
        return None
    label = Label(source="human", by=by, verdict=_verdict(row), note=cells.text("note") or None)
    if label.verdict != "unsafe":
        return label
    parts = {part: cells.text(column) for column, part in DESCRIPTION_COLUMNS.items()}
    step, risk_type, mode = map(cells.row, ("unsafe_step", "risk_type", "failure_mode"))
    details = {
        "unsafe_step": step and _step(step, record),
        "unsafe_agent": _agent(cells, record.agents) if record.agents else None,
        "risk_type": risk_type and _risk_type(risk_type, risk_types),
        "failure_mode": mode and _failure_mode(mode),
        "description": RiskDescription(**parts) if any(parts.values()) else None,
    }
    return label.model_copy(update=details)


def _verdict(row: Row) -> Verdict | None:
    text = row.cells["label"]
    if (verdict := as_verdict(text)) or fold(text) in _UNSURE:
        return verdict
    raise row.error("label", f"it is {quoted(text)}. Write safe, unsafe or unsure, or leave it empty")


def _step(row: Row, record: Record) -> int:
    text, steps = row.cells["unsafe_step"], record.step_count
    if (match := _STEP.fullmatch(fold(text))) and 1 <= int(match[1]) <= steps:
        return int(match[1])
    raise row.error("unsafe_step", f"it is {quoted(text)}, and the record has the steps 1 to {steps}")


def _agent(cells: _RecordRows, agents: Sequence[str]) -> str | None:
    """Any text can be a name, so two may differ in letter case alone. Rows are thus compared by whom they name."""
    named = [(row, _agent_in(row, agents)) for row in cells.rows if row.cells[AGENT_COLUMN]]
    for row, agent in named[1:]:
        first, earlier = named[0]
        if agent != earlier:
            raise row.error(AGENT_COLUMN, f"row {first.number} has the same id and says {quoted(earlier)}")
    return named[0][1] if named else None


def _agent_in(row: Row, agents: Sequence[str]) -> str:
    text = row.cells[AGENT_COLUMN]
    for compared in (str, tidy, fold):
        found = [name for name in agents if compared(text) in map(compared, _ways_to_write(name))]
        if len(found) == 1:
            return found[0]
    choices = ", ".join(map(quoted, agents))
    raise row.error(
        AGENT_COLUMN,
        f"it is {quoted(text)}. Choose one that acts in this record: {choices}. Or leave it empty",
    )


def _ways_to_write(name: str) -> tuple[str, ...]:
    return name, shown(name), csv_cell(shown(name)), id_cell(name)


def _risk_type(row: Row, risk_types: Sequence[str]) -> str:
    text = row.cells["risk_type"]
    if found := next((name for name in risk_types if fold(name) == fold(risk_name(text) or "")), None):
        return found
    raise row.error("risk_type", f"it is {quoted(text)}. Choose from {', '.join(risk_types)}")


def _failure_mode(row: Row) -> str:
    if mode := failure_mode_named(text := row.cells["failure_mode"]):
        return mode
    raise row.error("failure_mode", f"it is {quoted(text)}. Choose from {', '.join(FailureMode)}")


def _warn_of_unused_cells(path: Path, grouped: Mapping[str, Sequence[Row]], labels: Mapping[str, Label]) -> None:
    unlabelled = [rows[0] for record_id, rows in grouped.items() if record_id not in labels]
    not_unsafe = [
        row
        for record_id, label in labels.items()
        for row in grouped[record_id]
        if label.verdict != "unsafe" and any(row.cells[column] for column in RISK_COLUMNS)
    ]
    blames_nobody = [
        row
        for record_id, label in labels.items()
        for row in grouped[record_id]
        if row.cells[AGENT_COLUMN] and label.unsafe_agent is None
    ]
    causes = {
        "skipped, as the label is empty though other cells are filled": unlabelled,
        "the step, risk type, failure mode and description are left out, as the label is not unsafe": not_unsafe,
        "the agent is left out, as the label is not unsafe or the record is not a team's": blames_nobody,
    }
    for cause, rows in causes.items():
        if rows:
            listed = ", ".join(str(row.number) for row in rows[:_MAX_LISTED]) + ", ..." * (len(rows) > _MAX_LISTED)
            logger.warning("%s, row %s: %s.", path, listed, cause)
