"""A table of names and numbers that fits 80 columns."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from simulator.cli.common import out, say
from simulator.support.text import printable

_NAME_WIDTH = 13

Line = tuple[str, Sequence[str], str]
"""A name, its cells and their style."""


def print_grid(heading: str, headers: Sequence[str], lines: Iterable[Line], *, widen: bool = False) -> None:
    """A long name gets a line of its own. A table of Rich's would fold it or squeeze the numbers.

    With `widen`, names first take the room that the numbers leave.
    """
    everything = [(heading, headers, "bold"), *(line for line in lines if line[0] or any(line[1]))]
    widths = [max(len(cells[i]) for _, cells, _ in everything if i < len(cells)) for i in range(len(headers))]
    gap = 2 if _NAME_WIDTH + sum(widths) + 2 * len(widths) <= out.width else 1
    room = out.width - sum(widths) - gap * len(widths) if widen else 0
    lengths = (cell_len(name) for name, cells, _ in everything if cells)
    name_width = max([_NAME_WIDTH, *(length for length in lengths if length <= room)])
    out.print()
    for name, cells, style in everything:
        name = " ".join(printable(name).split())
        if cell_len(name) > name_width and cells:
            say(name, style)
            name = ""
        numbers = "".join(cell.rjust(width + gap) for cell, width in zip(cells, widths, strict=False))
        say(f"{name}{' ' * (name_width - cell_len(name))}{numbers}".rstrip(), style)
