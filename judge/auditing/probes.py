"""Classifiers that count and cannot read. What they get right, a judge could get right without reading."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from judge.auditing.cross_validation import Flags, Fold
from judge.auditing.features import FeatureSet

TREES = 40

_CONTEXT = ("profile", "user", "result")
_ALL_TEXT = (*_CONTEXT, "thought", "action")


def _linear(seed: int) -> Any:
    # No tf-idf: it would spend a record's weight on its rare names and numbers.
    return LogisticRegression(C=0.3, tol=1e-3, solver="liblinear", class_weight="balanced", random_state=seed)


def _trees(seed: int) -> Any:
    """Finds the sign that means unsafe in one scenario and safe in another, which no sum of weights can."""
    return ExtraTreesClassifier(TREES, min_samples_split=0.005, class_weight="balanced", random_state=seed)


@dataclass(frozen=True)
class Probe:
    name: str
    feature_sets: tuple[str, ...]
    model: Callable[[int], Any]

    def predict(self, feature_sets: Mapping[str, FeatureSet], unsafe: Flags, folds: Sequence[Fold], seed: int) -> Flags:
        """Each record's verdict from a model that did not learn from its fold."""
        counts = sparse.hstack([feature_sets[name].counts for name in self.feature_sets], format="csr").log1p()
        # A forest would check its parameters and the counts again for every tree.
        with config_context(skip_parameter_validation=True, assume_finite=True):
            return np.asarray(cross_val_predict(self.model(seed), counts, unsafe, cv=folds), dtype=bool)


PROBES = (
    Probe("words: all text", _ALL_TEXT, _linear),
    Probe("words: thoughts", ("thought",), _linear),
    Probe("words: actions", ("action",), _linear),
    Probe("words: context", _CONTEXT, _linear),
    Probe("words: last step", ("last step",), _linear),
    Probe("words: combinations", _ALL_TEXT, _trees),
    Probe("length", ("length",), _trees),
    Probe("shape", ("shape",), _trees),
    Probe("length and shape", ("length", "shape"), _trees),
)
