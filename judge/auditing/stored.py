"""Keeps a dataset's audit beside its records, where a dataset card can quote it."""

import json
import logging

from simulator.errors import UsageError
from simulator.support.files import write_atomically
from simulator.support.jsontext import Json
from simulator.workspace import AUDIT_FILE, Workspace


def revision_of(workspace: Workspace, data: str) -> list[int] | None:
    """None unless DATA is a dataset. Take it before reading, so that what is added meanwhile outdates the audit."""
    if data not in (dataset.name for dataset in workspace.datasets()):
        return None
    with workspace.open_store() as store:
        return list(store.revision(data))


def store_audit(workspace: Workspace, name: str, figures: Json, revision: list[int]) -> None:
    path = workspace.folder(name) / AUDIT_FILE
    try:
        with write_atomically(path) as file:
            file.write(json.dumps(figures | {"revision": revision}, indent=2) + "\n")
    except (OSError, UsageError) as error:
        # A workspace that cannot be written to can still be audited.
        logging.getLogger("simulator").warning("The audit was not stored in %s: %s", path, error)
