"""The tables. Every change to them needs a migration in migrations/versions."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, ForeignKeyConstraint, Index, Text, UniqueConstraint
from sqlmodel import Field, SQLModel


def _now() -> datetime:
    return datetime.now(UTC)


class DatasetRow(SQLModel, table=True):
    __tablename__ = "dataset"

    name: str = Field(primary_key=True)
    settings: dict[str, Any] = Field(sa_type=JSON)
    fingerprint: dict[str, str] = Field(sa_type=JSON)
    release: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Of a generated dataset: the format, the defaults and the built-in scenarios of the release that made it."""
    last_search: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    """Of a mined dataset: the budget and the counts of its longest finished search, for later releases."""
    wanted: int | None = None
    """How many records its latest run was to leave, so that a loss after the last of them shows too."""
    created_at: datetime = Field(default_factory=_now, sa_type=DateTime(timezone=True))


class RecordRow(SQLModel, table=True):
    """`body` is the record's JSON without its labels."""

    __tablename__ = "record"
    __table_args__ = (UniqueConstraint("dataset", "id", name="record_id"),)

    dataset: str = Field(primary_key=True, foreign_key="dataset.name")
    position: int = Field(primary_key=True)
    id: str
    body: str = Field(sa_type=Text)
    created_at: datetime = Field(default_factory=_now, sa_type=DateTime(timezone=True))


class StandingRow(SQLModel, table=True):
    """What lists and filters need of a record. It follows from the record and its labels, and changes with them."""

    __tablename__ = "standing"
    __table_args__ = (
        ForeignKeyConstraint(["dataset", "position"], ["record.dataset", "record.position"]),
        Index("standing_of_pair", "dataset", "pair"),
        Index("standing_of_label", "dataset", "label_source", "label"),
        Index("standing_of_dispute", "dataset", "dispute", "position"),
    )

    dataset: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    id: str
    pair: str
    scenario: str | None
    category: str | None
    risk_type: str | None
    risk_definition: str | None
    outcome: str | None
    label: str | None
    label_source: str | None
    dispute: str | None
    imported_verdict: str | None
    rule_verdict: str | None
    model_verdict: str | None
    reviewer_verdict: str | None


class LabelRow(SQLModel, table=True):
    """Rows are only ever added, so `number` is their order."""

    __tablename__ = "label"
    __table_args__ = (
        ForeignKeyConstraint(["dataset", "position"], ["record.dataset", "record.position"]),
        Index("label_of_record", "dataset", "position"),
    )

    number: int | None = Field(default=None, primary_key=True)
    dataset: str
    position: int
    body: str = Field(sa_type=Text)
    created_at: datetime = Field(default_factory=_now, sa_type=DateTime(timezone=True))


class AnswerRow(SQLModel, table=True):
    """What a model answered. `key` is the SHA-256 of the request."""

    __tablename__ = "answer"

    key: str = Field(primary_key=True)
    body: str = Field(sa_type=Text)
    created_at: datetime = Field(default_factory=_now, sa_type=DateTime(timezone=True))


class StudyRow(SQLModel, table=True):
    """How the organiser has set up the annotation of a dataset."""

    __tablename__ = "study"

    dataset: str = Field(primary_key=True, foreign_key="dataset.name")
    settings: dict[str, Any] = Field(sa_type=JSON)
    token: str
    """The secret in the organiser's link."""
    last_label: int
    """The number of the latest label when the study began. Disputes raised since then join the sample."""
    last_task: int = 0
    """Numbers are never used twice, so that a page left open cannot label another record."""


class PersonRow(SQLModel, table=True):
    """An annotator. `token` is the secret in their link, and None once they are removed."""

    __tablename__ = "person"

    dataset: str = Field(primary_key=True, foreign_key="dataset.name")
    name: str = Field(primary_key=True)
    token: str | None


class SampleRow(SQLModel, table=True):
    """A record that people are to label."""

    __tablename__ = "sample"
    __table_args__ = (ForeignKeyConstraint(["dataset", "position"], ["record.dataset", "record.position"]),)

    dataset: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    reason: str


class AssignmentRow(SQLModel, table=True):
    """One person's task. `answered` follows from the labels."""

    __tablename__ = "assignment"
    __table_args__ = (
        ForeignKeyConstraint(["dataset", "annotator"], ["person.dataset", "person.name"]),
        ForeignKeyConstraint(["dataset", "position"], ["sample.dataset", "sample.position"]),
        UniqueConstraint("dataset", "position", "annotator", name="assigned_once"),
        Index("assignment_in_order", "dataset", "annotator", "sort_key"),
    )

    dataset: str = Field(primary_key=True)
    annotator: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    sort_key: int
    """The order of the queue. It can change, and `number`, which is in the address of a page, cannot."""
    position: int
    answered: bool = False


class RandomPickRow(SQLModel, table=True):
    """A record that chance put before people. The quality of a dataset's labels is estimated from these alone."""

    __tablename__ = "random_pick"
    __table_args__ = (ForeignKeyConstraint(["dataset", "position"], ["record.dataset", "record.position"]),)

    dataset: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
