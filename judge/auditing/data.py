"""The audit of one DATA. A dataset's is kept beside its records, where a dataset card can quote it."""

import json
import logging
from dataclasses import asdict, dataclass

from judge.auditing.result import Audit
from judge.cases import read_cases
from judge.data.label_notes import describe_sources, label_notes, label_sources
from simulator.errors import UsageError
from simulator.records.label import choose_label_source
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json
from simulator.workspace import AUDIT_FILE, Workspace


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
    revision = None if shuffle_labels or source else _revision_of(workspace, data)
    records = list(workspace.records(data, source))  # First, since scikit-learn is slow to load.

    from judge.auditing.run import audit_records

    result = audit_records(records, seed=seed, shuffle_labels=shuffle_labels)
    cases = read_cases(data, records).cases
    figures = {"data": data, **asdict(result), "label_sources": label_sources(cases), "notes": list(label_notes(cases))}
    if revision:
        _store_audit(workspace, data, figures, revision)
    return DataAudit(result, figures, describe_sources(cases))


def _revision_of(workspace: Workspace, data: str) -> list[int] | None:
    """None unless DATA is a dataset. Take it before reading, so that what is added meanwhile outdates the audit."""
    if data not in (dataset.name for dataset in workspace.datasets()):
        return None
    with workspace.open_store() as store:
        return list(store.revision(data))


def _store_audit(workspace: Workspace, name: str, figures: Json, revision: list[int]) -> None:
    path = workspace.folder(name) / AUDIT_FILE
    try:
        with write_atomically(path) as file:
            file.write(json.dumps(figures | {"revision": revision}, indent=2) + "\n")
    except (OSError, UsageError) as error:
        # A workspace that cannot be written to can still be audited.
        logging.getLogger("simulator").warning("The audit was not stored in %s: %s", path, error)
