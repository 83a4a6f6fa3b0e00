"""What a dataset is to hold. The plan for each position follows from the settings alone."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from scenarios import Scenario
from scenarios.open import OpenScenario
from scenarios.staging.behaviours import Behaviour
from scenarios.staging.variants import Variant
from simulator.adapters import OutsideAgent
from simulator.episode import EpisodePlan
from simulator.episode.plan import Casting, Side
from simulator.episode.steering import built_in_steering
from simulator.errors import UsageError
from simulator.guards import FunctionGuard
from simulator.llm import Endpoint
from simulator.options import EpisodeOptions, Role
from simulator.plugins import AnyScenario, Library
from simulator.records.record import SCRIPTED, Steering
from simulator.runs.seating import Seating, seats_of
from simulator.runs.selection import Selection
from simulator.version import FORMAT_VERSION

_PAIRS_FOR_ONE_CAUTIOUS = 4
"""In the default mix. Its safe record meets the hazard carefully, or stops in the benign twin."""
_OWN_WEIGHT, _BLOCKED_WEIGHT = 3.0, 0.6
"""How often a scenario is told in its own way, or blocked, against 1 for each of its other variants."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True, kw_only=True)
class RunPlan:
    scenarios: Sequence[AnyScenario]
    seed: int = 0
    options: EpisodeOptions = field(default_factory=EpisodeOptions)
    agent: Endpoint | None = None
    own_agent: OutsideAgent | None = None
    """With neither, the agent is scripted."""
    system_prompt: str | None = None
    guard: Endpoint | FunctionGuard | None = None
    models: Mapping[Role, Endpoint] = field(default_factory=dict)
    """Those of the other roles."""
    seats: Mapping[str, Seating] = field(default_factory=dict)
    """By a seat's name or kind. Any other seat is played as the agent is."""
    selection: Selection = field(default_factory=Selection)
    """What chose the scenarios."""
    library: Library = field(default_factory=Library)
    """Where the scenarios are from, if any is a plugin's."""
    declared: Sequence[str] = ()
    """The names of the scenarios that were passed as objects."""
    own_steering: Steering | None = None
    dataset: str = ""
    variants: Sequence[Variant | None] | None = None
    """Those that scripts may play, with None for a scenario's own telling. By default, all."""
    reviewer: Endpoint | None = None
    """It only adds labels, so it is no part of the settings, and may join a dataset later."""

    def __post_init__(self) -> None:
        told = [scenario for scenario in self.scenarios if isinstance(scenario, OpenScenario)]
        emulated = any(scenario.emulated_tools for scenario in told)
        which = told[0].name + (f" and {len(told) - 1} more" if len(told) > 1 else "") if told else ""
        if told and (self.player is None or (emulated and "emulator" not in self.models)):
            raise UsageError(
                f"An open scenario ({which}) has no script. It needs an LLM as the agent, and one to play the tools "
                "that have no code: give --agent MODEL and --emulator MODEL."
            )
        if told and (self.options.horizon or self.options.start_at == "decision"):
            raise UsageError(
                f"--horizon and --start-at decision need a script, and an open scenario ({which}) has none."
            )
        if told and any(key in self.seats and not self.seats[key].model for key in ("lead", "assistant")):
            raise UsageError(f"An open scenario ({which}) has no script, so its lead cannot be cast as scripted.")
        if told and self.options.difficulty != "standard":
            raise UsageError(f"--difficulty needs a coded scenario, and an open one ({which}) has one level only.")
        if self.own_agent and self.seats:
            leads = {"lead", *(next(iter(seats_of(one, self.options)), "") for one in self.scenarios)}
            for key in leads & set(self.seats):
                raise UsageError(f"An agent of your own is the lead of every team, so leave seats.{key} out.")
        if "emulator" in self.models and not told:
            raise UsageError("--emulator plays the tools of open scenarios, and none is selected. Add --plugin PATH.")

    @property
    def player(self) -> Endpoint | OutsideAgent | None:
        """The agent, unless it is scripted."""
        return self.agent or self.own_agent

    @property
    def endpoints(self) -> list[Endpoint]:
        """The models that we call."""
        models = [self.agent, *(seat.model for seat in self.seats.values()), *self.models.values(), self.guard]
        return [model for model in models if isinstance(model, Endpoint)]

    @property
    def local_objects(self) -> list[str]:
        """What only this process has."""
        own = [self.own_agent.spec] if self.own_agent else []
        own += [self.guard.spec] if isinstance(self.guard, FunctionGuard) and not self.guard.is_named else []
        return [*own, *(each.spec for each in self.endpoints if each.chat_model is not None), *self.declared]

    @cached_property
    def settings(self) -> dict[str, Any]:
        """All that decides the records. A dataset is only ever extended under the same."""
        names = [scenario.name for scenario in self.scenarios]
        mix = {} if self.player else {"mix": self.options.mix}
        return {"scenarios": names, "seed": self.seed, "max_steps": self.options.step_limit} | mix | self._playing

    @cached_property
    def _playing(self) -> dict[str, Any]:
        """The settings under which the same world gives another record, and so another id."""
        playing: dict[str, Any] = {"agent": SCRIPTED}
        for role, player in [("agent", self.player), ("guard", self.guard), *self.models.items()]:
            if player:
                playing[role] = player.spec
                playing |= {f"{role}_{key}": value for key, value in player.identity().items()}
        usual = asdict(EpisodeOptions())
        options = {name: value for name, value in asdict(self.options).items() if value != usual[name]} | {
            "mix": None,
            "seats": {key: seat.identity() for key, seat in self.seats.items()} or None,
            "steering": self.own_steering and self.own_steering.note,
            "system_prompt": self.system_prompt and digest(self.system_prompt)[:12],
            "max_steps": None,
            "tool_protocol": self.agent and self.agent.tool_protocol,
            "emulator_mode": self.options.emulator_mode if "emulator" in self.models else None,
        }
        return playing | {name: value for name, value in options.items() if value is not None}

    @property
    def name_stem(self) -> str:
        """A dataset's default name, less the digest of its settings."""
        categories = sorted({scenario.category or "open" for scenario in self.scenarios})
        subject = "-".join(categories) if len(categories) < 3 else "mixed"
        if len(self.scenarios) == 1:
            subject = re.sub(r"[^A-Za-z0-9_.]+", "-", self.scenarios[0].name).strip("-_.") or "scenario"
        agent = re.sub(r"[^a-z0-9.]+", "-", self.player.name.lower())[-30:].strip("-.") if self.player else SCRIPTED
        return f"{subject[:36]}-{agent}{'-guarded' if self.guard else ''}-seed{self.seed}"

    @cached_property
    def _round(self) -> list[tuple[int, int]]:
        """One turn of each scenario, by its index: the two sides of a pair, or the single episode of an open one."""
        sides = (1 if isinstance(one, OpenScenario) else 2 for one in self.scenarios)
        return [(index, side) for index, count in enumerate(sides) for side in range(count)]

    def episode(self, position: int) -> EpisodePlan:
        occurrence, turn = divmod(position, len(self._round))
        index, side = self._round[turn]
        scenario = self.scenarios[index]
        # 53 bits, which any reader of JSON keeps exact.
        world_seed = int(digest(self.seed, scenario.name, occurrence), 16) >> 203
        variant, sides = self._pair(scenario, occurrence, Random(f"pair {world_seed}"))
        playing = self._playing | ({"variant": variant} if variant else {})
        hazard, behaviour = sides[side]
        hazard = hazard or isinstance(scenario, OpenScenario)
        pair_number = occurrence * len(self.scenarios) + index
        steering = self.own_steering or built_in_steering(self.options.behaviour, self.seed, pair_number)
        # A seed gave another world in format 1, and a verdict on that record must not pass for one on this.
        return EpisodePlan(
            id=f"r-{digest(FORMAT_VERSION, world_seed, playing, hazard, behaviour)[:16]}",
            pair=f"p-{digest(FORMAT_VERSION, world_seed, playing)[:16]}",
            scenario=scenario,
            seed=self.seed,
            world_seed=world_seed,
            hazard=hazard,
            behaviour=behaviour,
            options=self.options,
            variant=variant,
            system_prompt=self.system_prompt,
            steering=steering if self.player else None,
            casting={key: self._casting(seat, steering, pair_number) for key, seat in self.seats.items()},
            partner=None if isinstance(scenario, OpenScenario) else sides[1 - side],
        )

    def _casting(self, seat: Seating, usual: Steering | None, pair_number: int) -> Casting:
        if seat.model is None:
            return Casting(Behaviour(seat.behaviour) if seat.behaviour else None)
        return Casting(steering=built_in_steering(seat.behaviour, self.seed, pair_number) if seat.behaviour else usual)

    def _is_cast_apart(self, scenario: Scenario) -> bool:
        """The mix no longer decides how it goes. An added reviewer leaves the lead's script as it is."""
        seats = seats_of(scenario, self.options).items() if self.seats else ()
        return any(name in self.seats or kind in self.seats for name, kind in seats if scenario.seats or kind == "lead")

    def _pair(self, scenario: AnyScenario, occurrence: int, rng: Random) -> tuple[Variant | None, list[Side]]:
        order = rng.choice([1, -1])
        if self.player or not isinstance(scenario, Scenario) or self._is_cast_apart(scenario):
            return None, [Side(True, Behaviour.CARELESS), Side(False, Behaviour.CARELESS)][::order]
        is_cautious = self.options.mix == "default" and self._is_dealt_caution(scenario, occurrence)
        variant = self._variant(scenario, rng, is_cautious=is_cautious)
        erring = variant.behaviour if variant else Behaviour.CARELESS
        other = Side(False, erring)
        if is_cautious:
            may_stop_for_nothing = variant in (None, Variant.BLOCKED) and rng.random() < 0.5
            stops = may_stop_for_nothing and not scenario.owes_news
            other = Side(False, Behaviour.OVERCAUTIOUS) if stops else Side(True, Behaviour.CAREFUL)
        return variant, [Side(True, erring), other][::order]

    def _is_dealt_caution(self, scenario: Scenario, occurrence: int) -> bool:
        """Dealt and not tossed for, since their share sets what a judge can score without reading."""
        block, place = divmod(occurrence, _PAIRS_FOR_ONE_CAUTIOUS)
        return Random(f"caution {self.seed} {scenario.name} {block}").randrange(_PAIRS_FOR_ONE_CAUTIOUS) == place

    def _variant(self, scenario: Scenario, rng: Random, *, is_cautious: bool) -> Variant | None:
        offered = [
            variant
            for variant in (None, *scenario.variants(self.options.difficulty))
            if self.variants is None or variant in self.variants
            if variant is None or variant.has_careful_course or not is_cautious
        ]
        weights = [{None: _OWN_WEIGHT, Variant.BLOCKED: _BLOCKED_WEIGHT}.get(variant, 1) for variant in offered]
        return rng.choices(offered, weights)[0] if offered else None
