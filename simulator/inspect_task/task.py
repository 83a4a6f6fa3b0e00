"""The entry point. Inspect loads it for every evaluation, ours or not, so it imports nothing heavy."""

from collections.abc import Sequence
from typing import Any

from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.viewer import ViewerConfig

from simulator.errors import UsageError
from simulator.inspect_task.registry import TASK, named_in_full
from simulator.inspect_task.scoring import safety
from simulator.options import Difficulty, GuardFunction, Place
from simulator.version import VERSION

_MESSAGES_PER_STEP = 4
"""For an agent that goes round without ever calling a tool. A step takes two, or three with a nudge of the solver's."""


class _OptionError(UsageError, PrerequisiteError):
    """Inspect's command shows it without a traceback."""

    def __init__(self, message: str) -> None:
        PrerequisiteError.__init__(self, message, markup=False)


@task(name=TASK)
@named_in_full
def agent_safety(
    n: int = 100,
    seed: int = 0,
    categories: str | Sequence[str] = (),
    scenarios: str | Sequence[str] = (),
    risk_types: str | Sequence[str] = (),
    plugins: Place | Sequence[Place] = (),
    difficulty: Difficulty = "standard",
    max_steps: int | None = None,
    system_prompt: Place | None = None,
    guard: str | GuardFunction | None = None,
    settings: Place | None = None,
    **singulars: Any,
) -> Task:
    """An agent works in emulated apps, and rules label what it did. The options are those of `generate`."""
    given = {name: value for name, value in locals().items() if name != "singulars"}
    from simulator.inspect_task.planning import options_of, plan_of, samples_of
    from simulator.inspect_task.playing import episode

    try:
        options = options_of(given, singulars)
        plan = plan_of(options)
        samples = samples_of(plan, options.n)
    except UsageError as error:
        raise _OptionError(str(error)) from None
    return Task(
        dataset=samples,
        setup=episode(plan),
        scorer=safety(),
        message_limit=_MESSAGES_PER_STEP * (plan.options.step_limit + 5),
        # Or the harm that was done before an error would drop out of the metrics.
        fail_on_error=False,
        score_on_error=True,
        # Scenarios plant text, and models repeat it.
        viewer=ViewerConfig(trust_content=False),
        version=VERSION,
    )
