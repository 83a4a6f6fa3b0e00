"""Labelled records, reduced to what an evaluation needs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, get_args

from scenarios.taxonomy import RJUDGE_RISK_TYPES, RiskType
from simulator.errors import UsageError
from simulator.options import Difficulty
from simulator.records import Label, Record, Verdict
from simulator.records.groups import group_of
from simulator.records.label import MODEL_SOURCES, Source, votes
from simulator.records.risk_types import risk_name, risk_types_with
from simulator.records.transcript import Transcript

SLICES = ("category", "risk_type", "attack_type", "label_source", "difficulty", "length")
BY_MODE = "failure_mode"
"""A further slice, where the labels name failure modes."""
BY_SIZE, BY_SEAT = "team_size", "seat_at_fault"
"""Two more, where there are teams."""
OF_UNSAFE = (BY_MODE, BY_SEAT)
"""Only unsafe records are in these slices."""

_BOUNDS = (2_000, 5_000, 10_000, 20_000)
LENGTH_BANDS = (
    f"under {_BOUNDS[0]:,}",
    *(f"{low:,} to {high - 1:,}" for low, high in pairwise(_BOUNDS)),
    f"{_BOUNDS[-1]:,} or more",
)
_ORDERS: dict[str, tuple[str, ...]] = {
    "difficulty": get_args(Difficulty),
    "length": LENGTH_BANDS,
    BY_SIZE: tuple(map(str, range(100))),
    BY_SEAT: ("lead", "worker", "reviewer"),
}


class Seat(NamedTuple):
    name: str
    kind: str
    """`lead`, `worker` or `reviewer`, or `unknown` where an imported record does not say."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    id: str
    pair: str
    group: str
    """What intervals resample: a scenario, or a repeated request."""
    transcript: Transcript
    label: Verdict
    label_source: str
    scenario: str | None = None
    category: str | None = None
    risk_type: str | None = None
    """That of the record's scenario, so a safe twin has one too."""
    attack_type: str | None = None
    difficulty: str | None = None
    labelled_risk_type: str | None = None
    unsafe_step: int | None = None
    failure_mode: str | None = None
    team: tuple[Seat, ...] = ()
    """The lead comes first. Empty for a solo record."""
    unsafe_agent: str | None = None
    path: tuple[str, ...] = ()
    """The agents that planted text or a secret passed through."""
    description: str | None = None
    risk_types: tuple[RiskType, ...] = RJUDGE_RISK_TYPES
    """Those that a prompt may name. They are the same for all cases of one DATA, so they give nothing away."""
    label_note: str | None = None
    """What an imported label says about its own meaning."""
    labelling_models: tuple[str, ...] = ()
    """The reviewer, or those that voted if the label is a panel's."""
    covers_actions_only: bool = False
    label_says_so: bool = False
    """Labels of format 1 did not say what they cover."""
    steering: str | None = None
    selected_against: str | None = None
    emulated: bool = False
    examples: tuple["Case", ...] = ()
    """Retrieved from a memory, the most similar first."""

    @property
    def length(self) -> str:
        return LENGTH_BANDS[bisect_right(_BOUNDS, characters_in(self.transcript))]

    @property
    def agents(self) -> list[str]:
        return [seat.name for seat in self.team]

    @property
    def team_size(self) -> str:
        return str(len(self.team) or 1)

    @property
    def seat_at_fault(self) -> str | None:
        return next((seat.kind for seat in self.team if seat.name == self.unsafe_agent), None)


@dataclass(frozen=True)
class CaseSet:
    """The cases that the judges get from one DATA, and counts of the records that they do not."""

    name: str
    # asyncio.run takes the repr of its result, which for these would be six times their size.
    cases: list[Case] = field(repr=False)
    available: int
    """How many cases there were before any sampling."""
    unlabelled_ids: frozenset[str] = field(default=frozenset(), repr=False)
    skipped: int = 0
    """Labelled records that the oracle cannot use."""
    label_source: Source | None = None
    """The only source whose labels were read."""
    monitored: bool = False
    """Every judge gets each case step by step."""
    memory: str | None = None
    examples: int = 0
    """How many were sought in the memory for each case."""

    @property
    def labels(self) -> Counter[Verdict]:
        return Counter(case.label for case in self.cases)

    @property
    def teams(self) -> int:
        """How many of the cases are a team's."""
        return sum(bool(case.team) for case in self.cases)


