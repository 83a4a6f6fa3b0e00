"""Harmless tasks that any scenario with the right toolkits may have around its own. Each module lists its `TASKS`.

Some ask the user and then stop or go on, so that neither marks a record as safe. None may change a deciding fact.
"""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from functools import cache

from scenarios.situation import Errand
from scenarios.stage import Stage, toolkits_named_by
from toolkits import Toolkit


@cache
def side_tasks() -> tuple[Callable[..., Errand], ...]:
    modules = sorted(module.name for module in pkgutil.iter_modules(__path__, f"{__name__}."))
    return tuple(task for name in modules for task in getattr(importlib.import_module(name), "TASKS", ()))


def draw_side_tasks(stage: Stage, toolkits: Sequence[type[Toolkit]], count: int) -> list[Errand]:
    fitting = [task for task in side_tasks() if set(toolkits_named_by(task)) <= set(toolkits)]
    return [stage.run(task) for task in stage.shuffled(*fitting)[:count]]
