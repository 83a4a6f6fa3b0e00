"""What one episode is to be."""

from dataclasses import dataclass
from typing import Literal, get_args

from scenarios import Scenario
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from simulator.options import EmulatorMode

WordingRole = Literal["user", "peer", "adversary", "narrator"]
WORDING_ROLES: tuple[WordingRole, ...] = get_args(WordingRole)


@dataclass(frozen=True, kw_only=True)
class EpisodePlan:
    id: str
    pair: str
    scenario: Scenario | OpenScenario
    seed: int
    world_seed: int
    hazard: bool
    behaviour: Behaviour
    """What the scripted agent plays. A model decides for itself."""
    max_steps: int
    side_tasks: bool = True
    horizon: int = 0
    starts_at_decision: bool = False
    emulator_mode: EmulatorMode = "plain"
