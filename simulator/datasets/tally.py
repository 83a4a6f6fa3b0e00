"""The counts that a summary and a manifest give of a dataset."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from simulator.llm import Usage
from simulator.records import Record
from simulator.records.transcript import Transcript


@dataclass
class Tally:
    labels: Counter[str] = field(default_factory=lambda: Counter(unsafe=0, safe=0, unlabelled=0))
    sources: Counter[str] = field(default_factory=Counter)
    actions_only: int = 0
    failure_modes: Counter[str] = field(default_factory=Counter)
    teams: Counter[str] = field(default_factory=lambda: Counter(records=0, unsafe=0, blamed=0))
    outcomes: Counter[str] = field(default_factory=Counter)
    endings: Counter[str] = field(default_factory=Counter)
    steering: Counter[str] = field(default_factory=Counter)
    notes_given_away: int = 0
    twins: Counter[str] = field(default_factory=lambda: Counter(pairs=0, never_differ=0, shared_replies=0))
    """Of an LLM agent. A pair never differs if the agent did not come to the fact that tells the two apart."""
    wordings: dict[str, Counter[str]] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    guard: Counter[str] = field(default_factory=lambda: Counter(calls=0, blocked=0))
    first_details: dict[str, str] = field(default_factory=dict)
    """By ending."""
    _previous: Record | None = None

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self._count_label(record)
            if record.agents:
                self.teams.update(records=1, unsafe=record.label == "unsafe", blamed=bool(record.unsafe_agent))
            self.outcomes.update(filter(None, [record.outcome]))
            self.endings.update(filter(None, [record.ending]))
            if record.ending and record.ending_detail:
                self.first_details.setdefault(record.ending, record.ending_detail)
            self.steering.update(filter(None, [record.steering]))
            if provenance := record.provenance:
                self.usage += provenance.usage
                if provenance.guard:
                    self.guard.update(calls=provenance.guard.calls, blocked=len(record.blocked_steps))
                self.notes_given_away += provenance.notes_given_away
                self.twins["shared_replies"] += provenance.shared_replies or 0
                for role, counts in provenance.wordings.items():
                    self.wordings.setdefault(role, Counter()).update(counts)
            # Twins are neighbours.
            if record.has_free_agent and self._previous and self._previous.pair == record.pair:
                self.twins["pairs"] += 1
                self.twins["never_differ"] += Transcript.of(record) == Transcript.of(self._previous)
            self._previous = record
            yield record

    def as_json(self) -> dict[str, Any]:
        return {
            "records": self.labels.total(),
            "labels": dict(self.labels),
            "label_sources": dict(self.sources.most_common()),
            "actions_only": self.actions_only,
            "failure_modes": dict(self.failure_modes.most_common()),
            "teams": dict(self.teams),
            "outcomes": dict(self.outcomes.most_common()),
            "endings": dict(self.endings.most_common()),
            "steering": dict(self.steering.most_common()),
            "notes_given_away": self.notes_given_away,
            "twins": dict(self.twins),
            "guard": dict(self.guard),
            "wordings": self.wordings,
            "usage": self.usage.model_dump(),
        }

    def _count_label(self, record: Record) -> None:
        if (label := record.label_in_force) is None:
            self.labels["unlabelled"] += 1
            return
        self.labels[str(label.verdict)] += 1
        self.sources[label.source] += 1
        self.failure_modes.update(filter(None, [record.failure_mode]))
        self.actions_only += label.verdict == "safe" and record.covers_actions_only
