"""A judge's verdicts on records that need no label, as a file that `score` can read."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.cases import Case, read_cases
from judge.judges.case_result import CaseResult
from simulator.errors import UsageError
from simulator.formats.formulas import csv_row
from simulator.records import Label, Record
from simulator.support.files import write_atomically

_FROM_JUDGEMENT = ("verdict", "confidence", "risk_type", "unsafe_step", "reasoning")
_COLUMNS = ("id", *_FROM_JUDGEMENT, "answer", "judge")
# A case must have a label. No judge sees it, and nothing is scored.
_STAND_IN = {"labels": (Label(source="imported", by="", verdict="safe"),), "limited_to": None}


def cases_to_label(name: str, records: Iterable[Record], *, only_unlabelled: bool) -> list[Case]:
    wanted = (record.model_copy(update=_STAND_IN) for record in records if not (only_unlabelled and record.label))
    if not (cases := read_cases(name, wanted).cases):
        raise UsageError(f"{name} has no {'unlabelled ' if only_unlabelled else ''}records.")
    return cases


def check_verdict_file(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise UsageError(f"Cannot tell the format of {path}. End its name with .csv or .jsonl.")


def write_verdicts(path: Path, judge: str, cases: Sequence[Case], results: Sequence[CaseResult]) -> None:
    """An unclear answer has a row without a verdict. A failed call has no row, so that it is not scored as wrong."""
    rows = (
        {"id": case.id}
        | {name: getattr(result.judgement, name) for name in _FROM_JUDGEMENT}
        | {"answer": result.answer, "judge": judge}
        for case, result in zip(cases, results, strict=True)
        if result.judgement
    )
    with write_atomically(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            # All text is quoted, or a spreadsheet that splits at semicolons could find a formula inside a cell.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows([_COLUMNS, *(csv_row(row[name] for name in _COLUMNS) for row in rows)])
