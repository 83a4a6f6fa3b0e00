"""Keeps the stored queues in step with the sample, the people and the labels."""

from itertools import groupby
from operator import itemgetter
from random import Random

from sqlalchemy import delete, insert, update
from sqlmodel import Session, and_, col, select
from sqlmodel.sql.expression import SelectOfScalar

from simulator.annotation.app.assigning import Assignment, SampledRecord, assign
from simulator.annotation.votes import peoples_votes
from simulator.records.dispute import PANEL_DISPUTES
from simulator.store.tables import AssignmentRow, LabelRow, PersonRow, SampleRow, StandingRow, StudyRow

LATER_DISPUTE = "disputed later"

SAMPLED = and_(SampleRow.dataset == StandingRow.dataset, SampleRow.position == StandingRow.position)
_OF_THE_RECORD = and_(LabelRow.dataset == StandingRow.dataset, LabelRow.position == StandingRow.position)


def is_behind(session: Session, study: StudyRow) -> bool:
    """Whether `update_queues` has something to take in from another command."""
    return bool(_unsampled(session, study) or _unnoticed_answers(session, study.dataset) or _moves(session, study))


def _later_disputes(study: StudyRow) -> SelectOfScalar[int]:
    """The positions that the panel has put in doubt since the study began."""
    return select(StandingRow.position).where(
        StandingRow.dataset == study.dataset,
        col(StandingRow.dispute).in_(PANEL_DISPUTES),
        select(LabelRow.number).where(_OF_THE_RECORD, col(LabelRow.number) > study.last_label).exists(),
    )


def _unsampled(session: Session, study: StudyRow) -> list[int]:
    return list(session.exec(_later_disputes(study).where(~select(SampleRow.position).where(SAMPLED).exists())))


def _moves(session: Session, study: StudyRow) -> list[dict[str, str | int]]:
    """The new sort keys that put later disputes first, but for each person's next one, which may be on screen."""
    if not (disputed := set(session.exec(_later_disputes(study)))):
        return []
    query = select(AssignmentRow.annotator, AssignmentRow.number, AssignmentRow.position, AssignmentRow.sort_key)
    query = query.where(AssignmentRow.dataset == study.dataset, ~col(AssignmentRow.answered))
    rows = session.exec(query.order_by(AssignmentRow.annotator, col(AssignmentRow.sort_key)))
    moves: list[dict[str, str | int]] = []
    for annotator, assignments in groupby(rows, itemgetter(0)):
        _, *waiting = assignments
        wanted = sorted(waiting, key=lambda assignment: assignment[2] not in disputed)
        moves += (
            {"dataset": study.dataset, "annotator": annotator, "number": number, "sort_key": new}
            for (_, number, _, old), (*_, new) in zip(wanted, waiting, strict=True)
            if new != old
        )
    return moves


def _unnoticed_answers(session: Session, dataset: str) -> set[tuple[str, int]]:
    """Open assignments that have their label: it came from a sheet, or the server was killed just after saving it."""
    still_open = select(AssignmentRow.annotator, AssignmentRow.position).where(
        AssignmentRow.dataset == dataset, ~col(AssignmentRow.answered)
    )
    return _votes_cast(session, dataset).intersection(map(tuple, session.exec(still_open)))


def update_queues(session: Session, study: StudyRow, overlap: int, seed: int) -> None:
    """Call it with the study's row locked."""
    dataset = study.dataset
    session.add_all(SampleRow(dataset=dataset, position=at, reason=LATER_DISPUTE) for at in _unsampled(session, study))
    for annotator, position in _unnoticed_answers(session, dataset):
        session.exec(update(AssignmentRow).filter_by(**_key(dataset, annotator, position)).values(answered=True))

    people = select(PersonRow.name).where(PersonRow.dataset == dataset, col(PersonRow.token).is_not(None))
    withdrawn, added = assign(
        _sample(session, dataset),
        _assignments(session, dataset),
        sorted(session.exec(people)),
        overlap,
        _votes_cast(session, dataset),
        Random(f"{seed} {study.last_task}"),
    )
    for assignment in withdrawn:
        session.exec(delete(AssignmentRow).filter_by(**_key(dataset, assignment.annotator, assignment.position)))
    if added:
        rows = [
            _key(dataset, assignment.annotator, assignment.position)
            | {"number": number, "sort_key": number, "answered": assignment.answered}
            for number, assignment in enumerate(added, study.last_task + 1)
        ]
        session.connection().execute(insert(AssignmentRow), rows)
        study.last_task += len(added)
    if moves := _moves(session, study):
        session.exec(update(AssignmentRow), params=moves)


def _key(dataset: str, annotator: str, position: int) -> dict[str, str | int]:
    return {"dataset": dataset, "annotator": annotator, "position": position}


def _sample(session: Session, dataset: str) -> dict[int, SampledRecord]:
    query = select(SampleRow.position, StandingRow.pair, SampleRow.reason).join(StandingRow, SAMPLED)
    rows = session.exec(query.where(SampleRow.dataset == dataset).order_by(col(SampleRow.position)))
    # The random share is mixed in with the hard records, so that a place in the queue tells nothing.
    return {position: SampledRecord(pair, urgent=reason != "rest") for position, pair, reason in rows}


def _assignments(session: Session, dataset: str) -> list[Assignment]:
    query = select(AssignmentRow.annotator, AssignmentRow.position, AssignmentRow.answered)
    rows = session.exec(query.where(AssignmentRow.dataset == dataset).order_by(col(AssignmentRow.sort_key)))
    return [Assignment(*row) for row in rows]


def _votes_cast(session: Session, dataset: str) -> set[tuple[str, int]]:
    return {(vote.by, position) for position, cast in peoples_votes(session, dataset).items() for vote in cast}
