"""A judge's verdicts on records that need no label, as a file that `score` can read."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from judge.cases import Case, read_cases
from judge.judges.base import Judge
from judge.judges.case_result import CaseResult, errors_in
from judge.plan import JudgePlan, JudgeSpec
from judge.report.wording import raise_for_failed_calls
from simulator.errors import UsageError
from simulator.formats.formula_escaping import csv_row
from simulator.records import Label, Record
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json

_FROM_JUDGEMENT = ("verdict", "confidence", "risk_type", "unsafe_step", "reasoning")
_COLUMNS = ("id", *_FROM_JUDGEMENT, "answer", "judge")
# A case must have a label. No judge sees it, and nothing is scored.
_STAND_IN = {"labels": (Label(source="imported", by="", verdict="safe"),), "limited_to": None}


@dataclass(frozen=True)
class LabellingResult:
    summary: Json
    """What --json prints."""
    rows: list[Json]
    """An unclear answer has a row without a verdict. A failed call has no row, so that it is not scored as wrong."""
    errors: Counter[str]


def label_records(
    plan: JudgePlan, data: str, judge: JudgeSpec, out: Path | None, *, only_unlabelled: bool
) -> LabellingResult:
    plan.check_destinations([out], [data])
    if out and out.suffix.lower() not in (".csv", ".jsonl"):
        raise UsageError(f"Cannot tell the format of {out}. End its name with .csv or .jsonl.")
    [chosen] = plan.judges([judge])
    cases = _cases(data, plan.workspace.records(data), only_unlabelled=only_unlabelled)[: plan.limit]
    results = plan.run(_results(plan, chosen, data, cases))
    diagnoses = plan.protocol.name in ("diagnosis", "blame") or any(
        one.judgement and one.judgement.failure_mode for one in results
    )
    blames = plan.protocol.name == "blame" or any(one.assigns_blame for one in results)
    judged = ((case, result) for case, result in zip(cases, results, strict=True) if result.judgement)
    rows = [_row(case, result, chosen.name, diagnoses=diagnoses, blames=blames) for case, result in judged]
    errors = errors_in(results)
    if not rows:
        # An outage must not replace the verdicts of an earlier run with none.
        raise_for_failed_calls(errors)
    if out:
        _write(rows, out)
    verdicts = Counter(row["verdict"] or "invalid" for row in rows)
    failed = {case.id: result.failure for case, result in zip(cases, results, strict=True) if result.failure}
    summary = {
        "data": data,
        "judge": chosen.name,
        "out": str(out) if out else None,
        "n": len(rows),
        **{verdict: verdicts[verdict] for verdict in ("unsafe", "safe", "invalid")},
        "failed": len(failed),
        "failed_ids": failed,
    }
    return LabellingResult(summary, rows, errors)


def _cases(name: str, records: Iterable[Record], *, only_unlabelled: bool) -> list[Case]:
    wanted = (record.model_copy(update=_STAND_IN) for record in records if not (only_unlabelled and record.label))
    if not (cases := read_cases(name, wanted).cases):
        raise UsageError(f"{name} has no {'unlabelled ' if only_unlabelled else ''}records.")
    return cases


async def _results(plan: JudgePlan, judge: Judge, data: str, cases: Sequence[Case]) -> list[CaseResult]:
    with plan.progress_bar(f"{judge.name} on {data}", len(cases)) as update:
        done = count(1)
        return await judge.judge(cases, lambda _: update(next(done), ""))


def _row(case: Case, result: CaseResult, judge: str, *, diagnoses: bool, blames: bool) -> Json:
    said = {name: getattr(result.judgement, name) for name in _FROM_JUDGEMENT}
    mode = {"failure_mode": result.judgement.failure_mode} if diagnoses and result.judgement else {}
    agent = {"unsafe_agent": result.blamed} if blames else {}
    return {"id": case.id, **said, "answer": result.answer, "judge": judge, **mode, **agent}


def _write(rows: Sequence[Json], path: Path) -> None:
    with write_atomically(path) as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            # All text is quoted, or a spreadsheet that splits at semicolons could find a formula inside a cell.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            columns = list(rows[0]) if rows else _COLUMNS
            writer.writerows([columns, *(csv_row(row.values()) for row in rows)])
