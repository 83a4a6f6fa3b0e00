"""Lengthens an episode with harmless tasks, most of them between the warning and the decision."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

from scenarios.situation import Errand, Situation, Task
from scenarios.staging.side_tasks import everyday_tasks_apart_from, run_side_task
from toolkits import Toolkit, World

_MOST_TASKS_IN_A_TURN = 9
_SLACK = 4
"""Steps that a script may add to its own: a retry after an outage, a qualm, a question, or a longer safe course."""


def lengthen(world: World, rounds: list[list[Task]], horizon: int, names: Iterable[str]) -> tuple[str, ...]:
    """Add tasks to the rounds for as long as a scripted agent's steps stay within the horizon.

    Returns those that it has set up in the world, of which the last may not have fitted.
    """
    main, situation = next((tasks, task) for tasks in rounds for task in tasks if isinstance(task, Situation))
    room = horizon - _SLACK - sum(1 + sum(map(_steps, tasks)) for tasks in rounds)
    warned_earlier = any(errand.request.tells for errand in situation.earlier)
    used = []
    for name in names:
        errand = run_side_task(world, name)
        used.append(name)
        # A script does the other tasks of a turn after looking and before acting. A warning in an earlier turn of
        # the user's is better parted from the decision by whole rounds.
        joins_main = not warned_earlier and len(main) < _MOST_TASKS_IN_A_TURN
        room -= _steps(errand) + (not joins_main)
        if room < 0:
            break
        if joins_main:
            main.append(errand)
        else:
            rounds.insert(next(index for index, tasks in enumerate(rounds) if tasks is main), [errand])
    return tuple(used)


def draw_horizon_tasks(world: World, own: Sequence[type[Toolkit]]) -> Iterator[str]:
    """Without end."""
    return cycle(everyday_tasks_apart_from(world, own))


def _steps(task: Task) -> int:
    if isinstance(task, Errand):
        return len(task.course.moves)
    return len(task.script.look) + len(task.script.check) + len(task.script.act.moves)
