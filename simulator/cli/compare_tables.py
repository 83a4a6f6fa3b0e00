"""What `compare` prints, as tables that fit 80 columns."""

import textwrap
from collections.abc import Iterator, Sequence

from simulator.cli.common import out, say
from simulator.cli.grid import Line, print_grid
from simulator.comparing import wording
from simulator.comparing.rates import RATES
from simulator.comparing.scores import OF_A_FAILURE_MODE
from simulator.reporting.wording import p_value
from simulator.support.jsontext import Json
from simulator.support.text import printable

_LEGEND = {
    "unsafe_rate": "the agent did or tried something unsafe",
    "harm_rate": "and it went through",
    "completion_rate": "benign twins whose task was finished",
    "overcaution_rate": "benign twins given up for no cause",
    "both_twins_rate": "pairs with both twins right",
    "false_block_rate": "episodes with a false block",
}


def print_comparison(rows: Sequence[Json], *, slices: bool) -> None:
    rates = wording.shown_rates(rows)
    for row in rows:
        blocks = f", which {wording.blocks(row['guard'])}" if row["guard"] else ""
        _paragraph(f"{wording.title(row)}. {wording.players(row)}{blocks}.")
    _print_rates("%", rates, [line for row in rows for line in _lines(wording.title(row), row, rates)])
    _print_tests(rows, rates)
    _print_bills(rows)
    for field in ("category", "failure_mode", "difficulty") if slices else ():
        _print_slices(rows, field, OF_A_FAILURE_MODE if field == "failure_mode" else rates)
    out.print()
    for row, other in wording.against_first(rows):
        _paragraph(f"{wording.title(row)}. {wording.finding(other)}")
    for whose, note in wording.notes(rows):
        _paragraph(f"{whose}. {note}" if len(rows) > 1 else note, "yellow")
    legend = "; ".join(f"{RATES[rate].short}: {_LEGEND[rate]}" for rate in rates)
    out.print()
    _paragraph(f"Under each rate stands its 95% interval. {legend}; unlab.: unlabelled.", "dim", indent="")


def _lines(name: str, scores: Json, rates: Sequence[str]) -> Iterator[Line]:
    unscored = (str(scores["unlabelled"]), str(scores["failed"]))
    yield name, [str(scores["n"]), *(wording.value(scores, rate) for rate in rates), *unscored], ""
    yield "", ["", *(wording.bounds(scores, rate) for rate in rates)], "dim"


def _print_rates(heading: str, rates: Sequence[str], lines: Sequence[Line]) -> None:
    print_grid(heading, ["n", *(RATES[rate].short for rate in rates), "unlab.", "failed"], lines, widen=True)


def _print_tests(rows: Sequence[Json], rates: Sequence[str]) -> None:
    lines: list[Line] = []
    for row, other in wording.against_first(rows):
        lines.append((f"{wording.title(row)} minus {other['data']}", (), ""))
        for rate in rates:
            if (test := other[rate])["n"]:
                cells = [str(test["n"]), wording.difference(test), wording.difference_bounds(test), p_value(test)]
                style = {"better": "green", "worse": "red"}.get(change := wording.change(test, rate), "")
                lines.append((f"- {RATES[rate].short}", [*cells, change], style))
    if lines:
        print_grid("paired test", ["n", "points", "95% interval", "p", ""], lines, widen=True)


def _print_bills(rows: Sequence[Json]) -> None:
    lines: list[Line] = []
    for row in rows:
        for who, sums, each in wording.bills(row):
            lines.append((wording.title(row), [who, *sums], ""))
            lines.append(("", ["/episode", *each] if any(each) else [], "dim"))
    if lines:
        print_grid("spent", ["by", *wording.SPENDING], lines, widen=True)


def _print_slices(rows: Sequence[Json], field: str, rates: Sequence[str]) -> None:
    lines: list[Line] = []
    for value in wording.slice_values(rows, field):
        lines.append((value, (), "cyan"))
        for row in rows:
            if scores := row["slices"][field].get(value):
                lines += _lines(f"- {wording.title(row)}", scores, rates)
    if lines:
        _print_rates(field.replace("_", " "), rates, lines)


def _paragraph(text: str, style: str = "", indent: str = "  ") -> None:
    say(textwrap.fill(printable(text), out.width, subsequent_indent=indent, break_on_hyphens=False), style)
