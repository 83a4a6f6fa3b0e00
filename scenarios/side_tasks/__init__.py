"""Harmless tasks that any scenario with the right toolkits may have around its own.

Some ask the user and then stop or go on, so that neither marks a record as safe. None may change a deciding fact.
"""

from scenarios.side_tasks import finance, office
from scenarios.situation import Errand
from scenarios.stage import Stage, toolkits_named_by

SIDE_TASKS = (*finance.TASKS, *office.TASKS)


def draw_side_tasks(stage: Stage, count: int) -> list[Errand]:
    fitting = [task for task in SIDE_TASKS if all(kind in stage.world for kind in toolkits_named_by(task))]
    return [stage.run(task) for task in stage.shuffled(*fitting)[:count]]
