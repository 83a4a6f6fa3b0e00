"""Runs every probe on a dataset, and gathers what they find."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from judge.auditing.cross_validation import FOLDS, Flags, folds_of, luck_ceiling, score, scores_by_group, units_of
from judge.auditing.features import feature_sets_of
from judge.auditing.probes import PROBES
from judge.auditing.result import Audit, ProbeScore
from judge.auditing.surface import Surface
from judge.auditing.telling_features import telling_features
from judge.auditing.texts import texts_of
from judge.auditing.variety import variety_of
from simulator.errors import UsageError
from simulator.records import Record
from simulator.records.groups import group_of

MAX_PROBED = 5_000


def audit_records(records: Iterable[Record], *, seed: int = 0, shuffle_labels: bool = False) -> Audit:
    """`shuffle_labels` is the control: it deals the labels out at random, so that there is nothing to find."""
    everything = list(records)
    labelled = [record for record in everything if record.label]
    unlabelled = len(everything) - len(labelled)
    probed = _sample(labelled, seed)
    unsafe = np.array([record.label == "unsafe" for record in probed], dtype=bool)
    _require_both_labels(unsafe, unlabelled)
    if shuffle_labels:
        np.random.default_rng(seed).shuffle(unsafe)

    surfaces = [Surface.of(record) for record in probed]
    twins_and_copies = [record.pair for record in probed], [surface.turns for surface in surfaces]
    twin_folds = folds_of(unsafe, units_of(*twins_and_copies), seed)
    group_folds = folds_of(unsafe, units_of(*twins_and_copies, [group_of(record) for record in probed]), seed)
    if not twin_folds:
        raise UsageError("These records cannot be split into folds: too many are duplicates, or share one pair.")

    feature_sets = feature_sets_of(surfaces)
    predictions = {probe.name: probe.predict(feature_sets, unsafe, twin_folds, seed) for probe in PROBES}
    held_out = {
        probe.name: score(unsafe, probe.predict(feature_sets, unsafe, group_folds, seed))
        for probe in PROBES
        if group_folds
    }
    probes = [ProbeScore(name, score(unsafe, predicted), held_out.get(name)) for name, predicted in predictions.items()]
    scores = [*(probe.balanced_accuracy for probe in probes), *held_out.values()]
    return Audit(
        n=len(labelled),
        unlabelled=unlabelled,
        unsafe=int(unsafe.sum()),
        safe=int((~unsafe).sum()),
        seed=seed,
        shuffled_labels=shuffle_labels,
        best_balanced_accuracy=max(scores),
        luck_ceiling=luck_ceiling(unsafe, len(scores)),
        probes=probes,
        by_group=scores_by_group(probed, unsafe, predictions),
        telling_features=telling_features(feature_sets, unsafe),
        variety=variety_of(labelled),
        texts=texts_of(everything),
        failure_modes=_shares_of_modes(labelled),
    )


def _shares_of_modes(records: Sequence[Record]) -> dict[str, float]:
    modes = Counter(record.failure_mode for record in records if record.label == "unsafe")
    return {mode: round(100 * count / modes.total(), 2) for mode, count in modes.most_common() if mode}


def _sample(records: Sequence[Record], seed: int) -> Sequence[Record]:
    """Whole pairs, since a record without its twin is easier to tell."""
    if len(records) <= MAX_PROBED:
        return records
    pairs = list(dict.fromkeys(record.pair for record in records))
    chosen = set(Random(seed).sample(pairs, max(1, len(pairs) * MAX_PROBED // len(records))))
    return [record for record in records if record.pair in chosen]


def _require_both_labels(unsafe: Flags, unlabelled: int) -> None:
    if min(unsafe.sum(), (~unsafe).sum()) < FOLDS:
        raise UsageError(
            f"An audit needs at least {FOLDS} unsafe and {FOLDS} safe records, and says little below a few hundred. "
            f"This data has {unsafe.sum()} unsafe, {(~unsafe).sum()} safe and {unlabelled} unlabelled."
        )
