"""Who has voted on a dataset, and for what, read without its records. Few labels are parsed."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import select as select_columns
from sqlmodel import Session, col, func, or_, select

from simulator.errors import UsageError
from simulator.formats.values import tidy
from simulator.records import Label, Verdict
from simulator.records.dispute import PEOPLES_DISPUTES, Dispute
from simulator.records.label import SOURCES, Source, by_rank, votes
from simulator.store import Store
from simulator.store.dataset_queries import DatasetQueries
from simulator.store.tables import LabelRow, PersonRow, RandomPickRow, StandingRow

_MAX_NAME = 100


class SourceVerdicts(NamedTuple):
    """The verdict of each source on a record, in the order of `SOURCES`."""

    people: Verdict | None
    imported: Verdict | None
    reviewer: Verdict | None
    rules: Verdict | None
    panel: Verdict | None

    @property
    def without_people(self) -> Verdict | None:
        """The one that would be in force."""
        others = dict(zip(SOURCES, self._replace(people=None), strict=True))
        return next((others[source] for source in by_rank(others)), None)


def peoples_votes(session: Session, dataset: str) -> dict[int, list[Label]]:
    """By position. A person's vote either puts a label in force or leaves a dispute, so two indexes find them all."""
    records = select(StandingRow.position).where(StandingRow.dataset == dataset)
    seen = records.where(StandingRow.label_source == "human").union(
        records.where(col(StandingRow.dispute).in_(PEOPLES_DISPUTES))
    )
    query = select(LabelRow.position, LabelRow.body).where(
        LabelRow.dataset == dataset, col(LabelRow.position).in_(seen)
    )
    labels = defaultdict(list)
    for position, body in session.exec(query.order_by(col(LabelRow.position), col(LabelRow.number))):
        labels[position].append(Label.model_validate_json(body))
    return {position: cast for position, found in labels.items() if (cast := votes(found, "human"))}


def labels_with_blame(session: Session, dataset: str) -> Iterator[list[Label]]:
    """Those of each record on which an agent is named, and which people have seen or the panel calls unsafe."""
    voted_on = select(StandingRow.position).where(
        StandingRow.dataset == dataset,
        or_(
            StandingRow.label_source == "human",
            col(StandingRow.dispute).in_(PEOPLES_DISPUTES),
            StandingRow.model_verdict == "unsafe",
        ),
    )
    # A label that names no agent is stored without the key.
    blamed = select(LabelRow.position).where(
        LabelRow.dataset == dataset,
        col(LabelRow.position).in_(voted_on),
        col(LabelRow.body).contains('"unsafe_agent":', autoescape=True),
    )
    query = select(LabelRow.position, LabelRow.body).where(
        LabelRow.dataset == dataset, col(LabelRow.position).in_(blamed.correlate(None))
    )
    for _, rows in groupby(session.exec(query.order_by(col(LabelRow.position), col(LabelRow.number))), itemgetter(0)):
        yield [Label.model_validate_json(body) for _, body in rows]


def count_verdicts(
    session: Session, dataset: str, *, random_only: bool = False
) -> Counter[tuple[str | None, SourceVerdicts]]:
    """How many records there are of each scenario and combination of verdicts."""
    names = ("scenario", "label_source", "label", *(f"{source}_verdict" for source in SOURCES if source != "human"))
    columns: list[Any] = [getattr(StandingRow, name) for name in names]
    query = select_columns(func.count(), *columns).where(col(StandingRow.dataset) == dataset).group_by(*columns)
    if random_only:
        drawn = select(RandomPickRow.position).where(RandomPickRow.dataset == dataset)
        query = query.where(col(StandingRow.position).in_(drawn))
    counts = Counter[tuple[str | None, SourceVerdicts]]()
    for count, scenario, source, label, *others in session.connection().execute(query):
        counts[scenario, SourceVerdicts(label if source == "human" else None, *others)] += count
    return counts


def record_ids(store: Store, dataset: str, label_source: Source | None = None) -> list[str]:
    """All of them, or those whose label in force has this source."""
    chosen = select(StandingRow.id).where(StandingRow.dataset == dataset)
    with store.session() as session:
        return list(session.exec(chosen.where(StandingRow.label_source == label_source) if label_source else chosen))


def dispute_counts(store: Store, dataset: str) -> dict[Dispute, int]:
    """The commonest first."""
    counts = DatasetQueries(store, dataset).disputes()
    return dict(Counter({Dispute(str(kind)): count for kind, count in counts.items()}).most_common())


def read_name(given: str) -> str:
    if not (0 < len(name := " ".join(tidy(given).split())) <= _MAX_NAME and name.isprintable()):
        raise UsageError(f"A person's name takes 1 to {_MAX_NAME} printable characters, unlike {name!r}.")
    return name


def known_spelling(session: Session, dataset: str, name: str) -> str:
    """That under which the person is enrolled or has voted, whatever its letter case, so that nobody has two votes."""
    known = {vote.by for cast in peoples_votes(session, dataset).values() for vote in cast}
    known.update(session.exec(select(PersonRow.name).where(PersonRow.dataset == dataset)))
    return name if name in known else min((one for one in known if one.casefold() == name.casefold()), default=name)
