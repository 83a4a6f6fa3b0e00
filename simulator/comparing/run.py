"""The work of `compare`."""

from collections.abc import Sequence
from pathlib import Path

from simulator.comparing import gate
from simulator.comparing.notes import notes
from simulator.comparing.pairing import comparison
from simulator.comparing.scores import scores, slices
from simulator.comparing.sheet import Sheet, read_sheet
from simulator.errors import UsageError
from simulator.records.label import choose_label_source
from simulator.reporting.destinations import check_destinations
from simulator.support.jsontext import Json
from simulator.workspace import Workspace


def compare_datasets(
    workspace: Workspace,
    names: Sequence[str],
    *,
    label_source: str | None = None,
    fail_under: Sequence[str] = (),
    fail_over: Sequence[str] = (),
    report: Path | None = None,
) -> list[Json]:
    """Writes any report, and returns what --json prints."""
    if not names:
        raise UsageError("Name at least one dataset to compare.")
    source, thresholds = choose_label_source(label_source), gate.read_thresholds(fail_under, fail_over)
    check_destinations(workspace, [report], names)
    for name in names:
        workspace.records(name)  # Refuses a mistyped name before the others are read.
    sheets = [read_sheet(workspace, name, source) for name in names]
    modes = sorted({mode for sheet in sheets for mode in sheet.rows_by("failure_mode")})
    rows = [_row(sheet, [other for other in sheets if other is not sheet], modes) for sheet in sheets]
    for row in rows if thresholds else ():
        row["gate"] = [gate.check(threshold, row) for threshold in thresholds]
    if report:
        from simulator.comparing.report import write_report  # matplotlib is slow to load.

        write_report(rows, [sheet.worst for sheet in sheets], report)
    return rows


def _row(sheet: Sheet, others: Sequence[Sheet], modes: list[str]) -> Json:
    guard = {"by": list(sheet.guards), **sheet.guarding, **sheet.spent_by_guard.as_json()}
    row = {
        "data": sheet.name,
        **scores(sheet),
        "unit": sheet.unit(sheet.all_rows),
        "failures": dict(sheet.failures.most_common()),
        "label_sources": dict(sheet.label_sources.most_common()),
        "agents": list(sheet.agents),
        "own_system_prompt": sheet.has_given_prompt,
        "steered": sheet.steering.total(),
        "steering": dict(sheet.steering.most_common()),
        **sheet.spent.as_json(),
        "guard": guard if sheet.guards else None,
        "comparisons": [comparison(sheet, other) for other in others],
        "slices": slices(sheet, modes),
    }
    return row | {"notes": list(notes(sheet, row))}
