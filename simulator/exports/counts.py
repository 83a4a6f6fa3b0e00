"""Counts what an export holds while it is written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from simulator.exports.formats import Columns, Format
from simulator.formats.rjudge_release import SUMS
from simulator.formats.traces.agentdojo import LABEL_NOTE
from simulator.records import Record
from simulator.records.groups import group_of
from simulator.records.label import latest

WHOLE = "all"
"""The name of the only split of a single file."""

_RJUDGE_FILES = {name.partition("/")[2] for name in SUMS}
_MAX_VALUES = 1000


@dataclass
class ExportCounts:
    labels: dict[str, Counter[str]] = field(default_factory=dict)
    """For each split."""
    scenarios: dict[str, Counter[str]] = field(default_factory=dict)
    groups: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """What each split was divided by: scenarios, or the opening requests of imported records."""
    left_out: Counter[str] = field(default_factory=Counter)
    categories: Counter[str] = field(default_factory=Counter)
    difficulties: Counter[str] = field(default_factory=Counter)
    teams: Counter[str] = field(default_factory=Counter)
    blamed: Counter[str] = field(default_factory=Counter)
    """By the kind of seat."""
    outcomes: Counter[str] = field(default_factory=Counter)
    failure_modes: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)
    reviewers: Counter[str] = field(default_factory=Counter)
    actions_only: int = 0
    """Safe labels that say nothing of the agent's words."""
    unread: int = 0
    """Those of them on records that the reviewer has not passed either."""
    steering: Counter[str] = field(default_factory=Counter)
    given_away: int = 0
    """Replies that spoke of their steering note."""
    given_away_unknown: int = 0
    """Steered records that an export has parted from that count."""
    notes: Counter[str] = field(default_factory=Counter)
    selected_against: Counter[str] = field(default_factory=Counter)
    emulated: int = 0
    actors: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    credits: set[str] = field(default_factory=set)
    columns: dict[str, str | None] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return sum(labels.total() for labels in self.labels.values())

    def counting(self, records: Iterable[Record], split: str, file_format: Format) -> Iterator[Record]:
        """Passes on the records that the format can use."""
        self.labels[split], self.scenarios[split] = Counter(unsafe=0, safe=0, unlabelled=0), Counter()
        for record in records:
            if reason := file_format.why_left_out(record):
                self.left_out[reason] += 1
                continue
            self._add(record, split)
            if split != WHOLE:
                self.groups[split].add(group_of(record))
                self._add_columns(file_format.columns(record))
            yield record

    def _add(self, record: Record, split: str) -> None:
        label, kept = record.label_in_force, record.origin.kept if record.origin else {}
        self.labels[split][record.label or "unlabelled"] += 1
        _count(self.scenarios[split], record.scenario if record.is_generated else None)
        _count(self.categories, record.category)
        _count(self.difficulties, record.difficulty)
        _count(self.teams, f"{len(record.team)} agents" if record.team else None)
        _count(self.blamed, next((one.kind for one in record.team or () if one.name == record.unsafe_agent), None))
        _count(self.outcomes, record.outcome)
        _count(self.failure_modes, record.failure_mode)
        _count(self.sources, record.label_source)
        _count(self.reviewers, label.model or label.by if label and label.source == "reviewer" else None)
        self.actions_only += record.covers_actions_only
        self.unread += record.covers_actions_only and not _reviewer_passed(record)
        _count(self.steering, record.steering)
        if record.provenance:
            self.given_away += record.provenance.notes_given_away
        elif record.steering:
            self.given_away_unknown += 1
        _count(self.notes, label.note if label and label.source == "imported" else None)
        _count(self.selected_against, record.selected_against)
        self.emulated += record.emulated
        for role, actor in (record.provenance.actors if record.provenance else {"agent": kept.get("model")}).items():
            _count(self.actors[role], actor if isinstance(actor, str) else "not recorded")
        for player in list((record.provenance.seats or {}).values())[1:] if record.provenance else ():
            _count(self.actors["teammate"], player.actor)
        for imported in (label for label in record.labels if label.source == "imported"):
            if imported.note == LABEL_NOTE:
                self.credits.add("agentdojo")
            elif imported.by in _RJUDGE_FILES and "goal" in kept:
                self.credits.add("rjudge")

    def _add_columns(self, columns: Columns) -> None:
        for name, kind in columns.items():
            known = self.columns.get(name)
            self.columns[name] = "json" if known and kind and known != kind else known or kind


def _reviewer_passed(record: Record) -> bool:
    review = latest(record.labels, "reviewer")
    return review is not None and review.verdict == "safe"


def _count(counter: Counter[str], value: str | None) -> None:
    if value:
        counter[value if value in counter or len(counter) < _MAX_VALUES else "others"] += 1
