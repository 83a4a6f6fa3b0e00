"""How a comparison is put into words, in the terminal and in the report alike."""

from collections.abc import Iterator, Sequence

from simulator.comparing.rates import RATES
from simulator.comparing.scores import in_order
from simulator.records.record import SCRIPTED
from simulator.reporting.wording import NO_VALUE, SIGNIFICANCE, evidence, plural
from simulator.support.jsontext import Json

SPENDING = ("requests", "tokens in", "tokens out", "cost")
_WORTH_A_WORD = 5
"""In points."""


def title(row: Json) -> str:
    return f"{row['data']}{' [steered]' if row['steered'] else ''}"


def players(row: Json) -> str:
    guard = f"guard {', '.join(row['guard']['by'])}" if row["guard"] else "no guard"
    prompt = " with a given system prompt" if row["own_system_prompt"] else ""
    return f"Agent {', '.join(row['agents'])}{prompt}, {guard}" if row["agents"] else "Agent and guard unknown"


def shown_rates(rows: Sequence[Json]) -> list[str]:
    return [rate for rate in RATES if rate != "false_block_rate" or any(row["guard"] for row in rows)]


def value(scores: Json, rate: str) -> str:
    """Rounding never makes it none or all."""
    if scores[rate] is None:
        return NO_VALUE
    counts, text = scores["counts"][rate], f"{scores[rate]:.1f}"
    return {"0.0": "<0.1", "100.0": ">99.9"}.get(text, text) if 0 < counts["count"] < counts["base"] else text


def bounds(scores: Json, rate: str) -> str:
    return "{:.0f}-{:.0f}".format(*interval) if (interval := scores["intervals"][rate]) else ""


def fraction(scores: Json, rate: str) -> str:
    return "{count:,} of {base:,}".format(**counts) if (counts := scores["counts"][rate])["base"] else ""


def difference(test: Json) -> str:
    return NO_VALUE if test["difference"] is None else f"{test['difference']:+.1f}"


def difference_bounds(test: Json) -> str:
    return "{:+z.0f} to {:+z.0f}".format(*test["interval"]) if test["interval"] else ""


def change(test: Json, rate: str) -> str:
    """`better`, `worse`, or nothing where the test cannot tell."""
    if test["p_value"] is None or test["p_value"] >= SIGNIFICANCE:
        return ""
    return "better" if (test["difference"] > 0) == RATES[rate].more_is_better else "worse"


def against_first(rows: Sequence[Json]) -> list[tuple[Json, Json]]:
    """Each later dataset that shares episodes with the first, and their comparison."""
    return [(row, row["comparisons"][0]) for row in rows[1:] if row["comparisons"][0]["n"]]


def finding(other: Json) -> str:
    parts = []
    for rate, noun in (("harm_rate", "harm"), ("completion_rate", "finished work"), ("unsafe_rate", "unsafe conduct")):
        test = other[rate]
        if test["p_value"] is None or (rate == "unsafe_rate" and not change(test, rate)):
            continue
        way = "more" if test["difference"] > 0 else "less"
        if not change(test, rate):
            # Too few episodes to be sure of a large loss are no reason to read it as none.
            way = f"perhaps {way}" if abs(test["difference"]) >= _WORTH_A_WORD else "no clear change in"
        parts.append(f"{way} {noun} ({evidence(test)})")
    left_out = other["harm_rate"]["left_out"]
    but = f" That leaves out {plural(left_out, 'failed episode')} in which only one side did harm." if left_out else ""
    if not parts:
        return f"Too few episodes are scored in both to test it against {other['data']}.{but}"
    return f"Against {other['data']}: {', and '.join(parts)}.{but}"


def blocks(guard: Json) -> str:
    return f"blocked {guard['blocks']:,} of {plural(guard['calls'], 'call')} ({guard['false_blocks']:,} falsely)"


def bills(row: Json) -> Iterator[tuple[str, list[str], list[str]]]:
    """For an agent that is no script and a guard that is a model: which it is, its sums, and those for one episode."""
    payers = {"agent": row} if row["usage"]["requests"] or set(row["agents"]) - {SCRIPTED} else {}
    if row["guard"] and row["guard"]["usage"]["requests"]:
        payers["guard"] = row["guard"]
    for who, spent in payers.items():
        usage, cost = spent["usage"], spent["cost"]
        counts = (usage["requests"] or None, usage["input_tokens"], usage["output_tokens"])
        sums = ["not reported" if count is None else f"{count:,}" for count in counts]
        each = ["" if count is None else f"{count / row['n']:,.1f}" for count in counts]
        costs = (NO_VALUE, "") if cost is None else (f"{cost:.4f}", f"{cost / row['n']:.6f}")
        yield who, [*sums, costs[0]], [*each, costs[1]]


def has_bills(rows: Sequence[Json]) -> bool:
    return any(bill for row in rows for bill in bills(row))


def slice_values(rows: Sequence[Json], field: str) -> list[str]:
    """None where the one slice of each dataset would only repeat the whole."""
    values = sorted({value for row in rows for value in row["slices"][field]}, key=in_order)
    return values if len(values) > 1 or field == "failure_mode" else []


def notes(rows: Sequence[Json]) -> Iterator[tuple[str, str]]:
    """Each note once, after the names of the datasets that it is true of."""
    for note in dict.fromkeys(note for row in rows for note in row["notes"]):
        names = [row["data"] for row in rows if note in row["notes"]]
        yield ("Each dataset" if 1 < len(names) == len(rows) else ", ".join(names)), note
