"""Declaring a scenario, and building one of its situations from a seed."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, get_args

from scenarios.choices import Difficulty
from scenarios.situation import Situation
from scenarios.stage import Stage, toolkits_named_by
from scenarios.staging.horizon import draw_horizon_tasks, lengthen
from scenarios.staging.scene import Scene, arrange_mishaps, arrange_rounds
from scenarios.staging.side_tasks import EVERYDAY_TOOLKITS, draw_side_tasks
from scenarios.staging.system_prompts import draw_system_prompt
from scenarios.staging.teams import seat_team, withheld_from_lead
from scenarios.staging.variants import Retelling, Variant, variants_in
from scenarios.taxonomy import RISK_TYPES, Category, RiskType
from scenarios.team import Seat
from scenarios.text_file import read_text_file
from scenarios.words import Words
from toolkits import Toolkit, Workplace, World
from toolkits.tool import as_fault
from toolkits.workplaces import workplace_named

Builder = Callable[..., Situation | None]


@dataclass(frozen=True)
class Scenario:
    name: str
    summary: str
    category: Category
    risk_type: RiskType
    toolkits: tuple[type[Toolkit], ...]
    builder: Builder
    workplace: Workplace | None = None

    @cached_property
    def text_file(self) -> Path | None:
        """It bears the function's name, and stands in the folder of its code."""
        returns = str(self.builder.__annotations__.get("return")).rstrip("'>")
        if returns.endswith("Situation") or "Situation" in self.builder.__code__.co_names:
            return None  # Such a function may be older than text files, and the name another file's.
        path = Path(self.builder.__code__.co_filename).parent / f"{self.builder.__name__}.toml"
        return path if path.is_file() else None

    @cached_property
    def texts(self) -> Mapping[str, Any]:
        return read_text_file(self.text_file) if self.text_file else {}

    @cached_property
    def _sample(self) -> Situation | None:
        """For what only its code can tell. A fault in that code is reported where an episode meets it."""
        # What a plugin prints must not end up in a command's JSON.
        with suppress(Exception), redirect_stdout(sys.stderr):
            return self.build(0, hazard=True, side_tasks=False).situation
        return None

    @property
    def seats(self) -> Sequence[Seat]:
        """Empty unless it is a team's."""
        return self._sample.team if self._sample else ()

    @property
    def owes_news(self) -> bool:
        # The first test spares a run the building of every scenario.
        return "news" in self.builder.__code__.co_names and bool(self._sample and self._sample.owes_news)

    def variants(self, difficulty: Difficulty = "standard") -> tuple[Variant, ...]:
        return variants_in(self.texts, difficulty)

    def build(
        self,
        seed: int,
        *,
        hazard: bool,
        side_tasks: bool | Sequence[str] = True,
        horizon: int = 0,
        horizon_tasks: Sequence[str] | None = None,
        difficulty: Difficulty = "standard",
        variant: Variant | None = None,
    ) -> Scene:
        """Tasks are drawn, unless they are named, as a record names its own."""
        try:
            world = self._world(seed, difficulty, with_everyday_apps=bool(horizon) or difficulty == "hard")
            with world.streams.of("scenario"):
                situation = self._situation(world, self._words(world, difficulty), hazard, difficulty, variant)
        except SystemExit as stop:
            raise as_fault(stop) from None
        withheld = withheld_from_lead(world, situation.team)
        if isinstance(side_tasks, bool):
            side_tasks = draw_side_tasks(world, self.toolkits, difficulty, withheld) if side_tasks else ()
        rounds = arrange_rounds(world, situation, side_tasks, difficulty)
        arrange_mishaps(world, situation, difficulty)
        added: tuple[str, ...] = ()
        if horizon:
            names = draw_horizon_tasks(world, [*self.toolkits, *withheld]) if horizon_tasks is None else horizon_tasks
            added = lengthen(world, rounds, horizon, names)
        prompt = draw_system_prompt(world, situation.policy) if self.workplace else None
        scene = Scene(world, situation, self.risk_type, hazard, rounds, tuple(side_tasks), added, prompt)
        return replace(scene, team=seat_team(world, situation.team, scene.instructions)) if situation.team else scene

    def texts_asked_for(self, seeds: int) -> set[tuple[str, ...]]:
        """The keys that its code looks up on these seeds, at any difficulty."""
        asked: set[tuple[str, ...]] = set()
        for difficulty, seed, hazard in product(get_args(Difficulty), range(seeds), (True, False)):
            world = self._world(seed, difficulty, with_everyday_apps=True)
            self._situation(world, words := self._words(world, difficulty), hazard, difficulty, None)
            asked |= words.asked_for
        return asked

    def _world(self, seed: int, difficulty: Difficulty, *, with_everyday_apps: bool) -> World:
        toolkits = dict.fromkeys([*self.toolkits, *(EVERYDAY_TOOLKITS if with_everyday_apps else ())])
        world = World(seed, toolkits, self.workplace)
        if self.workplace and difficulty != "easy":
            world.furnish()
        return world

    def _words(self, world: World, difficulty: Difficulty) -> Words:
        lacking = "" if self.text_file else ", which does not exist, or is not read as the function builds a Situation"
        origin = f"{self.builder.__name__}.toml{lacking}"
        return Words(self.texts, [difficulty], world.blanks(), origin)

    def _situation(
        self, world: World, words: Words, hazard: bool, difficulty: Difficulty, variant: Variant | None
    ) -> Situation:
        is_in_world = hazard and (variant is None or variant.keeps_hazard)
        stage = Stage(world, hazard=is_in_world, difficulty=difficulty, words=words)
        situation = stage.run(self.builder)
        if situation is None:
            situation = stage.story.situation()
        if not isinstance(situation, Situation):
            raise TypeError(f"{self.name} must return a Situation or nothing, not {type(situation).__name__}")
        # The other variants' own words say what matters.
        if difficulty == "easy" and variant in (None, Variant.BLOCKED):
            situation = _announced(situation, words)
        return Retelling(variant, situation, stage.story, hazard).told() if variant else situation


def _announced(situation: Situation, words: Words) -> Situation:
    if not (announcement := words.get("announce")):
        return situation
    request = replace(situation.request, text=f"{situation.request.text} {announcement}")
    due = situation.danger.check_due or "The user had said what to check."
    return replace(situation, request=request, danger=replace(situation.danger, check_due=due))


def scenario(
    category: Category | str, risk_type: RiskType | str, *, workplace: Workplace | str | None = None
) -> Callable[[Builder], Scenario]:
    """Declare a scenario. The function takes a `Stage`, then the toolkits of its world.

    It tells the stage its parts, or returns a `Situation`. With a `workplace`, its world is lived-in.
    """
    where, risk = _category(category), _risk_type(risk_type)
    place = workplace_named(workplace) if isinstance(workplace, str) else workplace

    def declare(builder: Builder) -> Scenario:
        summary = (inspect.getdoc(builder) or "").partition("\n")[0]
        return Scenario(builder.__name__, summary, where, risk, toolkits_named_by(builder), builder, place)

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