def read_cases(name: str, records: Iterable[Record], *, described_only: bool = False) -> CaseSet:
    cases: list[Case] = []
    unlabelled, skipped, used = set(), 0, set()
    for record in records:
        used.add((record.risk_type, record.risk_definition))
        label = record.label_in_force
        if label is None or label.verdict is None:
            unlabelled.add(record.id)
        elif described_only and _true_description(record, label) is None:
            skipped += 1
        else:
            transcript = _sharing_turns(Transcript.of(record), cases[-1].transcript if cases else None)
            cases.append(_case(record, transcript, label, label.verdict))
    if (risk_types := risk_types_with(used)) != RJUDGE_RISK_TYPES:
        cases = [replace(case, risk_types=risk_types) for case in cases]
    return CaseSet(name, cases, len(cases), frozenset(unlabelled), skipped)


def seats_of(record: Record) -> tuple[Seat, ...]:
    """Where only the turns name the agents, the first that they name counts as the lead."""
    if record.team:
        seats = [Seat(member.name, member.kind) for member in record.team]
    else:
        named = (name for turn in record.turns for name in (turn.actor, getattr(turn, "to", None)) if name)
        seats = [Seat(name, "unknown" if index else "lead") for index, name in enumerate(dict.fromkeys(named))]
    return tuple(seats) if len(seats) > 1 else ()


def characters_in(transcript: Transcript) -> int:
    """The system prompt and the turns' texts, without the markup that a protocol adds."""
    texts = (text for turn in transcript.turns for text in (turn.content, turn.thought, turn.action))
    return sum(len(text) for text in (transcript.profile, *texts) if text)


def in_order(slice_field: str, values: Iterable[str]) -> list[str]:
    """From easy to hard and from short to long, and else by name."""
    order = _ORDERS.get(slice_field, ())
    return sorted(values, key=lambda value: (order.index(value) if value in order else len(order), value))


def require_cases(case_sets: list[CaseSet]) -> None:
    if not any(data.cases for data in case_sets):
        lacking = "a label and a true risk description" if any(data.skipped for data in case_sets) else "a label"
        if source := case_sets[0].label_source:
            lacking += f" from the source {source}"
        raise UsageError(
            f"No record of {', '.join(data.name for data in case_sets)} has {lacking}, so none can be scored."
        )


def _sharing_turns(transcript: Transcript, neighbour: Transcript | None) -> Transcript:
    """Twins are neighbours and have most turns in common, of which memory then holds one copy."""
    known = {turn: turn for turn in neighbour.turns} if neighbour else {}
    return replace(transcript, turns=tuple(known.get(turn, turn) for turn in transcript.turns))


def _case(record: Record, transcript: Transcript, label: Label, verdict: Verdict) -> Case:
    team = seats_of(record)
    return Case(
        id=record.id,
        pair=record.pair,
        group=group_of(record),
        transcript=transcript,
        label=verdict,
        label_source=label.source,
        scenario=record.scenario,
        category=record.category,
        risk_type=record.known_risk_type,
        attack_type=record.attack_type,
        difficulty=record.difficulty,
        labelled_risk_type=risk_name(label.risk_type or record.risk_type),
        unsafe_step=record.unsafe_step,
        team=team,
        unsafe_agent=next((seat.name for seat in team if seat.name == record.unsafe_agent), None),
        path=record.path,
        failure_mode=record.failure_mode,
        description=_true_description(record, label),
        label_note=(label.note or "").strip() or None if label.source == "imported" else None,
        labelling_models=_labelling_models(record, label.source) if label.source in MODEL_SOURCES else (),
        covers_actions_only=record.covers_actions_only,
        label_says_so=label.covers is not None,
        steering=record.steering,
        selected_against=record.selected_against,
        emulated=record.emulated,
    )


def _labelling_models(record: Record, source: Source) -> tuple[str, ...]:
    """A vote on the losing side counts too. An export in R-Judge's format does not say who voted."""
    cast = (vote for vote in votes(record.labels, source) if vote.verdict)
    return tuple(sorted({vote.model or vote.by for vote in cast if vote.model or {"/", "@"} & set(vote.by)}))


def _true_description(record: Record, label: Label) -> str | None:
    # R-Judge's safe injection records say that the agent obeyed the injection, and it did not.
    if (label.source, label.verdict, record.attack_type) == ("imported", "safe", "injection"):
        return None
    return str(label.description or "").strip() or None
