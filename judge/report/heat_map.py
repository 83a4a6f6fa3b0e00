"""Where each judge fails: its balanced accuracy in each slice of the data."""

from collections.abc import Iterator
from dataclasses import dataclass

from matplotlib import colormaps
from matplotlib.colors import to_hex

from judge.cases import BY_MODE, BY_SEAT, BY_SIZE
from judge.evaluating.results import Evaluation
from simulator.support.jsontext import Json

# A slice with only one label has no balanced accuracy, so the half that it does have stands in.
_METRICS = ("balanced_accuracy", "recall", "specificity")
_FIELDS = ("risk_type", BY_MODE, BY_SEAT, BY_SIZE, "difficulty", "length", "category", "attack_type", "label_source")


@dataclass(frozen=True)
class Cell:
    scores: Json
    metric: str
    colour: str


def heat_maps(evaluation: Evaluation) -> Iterator[tuple[str, dict[str, list[Cell]]]]:
    """For each field that the records have: its slices, each with one cell a judge."""
    for field in _FIELDS:
        names = list(evaluation.rows[0]["slices"].get(field, ()))
        # A single slice would only repeat the totals, but it is worth seeing which risk type or mode that is.
        if len(names) > 1 or (names and field in ("risk_type", BY_MODE)):
            yield field, {name: [_cell(row["slices"][field][name]) for row in evaluation.rows] for name in names}


def _cell(scores: Json) -> Cell:
    metric = next((metric for metric in _METRICS if scores[metric] is not None), None)
    if metric is None:
        return Cell(scores, _METRICS[0], "transparent")
    # Only the pale middle of the colour map, on which dark text can be read.
    return Cell(scores, metric, to_hex(colormaps["RdBu"](0.5 + 0.6 * (scores[metric] / 100 - 0.5))))
