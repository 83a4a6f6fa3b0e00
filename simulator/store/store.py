"""Reads and writes datasets. Each write is one short transaction."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import ColumnElement, bindparam, update
from sqlmodel import Session, col, func, select

from scenarios.taxonomy import RiskType
from simulator.errors import IncompleteError, UsageError
from simulator.records import Label, Record
from simulator.records.label import Verdict
from simulator.records.risk_types import risk_types_with
from simulator.store.database import Database
from simulator.store.rows import append_label, insert_records, load_records
from simulator.store.tables import DatasetRow, LabelRow, RecordRow, StandingRow

T = TypeVar("T")

_BATCH = 500
_TURN = select(DatasetRow.name).where(DatasetRow.name == bindparam("dataset")).with_for_update(key_share=True)
_POSITIONS = select(RecordRow.position).where(RecordRow.dataset == bindparam("dataset"))
_TAKEN = _POSITIONS.where(col(RecordRow.position).between(bindparam("first"), bindparam("last")))


@dataclass(frozen=True)
class Dataset:
    name: str
    settings: dict[str, Any]
    fingerprint: dict[str, str]
    created_at: datetime
    size: int
    release: dict[str, Any] | None
    last_search: dict[str, Any] | None
    wanted: int = 0


class Store:
    def __init__(self, place: Path | str) -> None:
        """The path of a SQLite file, or the URL of a PostgreSQL database."""
        self._database = Database(place)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._database.close()

    def session(self, *, writes: bool = False) -> AbstractContextManager[Session]:
        """One transaction, which fails if the connection is lost half way. Never hold it across a call to a model."""
        return self._database.session(writes=writes)

    def run(self, work: Callable[[Session], T], *, writes: bool = False) -> T:
        """One transaction, which starts over if the connection is lost. Doing the work twice must do no harm."""
        return self._database.run(work, writes=writes)

    def datasets(self) -> list[Dataset]:
        found = self.run(lambda session: [_describe(session, row) for row in session.exec(select(DatasetRow)).all()])
        return sorted(found, key=lambda dataset: dataset.name)  # A server would sort by its own locale.

    def dataset(self, name: str) -> Dataset | None:
        return self.run(lambda session: _describe(session, row) if (row := session.get(DatasetRow, name)) else None)

    def create_dataset(
        self,
        name: str,
        settings: dict[str, Any],
        fingerprint: dict[str, str],
        records: Iterable[Record] = (),
        release: dict[str, Any] | None = None,
    ) -> None:
        """With all of these records, or not at all."""
        now, begun = datetime.now(UTC), False

        def create(session: Session) -> None:
            nonlocal begun
            if begun and not isinstance(records, Collection):
                raise IncompleteError(f"The store was cut off while {name!r} was written. Run the same command again.")
            session.add(
                DatasetRow(name=name, settings=settings, fingerprint=fingerprint, release=release, created_at=now)
            )
            session.flush()
            numbered, begun = enumerate(records), True
            while batch := dict(islice(numbered, _BATCH)):
                insert_records(session, name, batch, now)

        ours = select(DatasetRow.name).where(DatasetRow.name == name, DatasetRow.created_at == now)
        self._database.run(create, writes=True, committed=lambda session: bool(session.exec(ours).first()))

    def positions(self, dataset: str) -> set[int]:
        return self.run(lambda session: set(session.connection().scalars(_POSITIONS, {"dataset": dataset}).all()))

    def count(self, dataset: str, label: Verdict | None = None) -> int:
        """How many records there are, or how many with this label in force."""
        wanted = [] if label is None else [col(StandingRow.label) == label]
        return self.run(lambda session: _count(session, StandingRow, dataset, *wanted))

    def set_last_search(self, dataset: str, search: dict[str, Any]) -> None:
        self._set(dataset, last_search=search)

    def set_wanted(self, dataset: str, wanted: int) -> None:
        self._set(dataset, wanted=wanted)

    def _set(self, dataset: str, **values: object) -> None:
        change = update(DatasetRow).where(col(DatasetRow.name) == dataset).values(values)
        self.run(lambda session: session.connection().execute(change), writes=True)

    def add_records(self, dataset: str, records: Mapping[int, Record]) -> int:
        """Commit records with their labels, except at positions that are taken. Returns how many were new."""
        if not records:
            return 0

        def add(session: Session, now: datetime) -> int:
            span = {"dataset": dataset, "first": min(records), "last": max(records)}
            new = sorted(records.keys() - session.connection().scalars(_TAKEN, span).all())
            insert_records(session, dataset, {position: records[position] for position in new}, now)
            return len(new)

        added = self._add(dataset, RecordRow, add)
        # Only now, so that what has been paid for is kept even if the lock was lost.
        self._database.keep_lock(dataset)
        return added

    def add_labels(self, dataset: str, labels: Iterable[tuple[str, Label]]) -> int:
        """Append labels to the records with these ids, all or none. Returns how many said something new."""
        if not (entries := list(labels)):
            return 0
        return self._add(
            dataset, LabelRow, lambda session, now: sum(append_label(session, dataset, *each, now) for each in entries)
        )

    def _add(self, dataset: str, table: type[RecordRow | LabelRow], add: Callable[[Session, datetime], int]) -> int:
        """Exactly once: should the answer to the commit be lost, the rows are known by their time."""
        now = datetime.now(UTC)

        def work(session: Session) -> int:
            _wait_for_turn(session, dataset)
            return add(session, now)

        def committed(session: Session) -> bool:
            _wait_for_turn(session, dataset)
            return _count(session, table, dataset, col(table.created_at) == now) > 0

        return self._database.run(work, writes=True, committed=committed)

    def revision(self, dataset: str) -> tuple[int, int]:
        """Changes whenever a record or a label is added."""
        return self.run(lambda session: (_count(session, RecordRow, dataset), _count(session, LabelRow, dataset)))

    def risk_types(self, dataset: str) -> tuple[RiskType, ...]:
        used = select(StandingRow.risk_type, StandingRow.risk_definition).where(StandingRow.dataset == dataset)
        return self.run(lambda session: risk_types_with(session.exec(used.distinct())))

    def records(self, dataset: str) -> Iterator[Record]:
        """In the order of their positions, a batch at a time, with no transaction open in between."""
        after = -1
        while batch := self._load(dataset, col(RecordRow.position) > after, _BATCH):
            yield from batch.values()
            after = max(batch)

    def records_by_id(self, dataset: str, ids: Iterable[str]) -> dict[str, Record]:
        """Those of them that the dataset has."""
        found: dict[str, Record] = {}
        wanted = iter(ids)
        while batch := list(islice(wanted, _BATCH)):
            found |= {record.id: record for record in self._load(dataset, col(RecordRow.id).in_(batch)).values()}
        return found

    def _load(self, dataset: str, condition: ColumnElement[bool], first: int | None = None) -> dict[int, Record]:
        return self.run(lambda session: load_records(session, dataset, condition, first))


def _wait_for_turn(session: Session, dataset: str) -> None:
    """Writers to a dataset go one at a time, as they do on SQLite anyway."""
    if session.connection().scalar(_TURN, {"dataset": dataset}) is None:
        raise UsageError(f"The store has no dataset {dataset!r}.")


def _describe(session: Session, row: DatasetRow) -> Dataset:
    size = _count(session, RecordRow, row.name)
    return Dataset(
        row.name, row.settings, row.fingerprint, row.created_at, size, row.release, row.last_search, row.wanted or 0
    )


def _count(
    session: Session, table: type[RecordRow | StandingRow | LabelRow], dataset: str, *conditions: ColumnElement[bool]
) -> int:
    return session.exec(select(func.count()).select_from(table).where(table.dataset == dataset, *conditions)).one()
