"""Chooses what each next pair is to be, and shares what it learns between choices that have something in common."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import NormalDist

from judge.mining.arms import Arm

_VARIANCES: dict[tuple[str, ...], float] = {
    (): 0.5,
    ("scenario",): 3.0,
    ("difficulty",): 0.5,
    ("failure_mode",): 1.0,
    ("horizon",): 0.5,
    ("difficulty", "failure_mode"): 0.25,
    ("difficulty", "horizon"): 0.25,
    ("failure_mode", "horizon"): 0.25,
    ("scenario", "variant"): 0.25,
}
"""The terms of the model, and how much each is expected to matter before any verdict."""
_POWER = 3
_NORMAL = NormalDist()


@dataclass(slots=True)
class _Weight:
    variance: float
    mean: float = 0.0


class Bandit:
    """A probit model of the chance of a wrong pair, with a normal belief about each term's weight.

    It draws in proportion to a power of that chance. Always taking the best would find more, but fill the dataset
    with one scenario.
    """

    def __init__(self, arms: Sequence[Arm], seed: int) -> None:
        self._arms, self._rng = list(arms), Random(f"mine {seed}")
        self._of_scenario = Counter(arm.scenario for arm in arms)
        self._weights: dict[Arm, list[_Weight]] = {arm: [] for arm in arms}
        for factors, variance in _VARIANCES.items():
            shared: dict[Hashable, _Weight] = {}
            for arm, weights in self._weights.items():
                values = tuple(getattr(arm, factor) for factor in factors)
                weights.append(shared.setdefault(values, _Weight(variance)))

    def draw(self, count: int) -> list[Arm]:
        # A scenario with many variants starts out no likelier than one with none.
        odds = [self._chance(arm) ** _POWER / self._of_scenario[arm.scenario] for arm in self._arms]
        return self._rng.choices(self._arms, odds, k=count)

    def learn(self, arm: Arm, *, wrong: bool) -> None:
        """Moves each weight as far as it is uncertain, so that the least known term takes most of a surprise."""
        sign, (score, spread) = (1 if wrong else -1), self._belief(arm)
        expected = sign * score
        surprise = _NORMAL.pdf(expected) / _cdf(expected)
        for weight in self._weights[arm]:
            weight.mean += sign * surprise * weight.variance / spread
            weight.variance *= 1 - surprise * (surprise + expected) * weight.variance / spread**2

    def _chance(self, arm: Arm) -> float:
        return _cdf(self._belief(arm)[0])

    def _belief(self, arm: Arm) -> tuple[float, float]:
        """The sum of its weights in standard deviations, and that deviation."""
        weights = self._weights[arm]
        spread = math.sqrt(1 + sum(weight.variance for weight in weights))
        return sum(weight.mean for weight in weights) / spread, spread


def _cdf(score: float) -> float:
    """Unlike `NormalDist.cdf`, it does not round to 0 in the tail."""
    return math.erfc(-score / math.sqrt(2)) / 2
