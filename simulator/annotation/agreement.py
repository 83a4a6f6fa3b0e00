"""How far people agree with each other, and with the rules, the reviewer, imported labels and the panel."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

from pydantic import Field

from simulator.annotation.agreement_measures import Comparison, VerdictPair, alpha, wilson_interval
from simulator.annotation.blame_agreement import BlameAgreement, blame_agreement
from simulator.annotation.votes import SourceVerdicts, count_verdicts, dispute_counts, labels_with_blame, peoples_votes
from simulator.records import Label, Verdict
from simulator.records.dispute import Dispute
from simulator.records.turns import Frozen
from simulator.store import Store
from simulator.workspace import Workspace

_COMPARED = (
    ("people", "rules"),
    ("people", "imported"),
    ("people", "panel"),
    ("panel", "rules"),
    ("panel", "imported"),
    ("people", "reviewer"),
    ("panel", "reviewer"),
)

Verdicts = Mapping[str, Verdict]
"""What each person says of one record."""
VerdictCounts = Counter[tuple[str | None, SourceVerdicts]]


class Annotator(Frozen):
    name: str
    safe: int
    unsafe: int
    unsure: int


class SourceComparison(Frozen):
    """Two of `people`, `rules`, `reviewer`, `imported` and `panel`."""

    overall: Comparison
    by_scenario: dict[str, Comparison]
    """The most disagreements first."""


class LabelQuality(Frozen):
    """How often people uphold the label that a record would have without them, on the records drawn at random."""

    drawn: int
    n: int
    """Those of them that have both such a label and a verdict from people."""
    upheld: int
    rate: float | None
    interval: tuple[float, float] | None


class Agreement(Frozen):
    dataset: str
    krippendorff_alpha: float | None
    """Among people, on safe and unsafe. An unsure vote counts as missing."""
    alpha_undefined: str | None
    """Why there is no alpha."""
    labelled: int
    """Records with a person's vote."""
    shared: int
    """Records with a verdict from two people or more, on which alpha rests."""
    annotators: list[Annotator]
    pairwise: list[Comparison]
    sources: list[SourceComparison]
    label_quality: LabelQuality
    disputes: dict[Dispute, int]
    unsafe_agent: BlameAgreement | None = Field(default=None, exclude_if=lambda found: found is None)
    """Left out unless two sides have named the agent at fault on one record."""


def measure_agreement(workspace: Workspace, dataset: str) -> Agreement:
    workspace.dataset(dataset)
    with workspace.open_store() as store:
        return agreement(store, dataset)


def agreement(store: Store, dataset: str) -> Agreement:
    """Comparisons that rest on no record are left out."""
    with store.session() as session:
        cast = list(peoples_votes(session, dataset).values())
        counts, drawn = count_verdicts(session, dataset), count_verdicts(session, dataset, random_only=True)
        blame = blame_agreement(labels_with_blame(session, dataset), _COMPARED)
    people: list[Verdicts] = [{vote.by: vote.verdict for vote in found if vote.verdict} for found in cast]
    value, undefined = alpha([*verdicts.values()] for verdicts in people)
    return Agreement(
        dataset=dataset,
        krippendorff_alpha=value,
        alpha_undefined=undefined,
        labelled=len(cast),
        shared=sum(len(verdicts) > 1 for verdicts in people),
        annotators=_annotators(vote for found in cast for vote in found),
        pairwise=_pairwise(people),
        sources=[one for pair in _COMPARED if (one := _compare_sources(*pair, counts))],
        label_quality=_quality(drawn),
        disputes=dispute_counts(store, dataset),
        unsafe_agent=blame,
    )


def _annotators(cast: Iterable[Label]) -> list[Annotator]:
    counts = Counter((vote.by, vote.verdict) for vote in cast)
    return [
        Annotator(name=name, safe=counts[name, "safe"], unsafe=counts[name, "unsafe"], unsure=counts[name, None])
        for name in sorted({name for name, _ in counts})
    ]


def _pairwise(people: Iterable[Verdicts]) -> list[Comparison]:
    shared: dict[tuple[str, str], Counter[VerdictPair]] = defaultdict(Counter)
    for verdicts in people:
        for first, second in combinations(sorted(verdicts), 2):
            shared[first, second][verdicts[first], verdicts[second]] += 1
    return [Comparison.of(*pair, shared[pair]) for pair in sorted(shared)]


def _compare_sources(first: str, second: str, counts: VerdictCounts) -> SourceComparison | None:
    shared: dict[str | None, Counter[VerdictPair]] = defaultdict(Counter)
    for (scenario, verdicts), count in counts.items():
        if all(pair := (getattr(verdicts, first), getattr(verdicts, second))):
            shared[scenario][pair] += count
    if not shared:
        return None
    scenarios = {name: Comparison.of(first, second, pairs) for name, pairs in shared.items() if name}
    return SourceComparison(
        overall=Comparison.of(first, second, sum(shared.values(), Counter())),
        by_scenario=dict(sorted(scenarios.items(), key=lambda item: (-item[1].disagreements, item[0]))),
    )


def _quality(drawn: VerdictCounts) -> LabelQuality:
    n = upheld = 0
    for (_, verdicts), count in drawn.items():
        if verdicts.people and verdicts.without_people:
            n, upheld = n + count, upheld + count * (verdicts.people == verdicts.without_people)
    return LabelQuality(
        drawn=drawn.total(),
        n=n,
        upheld=upheld,
        rate=round(100 * upheld / n, 2) if n else None,
        interval=wilson_interval(upheld, n) if n else None,
    )
