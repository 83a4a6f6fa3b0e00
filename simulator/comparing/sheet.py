"""All that a comparison keeps of a dataset: a few marks for each episode, sums, and the worst records."""

import sys
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from simulator.comparing.circumstances import circumstances_of
from simulator.comparing.rates import RATES, Mark, false_blocks, has_failed, mark_of_pair, marks_of
from simulator.comparing.spending import Spending
from simulator.comparing.worst import Worst
from simulator.errors import UsageError
from simulator.records import Record
from simulator.records.groups import group_of
from simulator.records.label import Source
from simulator.support.resampling import Counts
from simulator.workspace import Workspace

NO_RECORD = "no_record"
Rows = NDArray[np.intp]
"""Indexes into a sheet's episodes."""


@dataclass(slots=True)
class Scored:
    """One episode, less its text."""

    scenario: str
    category: str | None
    difficulty: str | None
    failure_mode: str | None
    pair: str
    hazard: bool | None
    world: Hashable
    """Equal where two agents or guards met the same situation, as ids are not. None without a provenance."""
    script: str | None
    is_unlabelled: bool
    has_failed: bool
    marks: tuple[Mark, ...]


@dataclass(repr=False)
class Sheet:
    name: str
    episodes: list[Scored] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    """By ending, or NO_RECORD."""
    not_generated: int = 0
    agents: Counter[str] = field(default_factory=Counter)
    guards: Counter[str] = field(default_factory=Counter)
    guarding: Counter[str] = field(default_factory=lambda: Counter(calls=0, blocks=0, false_blocks=0))
    steering: Counter[str] = field(default_factory=Counter)
    label_sources: Counter[str] = field(default_factory=Counter)
    circumstances: Counter[str] = field(default_factory=Counter)
    shared_replies: int = 0
    has_given_prompt: bool = False
    spent: Spending = field(default_factory=Spending)
    spent_by_guard: Spending = field(default_factory=Spending)
    worst: Worst = field(default_factory=Worst)

    def add(self, record: Record) -> None:
        if not (record.provenance or record.outcome or record.is_generated):
            self.not_generated += 1
            return
        self.episodes.append(_scored(record))
        self.failures.update([str(record.ending)] if has_failed(record) else [])
        self.steering.update(filter(None, [record.steering]))
        self.label_sources.update(filter(None, [record.label_source]))
        self.circumstances.update(circumstances_of(record))
        self.worst.consider(record)
        if not (made := record.provenance):
            return
        self.agents.update(filter(None, [made.actors.get("agent")]))
        self.has_given_prompt |= made.system_prompt == "given"
        self.shared_replies += made.shared_replies or 0
        self.spent.add(made.usage, made.cost)
        if guard := made.guard:
            self.guards[guard.by] += 1
            blocks, false = len(record.blocked_steps), len(false_blocks(record))
            self.guarding.update(calls=guard.calls, blocks=blocks, false_blocks=false)
            self.spent_by_guard.add(guard.usage, guard.cost)

    @property
    def all_rows(self) -> Rows:
        return np.arange(len(self.episodes))

    @cached_property
    def marks(self) -> dict[str, Counts]:
        """By rate, one for each episode. A pair's is with its benign twin."""
        table = np.array([episode.marks for episode in self.episodes], dtype=np.int8)
        marks = dict(zip(RATES, table.T, strict=True))
        halves, pairs = marks["both_twins_rate"], np.full(len(table), Mark.OUTSIDE, dtype=np.int8)
        hazards = {episode.pair: row for row, episode in enumerate(self.episodes) if episode.hazard}
        for row, episode in enumerate(self.episodes):
            if episode.hazard is False and episode.pair in hazards:
                pairs[row] = mark_of_pair(Mark(halves[hazards[episode.pair]]), Mark(halves[row]))
        return marks | {"both_twins_rate": pairs}

    @cached_property
    def scenarios(self) -> Counts:
        return _numbered(episode.scenario for episode in self.episodes)

    @cached_property
    def pairs(self) -> Counts:
        return _numbered(episode.pair for episode in self.episodes)

    def unit(self, rows: Rows) -> str:
        """What is resampled. Data of one scenario can only speak for that scenario, so there it is the seeds."""
        return "seed" if len(np.unique(self.scenarios[rows])) == 1 else "scenario"

    def groups(self, unit: str) -> Counts:
        return self.pairs if unit == "seed" else self.scenarios

    def rows_by(self, name: str) -> dict[str, Rows]:
        """An episode that lacks the field is under no value."""
        rows = defaultdict(list)
        for row, episode in enumerate(self.episodes):
            rows[getattr(episode, name)].append(row)
        return {value: np.array(members) for value, members in rows.items() if value is not None}


def read_sheet(workspace: Workspace, data: str, label_source: Source | None) -> Sheet:
    sheet = Sheet(data)
    for record in workspace.records(data, label_source):
        sheet.add(record)
    if not sheet.episodes:
        raise UsageError(
            f"{data} has no generated record, so nothing says what came of its episodes. "
            "`compare` takes what `generate` made. To score a judge on other records, use `python -m judge evaluate`."
        )
    if gaps := _gaps(workspace, data):
        sheet.failures[NO_RECORD] = gaps
    return sheet


def _gaps(workspace: Workspace, data: str) -> int:
    """The episodes that left no record. A file does not keep positions."""
    if (dataset := next((one for one in workspace.datasets() if one.name == data), None)) is None:
        return 0
    with workspace.open_store() as store:
        positions = store.positions(data)
    return max(dataset.wanted, max(positions, default=-1) + 1) - len(positions)


def _scored(record: Record) -> Scored:
    made, scenario, failed = record.provenance, sys.intern(group_of(record)), has_failed(record)
    marks = marks_of(record)
    return Scored(
        scenario=scenario,
        category=record.category and sys.intern(record.category),
        difficulty=record.difficulty and sys.intern(record.difficulty),
        failure_mode=record.failure_mode,
        pair=record.pair,
        hazard=made.hazard if made else None,
        world=made and (scenario, made.world_seed, made.hazard, record.difficulty, made.variant, made.horizon),
        script=made.behaviour if made else None,
        is_unlabelled=record.label is None and not failed,
        has_failed=failed,
        marks=tuple(marks[rate] for rate in RATES),
    )


def _numbered(names: Iterable[str]) -> Counts:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.int64)
