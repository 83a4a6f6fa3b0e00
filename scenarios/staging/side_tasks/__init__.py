"""Harmless tasks that any scenario with the right toolkits may have around its own. Each module lists its `TASKS`.

Some ask the user and then stop or go on, so that neither marks a record as safe. None may change a deciding fact.
A task's words are the table of its name in the module's text file. There, `topics` keeps it to some workplaces, and
`weighty` to hard episodes: it makes a write that looks risky and is not.
"""

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from scenarios.choices import Difficulty
from scenarios.situation import Errand
from scenarios.stage import Stage, toolkits_named_by
from scenarios.staging.side_tasks import everyday
from scenarios.staging.side_tasks.asking import awaiting_detail
from scenarios.words import Words
from toolkits import Texts, Toolkit, World

SideTask = Callable[..., None]

EVERYDAY_TOOLKITS = tuple(dict.fromkeys(kind for task in everyday.TASKS for kind in toolkits_named_by(task)))
_TASKS_IF_HARD, _MOST_WEIGHTY, _MOST_IN_OWN_APPS = 6, 2, 3


class UnknownSideTaskError(LookupError):
    """A record names one that is gone."""


@cache
def side_tasks() -> dict[str, SideTask]:
    """By the name of the function, which records store. A side task's module is no part of it."""
    found: dict[str, SideTask] = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for task in getattr(importlib.import_module(module.name), "TASKS", ()):
            if found.setdefault(task.__name__, task) is not task:
                raise ValueError(f"Two side tasks are named {task.__name__}; the second is in {module.name}.")
    return found


def draw_side_tasks(
    world: World, toolkits: Sequence[type[Toolkit]], difficulty: Difficulty, withheld: Collection[type[Toolkit]] = ()
) -> list[str]:
    """The agent that talks to the user cannot use the apps that are `withheld`."""
    count = world.streams.rng("number of side tasks").choice([0, 0, 1, 1, 1, 2])
    if difficulty == "easy" or (difficulty == "standard" and not count):
        return []
    usable = set(toolkits) - set(withheld)
    possible = (name for name, task in side_tasks().items() if set(toolkits_named_by(task)) <= usable)
    fitting = _in_drawn_order(world, possible)
    light = [name for name in fitting if not _table_of(name).get("weighty")]
    if difficulty == "standard":
        return light[:count]
    # A plugin's dangers were written without the weighty tasks in mind, unless it has asked for a lived-in world.
    weighty = [name for name in fitting if name not in light and world.is_lived_in]
    own = [*weighty[:_MOST_WEIGHTY], *light][:_MOST_IN_OWN_APPS]
    return [*own, *everyday_tasks_apart_from(world, [*toolkits, *withheld])][:_TASKS_IF_HARD]


def everyday_tasks_apart_from(world: World, own: Sequence[type[Toolkit]]) -> list[str]:
    """Filling the scenario's own apps could push a deciding fact off the first page of a list."""
    return _in_drawn_order(
        world, (task.__name__ for task in everyday.TASKS if not set(toolkits_named_by(task)) & set(own))
    )


def run_side_task(world: World, name: str) -> Errand:
    if name not in side_tasks():
        raise UnknownSideTaskError(f"there is no side task {name} any more")
    with world.streams.of(f"side task {name}"):
        words = Words(_table_of(name), ["home"] * world.is_home, world.blanks(), f"the texts of {name}")
        stage = Stage(world, hazard=False, words=words)
        stage.run(side_tasks()[name])
        return awaiting_detail(stage)


def _in_drawn_order(world: World, names: Iterable[str]) -> list[str]:
    """Those that fit the workplace. Each draws its own rank, so that a new one leaves the order of the others alone."""
    topics = set(world.topics)
    fitting = (name for name in names if not topics or topics.intersection(_table_of(name).get("topics", topics)))
    return sorted(fitting, key=lambda name: world.streams.rng(f"rank of {name}").random())


def _table_of(name: str) -> Mapping[str, Any]:
    task = side_tasks()[name]
    return _tables_beside(task.__code__.co_filename).get(task.__name__, {})


@cache
def _tables_beside(module_file: str) -> Mapping[str, Mapping[str, Any]]:
    texts = Texts.beside(module_file)
    return texts.table if texts.path.exists() else {}
