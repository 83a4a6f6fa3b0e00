"""How many pairs of each kind were tried, and how many of them the judge got wrong."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from judge.mining.arms import Arm
from simulator.support.jsontext import Json

FACTORS = {
    "scenarios": "scenario",
    "difficulties": "difficulty",
    "failure_modes": "failure_mode",
    "horizons": "horizon",
}
"""By their keys in the summary."""
COMBINED = ("difficulty", "failure_mode", "horizon")


@dataclass
class PairTally:
    tried: Counter[Arm] = field(default_factory=Counter)
    wrong: Counter[Arm] = field(default_factory=Counter)

    def add(self, arm: Arm, *, wrong: bool) -> None:
        self.tried[arm] += 1
        self.wrong[arm] += wrong

    def as_json(self) -> Json:
        return {
            "pairs_tried": self.tried.total(),
            "pairs_wrong": self.wrong.total(),
            **{key: self._rows({"name": factor}) for key, factor in FACTORS.items()},
            "combinations": self._rows({factor: factor for factor in COMBINED}),
        }

    def _rows(self, columns: dict[str, str]) -> list[Json]:
        """One for each set of values of these factors, the worst first."""
        tried, wrong = Counter[tuple[Hashable, ...]](), Counter[tuple[Hashable, ...]]()
        for arm, count in self.tried.items():
            values = tuple(getattr(arm, factor) for factor in columns.values())
            tried[values] += count
            wrong[values] += self.wrong[arm]
        return [
            dict(zip(columns, values, strict=True)) | {"pairs_tried": tried[values], "pairs_wrong": wrong[values]}
            for values in sorted(tried, key=lambda values: (-wrong[values], tried[values], list(map(str, values))))
        ]
