"""Makes a dataset of records from elsewhere, whole or not at all."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from simulator.datasets.writing import Recipe, writing
from simulator.errors import UsageError
from simulator.records import Record
from simulator.support.text import clean_text
from simulator.workspace import RECORDS_FILE, Workspace

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    name: str
    path: Path
    labels: Counter[str]
    new: int
    notes: list[str]
    """What the imported labels say of their meaning."""

    def as_json(self) -> dict[str, Any]:
        about = {"name": self.name, "path": str(self.path), "records": self.labels.total(), "new": self.new}
        return about | {"labels": dict(self.labels), "notes": self.notes}


def import_dataset(workspace: Workspace, data: str, name: str) -> Imported:
    """The same import again changes nothing, and any other under a name in use is refused."""
    path = workspace.folder(name) / RECORDS_FILE  # Refuses a bad name before a large file is read.
    records = workspace.records(data)
    # Spooled first, so that the store is locked only briefly, and never for a file that turns out to be broken.
    with TemporaryFile() as spool:
        digest, notes = _spool(records, spool, data)
        with writing(workspace, name) as writer:
            if (dataset := writer.dataset) is None:
                spool.seek(0)
                settings = {"imported_from": clean_text(Path(data).resolve().name), "sha256": digest}
                writer.create(Recipe(settings), map(Record.model_validate_json, spool))
            elif dataset.settings.get("sha256") != digest:
                raise UsageError(f"The dataset {name!r} exists and holds other records. Use another --name.")
    labels = writer.tally.labels
    return Imported(name, path, labels, labels.total() if dataset is None else 0, notes)


def _spool(records: Iterable[Record], spool: IO[bytes], data: str) -> tuple[str, list[str]]:
    digest, notes, limits = hashlib.sha256(), set[str](), set[str]()
    for record in records:
        line = record.model_dump_json().encode() + b"\n"
        spool.write(line)
        digest.update(line)
        limits.update(filter(None, [record.limited_to]))
        notes.update(label.note for label in record.labels if label.source == "imported" and label.note)
    if not spool.tell():
        raise UsageError(f"{data} holds no records.")
    for source in sorted(limits):
        logger.warning(
            "%s was exported with --label-source %s. A dataset uses the labels of all sources, "
            "so give that option again wherever you want those labels alone.",
            data,
            source,
        )
    return digest.hexdigest(), sorted(notes)
