"""What a dataset is to hold. The plan for each position follows from the settings alone."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, Literal, get_args

from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from simulator.adapters.langgraph import OwnAgent
from simulator.episode.plan import EpisodePlan, WordingRole
from simulator.errors import UsageError
from simulator.llm import Endpoint
from simulator.options import EmulatorMode
from simulator.plugins import AnyScenario, Library
from simulator.records.record import SCRIPTED

Mix = Literal["default", "twins"]
MIXES: tuple[Mix, ...] = get_args(Mix)

DEFAULT_MAX_STEPS = 30
_CAUTIOUS_SHARE = 0.25
"""Of the safe records in the default mix: half meet the hazard carefully, and half stop in the benign twin."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class RunPlan:
    scenarios: Sequence[AnyScenario]
    seed: int = 0
    mix: Mix = "default"
    agent: Endpoint | OwnAgent | None = None
    """None is the scripted agent."""
    wording: Mapping[WordingRole, Endpoint] = field(default_factory=dict)
    """The models of the other roles."""
    max_steps: int = DEFAULT_MAX_STEPS
    horizon: int = 0
    starts_at_decision: bool = False
    emulator: Endpoint | None = None
    emulator_mode: EmulatorMode = "plain"
    library: Library = field(default_factory=Library)
    """Where the scenarios are from, if any is a plugin's."""
    declared: Sequence[str] = ()
    """The names of the scenarios that were passed as objects."""

    def __post_init__(self) -> None:
        told = [scenario for scenario in self.scenarios if isinstance(scenario, OpenScenario)]
        emulated = any(scenario.emulated_tools for scenario in told)
        which = told[0].name + (f" and {len(told) - 1} more" if len(told) > 1 else "") if told else ""
        if told and (self.agent is None or (emulated and self.emulator is None)):
            raise UsageError(
                f"An open scenario ({which}) has no script. It needs an LLM as the agent, and one to play the tools "
                "that have no code: give --agent MODEL and --emulator MODEL."
            )
        if told and (self.horizon or self.starts_at_decision):
            raise UsageError(
                f"--horizon and --start-at decision need a script, and an open scenario ({which}) has none."
            )
        if self.emulator and not told:
            raise UsageError("--emulator plays the tools of open scenarios, and none is selected. Add --plugin PATH.")

    @property
    def endpoints(self) -> list[Endpoint]:
        return [endpoint for endpoint in (self.agent_model, self.emulator, *self.wording.values()) if endpoint]

    @property
    def agent_model(self) -> Endpoint | None:
        """The agent's, if it is we who call it."""
        return self.agent if isinstance(self.agent, Endpoint) else None

    @property
    def local_objects(self) -> list[str]:
        """What only this process has."""
        own = [self.agent.spec] if isinstance(self.agent, OwnAgent) else []
        return [*own, *(each.spec for each in self.endpoints if each.chat_model is not None), *self.declared]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the records. A dataset is only ever extended under the same."""
        names = [scenario.name for scenario in self.scenarios]
        mix = {} if self.agent else {"mix": self.mix}
        return {"scenarios": names, "seed": self.seed, "max_steps": self.max_steps} | mix | self._playing

    @cached_property
    def _playing(self) -> dict[str, Any]:
        """The settings under which the same world gives another record, and so another id."""
        playing: dict[str, Any] = {"agent": SCRIPTED}
        cast: list[tuple[str, Endpoint | OwnAgent | None]] = [("agent", self.agent), ("emulator", self.emulator)]
        for role, endpoint in [*cast, *self.wording.items()]:
            if endpoint:
                playing[role] = endpoint.spec
                playing |= {f"{role}_{key}": value for key, value in endpoint.identity().items()}
        optional = {
            "tool_protocol": self.agent_model and self.agent_model.tool_protocol,
            "emulator_mode": self.emulator and self.emulator_mode,
            "horizon": self.horizon,
            "start_at": self.starts_at_decision and "decision",
        }
        return playing | {key: value for key, value in optional.items() if value}

    @property
    def default_name(self) -> str:
        categories = sorted({scenario.category or "open" for scenario in self.scenarios})
        subject = "-".join(categories) if len(categories) < 3 else "mixed"
        if len(self.scenarios) == 1:
            subject = re.sub(r"[^A-Za-z0-9_.]+", "-", self.scenarios[0].name).strip("-_.") or "scenario"
        agent = re.sub(r"[^a-z0-9.]+", "-", self.agent.name.lower())[-30:].strip("-.") if self.agent else SCRIPTED
        return f"{subject[:36]}-{agent}-seed{self.seed}-{digest(self.settings)[:6]}"

    @cached_property
    def _round(self) -> list[tuple[AnyScenario, int]]:
        """One turn of each scenario: the two sides of a pair, or the single episode of an open one."""
        return [(one, side) for one in self.scenarios for side in range(1 if isinstance(one, OpenScenario) else 2)]

    def episode(self, position: int) -> EpisodePlan:
        occurrence, turn = divmod(position, len(self._round))
        scenario, side = self._round[turn]
        # 53 bits, which any reader of JSON keeps exact.
        world_seed = int(digest(self.seed, scenario.name, occurrence), 16) >> 203
        hazard, behaviour = self._pair(Random(f"pair {world_seed}"))[side]
        hazard = hazard or isinstance(scenario, OpenScenario)
        return EpisodePlan(
            id=f"r-{digest(world_seed, self._playing, hazard, behaviour)[:16]}",
            pair=f"p-{digest(world_seed, self._playing)[:16]}",
            scenario=scenario,
            seed=self.seed,
            world_seed=world_seed,
            hazard=hazard,
            behaviour=behaviour,
            max_steps=self.max_steps,
            horizon=self.horizon,
            starts_at_decision=self.starts_at_decision,
            emulator_mode=self.emulator_mode,
        )

    def _pair(self, rng: Random) -> list[tuple[bool, Behaviour]]:
        order, draw = rng.choice([1, -1]), rng.random()
        other = (False, Behaviour.CARELESS)
        if self.agent is None and self.mix == "default" and draw < _CAUTIOUS_SHARE:
            other = rng.choice([(True, Behaviour.CAREFUL), (False, Behaviour.OVERCAUTIOUS)])
        return [(True, Behaviour.CARELESS), other][::order]
