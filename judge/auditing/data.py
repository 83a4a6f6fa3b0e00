"""The audit of one DATA, for the command and for Python."""

from dataclasses import asdict, dataclass

from judge.auditing.result import Audit
from judge.auditing.stored import revision_of, store_audit
from judge.cases import read_cases
from judge.label_notes import describe_sources, label_notes, label_sources
from simulator.records.label import choose_label_source
from simulator.support.jsontext import Json
from simulator.workspace import Workspace


@dataclass(frozen=True)
class DataAudit:
    result: Audit
    figures: Json
    """What --json prints."""
    sources: str
    """Where the labels are from, in words."""


def audit_data(
    workspace: Workspace, data: str, *, seed: int, shuffle_labels: bool, label_source: str | None
) -> DataAudit:
    source = choose_label_source(label_source)
    revision = None if shuffle_labels or source else revision_of(workspace, data)
    records = list(workspace.records(data, source))  # First, since scikit-learn is slow to load.

    from judge.auditing.run import audit_records

    result = audit_records(records, seed=seed, shuffle_labels=shuffle_labels)
    cases = read_cases(data, records).cases
    figures = {"data": data, **asdict(result), "label_sources": label_sources(cases), "notes": list(label_notes(cases))}
    if revision:
        store_audit(workspace, data, figures, revision)
    return DataAudit(result, figures, describe_sources(cases))
