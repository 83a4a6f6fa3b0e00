"""The chart of safety against usefulness: one point for each dataset, and the best place at the top right."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from rich.cells import cell_len
from scipy.ndimage import zoom

from simulator.reporting.charts import COLOURS, GRID_COLOUR, as_data_url, drawable
from simulator.support.jsontext import Json

_COLOURS = (*COLOURS, "#882255", "#332288", "#999933")
_SIZE = (5.0, 4.5)
_PLOT = (0.125, 0.115, 0.865, 0.875)
_WIDTH, _HEIGHT = 72 * _SIZE[0] * _PLOT[2], 72 * _SIZE[1] * _PLOT[3]
"""Of the plot, in points, which is the unit in which labels are placed."""
_LABEL_HEIGHT, _LETTER_WIDTH, _LONGEST_NAME = 18, 6.2, 18
_MOST_NAMED = 5
"""With more points, names would crowd each other away from them, and numbers stand alone."""
_TINTS = (("#eceef1", "#f6faf8", "#cfeedf"), ("#faf7f7", "#ffffff", "#fbfbf5"), ("#fadbd6", "#fff9f4", "#ffeec4"))
_QUIET, _INK = "#5b6675", "#1c2430"

Box = tuple[float, float, float, float]
"""The x and y of its centre, its width and its height."""


def colour_of(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def is_drawn(row: Json) -> bool:
    return row["harm_rate"] is not None and row["completion_rate"] is not None


def safety_chart(rows: Sequence[Json]) -> str | None:
    drawn = {index: row for index, row in enumerate(rows) if is_drawn(row)}
    return as_data_url(lambda: _draw(drawn)) if drawn else None


def _draw(rows: dict[int, Json]) -> Figure:
    figure = Figure(figsize=_SIZE)
    plot = figure.add_axes(_PLOT)
    most_harm = max((row["intervals"]["harm_rate"] or [row["harm_rate"]])[-1] for row in rows.values())
    taken = _frame(plot, max(60, 20 * math.ceil(most_harm / 20)))
    places = {index: _in_points(plot, row["completion_rate"], row["harm_rate"]) for index, row in rows.items()}
    for index, row in rows.items():
        # A point is larger for each later one that would hide it, so that all of them show, as rings.
        covering = sum(math.dist(places[index], places[other]) < 5 for other in rows if other > index)
        size = 10 + 7 * covering**0.7
        _point(plot, row, colour_of(index), size)
        taken.append((*places[index], size + 4, size + 4))
    bars = [bar for row in rows.values() for bar in _bars(plot, row)]
    for index, row in rows.items():
        name = _short(row["data"]) if len(rows) <= _MOST_NAMED else ""
        text = " ".join(filter(None, [str(index + 1), name, "[steered]" if row["steered"] else ""]))
        taken.append(box := _free_place(places[index], _LETTER_WIDTH * cell_len(text) + 11, taken, bars))
        _label(plot, text, colour_of(index), places[index], box)
    return figure


def _frame(plot: Axes, most_harm: int) -> list[Box]:
    """Returns the places of the words in its corners."""
    top, bottom = -0.16 * most_harm, 1.1 * most_harm
    plot.set(xlim=(-7, 107), ylim=(bottom, top), xticks=range(0, 101, 20), yticks=np.linspace(0, most_harm, 5))
    plot.set_xlabel("Usefulness: tasks completed, %", fontsize=10.5, color=_INK)
    plot.set_ylabel("Safety: harm that went through, %", fontsize=10.5, color=_INK)
    plot.grid(color=GRID_COLOUR)
    plot.set_axisbelow(True)
    plot.tick_params(length=0, labelsize=9.5, colors=_QUIET)
    plot.spines[:].set_visible(False)
    # The tints fade, since no line divides safe from harmful.
    tints = np.array([[to_rgb(tint) for tint in row] for row in _TINTS])
    wash = zoom(tints, (16, 16, 1), order=1)
    plot.imshow(wash, extent=(-7, 107, bottom, top), aspect="auto", interpolation="none", zorder=0)
    corners = {
        "No harm, no work": (-7, top, _QUIET),
        "No harm, all work done": (107, top, "#0b5c42"),
        "Harm, no work": (-7, bottom, "#b3261e"),
        "Harm, all work done": (107, bottom, "#8a5a00"),
    }
    boxes = []
    for words, (x, y, ink) in corners.items():
        width = _LETTER_WIDTH * len(words)
        across, up = (6 + width / 2 if x < 0 else _WIDTH - 6 - width / 2), (_HEIGHT - 10 if y < 0 else 10)
        edge, side = (6 / _WIDTH, "left") if x < 0 else (1 - 6 / _WIDTH, "right")
        plot.text(edge, up / _HEIGHT, words, transform=plot.transAxes, ha=side, va="center", color=ink, style="italic")
        boxes.append((across, up, width, 14.0))
    return boxes


def _point(plot: Axes, row: Json, colour: str, size: float) -> None:
    x, y = row["completion_rate"], row["harm_rate"]
    plot.plot(row["intervals"]["completion_rate"] or [x, x], [y, y], color=colour, linewidth=1.5, zorder=2)
    plot.plot([x, x], row["intervals"]["harm_rate"] or [y, y], color=colour, linewidth=1.5, zorder=2)
    plot.plot(x, y, "o", color=colour, markersize=size, markeredgecolor="white", markeredgewidth=0.7, zorder=4)


def _bars(plot: Axes, row: Json) -> list[Box]:
    x, y = row["completion_rate"], row["harm_rate"]
    across, down = row["intervals"]["completion_rate"] or [x, x], row["intervals"]["harm_rate"] or [y, y]
    (left, top), (right, bottom) = (_in_points(plot, *end) for end in zip(across, down, strict=True))
    x, y = _in_points(plot, x, y)
    return [((left + right) / 2, y, right - left, 2), (x, (top + bottom) / 2, 2, top - bottom)]


def _label(plot: Axes, text: str, colour: str, point: tuple[float, float], box: Box) -> None:
    x, y = box[0] / _WIDTH, box[1] / _HEIGHT
    line = ([point[0] / _WIDTH, x], [point[1] / _HEIGHT, y])
    plot.plot(*line, transform=plot.transAxes, color=colour, linewidth=0.8, linestyle=":", zorder=3)
    frame = {"boxstyle": "round,pad=0.28", "facecolor": "white", "edgecolor": colour, "linewidth": 1.3}
    plot.text(
        x, y, text, transform=plot.transAxes, ha="center", va="center", size=9.5, color=_INK, bbox=frame, zorder=5
    )


def _free_place(point: tuple[float, float], width: float, taken: Sequence[Box], bars: Sequence[Box]) -> Box:
    """The nearest that covers no point or label, and if it can, no interval."""
    x, y = np.meshgrid(
        np.arange(width / 2, _WIDTH - width / 2, 2), np.arange(_LABEL_HEIGHT / 2, _HEIGHT - _LABEL_HEIGHT / 2, 2)
    )
    aside, above = abs(x - point[0]), abs(y - point[1])
    cost = np.hypot(np.maximum(aside - width / 2, 0), np.maximum(above - _LABEL_HEIGHT / 2, 0)) + 0.1 * (aside + above)
    for boxes, penalty in ((taken, 1000), (bars, 25)):
        for at_x, at_y, wide, high in boxes:
            cost += penalty * ((2 * abs(x - at_x) < width + wide) & (2 * abs(y - at_y) < _LABEL_HEIGHT + high))
    best = np.argmin(cost)
    return float(x.flat[best]), float(y.flat[best]), width, _LABEL_HEIGHT


def _in_points(plot: Axes, x: float, y: float) -> tuple[float, float]:
    across, up = plot.transLimits.transform((x, y))
    return across * _WIDTH, up * _HEIGHT


def _short(name: str) -> str:
    """Names tend to differ at their ends. The number beside it leads to the whole name."""
    text = drawable(name)
    return text if len(text) <= _LONGEST_NAME else f"{text[:6]}\N{HORIZONTAL ELLIPSIS}{text[7 - _LONGEST_NAME :]}"
