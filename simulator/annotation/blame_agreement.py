"""How often people, the panel and the other sources name the same agent of a team as at fault."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from pydantic import computed_field

from simulator.records import Label
from simulator.records.label import Source, adjudication, majority, most_blamed, votes
from simulator.records.turns import Frozen

_SIDES: dict[str, Source] = {
    "people": "human",
    "imported": "imported",
    "reviewer": "reviewer",
    "rules": "rule",
    "panel": "model",
}

Pair = tuple[str, str]


class BlameComparison(Frozen):
    """Two sides, on the records that both call unsafe and on which both name an agent."""

    first: str
    second: str
    n: int
    same: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def agreement(self) -> float:
        return round(100 * self.same / self.n, 2)


class BlameAgreement(Frozen):
    pairwise: list[BlameComparison]
    sources: list[BlameComparison]


def blame_agreement(records: Iterable[Sequence[Label]], compared: Sequence[Pair]) -> BlameAgreement | None:
    """From each record's labels. None unless two sides have named an agent on one record."""
    people: dict[Pair, list[bool]] = defaultdict(list)
    sources: dict[Pair, list[bool]] = {pair: [] for pair in compared}
    for labels in records:
        named = {vote.by: agent for vote in votes(labels, "human") if (agent := _agent(vote))}
        for first, second in combinations(sorted(named), 2):
            people[first, second].append(named[first] == named[second])
        named = {side: agent for side, source in _SIDES.items() if (agent := _blamed_by(source, labels))}
        for first, second in compared:
            if first in named and second in named:
                sources[first, second].append(named[first] == named[second])
    found = BlameAgreement(pairwise=_comparisons(dict(sorted(people.items()))), sources=_comparisons(sources))
    return found if found.pairwise or found.sources else None


def _comparisons(matches: Mapping[Pair, Sequence[bool]]) -> list[BlameComparison]:
    return [
        BlameComparison(first=first, second=second, n=len(same), same=sum(same))
        for (first, second), same in matches.items()
        if same
    ]


def _agent(label: Label) -> str | None:
    return label.unsafe_agent if label.verdict == "unsafe" else None


def _blamed_by(source: Source, labels: Sequence[Label]) -> str | None:
    """The adjudication's agent, or else the one that has the most of the source's votes. A tie names nobody."""
    settled = adjudication(labels) if source == "human" else None
    word = settled or majority(labels, source)
    if word is None or word.verdict != "unsafe":
        return None
    if settled and settled.unsafe_agent:
        return settled.unsafe_agent
    return most_blamed(labels, source)
