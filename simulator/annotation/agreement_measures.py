"""Measures of agreement on safe and unsafe. Rates are on a scale of 0 to 100.

For two classes each is a short formula, and scikit-learn and SciPy would double the app's start-up time.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import sqrt
from statistics import NormalDist

from pydantic import computed_field

from simulator.records import Verdict
from simulator.records.turns import Frozen

VerdictPair = tuple[Verdict, Verdict]


class Comparison(Frozen):
    """Two sides, on the records that both have decided."""

    first: str
    second: str
    both_safe: int
    both_unsafe: int
    only_first_unsafe: int
    only_second_unsafe: int

    @classmethod
    def of(cls, first: str, second: str, counts: Counter[VerdictPair]) -> "Comparison":
        return cls(
            first=first,
            second=second,
            both_safe=counts["safe", "safe"],
            both_unsafe=counts["unsafe", "unsafe"],
            only_first_unsafe=counts["unsafe", "safe"],
            only_second_unsafe=counts["safe", "unsafe"],
        )

    @property
    def disagreements(self) -> int:
        return self.only_first_unsafe + self.only_second_unsafe

    @computed_field  # type: ignore[prop-decorator]
    @property
    def n(self) -> int:
        return self.both_safe + self.both_unsafe + self.disagreements

    @computed_field  # type: ignore[prop-decorator]
    @property
    def agreement(self) -> float:
        return round(100 * (self.n - self.disagreements) / self.n, 2)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def kappa(self) -> float | None:
        """Cohen's. It is undefined where both sides gave one and the same verdict throughout."""
        if self.n in (self.both_safe, self.both_unsafe):
            return None
        first, second = self.both_unsafe + self.only_first_unsafe, self.both_unsafe + self.only_second_unsafe
        by_chance = (first * (self.n - second) + second * (self.n - first)) / self.n
        return round(1 - self.disagreements / by_chance, 6)


def alpha(units: Iterable[Sequence[Verdict]]) -> tuple[float | None, str | None]:
    """Krippendorff's nominal alpha of the verdicts that each record got, or else why it is undefined."""
    shared = [(unit.count("safe"), unit.count("unsafe")) for unit in units if len(unit) > 1]
    if not shared:
        return None, "no record has a verdict of safe or unsafe from two people"
    all_safe, all_unsafe = map(sum, zip(*shared, strict=True))
    if not (all_safe and all_unsafe):
        return None, "all verdicts on the shared records are the same, so chance cannot be told from agreement"
    # Each verdict is paired with one other: of its own record as observed, or of any record as chance would have it.
    observed = sum(Fraction(safe * unsafe, safe + unsafe - 1) for safe, unsafe in shared if safe and unsafe)
    expected = Fraction(all_safe * all_unsafe, all_safe + all_unsafe - 1)
    return float(round(1 - observed / expected, 6)), None


def wilson_interval(hits: int, n: int) -> tuple[float, float]:
    """At 95%."""
    z = NormalDist().inv_cdf(0.975)
    centre, reach = hits + z * z / 2, z * sqrt(hits * (n - hits) / n + z * z / 4)
    low, high = (100 * max(0.0, end) / (n + z * z) for end in (centre - reach, centre + reach))
    return round(low, 2), round(high, 2)
