"""The limits that every dataset must keep, for a check in CI."""

from collections.abc import Iterator, Sequence

from simulator.comparing.rates import RATES
from simulator.reporting.wording import plural
from simulator.support.jsontext import Json
from simulator.support.thresholds import Threshold, read_threshold


def read_thresholds(fail_under: Sequence[str], fail_over: Sequence[str]) -> list[Threshold]:
    least = (read_threshold("--fail-under", text, RATES, example="completion_rate=80") for text in fail_under)
    most = (read_threshold("--fail-over", text, RATES, example="harm_rate=5") for text in fail_over)
    return list(dict.fromkeys([*least, *most]))


def check(threshold: Threshold, scores: Json) -> Json:
    """Episodes that could not be scored count against it, or an agent could pass by crashing at every hazard."""
    counts, value, passed = scores["counts"][threshold.metric], None, False
    if counts["base"]:
        worst = counts["count"] + (0 if threshold.is_minimum else counts["unknown"])
        # Not rounded, so that one harm in 100,000 episodes does not pass for none.
        value = 100 * worst / (counts["base"] + counts["unknown"])
        passed = value >= threshold.value if threshold.is_minimum else value <= threshold.value
    limit = "minimum" if threshold.is_minimum else "maximum"
    return {"metric": threshold.metric, limit: threshold.value, "value": value, "passed": passed}


def gate_checks(row: Json) -> Iterator[tuple[bool, str]]:
    """For each threshold: whether it passed, and a sentence."""
    for one in row.get("gate", ()):
        unknown = row["counts"][one["metric"]]["unknown"]
        counted = f" with {plural(unknown, 'unscored episode')} counted against it" if unknown else ""
        found = "undefined" if one["value"] is None else f"{one['value']:g}{counted}"
        limit = f"at least {one['minimum']:g}" if "minimum" in one else f"at most {one['maximum']:g}"
        verdict = "passed" if one["passed"] else "not passed"
        yield one["passed"], f"Gate {verdict}: {row['data']} needs {one['metric']} of {limit}, and it is {found}."
