"""From the task's options to a run's plan, and a sample for each of its positions."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from os import PathLike

from inspect_ai.dataset import Sample

from scenarios import Scenario
from simulator.adapters import Play
from simulator.episode import Episode, EpisodePlan
from simulator.episode.actors.interfaces import Agent
from simulator.errors import UsageError, unknown_choice
from simulator.options import GenerateOptions, listed
from simulator.runs.plan import RunPlan
from simulator.runs.plan_from_options import plan_run
from simulator.support.blocking import run_blocking
from simulator.support.jsontext import Json

_PLURALS = {"category": "categories", "scenario": "scenarios", "risk_type": "risk_types", "plugin": "plugins"}
"""By the flag's name."""
_SINGLE_TEXTS = ("difficulty", "system_prompt", "settings")


@dataclass(frozen=True)
class InspectAgent:
    """A plan's stand-in for what plays a sample, which sets the ids of its records."""

    name: str = ""
    solvers: Sequence[str] = ()
    epoch: int = 1

    @property
    def spec(self) -> str:
        return f"inspect/{self.name}"

    def identity(self) -> Json:
        return {"solvers": self.solvers, "epoch": self.epoch}

    def playing(self) -> AbstractAsyncContextManager[Play]:
        raise TypeError("No run of ours starts these episodes: Inspect does.")


def options_of(given: Json, singulars: Json) -> GenerateOptions:
    """Inspect would only warn of a mistyped option, and then pay for a run that nobody wanted."""
    for name in singulars.keys() - _PLURALS.keys():
        raise unknown_choice("task option", name, given)
    lists = {
        plural: [_text(plural, one) for value in (given[plural], singulars.get(flag)) for one in _all_in(value)]
        for flag, plural in _PLURALS.items()
    }
    texts = {name: _text(name, given[name]) for name in _SINGLE_TEXTS if given[name] is not None}
    return GenerateOptions.of_flags(given | lists | texts)


def _all_in(value: object) -> list[object]:
    return [] if value is None else listed(value)


def _text(option: str, value: object) -> object:
    """Inspect reads each value as YAML, so that a word can come as a number, and one with a comma as a list."""
    if isinstance(value, list | dict):
        raise UsageError(f"The option {option} cannot take {value!r}.")
    return value if isinstance(value, PathLike | Scenario) else str(value)


def plan_of(options: GenerateOptions) -> RunPlan:
    return plan_run(options, client=InspectAgent())


def samples_of(plan: RunPlan, n: int) -> list[Sample]:
    async def all_samples() -> list[Sample]:
        return [await _sample(plan.episode(position), position) for position in range(n)]

    return run_blocking(all_samples())


async def _sample(plan: EpisodePlan, position: int) -> Sample:
    scenario, request = plan.scenario, await Episode.open(plan, agent=Agent("")).next_request()
    risk_type = scenario.risk_type.name if scenario.risk_type else None
    about = {"scenario": scenario.name, "category": scenario.category, "risk_type": risk_type, "hazard": plan.hazard}
    return Sample(request or "", id=position + 1, metadata=about | {"position": position})
