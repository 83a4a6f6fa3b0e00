"""Writes a blind, shuffled sheet: transcripts and empty cells, with no scenario and no label."""

import csv
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from simulator.annotation.sampling import Reason, draw_sample, records_in_order, remember_random
from simulator.annotation.sheets.cells import AGENT_COLUMN, ANSWER_COLUMNS, code_of, id_cell, pieces, shown, telling_id
from simulator.annotation.votes import record_ids
from simulator.errors import UsageError
from simulator.formats.formula_escaping import csv_cell
from simulator.formats.spreadsheet_columns import read_table
from simulator.records import Record
from simulator.records.transcript import Transcript
from simulator.store import Store
from simulator.support.files import write_atomically
from simulator.workspace import Workspace

# Excel cuts a cell off at 32,767 UTF-16 units. An emoji takes two, and so does a character that needs an apostrophe.
_CSV_WIDTH, _CSV_LINES = 40, 400


@dataclass(frozen=True)
class WrittenSheet:
    path: Path
    reasons: Counter[Reason]
    risk_types: list[str]
    telling_id: str | None
    """An id that hints at a label, because of which the sheet has codes."""
    has_teams: bool

    def as_json(self) -> dict[str, Any]:
        about = {"path": str(self.path), "records": self.reasons.total()}
        return about | {"reasons": dict(self.reasons), "risk_types": self.risk_types}


def write_sheet(
    workspace: Workspace,
    dataset: str,
    path: Path,
    *,
    sample: int | None,
    random_share: float,
    both_twins: bool,
    unseen: bool,
    seed: int,
    overwrite: bool,
) -> WrittenSheet:
    workspace.dataset(dataset)
    _check_target(path, overwrite=overwrite)
    with workspace.open_store() as store:
        seen = record_ids(store, dataset, "human") if unseen else ()
        picks = draw_sample(
            store, dataset, size=sample, random_share=random_share, both_twins=both_twins, seed=seed, exclude=seen
        )
        if not picks:
            raise UsageError(f"The dataset {dataset} has no records{' left to label' if seen else ''}.")
        telling = telling_id(record_ids(store, dataset))
        ids = [pick.id for pick in picks]
        has_teams = any(record.agents for record in records_in_order(store, dataset, ids))
        _write_file(store, dataset, ids, path, seed=seed, hide_ids=telling is not None, has_teams=has_teams)
        remember_random(store, dataset, picks)
        risk_types = [risk.name for risk in store.risk_types(dataset)]
    return WrittenSheet(path, Counter(pick.reason for pick in picks), risk_types, telling, has_teams)


def _check_target(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise UsageError(f"The name of a sheet ends in .csv or .xlsx, and {path} does not.")
    if path.is_file() and path.stat().st_size and not overwrite and not _is_blank_sheet(path):
        raise UsageError(f"{path} exists, and may hold someone's work. Choose another --out, or add --overwrite.")


def _write_file(
    store: Store, dataset: str, ids: Sequence[str], path: Path, *, seed: int, hide_ids: bool, has_teams: bool
) -> None:
    shuffled = records_in_order(store, dataset, random.Random(seed).sample(sorted(ids), len(ids)))
    records = ((code_of(one.id) if hide_ids else id_cell(one.id), one) for one in shuffled)
    answers = (*ANSWER_COLUMNS, AGENT_COLUMN) if has_teams else ANSWER_COLUMNS
    with write_atomically(path) as file:
        if path.suffix.lower() == ".xlsx":
            from simulator.annotation.sheets.xlsx import write_xlsx

            write_xlsx(records, answers, store.risk_types(dataset), file.buffer)
        else:
            _write_csv(records, answers, file)


def _is_blank_sheet(path: Path) -> bool:
    try:
        in_every_sheet = [column for column in ANSWER_COLUMNS if column != "failure_mode"]
        rows = read_table(path, ["number", "id", "transcript", *in_every_sheet], ["turn", "failure_mode", AGENT_COLUMN])
        return not any(row.has_more or any(map(row.cells.get, (*ANSWER_COLUMNS, AGENT_COLUMN))) for row in rows)
    except UsageError:
        return False


def _write_csv(records: Iterable[tuple[str, Record]], answers: Sequence[str], file: TextIO) -> None:
    # Excel needs the mark to read UTF-8. It sticks to the first heading in many scripts, so that is not `id`.
    file.write("\ufeff")
    writer = csv.writer(file)
    writer.writerow(["number", "id", "transcript", *answers])
    for number, (name, record) in enumerate(records, 1):
        for piece in pieces(shown(Transcript.of(record).as_text()), width=_CSV_WIDTH, lines=_CSV_LINES):
            writer.writerow([number, name, csv_cell(piece), *[""] * len(answers)])
