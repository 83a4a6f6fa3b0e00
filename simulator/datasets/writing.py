"""Writes to a dataset in the store, and keeps its records.jsonl and manifest.json in step."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simulator.datasets.tally import Tally
from simulator.errors import UsageError
from simulator.formats.jsonl import write_jsonl
from simulator.records import Label, Record
from simulator.store import Dataset, Store
from simulator.support.files import write_atomically
from simulator.version import FORMAT_VERSION, VERSION
from simulator.workspace import MANIFEST_FILE, RECORDS_FILE, STALE_FILE, DatasetBusyError, Workspace


@dataclass(frozen=True)
class Recipe:
    """What decides a dataset's records."""

    settings: dict[str, Any]
    fingerprint: dict[str, str] = field(default_factory=dict)
    release: dict[str, Any] | None = None
    """The defaults and the built-in scenarios of the release that generated them."""


class DatasetWriter:
    """Get one from `writing`."""

    def __init__(self, workspace: Workspace, store: Store, name: str) -> None:
        self.workspace, self.store, self.name = workspace, store, name
        self.dataset = store.dataset(name)
        """None until it has a record, so that a run in which all fails leaves nothing behind."""
        self.tally = Tally()
        """Of the whole dataset, once the writer has closed."""

    def create(self, recipe: Recipe, records: Iterable[Record] = ()) -> None:
        """With all of these records, or not at all."""
        self.store.create_dataset(self.name, recipe.settings, recipe.fingerprint, records, recipe.release)
        self.dataset = self.store.dataset(self.name)

    def add(self, recipe: Recipe, records: Mapping[int, Record]) -> int:
        """By position. Returns how many were new."""
        if self.dataset is None:
            self.create(recipe)
        _mark_stale(self.workspace, self.name)
        return self.store.add_records(self.name, records)


@contextmanager
def writing(workspace: Workspace, name: str) -> Iterator[DatasetWriter]:
    """Be the dataset's only writer. Its files are then written again: after an error too, if they are behind."""
    with workspace.lock(name), workspace.open_store() as store:
        writer = DatasetWriter(workspace, store, name)
        if writer.dataset is None:
            check_is_free(workspace.folder(name))
        ended_well = False
        try:
            yield writer
            ended_well = True
        finally:
            if writer.dataset and (ended_well or _may_be_behind(workspace, name)):
                writer.tally = _publish(workspace, store, writer.dataset)


def check_is_free(folder: Path) -> None:
    """For a dataset that the store lacks."""
    if folder.is_file() or any((folder / file).exists() for file in (RECORDS_FILE, MANIFEST_FILE)):
        raise UsageError(
            f"{folder} is already there, but the store has no such dataset. Move it, or use another --name."
        )


def _publish(workspace: Workspace, store: Store, dataset: Dataset) -> Tally:
    name = dataset.name
    folder, tally, revision = workspace.folder(name), Tally(), store.revision(name)
    with write_atomically(folder / RECORDS_FILE) as file:
        write_jsonl(tally.counting(store.records(name)), file)
    manifest = {
        "format_version": FORMAT_VERSION,
        "name": name,
        "written_by": f"simulator {VERSION}",
        "settings": dataset.settings,
        "fingerprint": dataset.fingerprint,
        **tally.as_json(),
    }
    with write_atomically(folder / MANIFEST_FILE) as file:
        file.write(json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")
    (folder / STALE_FILE).unlink(missing_ok=True)
    if store.revision(name) != revision:
        _mark_stale(workspace, name)
    return tally


def refresh(workspace: Workspace, name: str) -> Tally:
    """Write the dataset's files again."""
    workspace.dataset(name)
    with writing(workspace, name) as writer:
        pass
    return writer.tally


def tally_as_it_is(workspace: Workspace, name: str) -> Tally:
    if _may_be_behind(workspace, name):
        return refresh(workspace, name)
    deque((tally := Tally()).counting(workspace.records(name)), maxlen=0)
    return tally


def _may_be_behind(workspace: Workspace, name: str) -> bool:
    """Whether the dataset's files are gone or stale. With a database, another machine may have added to it."""
    folder = workspace.folder(name)
    is_there = all((folder / file).exists() for file in (RECORDS_FILE, MANIFEST_FILE))
    return not is_there or (folder / STALE_FILE).exists() or bool(workspace.db)


def refresh_unless_busy(workspace: Workspace, name: str) -> bool:
    """Another process that is writing to the dataset will refresh it when it ends."""
    try:
        refresh(workspace, name)
    except DatasetBusyError:
        return False
    return True


def _mark_stale(workspace: Workspace, name: str) -> None:
    """Put a notice beside records.jsonl, which stays there until the file has caught up with the store."""
    notice = workspace.folder(name) / STALE_FILE
    if not notice.exists():
        notice.parent.mkdir(parents=True, exist_ok=True)
        advice = f"Write it again with: python -m simulator refresh {name}{workspace.flags}"
        notice.write_text(f"The store has records or labels that {RECORDS_FILE} lacks. {advice}\n", "utf-8")


def add_labels(workspace: Workspace, store: Store, name: str, labels: Iterable[tuple[str, Label]]) -> int:
    """As `Store.add_labels`, and says that records.jsonl is behind. It needs no lock."""
    # Before, in case we are killed; and after, in case another process has published in between.
    _mark_stale(workspace, name)
    added = store.add_labels(name, labels)
    _mark_stale(workspace, name)
    return added
