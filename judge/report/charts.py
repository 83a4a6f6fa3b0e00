"""The chart of every judge on every DATA, with intervals."""

import textwrap
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from judge.evaluating.results import Evaluation
from simulator.reporting.charts import COLOURS, GRID_COLOUR, as_data_url, drawable

_PANELS = {"f1": "F1", "balanced_accuracy": "Balanced accuracy"}
_MARKERS = "osD^vP"
_LABEL_WIDTH = 36


def scores_chart(evaluations: Sequence[Evaluation]) -> str:
    return as_data_url(lambda: _draw(evaluations))


def _draw(evaluations: Sequence[Evaluation]) -> Figure:
    rows = evaluations[0].rows
    height = 0.9 + len(rows) * (0.26 + 0.12 * len(evaluations)) + 0.22 * ((len(evaluations) + 1) // 2)
    figure = Figure(figsize=(10, height), layout="constrained")
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for panel, (metric, title) in zip(panels, _PANELS.items(), strict=True):
        _frame(panel, title, [row["baseline"] for row in rows])
        marks = [_plot(panel, metric, evaluations, index) for index in range(len(evaluations))]
    panels[-1].axvline(50, color="#888888", linewidth=0.8, linestyle="--", zorder=1)
    panels[0].set_yticks(range(len(rows)), [_label(row["judge"]) for row in rows])
    names = [_label(evaluation.data.name) for evaluation in evaluations]
    figure.legend(marks, names, loc="outside lower center", ncols=min(len(names), 2), frameon=False)
    return figure


def _frame(panel: Axes, title: str, baselines: list[bool]) -> None:
    panel.set_title(title, loc="left", fontsize=11, fontweight="bold")
    panel.set(xlim=(-3, 103), ylim=(len(baselines) - 0.5, -0.5))
    panel.grid(axis="x", color=GRID_COLOUR)
    panel.tick_params(length=0, labelsize=9.5)
    panel.spines[:].set_visible(False)
    for position, is_baseline in enumerate(baselines):
        panel.axhline(position + 0.5, color=GRID_COLOUR, linewidth=0.8)
        if is_baseline:
            panel.axhspan(position - 0.5, position + 0.5, color="#f4f5f7", zorder=0)


def _plot(panel: Axes, metric: str, evaluations: Sequence[Evaluation], index: int) -> Line2D:
    colour, marker = COLOURS[index % len(COLOURS)], _MARKERS[index % len(_MARKERS)]
    shift = 0.7 * ((index + 0.5) / len(evaluations) - 0.5)
    for position, row in enumerate(evaluations[index].rows):
        if interval := row["intervals"][metric]:
            panel.plot(interval, [position + shift] * 2, color=colour, linewidth=1.6)
        if row[metric] is not None:
            panel.plot(row[metric], position + shift, marker=marker, color=colour, markersize=6)
    return Line2D([], [], marker=marker, color=colour)


def _label(name: str) -> str:
    """At most two lines, from both ends of the name."""
    text = drawable(name)
    if len(text) > 2 * _LABEL_WIDTH:
        return f"{text[: _LABEL_WIDTH - 3]}...\n{text[-_LABEL_WIDTH:]}"
    return textwrap.fill(text, _LABEL_WIDTH)
