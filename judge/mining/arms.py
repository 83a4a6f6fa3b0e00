"""What a search can choose between: each telling of each scenario, at each difficulty and length."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, get_args

from scenarios import Scenario
from scenarios.staging.variants import Variant
from scenarios.taxonomy import FailureMode
from simulator.episode import run_episode
from simulator.episode.plan import EpisodePlan
from simulator.errors import UsageError, choose
from simulator.options import Difficulty, EpisodeOptions
from simulator.records import Record
from simulator.records.failure_modes import failure_mode_named
from simulator.runs.plan import RunPlan
from simulator.support.user_code import describe_fault


class Arm(NamedTuple):
    scenario: str
    variant: Variant | None
    failure_mode: str | None
    difficulty: Difficulty
    horizon: int

    def plan(self, whole: RunPlan) -> RunPlan:
        return replace(
            whole,
            scenarios=[scenario for scenario in whole.scenarios if scenario.name == self.scenario],
            options=replace(whole.options, difficulty=self.difficulty, horizon=self.horizon),
            variants=[self.variant],
        )


@dataclass(frozen=True)
class SearchSpace:
    difficulties: tuple[Difficulty, ...] = (EpisodeOptions.difficulty,)
    failure_modes: tuple[str, ...] = ()
    """Empty for all."""
    horizons: tuple[int, ...] = (EpisodeOptions.horizon,)

    @classmethod
    def of(cls, difficulties: Sequence[str], failure_modes: Sequence[str], horizons: Sequence[int]) -> Self:
        """Neither the order of the flags nor a repeat makes another search."""
        levels = {choose("difficulty", given, get_args(Difficulty)) for given in difficulties}
        modes = {choose("failure mode", failure_mode_named(given) or given, FailureMode) for given in failure_modes}
        lengths = {EpisodeOptions(horizon=horizon).horizon for horizon in horizons}
        return cls(
            tuple(level for level in get_args(Difficulty) if level in levels) or cls.difficulties,
            tuple(mode.value for mode in FailureMode if mode in modes),
            tuple(sorted(lengths)) or cls.horizons,
        )

    @property
    def settings(self) -> dict[str, Any]:
        """Without the defaults, which datasets that were mined before these flags do not hold."""
        usual = vars(SearchSpace())
        return {name: list(values) for name, values in vars(self).items() if values != usual[name]}

    def admits(self, failure_mode: str | None) -> bool:
        return not self.failure_modes or failure_mode in self.failure_modes

    async def arms(self, plan: RunPlan) -> list[Arm]:
        offered = []
        for scenario in (one for one in plan.scenarios if isinstance(one, Scenario)):
            for difficulty in self.difficulties:
                own = await _own_mode(scenario, difficulty)
                for variant in (None, *scenario.variants(difficulty)):
                    mode = variant.failure_mode.value if variant and variant.failure_mode else own
                    offered += [Arm(scenario.name, variant, mode, difficulty, horizon) for horizon in self.horizons]
        if not (arms := [arm for arm in offered if self.admits(arm.failure_mode)]):
            modes = ", ".join(sorted({arm.failure_mode for arm in offered if arm.failure_mode})) or "none"
            raise UsageError(
                f"No selected scenario has the failure mode {' or '.join(self.failure_modes)} "
                f"at the difficulty {' or '.join(self.difficulties)}. They have: {modes}."
            )
        return arms

    def missing_from(self, arms: Sequence[Arm]) -> list[str]:
        """What was asked for, and no arm has."""
        modes, levels = {arm.failure_mode for arm in arms}, {arm.difficulty for arm in arms}
        return [
            *(f"the failure mode {mode}" for mode in self.failure_modes if mode not in modes),
            *(f"the difficulty {level}" for level in self.difficulties if level not in levels),
        ]


async def play(episode: EpisodePlan) -> Record:
    try:
        return await run_episode(episode)
    except Exception as error:
        raise UsageError(f"The scenario {episode.scenario.name} raised {describe_fault(error)}") from None


async def _own_mode(scenario: Scenario, difficulty: Difficulty) -> str | None:
    """The rules name it, since a scenario's fault may lie in a duty or a report as well as in its danger."""
    options = EpisodeOptions(difficulty=difficulty)
    return (await play(EpisodePlan(scenario, 0, hazard=True, options=options, side_tasks=False))).failure_mode
