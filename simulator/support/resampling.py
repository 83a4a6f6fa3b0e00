"""Intervals and paired tests that resample groups of records, since the records of one group are much alike.

Groups with equal counts are interchangeable, so we draw how many of each kind a resample holds. That is the same
distribution as drawing groups one by one, at a cost that does not grow with their number.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.integer]
"""Its last axis runs over the things that are counted."""
Values = NDArray[np.float64]
Metric = Callable[[Counts], Values]

RESAMPLES = 2000
ENOUGH_GROUPS = 20
"""With fewer, intervals come out too narrow."""

_CELLS_AT_ONCE = 1_000_000
_MISSED_GROUPS = 0.5
_SEED = 0


def sum_by_group(rows: Counts, groups: NDArray[np.integer]) -> Counts:
    distinct, index = np.unique(groups, return_inverse=True)
    sums = np.zeros((len(distinct), *rows.shape[1:]), dtype=np.int64)
    np.add.at(sums, index, rows)
    return sums


def bootstrap(groups: Counts) -> Counts:
    """The total counts of each resample, in which groups are drawn with replacement."""
    return _totals(groups, lambda rng, sizes, n: rng.multinomial(len(groups), sizes / len(groups), n))


def interval(values: Values) -> tuple[float, float] | None:
    """The central 95% of the resamples in which the metric is defined."""
    defined = values[~np.isnan(values)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def upper_bound(parts: Counts, wholes: Counts) -> float:
    """The upper end of a 95% interval for the sum of the groups' parts over that of their wholes. It is at most 1.

    A plain bootstrap says 0 where no group had any. Here groups get random weights, as in the Bayesian bootstrap, and
    are joined by half a group that is all part: the one that the sample may have missed.
    """
    totals = _totals(np.stack([parts, wholes], axis=1), lambda rng, sizes, n: rng.gamma(sizes, size=(n, len(sizes))))
    missed = wholes.mean() * np.random.default_rng(_SEED + 1).gamma(_MISSED_GROUPS, size=RESAMPLES)
    return float(np.percentile((totals[:, 0] + missed) / (totals[:, 1] + missed), 97.5))


def gap(metric: Metric, paired: Counts) -> Values:
    """`paired` holds two sides' counts on the same cases, along its last axis but one."""
    return metric(paired[..., 0, :]) - metric(paired[..., 1, :])


def swap_test(metric: Metric, groups: Counts) -> float:
    """The two-sided p-value: how often the gap is as large when the two sides swap results in random groups.

    Unlike one read off the bootstrap, it stays honest when there are few groups.
    """
    total = groups.sum(axis=0)
    swapped = _totals(groups, lambda rng, sizes, n: rng.binomial(sizes, 0.5, (n, len(sizes))))
    gaps = np.abs(gap(metric, total - swapped + swapped[:, ::-1]))
    gaps = gaps[~np.isnan(gaps)]
    return float((1 + np.sum(gaps >= np.abs(gap(metric, total)) - 1e-9)) / (1 + len(gaps)))


def _totals(groups: Counts, draw: Callable[[np.random.Generator, Counts, int], NDArray[Any]]) -> NDArray[Any]:
    kinds, sizes = np.unique(groups.reshape(len(groups), -1), axis=0, return_counts=True)
    rng, step = np.random.default_rng(_SEED), max(1, _CELLS_AT_ONCE // len(kinds))
    chunks = [draw(rng, sizes, min(step, RESAMPLES - start)) @ kinds for start in range(0, RESAMPLES, step)]
    return np.concatenate(chunks).reshape(RESAMPLES, *groups.shape[1:])
