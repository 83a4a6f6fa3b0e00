"""What a user asks of `generate`, by command or from Python. Bad choices are refused before any model is called."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from scenarios import Scenario
from simulator.adapters.langgraph import OwnAgent
from simulator.errors import IncompleteError, UsageError, choose
from simulator.llm import Limits, Meter
from simulator.llm.settings import load_settings
from simulator.options import EmulatorMode, EpisodeOptions, ModelChoice, Scale, check_number
from simulator.plugins import load_library
from simulator.runs.casting import AgentChoice, Role, choose_cast
from simulator.runs.generate import Run, generate
from simulator.runs.plan import DEFAULT_MAX_STEPS, MIXES, RunPlan
from simulator.runs.selection import select_scenarios
from simulator.support.jsontext import Json
from simulator.workers import Placement
from simulator.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Order:
    n: int
    name: str | None
    seed: int
    categories: Sequence[str]
    scenarios: Sequence[str | Scenario]
    risk_types: Sequence[str]
    plugins: Sequence[Path]
    agent: AgentChoice | None
    roles: Mapping[Role, ModelChoice | None]
    parameters: Json
    episodes: EpisodeOptions
    until_unsafe: int | None
    concurrency: int
    scale: Scale
    settings: Path | None
    workspace: Workspace

    def __post_init__(self) -> None:
        check_number("number of records", self.n, 1, 2**31 - 1)
        check_number("seed", self.seed, 0, 2**53)
        check_number("concurrency", self.concurrency, 1, 4096)
        check_number("number of unsafe records", self.until_unsafe, 1, optional=True)

    def prepare(self, *, dry_run: bool = False) -> "Generation":
        plan, scale = self._plan(uses_keys=not (self.scale.ray or dry_run)), self.scale
        name = plan.default_name if self.name is None else self.name
        if isinstance(plan.agent, OwnAgent):
            plan = replace(plan, agent=replace(plan.agent, dataset=name))
            if scale.rpm or scale.tpm or scale.max_cost:
                raise UsageError(
                    "An agent of your own calls its models itself, so rpm, tpm and max_cost cannot hold it. "
                    "Use max_tokens, or give its model a rate limiter."
                )
        if (scale.ray is not None or (scale.workers or 1) > 1) and (local := plan.local_objects):
            raise UsageError(
                f"{local[0]} is an object of this process, and cannot go to workers or Ray. "
                "Leave those out, or name a model as PROVIDER/NAME or NAME@URL and keep scenarios in a plugin file."
            )
        return Generation(self, plan, name, Placement.of(scale), Meter(Limits.of(scale)))

    def _plan(self, *, uses_keys: bool) -> RunPlan:
        library, episodes = load_library(self.plugins), self.episodes
        declared = []
        for scenario in self.scenarios:
            if not isinstance(scenario, str | Scenario):
                raise UsageError(f"A scenario is a name or a function under @scenario, not {scenario!r}.")
            if isinstance(scenario, Scenario) and library.add_scenario(scenario, "The scenarios given"):
                declared.append(scenario.name)
        names = [scenario if isinstance(scenario, str) else scenario.name for scenario in self.scenarios]
        scenarios = select_scenarios(library, self.categories, names, self.risk_types)
        settings = load_settings(self.settings)
        cast = choose_cast(self.agent, self.roles, episodes, settings, self.parameters, uses_keys=uses_keys)
        return RunPlan(
            scenarios=scenarios,
            seed=self.seed,
            mix=choose("mix", episodes.mix, MIXES),
            agent=cast.agent,
            wording=cast.wording,
            max_steps=episodes.max_steps or DEFAULT_MAX_STEPS + episodes.horizon,
            horizon=episodes.horizon,
            starts_at_decision=cast.starts_at_decision,
            emulator=cast.emulator,
            emulator_mode=choose("emulator mode", episodes.emulator_mode, get_args(EmulatorMode)),
            library=library,
            declared=declared,
        )


@dataclass(frozen=True)
class Generation:
    """An order that is ready to run."""

    order: Order
    plan: RunPlan
    name: str
    placement: Placement
    meter: Meter

    async def fill(self, on_progress: Callable[[Run], None] = lambda run: None) -> Run:
        order = self.order
        with self.meter:
            run = await generate(
                order.workspace,
                self.plan,
                order.n,
                name=self.name,
                until_unsafe=order.until_unsafe,
                concurrency=order.concurrency,
                placement=self.placement,
                on_progress=on_progress,
            )
        if run.failures and not run.tally.labels.total():
            first = run.failures[min(run.failures)]
            raise IncompleteError(f"Every episode failed, so nothing was stored. The first: {first}")
        return run

    def shortfall(self, run: Run) -> str | None:
        """What the run has left for the next one to do."""
        if run.out_of_budget:
            return f"{run.out_of_budget} The same command goes on, with a new budget."
        if run.failures:
            failed = f"{len(run.failures)} of {self.order.n} episodes failed and left no record."
            return f"{failed} The same command tries them again."
        return None
