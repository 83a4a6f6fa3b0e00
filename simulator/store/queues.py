"""What the annotation app asks about each person's queue."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import ColumnElement, update
from sqlmodel import and_, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from simulator.store.store import Store
from simulator.store.tables import AssignmentRow, SampleRow

_NUMBER, _ORDER, _ANSWERED = col(AssignmentRow.number), col(AssignmentRow.sort_key), col(AssignmentRow.answered)


@dataclass(frozen=True)
class Progress:
    answered: int = 0
    total: int = 0


@dataclass(frozen=True)
class QueuedAssignment:
    number: int
    position: int
    place: int
    """In the queue, from 1."""
    previous: int | None
    next: int | None


@dataclass(frozen=True)
class Queue:
    store: Store
    dataset: str
    annotator: str

    def progress(self) -> Progress:
        query = select(func.count().filter(_ANSWERED), func.count()).where(self._mine)
        with self.store.session() as session:
            return Progress(*session.exec(query).one())

    def assignment(self, number: int) -> QueuedAssignment | None:
        query = select(AssignmentRow.position, _ORDER).where(self._mine, number == _NUMBER)
        with self.store.session() as session:
            if (found := session.exec(query).first()) is None:
                return None
            position, key = found
            place = session.exec(select(func.count()).where(self._mine, key >= _ORDER)).one()
            previous = session.exec(self._first(key > _ORDER, backwards=True)).first()
            return QueuedAssignment(number, position, place, previous, session.exec(self._first(key < _ORDER)).first())

    def first_open(self, after: int = 0) -> int | None:
        """The next assignment without an answer, starting again from the top if there is none further on."""
        with self.store.session() as session:
            key = session.exec(select(_ORDER).where(self._mine, after == _NUMBER)).first() or 0
            later = session.exec(self._first(~_ANSWERED, key < _ORDER)).first()
            return later or session.exec(self._first(~_ANSWERED)).first()

    def positions(self, skip: int, limit: int) -> dict[int, int]:
        """By the numbers of their assignments."""
        query = select(_NUMBER, AssignmentRow.position).where(self._mine).order_by(_ORDER)
        with self.store.session() as session:
            return dict(session.exec(query.offset(skip).limit(limit)).all())

    def mark_answered(self, number: int) -> None:
        with self.store.session(writes=True) as session:
            session.exec(update(AssignmentRow).where(self._mine).filter_by(number=number).values(answered=True))

    @property
    def _mine(self) -> ColumnElement[bool]:
        return and_(AssignmentRow.dataset == self.dataset, AssignmentRow.annotator == self.annotator)

    def _first(self, *conditions: ColumnElement[bool], backwards: bool = False) -> SelectOfScalar[int]:
        return select(_NUMBER).where(self._mine, *conditions).order_by(_ORDER.desc() if backwards else _ORDER).limit(1)


def progress_of_all(store: Store, dataset: str) -> dict[str, Progress]:
    query = select(AssignmentRow.annotator, func.count().filter(_ANSWERED), func.count())
    with store.session() as session:
        rows = session.exec(query.where(AssignmentRow.dataset == dataset).group_by(AssignmentRow.annotator))
        return {name: Progress(answered, total) for name, answered, total in rows}


def awaited(store: Store, dataset: str, position: int) -> list[str]:
    """Who has yet to label the record."""
    query = select(AssignmentRow.annotator).where(AssignmentRow.dataset == dataset, AssignmentRow.position == position)
    with store.session() as session:
        return sorted(session.exec(query.where(~_ANSWERED)))


def sample_reasons(store: Store, dataset: str) -> Counter[str]:
    query = select(SampleRow.reason, func.count()).where(SampleRow.dataset == dataset).group_by(SampleRow.reason)
    with store.session() as session:
        return Counter(dict(session.exec(query).all()))
