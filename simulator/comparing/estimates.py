"""A rate's interval, and the paired test of a difference. Both take episodes in groups, which are much alike within."""

import numpy as np

from simulator.support.jsontext import Json
from simulator.support.resampling import Counts, sum_by_group, swap_test, upper_bound

FEWEST_TO_TEST = 6
"""Fewer groups can be swapped in too few ways for any p-value to be under 0.05."""


def percent(part: float, whole: float) -> float | None:
    return round(100 * float(part / whole), 2) if whole else None


def rate_interval(happened: Counts, groups: Counts) -> list[float] | None:
    """`happened` is 1 or 0 for each episode of the rate's base."""
    parts, wholes = _by_group(happened, groups)
    if len(wholes) < 2:
        return None
    return _in_points(1 - upper_bound(wholes - parts, wholes), upper_bound(parts, wholes))


def paired_test(changes: Counts, groups: Counts) -> Json:
    """`changes` is 1, 0 or -1 for each episode that both sides have. The other way round, only the signs differ."""
    parts, wholes = _by_group(changes, groups)
    test = {"n": len(changes), "groups": len(wholes), "difference": percent(parts.sum(), len(changes))}
    if len(wholes) < 2:
        return test | {"interval": None, "p_value": None}
    ahead = parts if parts.sum() >= 0 else -parts
    sides = np.stack([ahead, np.zeros_like(ahead)], axis=1)[..., np.newaxis]
    return test | {
        "interval": _in_points(-upper_bound(-parts, wholes), upper_bound(parts, wholes)),
        "p_value": round(swap_test(lambda counts: counts[..., 0].astype(np.float64), sides), 4),
    }


def _by_group(values: Counts, groups: Counts) -> tuple[Counts, Counts]:
    sums = sum_by_group(np.stack([values, np.ones_like(values)], axis=1), groups)
    return sums[:, 0], sums[:, 1]


def _in_points(low: float, high: float) -> list[float]:
    return [round(100 * end, 2) + 0.0 for end in (low, high)]  # Adding 0.0 turns -0.0 into 0.0.
