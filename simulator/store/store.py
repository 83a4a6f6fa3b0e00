"""Reads and writes datasets. Each write is one short transaction."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from sqlalchemy.exc import DatabaseError, OperationalError
from sqlmodel import Session, col, func, select

from simulator.errors import IncompleteError, UsageError
from simulator.records import Label, Record
from simulator.store.database import open_database
from simulator.store.tables import DatasetRow, LabelRow, RecordRow

_BATCH = 500
_NOT_IN_BODY = {"labels", *Record.model_computed_fields}


@dataclass(frozen=True)
class Dataset:
    name: str
    settings: dict[str, Any]
    fingerprint: dict[str, str]
    created_at: datetime
    size: int


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._engine = open_database(path)
        except DatabaseError as error:
            raise UsageError(f"Cannot open the store {path}: {error.orig}.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._engine.dispose()

    @contextmanager
    def session(self, *, writes: bool = False) -> Iterator[Session]:
        """One transaction. Never hold it across a call to a model."""
        try:
            with (
                Session(self._engine.execution_options(writes=writes), expire_on_commit=False) as session,
                session.begin(),
            ):
                yield session
        except OperationalError as error:
            raise IncompleteError(f"The store {self._path} failed: {error.orig}. What was committed is safe.") from None

    def datasets(self) -> list[Dataset]:
        with self.session() as session:
            return [
                self._describe(session, row) for row in session.exec(select(DatasetRow).order_by(DatasetRow.name)).all()
            ]

    def dataset(self, name: str) -> Dataset | None:
        with self.session() as session:
            row = session.get(DatasetRow, name)
            return self._describe(session, row) if row else None

    def _describe(self, session: Session, row: DatasetRow) -> Dataset:
        size = session.exec(select(func.count()).select_from(RecordRow).where(RecordRow.dataset == row.name)).one()
        return Dataset(row.name, row.settings, row.fingerprint, row.created_at, size)

    def create_dataset(self, name: str, settings: dict[str, Any], fingerprint: dict[str, str]) -> None:
        with self.session(writes=True) as session:
            session.add(DatasetRow(name=name, settings=settings, fingerprint=fingerprint))

    def positions(self, dataset: str) -> set[int]:
        with self.session() as session:
            return set(session.exec(select(RecordRow.position).where(RecordRow.dataset == dataset)))

    def add_record(self, dataset: str, position: int, record: Record) -> None:
        """Commit a record together with its labels."""
        with self.session(writes=True) as session:
            session.add(
                RecordRow(
                    dataset=dataset, position=position, id=record.id, body=record.model_dump_json(exclude=_NOT_IN_BODY)
                )
            )
            session.flush()
            session.add_all(
                LabelRow(dataset=dataset, position=position, body=label.model_dump_json()) for label in record.labels
            )

    def add_label(self, dataset: str, record_id: str, label: Label) -> None:
        with self.session(writes=True) as session:
            position = session.exec(
                select(RecordRow.position).where(RecordRow.dataset == dataset, RecordRow.id == record_id)
            ).one()
            session.add(LabelRow(dataset=dataset, position=position, body=label.model_dump_json()))

    def records(self, dataset: str) -> Iterator[Record]:
        """In the order of their positions, a batch at a time, with no transaction open in between."""
        after = -1
        while batch := self._batch(dataset, after):
            yield from batch.values()
            after = max(batch)

    def _batch(self, dataset: str, after: int) -> dict[int, Record]:
        with self.session() as session:
            later = select(RecordRow.position, RecordRow.body).where(
                RecordRow.dataset == dataset, RecordRow.position > after
            )
            rows = session.exec(later.order_by(col(RecordRow.position)).limit(_BATCH)).all()
            if not rows:
                return {}
            theirs = select(LabelRow.position, LabelRow.body).where(
                LabelRow.dataset == dataset, col(LabelRow.position).between(rows[0][0], rows[-1][0])
            )
            labels = defaultdict(list)
            for position, body in session.exec(theirs.order_by(col(LabelRow.position), col(LabelRow.number))):
                labels[position].append(Label.model_validate_json(body))
        return {
            position: Record.model_validate_json(body).model_copy(update={"labels": tuple(labels[position])})
            for position, body in rows
        }
