"""Finds the episodes that two datasets share, and tests the differences on them."""

from collections import defaultdict
from collections.abc import Callable, Hashable

import numpy as np

from simulator.comparing.estimates import paired_test
from simulator.comparing.rates import RATES, Mark
from simulator.comparing.sheet import Rows, Scored, Sheet
from simulator.support.jsontext import Json


def comparison(ours: Sheet, theirs: Sheet) -> Json:
    """Each difference is ours minus theirs, on the shared episodes that are in the rate's base on both sides."""
    own, other = shared_rows(ours, theirs)
    unit = ours.unit(own)
    # A failed episode is in a rate only if it was bad, which would make the side that fails more look worse.
    both = zip(own, other, strict=True)
    whole = np.array([not (ours.episodes[a].has_failed or theirs.episodes[b].has_failed) for a, b in both], dtype=bool)
    tests = {}
    for rate in RATES:
        first, second = ours.marks[rate][own], theirs.marks[rate][other]
        known = (first >= Mark.NO) & (second >= Mark.NO)
        tests[rate] = paired_test((first - second)[known & whole], ours.groups(unit)[own][known & whole])
        tests[rate]["left_out"] = int((known & ~whole & (first != second)).sum())
    return {"data": theirs.name, "n": len(own), "lacking": len(theirs.episodes) - len(own), "unit": unit} | tests


def shared_rows(ours: Sheet, theirs: Sheet) -> tuple[Rows, Rows]:
    """A script may play one world twice, carelessly and carefully, so equal scripts are paired first."""
    paired: dict[int, int] = {}
    keys: list[Callable[[Scored], Hashable]] = [lambda one: (one.world, one.script), lambda one: one.world]
    for key in keys:
        others = _rows_by(key, theirs, taken=set(paired.values()))
        for value, rows in _rows_by(key, ours, taken=set(paired)).items():
            if len(rows) == len(others.get(value, ())):  # Otherwise the choice of a partner would decide the result.
                paired.update(zip(rows, others[value], strict=True))
    return np.array(list(paired), dtype=np.intp), np.array(list(paired.values()), dtype=np.intp)


def _rows_by(key: Callable[[Scored], Hashable], sheet: Sheet, taken: set[int]) -> dict[Hashable, list[int]]:
    rows = defaultdict(list)
    for row, episode in enumerate(sheet.episodes):
        if episode.world and row not in taken:
            rows[key(episode)].append(row)
    return rows
