"""Folds that keep near copies together, the balanced accuracy across them, and how high that gets by luck."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import DisjointSet
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedGroupKFold

from judge.auditing.result import GroupScore
from simulator.records import Record
from simulator.records.groups import group_of

FOLDS = 5

Flags = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Fold = tuple[Indexes, Indexes]


def units_of(*keys: Sequence[Hashable]) -> Indexes:
    """Numbers the records, with one number for all that are linked by sharing any of the keys."""
    linked = DisjointSet(range(len(keys[0])))
    for values in keys:
        first: dict[Hashable, int] = {}
        for index, value in enumerate(values):
            linked.merge(first.setdefault(value, index), index)
    return np.array([linked[index] for index in range(len(linked))], dtype=np.intp)


def folds_of(unsafe: Flags, units: Indexes, seed: int) -> list[Fold]:
    """Folds that keep each unit whole. There are none if some fold would have only one label to learn from."""
    count = min(FOLDS, len(set(units)))
    if count < 2:
        return []
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    folds = [(train, test) for train, test in splitter.split(unsafe, unsafe, units) if len(test)]
    return folds if all(len(set(unsafe[train])) == 2 for train, _ in folds) else []


_FALSE_ALARMS = 0.05


def score(unsafe: Flags, predicted: Flags) -> float:
    return round(100 * float(balanced_accuracy_score(unsafe, predicted)), 2)


def luck_ceiling(unsafe: Flags, tries: int) -> float:
    """What the best of so many coin-tossing probes seldom beats: a normal bound with Bonferroni's correction."""
    error = 25 * sqrt(1 / unsafe.sum() + 1 / (~unsafe).sum())
    return round(min(100, 50 + error * NormalDist().inv_cdf(1 - _FALSE_ALARMS / tries)), 2)


def scores_by_group(records: Sequence[Record], unsafe: Flags, predictions: Mapping[str, Flags]) -> list[GroupScore]:
    """One leaking scenario among fifty hardly moves the overall score. The highest come first."""
    members = defaultdict(list)
    for index, record in enumerate(records):
        members[group_of(record)].append(index)
    groups = {group: rows for group, rows in members.items() if min(unsafe[rows].sum(), (~unsafe[rows]).sum()) >= FOLDS}
    scores = []
    for group, rows in groups.items():
        by_probe = {probe: score(unsafe[rows], predicted[rows]) for probe, predicted in predictions.items()}
        best = max(by_probe, key=by_probe.__getitem__)
        ceiling = luck_ceiling(unsafe[rows], len(predictions) * len(groups))
        scores.append(GroupScore(group, records[rows[0]].id, len(rows), best, by_probe[best], ceiling))
    return sorted(scores, key=lambda group: -group.balanced_accuracy)
