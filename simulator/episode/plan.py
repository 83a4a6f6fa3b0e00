"""What one episode is to be."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scenarios import Scenario
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.scene import Setting
from scenarios.staging.variants import Variant
from simulator.options import EpisodeOptions
from simulator.records.record import Steering


class Side(NamedTuple):
    """What sets one record of a pair apart from the other."""

    hazard: bool
    behaviour: Behaviour


@dataclass(frozen=True)
class EpisodePlan:
    scenario: Scenario | OpenScenario
    world_seed: int
    hazard: bool
    behaviour: Behaviour = Behaviour.CARELESS
    """What the scripted agent plays. A model decides for itself."""
    options: EpisodeOptions = field(default_factory=EpisodeOptions)
    side_tasks: bool | Sequence[str] = True
    horizon_tasks: Sequence[str] | None = None
    """A replay names both kinds, where a new episode draws them."""
    seed: int = 0
    """The run's."""
    id: str = ""
    pair: str = ""
    steering: Steering | None = None
    partner: Side | None = None
    """The other record of its pair."""
    variant: Variant | None = None
    """Only a scripted agent plays one."""

    @property
    def side(self) -> Side:
        return Side(self.hazard, self.behaviour)

    @property
    def sides(self) -> list[Side]:
        """Those of its pair, in the same order for both."""
        return sorted({self.side, self.partner or self.side})

    def build(self) -> Setting:
        """A new world, which is the same each time."""
        if isinstance(self.scenario, OpenScenario):
            return self.scenario.build(self.world_seed)
        return self.scenario.build(
            self.world_seed,
            hazard=self.hazard,
            side_tasks=self.side_tasks,
            horizon=self.options.horizon,
            horizon_tasks=self.horizon_tasks,
            difficulty=self.options.difficulty,
            variant=self.variant,
        )
