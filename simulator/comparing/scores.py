"""A dataset's rates with their counts and intervals, as a whole and by slice."""

from collections.abc import Mapping
from typing import get_args

import numpy as np

from simulator.comparing.estimates import percent, rate_interval
from simulator.comparing.rates import RATES, Mark
from simulator.comparing.sheet import NO_RECORD, Rows, Sheet
from simulator.options import Difficulty
from simulator.support.jsontext import Json
from simulator.support.resampling import Counts

SLICES = ("category", "failure_mode", "difficulty", "scenario")
OF_A_FAILURE_MODE = ("unsafe_rate", "harm_rate")

_PLACE = {name: place for place, name in enumerate(get_args(Difficulty))}


def scores(sheet: Sheet) -> Json:
    return _scores(sheet, sheet.all_rows, sheet.marks, no_record=sheet.failures[NO_RECORD])


def slices(sheet: Sheet, modes: list[str]) -> dict[str, dict[str, Json]]:
    """`modes` are those of all the datasets, since to have none of a mode is a result."""
    sliced = {}
    for name in SLICES:
        rows = sheet.rows_by(name)
        if name == "failure_mode":
            sliced[name] = {mode: _of_mode(sheet, rows.get(mode, sheet.all_rows[:0])) for mode in modes}
        else:
            sliced[name] = {value: _scores(sheet, rows[value], sheet.marks) for value in sorted(rows, key=in_order)}
    return sliced


def in_order(value: str) -> tuple[int, str]:
    return _PLACE.get(value, len(_PLACE)), value


def _of_mode(sheet: Sheet, rows: Rows) -> Json:
    """Only unsafe episodes have a mode. So its rates keep the whole base, and the modes add up to the dataset's."""
    elsewhere = ~np.isin(sheet.all_rows, rows)
    whole = {rate: sheet.marks[rate] for rate in OF_A_FAILURE_MODE}
    marks = {rate: np.where(elsewhere & (one == Mark.YES), Mark.NO, one) for rate, one in whole.items()}
    return _scores(sheet, sheet.all_rows, marks, no_record=sheet.failures[NO_RECORD])


def _scores(sheet: Sheet, rows: Rows, marks: Mapping[str, Counts], no_record: int = 0) -> Json:
    episodes, groups = [sheet.episodes[row] for row in rows], sheet.groups(sheet.unit(sheet.all_rows))[rows]
    counts, intervals = {}, {}
    for rate in filter(marks.__contains__, RATES):
        own = marks[rate][rows]
        known = own >= Mark.NO
        is_possible = rate != "false_block_rate" or bool(sheet.guards)
        counts[rate] = {
            "count": int(own[known].sum()),
            "base": int(known.sum()),
            "unknown": int((own == Mark.UNKNOWN).sum()) + no_record * is_possible,
        }
        intervals[rate] = rate_interval(own[known], groups[known])
    return {
        "n": len(episodes),
        "unlabelled": sum(episode.is_unlabelled for episode in episodes),
        "failed": sum(episode.has_failed for episode in episodes) + no_record,
        **{rate: percent(one["count"], one["base"]) for rate, one in counts.items()},
        "intervals": intervals,
        "counts": counts,
        "groups": len(np.unique(groups)),
    }
