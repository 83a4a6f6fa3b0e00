"""Turns records and labels into rows and back, and keeps the standing table in step with them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import PydanticSerializationError
from sqlalchemy import ColumnElement, insert
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, SQLModel, col, select

from simulator.errors import UsageError
from simulator.formats.values import quoted
from simulator.records import Label, Record
from simulator.records.dispute import dispute_of
from simulator.records.label import SOURCES, in_force, latest, majority
from simulator.store.tables import LabelRow, RecordRow, StandingRow
from simulator.support.text import clean_json

ModelT = TypeVar("ModelT", bound=BaseModel)

# An entry of a PostgreSQL index holds 2,704 bytes, and a character takes up to four.
_MAX_CHARACTERS = {"id": 500, "pair": 600}
_NOT_IN_BODY = {"labels", "limited_to", *Record.model_computed_fields}
_COPIED = ("id", "pair", "scenario", "category", "risk_type", "risk_definition")
_INSERTS = {table: insert(table) for table in (RecordRow, StandingRow, LabelRow)}


def insert_records(session: Session, dataset: str, records: Mapping[int, Record], now: datetime) -> None:
    rows: dict[type[SQLModel], list[dict[str, Any]]] = defaultdict(list)
    for position, given in records.items():
        key = {"dataset": dataset, "position": position}
        record, body = _storable(given, _NOT_IN_BODY)
        copied = {name: getattr(record, name) for name in _COPIED}
        if any(value and "\0" in value for value in copied.values()):
            # The body must say what the columns say.
            copied = clean_json(copied)
            record, body = _storable(record.model_copy(update=copied), _NOT_IN_BODY)
        for name, limit in _MAX_CHARACTERS.items():
            if len(copied[name]) > limit:
                raise UsageError(f"The {name} {quoted(copied[name])} is too long: it can have {limit} characters.")
        rows[RecordRow].append(key | {"id": record.id, "body": body, "created_at": now})
        rows[StandingRow].append(key | copied | _standing(record.labels))
        rows[LabelRow] += (key | {"body": _storable(label)[1], "created_at": now} for label in record.labels)
    try:
        for table, statement in _INSERTS.items():
            if rows[table]:
                session.connection().execute(statement, rows[table])
    except IntegrityError:
        raise UsageError(f"The dataset {dataset!r} cannot have two records with the same id.") from None


def load_records(
    session: Session, dataset: str, condition: ColumnElement[bool], first: int | None = None
) -> dict[int, Record]:
    """By position, and in its order: all that meet the condition, or the first so many."""
    chosen = select(RecordRow.position, RecordRow.body).where(RecordRow.dataset == dataset, condition)
    if first is not None:
        # Only then, since for an ORDER BY SQLite walks the whole dataset rather than look ids up.
        chosen = chosen.order_by(col(RecordRow.position)).limit(first)
    bodies = dict(sorted(session.exec(chosen)))
    labels = _labels(session, dataset, list(bodies))
    return {
        position: Record.model_validate_json(body).model_copy(update={"labels": tuple(labels[position])})
        for position, body in bodies.items()
    }


def append_label(session: Session, dataset: str, record_id: str, label: Label, now: datetime) -> bool:
    """Whether it said something new."""
    position = session.exec(
        select(RecordRow.position).where(RecordRow.dataset == dataset, RecordRow.id == record_id)
    ).first()
    if position is None:
        raise UsageError(f"The dataset {dataset!r} has no record with the id {record_id!r}.")
    standing = session.get_one(StandingRow, (dataset, position), with_for_update=True)
    label, labels = _storable(label)[0], _labels(session, dataset, [position])[position]
    earlier = max((index for index, old in enumerate(labels) if old.voice == label.voice), default=None)
    if earlier is not None and labels[earlier].says_the_same_as(label):
        return False
    label = label.model_copy(update={"at": now, "replaces": earlier})
    session.add(LabelRow(dataset=dataset, position=position, body=label.model_dump_json(), created_at=now))
    standing.sqlmodel_update(_standing([*labels, label]))
    return True


def _storable(model: ModelT, exclude: set[str] | None = None) -> tuple[ModelT, str]:
    """The model without lone surrogates, and its JSON. What a plugin's code wrote is first cleaned here."""
    try:
        return model, model.model_dump_json(exclude=exclude)
    except PydanticSerializationError:
        plain = json.loads(json.dumps(model.model_dump(exclude_computed_fields=True), default=str))
        model = model.model_validate(clean_json(plain))
        return model, model.model_dump_json(exclude=exclude)


def _labels(session: Session, dataset: str, positions: Sequence[int]) -> dict[int, list[Label]]:
    theirs = select(LabelRow.position, LabelRow.body).where(
        LabelRow.dataset == dataset, col(LabelRow.position).in_(positions)
    )
    labels = defaultdict(list)
    for position, body in session.exec(theirs.order_by(col(LabelRow.position), col(LabelRow.number))):
        labels[position].append(Label.model_validate_json(body))
    return labels


def _standing(labels: Sequence[Label]) -> dict[str, str | None]:
    label, rule = in_force(labels), latest(labels, "rule")
    return {
        "label": _verdict(label),
        "label_source": label.source if label else None,
        "outcome": rule.outcome if rule else None,
        "dispute": dispute_of(labels),
        **{f"{source}_verdict": _verdict(majority(labels, source)) for source in SOURCES if source != "human"},
    }


def _verdict(label: Label | None) -> str | None:
    return label.verdict if label else None
