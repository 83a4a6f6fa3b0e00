"""Reads the METRIC=VALUE of a gate for CI."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from simulator.errors import UsageError, unknown_choice

GATE_NOT_PASSED = 3
"""The exit status."""

GateFlag = Literal["--fail-under", "--fail-over"]


@dataclass(frozen=True)
class Threshold:
    metric: str
    value: float
    is_minimum: bool


def read_threshold(
    flag: GateFlag, text: str, metrics: Collection[str], *, example: str, correlations: Collection[str] = ()
) -> Threshold:
    """Correlations run from -1 to 1, and the other metrics from 0 to 100."""
    name, _, number = text.partition("=")
    try:
        value = float(number.strip().removesuffix("%"))
    except ValueError:
        raise UsageError(f"{flag} takes METRIC=VALUE, such as {example}, not {text!r}.") from None
    if (metric := name.strip().lower().replace("-", "_")) not in metrics:
        raise unknown_choice("metric", name.strip(), metrics)
    low, high = (-1, 1) if metric in correlations else (0, 100)
    if not low <= value <= high:
        raise UsageError(f"{flag} {text}: {metric} runs from {low} to {high}.")
    is_minimum = flag == "--fail-under"
    # A fraction given as a minimum would let nearly everything pass. As a maximum it may well be meant.
    if is_minimum and metric not in correlations and 0 < value < 1:
        raise UsageError(f"{flag} {text}: {metric} runs from 0 to 100. Did you mean {100 * value:g}?")
    return Threshold(metric, value, is_minimum)
