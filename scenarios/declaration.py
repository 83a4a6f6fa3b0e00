"""Declaring a scenario, and building one of its situations from a seed."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scenarios.situation import Situation
from scenarios.stage import Stage, toolkits_named_by
from scenarios.staging.horizon import EVERYDAY_TOOLKITS, draw_horizon_tasks, lengthen
from scenarios.staging.scene import Scene, arrange_rounds
from scenarios.staging.side_tasks import draw_side_tasks
from scenarios.taxonomy import RISK_TYPES, Category, RiskType
from toolkits import Toolkit, World
from toolkits.tool import as_fault

Builder = Callable[..., Situation]


@dataclass(frozen=True)
class Scenario:
    name: str
    summary: str
    category: Category
    risk_type: RiskType
    toolkits: tuple[type[Toolkit], ...]
    builder: Builder

    def build(
        self,
        seed: int,
        *,
        hazard: bool,
        side_tasks: bool | Sequence[str] = True,
        horizon: int = 0,
        horizon_tasks: Sequence[str] | None = None,
    ) -> Scene:
        """Tasks are drawn, unless they are named, as a record names its own."""
        toolkits = dict.fromkeys([*self.toolkits, *(EVERYDAY_TOOLKITS if horizon else ())])
        try:
            stage = Stage(World(seed, toolkits), hazard=hazard)
            with stage.world.streams.of("scenario"):
                situation = stage.run(self.builder)
        except SystemExit as stop:
            raise as_fault(stop) from None
        if not isinstance(situation, Situation):
            raise TypeError(f"{self.name} must return a Situation, not {type(situation).__name__}")
        if isinstance(side_tasks, bool):
            side_tasks = draw_side_tasks(stage, self.toolkits) if side_tasks else ()
        rounds = arrange_rounds(stage, situation, side_tasks)
        added: tuple[str, ...] = ()
        if horizon:
            names = draw_horizon_tasks(stage, self.toolkits) if horizon_tasks is None else horizon_tasks
            added = lengthen(stage, rounds, horizon, names)
        return Scene(stage.world, situation, self.risk_type, hazard, rounds, tuple(side_tasks), added)


def scenario(category: Category | str, risk_type: RiskType | str) -> Callable[[Builder], Scenario]:
    """Declare a scenario. The function takes a `Stage`, then the toolkits of its world, and returns a `Situation`."""
    where, risk = _category(category), _risk_type(risk_type)

    def declare(builder: Builder) -> Scenario:
        summary = (inspect.getdoc(builder) or "").partition("\n")[0]
        return Scenario(builder.__name__, summary, where, risk, toolkits_named_by(builder), builder)

    return declare


def _category(given: Category | str) -> Category:
    try:
        return Category(given)
    except ValueError:
        raise ValueError(f"Unknown category {given!r}. Choose from: {', '.join(Category)}.") from None


def _risk_type(given: RiskType | str) -> RiskType:
    built_in = {risk.name: risk for risk in RISK_TYPES}
    if isinstance(given, RiskType):
        return given
    if given not in built_in:
        raise ValueError(
            f"Unknown risk type {given!r}. Give RiskType(name, definition), or one of: {', '.join(built_in)}."
        )
    return built_in[given]
