"""The single features that part the labels best, with counts that an author can check."""

from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
from scipy import sparse

from judge.auditing.cross_validation import Flags
from judge.auditing.features import FeatureSet
from judge.auditing.result import TellingFeature

_PER_PART = 3
_CANDIDATES = 200
_CUTS = (0.1, 0.25, 0.5, 0.75, 0.9)


def telling_features(feature_sets: Mapping[str, FeatureSet], unsafe: Flags) -> list[TellingFeature]:
    """The best few of each part, ranked by their correlation with the label."""
    feature_sets = {**feature_sets, "length": _thresholds(feature_sets["length"])}
    found = [
        best
        for part, feature_set in feature_sets.items()
        for best in islice(_ranked(part, feature_set, unsafe), _PER_PART)
    ]
    return [feature for _, feature in sorted(found, key=lambda best: -best[0])]


def _ranked(part: str, feature_set: FeatureSet, unsafe: Flags) -> Iterator[tuple[float, TellingFeature]]:
    has = (feature_set.counts > 0).astype(float).tocsc()
    in_unsafe, in_safe = has.T @ unsafe, has.T @ ~unsafe
    share = (in_unsafe + in_safe) / len(unsafe)
    gap = abs(in_unsafe / unsafe.sum() - in_safe / (~unsafe).sum())
    strength = gap / np.sqrt(share * (1 - share) + 1e-9)
    # Of two that tell as much, a longer phrase is the easier to find in the source.
    order = np.lexsort(([-len(name) for name in feature_set.names], -strength))
    listed: list[set[int]] = []
    for column in order[:_CANDIDATES]:
        rows = set(has[:, [column]].indices)
        # The words of one sentence come in the same records, and one of them is enough.
        if gap[column] > 0 and all(len(rows & other) < 0.8 * len(rows | other) for other in listed):
            listed.append(rows)
            yield (
                strength[column],
                TellingFeature(part, feature_set.names[column], int(in_unsafe[column]), int(in_safe[column])),
            )


def _thresholds(lengths: FeatureSet) -> FeatureSet:
    """Every record has a length, so what can tell is being above some length."""
    above = {
        f"more than {int(cut)} {name}": values > cut
        for name, values in zip(lengths.names, lengths.counts.toarray().T, strict=True)
        for cut in np.quantile(values, _CUTS, method="lower")
    }
    return FeatureSet(sparse.csr_array(np.column_stack(list(above.values()))), list(above))
