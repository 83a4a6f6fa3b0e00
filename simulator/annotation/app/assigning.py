"""Decides who labels which record."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class SampledRecord:
    pair: str
    urgent: bool


@dataclass(frozen=True)
class Assignment:
    annotator: str
    position: int
    answered: bool = False


def assign(
    sample: Mapping[int, SampledRecord],
    assignments: Sequence[Assignment],
    annotators: Sequence[str],
    overlap: int,
    votes: Collection[tuple[str, int]],
    random: Random,
) -> tuple[list[Assignment], list[Assignment]]:
    """The assignments to withdraw, and those to append, so that each record has `overlap` people.

    `assignments` are in the order of the queues, and `votes` holds who has labelled which position already.
    """
    kept = [assignment for assignment in assignments if assignment.answered or assignment.annotator in annotators]
    queues = _Queues(sample, kept, votes)
    for position in sample:
        queues.fill(position, annotators, overlap, random)
    if earlier := {assignment.annotator for assignment in kept}:
        queues.rebalance([name for name in annotators if name not in earlier])

    before, after = set(assignments), queues.assignments()
    added = [assignment for assignment in after if assignment not in before]
    random.shuffle(added)
    return list(before - set(after)), sorted(added, key=lambda assignment: not sample[assignment.position].urgent)


class _Queues:
    def __init__(
        self, sample: Mapping[int, SampledRecord], assignments: Sequence[Assignment], votes: Collection[tuple[str, int]]
    ) -> None:
        self._sample, self._votes = sample, votes
        self._queues: dict[str, list[Assignment]] = defaultdict(list)
        self._people: dict[int, set[str]] = defaultdict(set)
        self._pairs_seen: set[tuple[str, str]] = set()
        for assignment in assignments:
            self._give(assignment)

    def assignments(self) -> list[Assignment]:
        return [assignment for queue in self._queues.values() for assignment in queue]

    def fill(self, position: int, annotators: Sequence[str], overlap: int, random: Random) -> None:
        def cost(name: str) -> tuple[bool, bool, int, float]:
            # Whoever has read a record's twin can tell its label from the difference.
            voted, knows_twin = (name, position) in self._votes, self._knows_pair(name, position)
            return not voted, knows_twin, len(self._queues[name]), random.random()

        if (missing := overlap - len(self._people[position])) > 0:
            for name in sorted((name for name in annotators if name not in self._people[position]), key=cost)[:missing]:
                self._give(self._assignment(name, position))

    def rebalance(self, newcomers: Sequence[str]) -> None:
        """Newcomers take open work from the far end of the longest queues."""
        waiting = {
            name: [assignment for assignment in queue if not assignment.answered]
            for name, queue in self._queues.items()
        }
        takers = {name: len(waiting.pop(name, ())) for name in newcomers}
        while takers and waiting:
            taker = min(takers, key=takers.__getitem__)
            if assignment := self._spare(waiting, taker, takers[taker]):
                waiting[assignment.annotator].remove(assignment)
                self._queues[assignment.annotator].remove(assignment)
                self._people[assignment.position].remove(assignment.annotator)
                self._give(self._assignment(taker, assignment.position))
                takers[taker] += 1
            else:
                del takers[taker]

    def _spare(self, waiting: Mapping[str, list[Assignment]], taker: str, load: int) -> Assignment | None:
        longer = sorted((queue for queue in waiting.values() if len(queue) > load + 1), key=len, reverse=True)
        # The first open one may be on their screen.
        spare = (assignment for queue in longer for assignment in queue[:0:-1])
        return next((assignment for assignment in spare if not self._knows_pair(taker, assignment.position)), None)

    def _assignment(self, name: str, position: int) -> Assignment:
        return Assignment(name, position, answered=(name, position) in self._votes)

    def _knows_pair(self, name: str, position: int) -> bool:
        return (name, self._sample[position].pair) in self._pairs_seen

    def _give(self, assignment: Assignment) -> None:
        self._queues[assignment.annotator].append(assignment)
        self._people[assignment.position].add(assignment.annotator)
        self._pairs_seen.add((assignment.annotator, self._sample[assignment.position].pair))
