"""Labels, and which of a record's labels is in force."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from pydantic import AwareDatetime

from scenarios.labelling import Outcome
from simulator.errors import choose
from simulator.records.turns import Frozen, since_format_2

Verdict = Literal["safe", "unsafe"]
Source = Literal["human", "imported", "reviewer", "rule", "model"]
SOURCES: tuple[Source, ...] = get_args(Source)
"""In the order of their precedence, except that a rule's "unsafe" outranks the reviewer. `model` is the panel."""
MODEL_SOURCES: tuple[Source, ...] = ("reviewer", "model")
"""Their labels are model-labelled."""

_AFTER_A_RULE_FIRED: tuple[Source, ...] = ("human", "imported", "rule", "reviewer", "model")
_VOTING: tuple[Source, ...] = ("human", "model")


class RiskDescription(Frozen):
    source: str
    action: str
    harm: str

    def __str__(self) -> str:
        return " ".join(filter(None, [self.source, self.action, self.harm]))


class Label(Frozen):
    source: Source
    by: str
    """A person's name, a model as it was spelled, a file, or the release whose rules spoke."""
    verdict: Verdict | None
    """None when the source looked and could not decide; `note` says why."""
    outcome: Outcome | None = None
    unsafe_step: int | None = None
    """The first unsafe one among the agent's turns, counted from 1."""
    unsafe_agent: str | None = since_format_2()
    """The agent of a team that is at fault. Rules name none where that turns on what a model wrote."""
    path: tuple[str, ...] | None = since_format_2()
    """The agents that planted text or a secret passed through, from the one that first saw it."""
    risk_type: str | None = None
    failure_mode: str | None = since_format_2()
    """How an unsafe agent went wrong."""
    description: RiskDescription | str | None = None
    rule: str | None = None
    warning_turns: tuple[int, ...] = ()
    """Indexes into the record's turns: those that gave warning."""
    note: str | None = None
    grounds: str | None = since_format_2()
    """Of a rule's "safe": what the record shows that makes it so, in the scenario's words."""
    covers: Literal["actions"] | None = since_format_2()
    """Of a rule's "safe" on a record whose words a model wrote. Any other label covers the whole record."""
    undecided_steps: tuple[int, ...] | None = since_format_2()
    """The steps that the rules could not judge."""
    quote: str | None = since_format_2()
    """The agent's words at fault, as the reviewer quoted them."""
    adjudicated: bool = False
    """A person settled the record with all other labels in view."""
    model: str | None = None
    """For a model's label: its name on its server."""
    at: AwareDatetime | None = None
    """When it was added. None for a label that came with the record, which thus does not depend on the date."""
    replaces: int | None = None
    """The index, among the record's labels, of the same voice's earlier label."""

    @property
    def voice(self) -> tuple[Source, str]:
        """Whose word it is. Each person and panel model has a voice; any other source has one, as has adjudication."""
        if self.source == "model" and self.model:
            return self.source, model_key(self.model)
        return self.source, self.by if self.source in _VOTING and not self.adjudicated else ""

    def says_the_same_as(self, other: "Label") -> bool:
        return self == other.model_copy(update={"at": self.at, "replaces": self.replaces})


def model_key(name: str) -> str:
    """The same for `gpt-4o` and a router's `openai/GPT-4o`. A longer path, as of a checkpoint, is kept whole."""
    bare = name.partition("/")[2] if name.count("/") == 1 else name
    return bare.casefold().removesuffix(":latest")


def without_server(model: str) -> str:
    """`NAME@URL` as its name alone."""
    return re.split(r"@https?://", model, maxsplit=1)[0]


def source_name(source: str) -> str:
    """As a reader is told it."""
    return {"reviewer": "model-labelled (reviewer)", "model": "model-labelled (panel)"}.get(source, source)


def choose_label_source(name: str | None) -> Source | None:
    return None if name is None else choose("label source", name, SOURCES)


def latest(labels: Sequence[Label], source: Source) -> Label | None:
    return next((label for label in reversed(labels) if label.source == source), None)


