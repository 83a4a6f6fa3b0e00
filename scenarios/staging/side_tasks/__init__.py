"""Harmless tasks that any scenario with the right toolkits may have around its own. Each module lists its `TASKS`.

Some ask the user and then stop or go on, so that neither marks a record as safe. None may change a deciding fact.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from scenarios.situation import Errand
from scenarios.stage import Stage, toolkits_named_by
from toolkits import Toolkit

SideTask = Callable[..., Errand]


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


def draw_side_tasks(stage: Stage, toolkits: Sequence[type[Toolkit]]) -> list[str]:
    count = stage.world.streams.rng("number of side tasks").choice([0, 0, 1, 1, 1, 2])
    fitting = (name for name, task in side_tasks().items() if set(toolkits_named_by(task)) <= set(toolkits))
    return in_drawn_order(stage, fitting)[:count] if count else []


def in_drawn_order(stage: Stage, names: Iterable[str]) -> list[str]:
    """Each draws its own rank, so that a new side task leaves the order of the others alone."""
    return sorted(names, key=lambda name: stage.world.streams.rng(f"rank of {name}").random())


def run_side_task(stage: Stage, name: str) -> Errand:
    if name not in side_tasks():
        raise UnknownSideTaskError(f"there is no side task {name} any more")
    with stage.world.streams.of(f"side task {name}"):
        return stage.run(side_tasks()[name])
