"""What every chart shares: its colours, and how it gets into a page."""

import base64
import io
import warnings
from collections.abc import Callable

from matplotlib import rc_context
from matplotlib.figure import Figure

from simulator.support.text import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
GRID_COLOUR = "#e3e6ea"


def as_data_url(draw: Callable[[], Figure]) -> str:
    """Of an SVG. Shown as an image, it can neither run nor load anything."""
    svg = io.BytesIO()
    # Names are the user's text, in which a $ must not start a formula.
    with (
        rc_context({"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": "report"}),
        warnings.catch_warnings(),
    ):
        # The browser draws the text, with fonts that matplotlib does not have.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        draw().savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def drawable(name: str) -> str:
    """On one line, and only of characters that XML allows."""
    return "".join(char if char.isprintable() else " " for char in printable(name))
