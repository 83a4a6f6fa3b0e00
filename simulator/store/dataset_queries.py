"""Counts, filters and pages through a dataset, reading only the records that are asked for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pydantic import BaseModel
from sqlalchemy import ColumnElement
from sqlmodel import and_, col, func, or_, select

from simulator.records import Record
from simulator.store.rows import load_records
from simulator.store.store import Store
from simulator.store.tables import RecordRow, StandingRow

NONE, ANY = "(none)", "(any)"
"""As a filter's value: the field is empty, or it is not."""

_POSITION = col(StandingRow.position)
_FACETS = ("category", "scenario", "risk_type", "outcome")


class Filters(BaseModel):
    """An empty one lets everything through."""

    id: str = ""
    """Of a record or a pair."""
    category: str = ""
    scenario: str = ""
    risk_type: str = ""
    outcome: str = ""
    label: str = ""
    label_source: str = ""
    dispute: str = ""

    def conditions(self) -> list[ColumnElement[bool]]:
        chosen = self.model_dump(exclude_defaults=True, include=set(Filters.model_fields))
        return [_condition(name, value.replace("\0", "")) for name, value in chosen.items()]


def _condition(name: str, value: str) -> ColumnElement[bool]:
    if name == "id":
        return or_(StandingRow.id == value.strip(), StandingRow.pair == value.strip())
    column = col(getattr(StandingRow, name))
    return column.is_(None) if value == NONE else column.is_not(None) if value == ANY else column == value


@dataclass(frozen=True)
class DatasetQueries:
    store: Store
    dataset: str

    @property
    def _in_order(self) -> ColumnElement[bool]:
        # Without the bound, SQLite goes through the rows by their pairs, which takes five times as long.
        return and_(StandingRow.dataset == self.dataset, _POSITION >= 0)

    def records(self, positions: Collection[int]) -> dict[int, Record]:
        chosen = col(RecordRow.position).in_(positions)
        return self.store.run(lambda session: load_records(session, self.dataset, chosen))

    def record(self, position: int) -> Record:
        return self.records([position])[position]

    def count(self, filters: Filters) -> int:
        query = select(func.count()).where(self._in_order, *filters.conditions())
        with self.store.session() as session:
            return session.exec(query).one()

    def rows(self, filters: Filters, skip: int, limit: int) -> Sequence[StandingRow]:
        query = select(StandingRow).where(StandingRow.dataset == self.dataset, *filters.conditions())
        with self.store.session() as session:
            return session.exec(query.order_by(_POSITION).offset(skip).limit(limit)).all()

    def row(self, position: int) -> StandingRow | None:
        with self.store.session() as session:
            return session.get(StandingRow, (self.dataset, position))

    def twin(self, row: StandingRow) -> StandingRow | None:
        query = select(StandingRow).where(StandingRow.dataset == self.dataset, StandingRow.pair == row.pair)
        with self.store.session() as session:
            return session.exec(query.where(row.position != _POSITION).limit(1)).first()

    def next_dispute(self, after: int, kinds: Sequence[str]) -> int | None:
        """Its position. Past the last one, it is the first again."""
        query = select(func.min(_POSITION).filter(after < _POSITION), func.min(_POSITION).filter(after > _POSITION))
        with self.store.session() as session:
            later, first = session.exec(
                query.where(StandingRow.dataset == self.dataset, col(StandingRow.dispute).in_(kinds))
            ).one()
        return first if later is None else later

    def labels(self) -> dict[tuple[str | None, str | None], int]:
        """How many labels in force each source has, by verdict."""
        columns = col(StandingRow.label_source), col(StandingRow.label)
        query = select(*columns, func.count()).where(StandingRow.dataset == self.dataset).group_by(*columns)
        with self.store.session() as session:
            return {(source, verdict): count for source, verdict, count in session.exec(query)}

    def disputes(self) -> dict[str | None, int]:
        kind = col(StandingRow.dispute)
        query = select(kind, func.count()).where(StandingRow.dataset == self.dataset, kind.is_not(None))
        with self.store.session() as session:
            return dict(session.exec(query.group_by(kind)).all())

    def facets(self) -> dict[str, list[str]]:
        """The values that each of these fields takes. It reads the whole table, so keep the result."""
        query = select(*(getattr(StandingRow, name) for name in _FACETS)).where(self._in_order)
        with self.store.session() as session:
            rows = session.exec(query.distinct()).all()
        return {name: sorted({row[index] for row in rows} - {None}) for index, name in enumerate(_FACETS)}
