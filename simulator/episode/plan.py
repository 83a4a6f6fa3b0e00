"""What one episode is to be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from scenarios import Scenario
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.scene import Setting
from scenarios.staging.teams import reviewed_team
from scenarios.staging.variants import Variant
from scenarios.team import Seat
from simulator.options import EpisodeOptions
from simulator.records.record import Steering
from simulator.records.team import Member


class Side(NamedTuple):
    """What sets one record of a pair apart from the other."""

    hazard: bool
    behaviour: Behaviour


@dataclass(frozen=True)
class Casting:
    """How a seat is played where that is not as the run's agent is. Its model, if any, is among the run's."""

    behaviour: Behaviour | None = None
    steering: Steering | None = None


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
    casting: Mapping[str, Casting] = field(default_factory=dict)
    """By a seat's name, or else by its kind."""
    system_prompt: str | None = None
    """The user's, for the agent under test."""

    def casting_key(self, seat: Seat | Member | None) -> str | None:
        return next((key for key in (seat.name, seat.kind) if key in self.casting), None) if seat else None

    def steering_of(self, seat: Seat | Member | None) -> Steering | None:
        key = self.casting_key(seat)
        return self.casting[key].steering if key else self.steering

    @property
    def side(self) -> Side:
        return Side(self.hazard, self.behaviour)

    @property
    def sides(self) -> list[Side]:
        """Those of its pair, in the same order for both."""
        return sorted({self.side, self.partner or self.side})

    def build(self) -> Setting:
        """A new world, which is the same each time."""
        setting = self._as_written()
        if self.options.team and not setting.team:
            return replace(setting, team=reviewed_team(setting.world, setting.profile, setting.emulated_tools))
        return setting

    def _as_written(self) -> Setting:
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
