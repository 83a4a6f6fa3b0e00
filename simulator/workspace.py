"""The folder that holds the store, and one folder of files for each dataset."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from simulator.errors import IncompleteError, UsageError, is_disk_full, unknown_choice
from simulator.formats.reading import MANIFEST_FILE, RECORDS_FILE, STALE_FILE, read_records
from simulator.llm.cache import Answers, NoAnswers
from simulator.options import DEFAULT_WORKSPACE, Place
from simulator.records import Record
from simulator.records.label import Source
from simulator.store import Dataset, Store
from simulator.store.answer_cache import AnswerCache
from simulator.store.database import lock_on_server
from simulator.store.url import parse_url, shown
from simulator.support.files import remove_partial_files
from simulator.support.text import shell_word

__all__ = ["AUDIT_FILE", "MANIFEST_FILE", "RECORDS_FILE", "RJUDGE", "STALE_FILE", "DatasetBusyError", "Workspace"]

RJUDGE = "rjudge"
AUDIT_FILE = "audit.json"

_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?")
_RESERVED = re.compile(r"rjudge|samples|store\..*", re.IGNORECASE)


class DatasetBusyError(UsageError):
    """Another process holds the dataset's lock."""


@dataclass(frozen=True)
class Workspace:
    root: Path
    db: str | None = field(default=None, repr=False)
    """The URL of a PostgreSQL database that holds the store, instead of a file in `root`."""

    @classmethod
    def at(cls, root: Place, db: str | None = None) -> "Workspace":
        return cls(Path(root), db or os.environ.get("SIMULATOR_DB") or None)

    @property
    def _store_path(self) -> Path:
        return self.root / "store.sqlite3"

    @property
    def rjudge_folder(self) -> Path:
        """Where the fetched copy of R-Judge lies. It is there whole or not at all."""
        return self.root / RJUDGE

    def open_store(self) -> Store:
        """Open the store, making it if it is new."""
        if self.db:
            return Store(self.db)
        _make_folder(self.root)
        with _needing_room(self.root):
            return Store(self._store_path)

    @property
    def _has_store(self) -> bool:
        return bool(self.db) or self._store_path.exists()

    @contextmanager
    def stored_answers(self) -> Iterator[Answers]:
        """For reading, so it makes no store."""
        with self.open_store() if self._has_store else nullcontext() as store:
            yield AnswerCache(store) if store else NoAnswers()

    @property
    def flags(self) -> str:
        """What a command in a hint needs to reach this workspace, with a space before it and no password."""
        root = "" if self.root == DEFAULT_WORKSPACE else f" --workspace {shell_word(self.root)}"
        if not self.db or self.db == os.environ.get("SIMULATOR_DB"):
            return root
        return f"{root} --db {shell_word(shown(parse_url(self.db)))}"

    def datasets(self) -> list[Dataset]:
        if not self._has_store:
            return []
        with self.open_store() as store:
            return store.datasets()

    def dataset(self, name: str) -> Dataset:
        known = {dataset.name: dataset for dataset in self.datasets()}
        if name not in known:
            raise unknown_choice("dataset", name, known)
        return known[name]

    def folder(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise UsageError(
                f"{name!r} cannot name a dataset: use up to 100 letters, digits, dots, dashes and underscores."
            )
        if _RESERVED.fullmatch(name):
            raise UsageError(f"The name {name!r} is reserved. Choose another.")
        return self.root / name

    def owns(self, path: Path) -> bool:
        """Whether the file is the store's, one that a dataset publishes, or part of the fetched R-Judge."""
        path, root = path.resolve(), self.root.resolve()
        published = path.parent.parent == root and path.name in (RECORDS_FILE, MANIFEST_FILE, STALE_FILE, AUDIT_FILE)
        fetched = path.is_relative_to(self.rjudge_folder.resolve())
        return published or fetched or (path.parent == root and path.name.startswith(self._store_path.name))

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Be the only process, on any machine, that writes to a dataset. The lock is freed if it is killed."""
        folder = self.folder(name)
        busy = DatasetBusyError(
            f"Another process is writing to the dataset {name!r}. Wait for it, or use another --name."
        )
        with lock_on_server(self.db, name) if self.db else nullcontext(True) as taken, _needing_room(folder):
            if not taken:
                raise busy
            # Also with a server: the folder may be shared with a process that uses another store.
            try:
                held = self._lock_file(name).acquire(timeout=0)
            except Timeout:
                raise busy from None
            with held:
                remove_partial_files(folder)
                yield

    @contextmanager
    def lock_rjudge(self) -> Iterator[None]:
        """Wait for any other fetch, which leaves this one nothing to do."""
        with self._lock_file(RJUDGE):
            yield

    def _lock_file(self, name: str) -> BaseFileLock:
        _make_folder(self.root / ".locks")
        return FileLock(self.root / ".locks" / name)

    def records(self, data: str, label_source: Source | None = None) -> Iterator[Record]:
        """The records of a dataset of this workspace, of the fetched `rjudge`, or else of a file or folder.

        With `label_source`, a record that this source has not decided counts as unlabelled.
        """
        records = self._records(data)
        if label_source is None:
            return records
        return (record.model_copy(update={"limited_to": label_source}) for record in records)

    def _records(self, data: str) -> Iterator[Record]:
        if data.lower() == RJUDGE:
            return self._fetched()
        names = [dataset.name for dataset in self.datasets()]
        if data in names:
            return self._stored(data)
        # Unlike Path's, these two do not raise on an unknown ~user or an overlong name.
        if os.path.exists(path := os.path.expanduser(data)):  # noqa: PTH110, PTH111
            return read_records(Path(path))
        raise unknown_choice("dataset or file", data, [*names, RJUDGE])

    def _fetched(self) -> Iterator[Record]:
        if not self.rjudge_folder.is_dir():
            command = f"python -m judge fetch rjudge{self.flags}"
            raise UsageError(f"R-Judge is not in this workspace yet. Get it with: {command}")
        return read_records(self.rjudge_folder)

    def _stored(self, name: str) -> Iterator[Record]:
        with self.open_store() as store:
            yield from store.records(name)


def _make_folder(path: Path) -> None:
    try:
        with _needing_room(path):
            path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot use {path} as a folder of the workspace: {error.strerror}.") from None


@contextmanager
def _needing_room(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if not is_disk_full(error):
            raise
        raise IncompleteError(
            f"Cannot write in {folder}: {error.strerror}. "
            "What was committed is safe, and the same command resumes once there is room."
        ) from None
