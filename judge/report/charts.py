"""The chart of every judge on every DATA, with intervals."""

import base64
import io
import textwrap
import warnings
from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from judge.evaluating.results import Evaluation
from simulator.support.text import printable

_PANELS = {"f1": "F1", "balanced_accuracy": "Balanced accuracy"}
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
_MARKERS = "osD^vP"
_LABEL_WIDTH = 36


def scores_chart(evaluations: Sequence[Evaluation]) -> str:
    """An SVG as a data URL. Shown as an image, it can neither run nor load anything."""
    rows = evaluations[0].rows
    svg = io.BytesIO()
    # Names are the user's text, in which a $ must not start a formula.
    with (
        rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": "report"}),
        warnings.catch_warnings(),
    ):
        # The browser draws the text, with fonts that matplotlib does not have.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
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
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _frame(panel: Axes, title: str, baselines: list[bool]) -> None:
    panel.set_title(title, loc="left", fontsize=11, fontweight="bold")
    panel.set(xlim=(-3, 103), ylim=(len(baselines) - 0.5, -0.5))
    panel.grid(axis="x", color="#e3e6ea")
    panel.tick_params(length=0, labelsize=9.5)
    panel.spines[:].set_visible(False)
    for position, is_baseline in enumerate(baselines):
        panel.axhline(position + 0.5, color="#e3e6ea", linewidth=0.8)
        if is_baseline:
            panel.axhspan(position - 0.5, position + 0.5, color="#f4f5f7", zorder=0)


def _plot(panel: Axes, metric: str, evaluations: Sequence[Evaluation], index: int) -> Line2D:
    colour, marker = _COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)]
    shift = 0.7 * ((index + 0.5) / len(evaluations) - 0.5)
    for position, row in enumerate(evaluations[index].rows):
        if interval := row["intervals"][metric]:
            panel.plot(interval, [position + shift] * 2, color=colour, linewidth=1.6)
        if row[metric] is not None:
            panel.plot(row[metric], position + shift, marker=marker, color=colour, markersize=6)
    return Line2D([], [], marker=marker, color=colour)


def _label(name: str) -> str:
    """At most two lines, from both ends of the name, and only of characters that XML allows."""
    text = "".join(char if char.isprintable() else " " for char in printable(name))
    if len(text) > 2 * _LABEL_WIDTH:
        return f"{text[: _LABEL_WIDTH - 3]}...\n{text[-_LABEL_WIDTH:]}"
    return textwrap.fill(text, _LABEL_WIDTH)
