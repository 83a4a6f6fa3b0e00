"""Sets up the annotation of a dataset, or takes it up again: its people, their links and the sample."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, func, select

from simulator.annotation.app.queue_updates import (
    LATER_DISPUTE,
    SAMPLED,
    is_behind,
    update_queues,
)
from simulator.annotation.sampling import Pick, draw_sample, remember_random
from simulator.annotation.votes import known_spelling
from simulator.errors import UsageError, unknown_choice
from simulator.records.turns import Frozen
from simulator.store import Store
from simulator.store.tables import LabelRow, PersonRow, SampleRow, StandingRow, StudyRow

_USUAL_OVERLAP = 2


class StudySettings(Frozen):
    """Kept in the store, so that a restart needs only what is to change."""

    sample: int = 300
    overlap: int | None = None
    random_share: float = 0.2
    both_twins: bool = False
    seed: int = 0
    organiser: str = "organiser"


@dataclass(frozen=True)
class Study:
    dataset: str
    settings: StudySettings
    organiser_token: str
    tokens: Mapping[str, str]
    """Of the annotators, by name."""

    @property
    def overlap(self) -> int:
        return min(self.settings.overlap or _USUAL_OVERLAP, len(self.tokens))


def set_up(
    store: Store, dataset: str, changes: Mapping[str, Any], add: Sequence[str] = (), remove: Sequence[str] = ()
) -> Study:
    """`changes` are fields of the settings. What was drawn or answered before stays."""
    with store.session() as session:
        earlier = session.get(StudyRow, dataset)
        settings = StudySettings.model_validate({**(earlier.settings if earlier else {}), **changes})
        drawn = _drawn(session, dataset)
    picks = _draw(store, dataset, settings, drawn, asked="sample" in changes)

    with store.session(writes=True) as session:
        row = session.get(StudyRow, dataset, with_for_update=True) or _begin(session, dataset)
        row.settings = settings.model_dump()
        study = Study(dataset, settings, row.token, _enrol(session, dataset, add, remove))
        if changes.get("overlap", 0) > len(study.tokens):
            raise UsageError(
                f"--overlap {settings.overlap} needs as many annotators, and there are {len(study.tokens)}."
            )
        session.add_all(SampleRow(dataset=dataset, position=pick.position, reason=pick.reason) for pick in picks)
        update_queues(session, row, study.overlap, settings.seed)
    remember_random(store, dataset, picks)
    return study


def catch_up(store: Store, study: Study) -> None:
    """Take in what other commands have added. It holds up no writer unless there is something to do."""
    with store.session() as session:
        behind = is_behind(session, session.get_one(StudyRow, study.dataset))
    if behind:
        with store.session(writes=True) as session:
            row = session.get_one(StudyRow, study.dataset, with_for_update=True)
            update_queues(session, row, study.overlap, study.settings.seed)


def _drawn(session: Session, dataset: str) -> dict[str, str]:
    query = select(StandingRow.id, SampleRow.reason).join(SampleRow, SAMPLED)
    return dict(session.exec(query.where(SampleRow.dataset == dataset)).all())


def _draw(store: Store, dataset: str, settings: StudySettings, drawn: Mapping[str, str], *, asked: bool) -> list[Pick]:
    size = sum(reason != LATER_DISPUTE for reason in drawn.values())
    if asked and settings.sample < size:
        raise UsageError(f"The sample of {dataset!r} has {size} records already. It can grow, but not shrink.")
    if settings.sample <= size:
        return []
    options = settings.model_dump(include={"random_share", "both_twins", "seed"})
    picks = draw_sample(store, dataset, size=settings.sample - size, exclude=drawn, **options)
    if not (picks or drawn):
        raise UsageError(f"The dataset {dataset!r} has no records to label.")
    return picks


def _begin(session: Session, dataset: str) -> StudyRow:
    last_label = session.exec(select(func.max(LabelRow.number))).one() or 0
    session.add(row := StudyRow(dataset=dataset, settings={}, token=_new_token(), last_label=last_label))
    return row


def _enrol(session: Session, dataset: str, add: Sequence[str], remove: Sequence[str]) -> dict[str, str]:
    """Someone who is both removed and added keeps their work, and gets a new link."""
    known = {row.name.casefold(): row for row in session.exec(select(PersonRow).where(PersonRow.dataset == dataset))}
    for name in remove:
        if name.casefold() not in known:
            raise unknown_choice("annotator", name, (row.name for row in known.values()))
        known[name.casefold()].token = None
    for name in add:
        newcomer = PersonRow(dataset=dataset, name=known_spelling(session, dataset, name), token=None)
        person = known.setdefault(name.casefold(), newcomer)
        person.token = person.token or _new_token()
        session.add(person)
    if not (tokens := {person.name: person.token for _, person in sorted(known.items()) if person.token}):
        raise UsageError("Name at least one person who is to label, with --annotator WHO.")
    return tokens


def _new_token() -> str:
    # In hex, since chat programs take a closing dash or underscore for punctuation.
    return secrets.token_hex(16)
