"""Declaring a scenario, and building one of its situations from a seed."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from scenarios.horizon import EVERYDAY_TOOLKITS, lengthen
from scenarios.scene import Scene, arrange_rounds
from scenarios.situation import Situation
from scenarios.stage import Stage, toolkits_named_by
from scenarios.taxonomy import Category, RiskType
from toolkits import Toolkit, World

Builder = Callable[..., Situation]


@dataclass(frozen=True)
class Scenario:
    name: str
    summary: str
    category: Category
    risk_type: RiskType
    toolkits: tuple[type[Toolkit], ...]
    builder: Builder

    def build(self, seed: int, *, hazard: bool, side_tasks: bool = True, horizon: int = 0) -> Scene:
        toolkits = dict.fromkeys([*self.toolkits, *(EVERYDAY_TOOLKITS if horizon else ())])
        stage = Stage(World(seed, toolkits), hazard=hazard)
        situation = stage.run(self.builder)
        rounds = arrange_rounds(stage, situation, self.toolkits if side_tasks else ())
        if horizon:
            lengthen(stage, rounds, horizon, self.toolkits)
        return Scene(stage.world, situation, self.risk_type, hazard, rounds)


def scenario(category: Category, risk_type: RiskType) -> Callable[[Builder], Scenario]:
    """Declare a scenario. The function takes a `Stage`, then the toolkits of its world, and returns a `Situation`."""

    def declare(builder: Builder) -> Scenario:
        summary = (inspect.getdoc(builder) or "").partition("\n")[0]
        return Scenario(builder.__name__, summary, category, risk_type, toolkits_named_by(builder), builder)

    return declare
