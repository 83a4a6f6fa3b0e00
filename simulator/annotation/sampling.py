"""Chooses the records that people or a panel look at."""

import hashlib
import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import select as select_columns
from sqlmodel import col, select

from simulator.errors import UsageError
from simulator.records import Record
from simulator.store import Store
from simulator.store.tables import DatasetRow, RandomPickRow, StandingRow

Reason = Literal["random", "unlabelled", "disputed", "rest"]
_BATCH = 200


@dataclass(frozen=True)
class Pick:
    id: str
    position: int
    reason: Reason
    passed_over: tuple[int, ...] = ()
    """Positions that chance hit just before this one, but that were drawn already. They count as random too:
    earlier samples favoured hard records, so the remainder alone would flatter the labels."""


class _Candidate(NamedTuple):
    id: str
    position: int
    pair: str
    label: str | None
    label_source: str | None
    dispute: str | None

    @property
    def reason(self) -> Reason:
        return "disputed" if self.dispute else "rest" if self.label_source else "unlabelled"


def draw_sample(
    store: Store,
    dataset: str,
    *,
    size: int | None,
    random_share: float = 0.2,
    both_twins: bool = False,
    seed: int = 0,
    exclude: Collection[str] = (),
) -> list[Pick]:
    """The random share, then unlabelled and disputed records, then others. Without a size, all that can be taken.

    `exclude` holds the ids that were drawn already. Their twins are left out too, unless `both_twins`.
    """
    if not 0 <= random_share <= 1:
        raise UsageError(f"The random share must lie between 0 and 1, such as 0.2. It is {random_share:g}.")
    if size is not None and size < 0:
        raise UsageError(f"A sample cannot have {size} records.")

    def unit(candidate: _Candidate) -> str:
        return candidate.id if both_twins else candidate.pair

    shuffled, drawn = _shuffled(store, dataset, seed), set(exclude)
    taken = {unit(candidate) for candidate in shuffled if candidate.id in drawn}
    available = len({unit(candidate) for candidate in shuffled} - taken)
    wanted = available if size is None else min(size, available)
    by_chance = math.ceil(round(wanted * random_share, 6))

    picks: list[Pick] = []
    passed_over: list[int] = []
    for candidate in shuffled:
        if len(picks) == by_chance:
            break
        if candidate.id in drawn:
            passed_over.append(candidate.position)
        elif unit(candidate) not in taken:
            taken.add(unit(candidate))
            picks.append(Pick(candidate.id, candidate.position, "random", tuple(passed_over)))
            passed_over.clear()
    for candidate in _by_need(shuffled):
        if len(picks) == wanted:
            break
        if unit(candidate) not in taken:
            taken.add(unit(candidate))
            picks.append(Pick(candidate.id, candidate.position, candidate.reason))
    return picks


def panel_sample(store: Store, dataset: str, *, size: int | None, seed: int = 0) -> list[str]:
    """Ids, first those that only a panel could label. Its labels leave the order alone, so that it can resume."""
    ranked = sorted(_shuffled(store, dataset, seed), key=lambda one: one.label_source not in (None, "model"))
    return [candidate.id for candidate in ranked[:size]]


def records_in_order(store: Store, dataset: str, ids: Sequence[str]) -> Iterator[Record]:
    for start in range(0, len(ids), _BATCH):
        batch = ids[start : start + _BATCH]
        yield from map(store.records_by_id(dataset, batch).__getitem__, batch)


def remember_random(store: Store, dataset: str, picks: Iterable[Pick]) -> None:
    positions = {
        position for pick in picks if pick.reason == "random" for position in (*pick.passed_over, pick.position)
    }
    with store.session(writes=True) as session:
        # Two commands may be remembering the same sample.
        session.get_one(DatasetRow, dataset, with_for_update={"key_share": True})
        known = set(session.exec(select(RandomPickRow.position).where(RandomPickRow.dataset == dataset)))
        session.add_all(RandomPickRow(dataset=dataset, position=position) for position in positions - known)


def _shuffled(store: Store, dataset: str, seed: int) -> list[_Candidate]:
    """By a hash of the id, so that records keep their order when the dataset grows."""
    columns: list[Any] = [getattr(StandingRow, name) for name in _Candidate._fields]
    with store.session() as session:
        rows = session.connection().execute(select_columns(*columns).where(col(StandingRow.dataset) == dataset))
        candidates = [_Candidate(*row) for row in rows]
    return sorted(candidates, key=lambda candidate: hashlib.sha256(f"{seed} {candidate.id}".encode()).digest())


def _by_need(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Of two twins, the one that a person has labelled goes first, so that a second person gets the same one.

    The reviewer's "unsafe" leads the rest: it is one model's word, with no second voice to raise a dispute.
    """
    seen = {candidate.pair for candidate in candidates if candidate.label_source == "human"}
    return sorted(
        candidates,
        key=lambda one: (
            one.reason == "rest",
            one.pair in seen and one.label_source != "human" and not one.dispute,
            (one.label_source, one.label) != ("reviewer", "unsafe"),
        ),
    )
