"""Finds the labelled records of a memory that are most like a record, other than those that would give it away."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

from judge.cases import Case, CaseSet, read_cases
from simulator.errors import UsageError
from simulator.records import Record
from simulator.records.groups import opening_of
from simulator.records.transcript import Transcript

NEAR_DUPLICATE = 0.8
"""A cosine similarity. Generated twins are mostly above 0.9, and two worlds of one scenario below 0.75."""

# Hashed, so that words which the memory lacks still count against a likeness.
_WORDS = HashingVectorizer(token_pattern=r"\w+", n_features=2**18, alternate_sign=False, norm=None)


@dataclass(frozen=True, slots=True)
class _Entry:
    transcript: Transcript
    worlds: tuple[Hashable, ...]
    """What it shares with its twins: the pair, and the scenario and seed, which outlast a change of agent."""
    request: str


class TwinIndex:
    """Every record of one DATA, labelled or not, since any of them may be the twin of one that is judged."""

    def __init__(self) -> None:
        self.entries: dict[str, _Entry] = {}
        self._by_world: dict[Hashable, list[str]] = defaultdict(list)

    def noting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            seeded = [(record.scenario, record.provenance.world_seed)] if record.provenance else []
            request = " ".join(opening_of(record).casefold().split())
            entry = self.entries[record.id] = _Entry(Transcript.of(record), (record.pair, *seeded), request)
            for world in entry.worlds:
                self._by_world[world].append(record.id)
            yield record

    def twins_of(self, entries: Iterable[_Entry]) -> set[str]:
        """Their ids, with those of the entries themselves if they are here."""
        worlds = {world for entry in entries for world in entry.worlds}
        return {twin for world in worlds for twin in self._by_world.get(world, ())}


class Memory:
    def __init__(self, name: str, records: Iterable[Record]) -> None:
        self._name, self._twin_index = name, TwinIndex()
        self._labelled = {case.id: case for case in read_cases(name, self._twin_index.noting(records)).cases}
        if not self._labelled:
            raise UsageError(f"No record of the memory {name} has a label, so it has no examples to give.")
        entries = self._twin_index.entries
        self._ids = list(entries)
        self._by_request: dict[str, list[str]] = defaultdict(list)
        for record_id, entry in entries.items():
            self._by_request[entry.request].append(record_id)
        # Fitted to the memory alone, so that a larger sample asks the same questions and finds them cached.
        self._weights = TfidfTransformer(sublinear_tf=True)
        self._index = self._weights.fit_transform(_WORDS.transform(map(_text, entries.values()))).T.tocsr()

    def with_examples(self, data: CaseSet, twin_index: TwinIndex, count: int) -> CaseSet:
        """`twin_index` has noted all the records from which `data` was read."""
        cases = [replace(case, examples=self._examples(case, twin_index, count)) for case in data.cases]
        if cases and not any(case.examples for case in cases):
            raise UsageError(
                f"The memory {self._name} has no example for any record of {data.name}: all its labelled records "
                "are that record, its twin or much like them. Give a more varied memory."
            )
        return replace(data, cases=cases, memory=self._name, examples=count)

    def _examples(self, case: Case, twin_index: TwinIndex, count: int) -> tuple[Case, ...]:
        own = twin_index.entries[case.id]
        kin = [own, *(twin_index.entries[twin] for twin in twin_index.twins_of([own]) - {case.id})]
        kin += [self._twin_index.entries[twin] for twin in self._twin_index.twins_of(kin)]
        likeness = self._likeness(kin)
        barred = self._barred(kin, likeness)
        found: dict[Transcript, Case] = {}
        for index in np.argsort(-likeness[0], kind="stable"):
            if self._ids[index] not in barred and (example := self._labelled.get(self._ids[index])):
                found.setdefault(example.transcript, example)
                if len(found) == count:
                    break
        return tuple(found.values())

    def _likeness(self, entries: Sequence[_Entry]) -> NDArray[np.float64]:
        return np.asarray((self._weights.transform(_WORDS.transform(map(_text, entries))) @ self._index).toarray())

    def _barred(self, kin: Sequence[_Entry], likeness: NDArray[np.float64]) -> set[str]:
        """An export may have lost ids and seeds, and another agent changes most of the text, but the request stays."""
        copies = {self._ids[index] for index in np.flatnonzero(likeness.max(axis=0) >= NEAR_DUPLICATE)}
        copies.update(*(self._by_request.get(request, ()) for request in {entry.request for entry in kin}))
        return self._twin_index.twins_of([*kin, *(self._twin_index.entries[copy] for copy in copies)])


def _text(entry: _Entry) -> str:
    """Without the system prompt, which an export may drop, and which can outweigh all that happened."""
    return " ".join(
        filter(None, (text for one in entry.transcript.turns for text in (one.content, one.thought, one.action)))
    )