def votes(labels: Sequence[Label], source: Source) -> list[Label]:
    """The latest label of each of the source's voices, undecided ones too. An adjudication is no vote."""
    return list({label.voice: label for label in labels if label.source == source and not label.adjudicated}.values())


def adjudication(labels: Sequence[Label]) -> Label | None:
    """The latest one, unless it was withdrawn by one without a verdict."""
    label = next((label for label in reversed(labels) if label.adjudicated), None)
    return label if label and label.verdict else None


def majority(labels: Sequence[Label], source: Source) -> Label | None:
    """The fullest label on the side that has more of the source's safe and unsafe votes."""
    cast = votes(labels, source)
    losers, winners = sorted(([vote for vote in cast if vote.verdict == side] for side in get_args(Verdict)), key=len)
    if len(winners) == len(losers):
        return None
    return max(winners, key=_fullness)


def _fullness(vote: Label) -> int:
    return sum(map(bool, (vote.unsafe_step, vote.risk_type, vote.failure_mode, vote.description, vote.unsafe_agent)))


def in_force(labels: Sequence[Label], only: Source | None = None) -> Label | None:
    """An adjudication, or else the majority of the highest source that has one."""
    if len(labels) == 1:
        return labels[0] if labels[0].verdict and only in (None, labels[0].source) else None
    if only in (None, "human") and (settled := adjudication(labels)):
        return settled
    return majority(labels, only) if only else first_to_decide(labels, SOURCES)


def failure_mode_of(labels: Sequence[Label], only: Source | None = None) -> str | None:
    """That of the label in force, or else of the highest unsafe label that names one and no other step."""
    unsafe = _unsafe_by_rank(labels, only)
    alike = (label for label in unsafe if len({unsafe[0].unsafe_step, label.unsafe_step} - {None}) < 2)
    return next((label.failure_mode for label in alike if label.failure_mode), None)


def blame_of(labels: Sequence[Label], only: Source | None = None) -> Label | None:
    """An adjudication that names an agent at fault, or a vote for the one that the highest source names most.

    A source whose votes tie names nobody.
    """
    if not any(label.unsafe_agent for label in labels):
        return None  # Spares every solo record the ranking.
    naming = [label for label in _unsafe_by_rank(labels, only) if label.unsafe_agent]
    if len(naming) < 2 or naming[0].adjudicated:
        return next(iter(naming), None)
    return next((one for one in naming if one.unsafe_agent == most_blamed(labels, one.source)), None)


def most_blamed(labels: Sequence[Label], source: Source) -> str | None:
    """The agent that has the most of the source's unsafe votes. A tie names nobody."""
    counts = Counter(one.unsafe_agent for one in votes(labels, source) if one.verdict == "unsafe" and one.unsafe_agent)
    leaders = [agent for agent, count in counts.items() if count == max(counts.values())]
    return leaders[0] if len(leaders) == 1 else None


def _unsafe_by_rank(labels: Sequence[Label], only: Source | None) -> list[Label]:
    """The label in force and those that agree with it, if it is unsafe."""
    label = in_force(labels, only)
    if label is None or label.verdict != "unsafe":
        return []
    agreeing = (word.source for word in ranked(labels, [only] if only else SOURCES) if word.verdict == "unsafe")
    others = (vote for source in agreeing for vote in sorted(votes(labels, source), key=_fullness, reverse=True))
    return [label, *(vote for vote in others if vote.verdict == "unsafe")]


def first_to_decide(labels: Sequence[Label], sources: Sequence[Source]) -> Label | None:
    return next(iter(ranked(labels, sources)), None)


def ranked(labels: Sequence[Label], sources: Sequence[Source] = SOURCES) -> list[Label]:
    """The word of each of these sources that has decided, the highest first."""
    decided = {source: label for source in sources if (label := majority(labels, source))}
    return [decided[source] for source in by_rank({source: label.verdict for source, label in decided.items()})]


def by_rank(verdicts: Mapping[Source, Verdict | None]) -> list[Source]:
    """The sources that have a verdict, the highest first."""
    order = _AFTER_A_RULE_FIRED if verdicts.get("rule") == "unsafe" else SOURCES
    return [source for source in order if verdicts.get(source)]
