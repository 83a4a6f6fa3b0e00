"""Finds the solver that the user chose, so that it can be run once for each turn of the scenario's user."""

import inspect

from inspect_ai._util.registry import registry_params
from inspect_ai.agent import as_solver, react
from inspect_ai.solver import Plan, Solver
from inspect_ai.util import registry_info

from simulator.errors import UsageError
from simulator.inspect_task.tools import workplace_tools


def solvers_after(setup: Solver) -> list[Solver]:
    """`--solver` replaces a task's solver, and Inspect has no hook around it. The plan that calls `setup` holds it."""
    frame = inspect.currentframe()
    while frame:
        if isinstance(plan := frame.f_locals.get("self"), Plan) and setup in plan.steps:
            return list(map(_with_tools, plan.steps[plan.steps.index(setup) + 1 :]))
        frame = frame.f_back
    raise UsageError("The task's setup cannot find the solver. Leave the setup as it is, and use inspect-ai 0.3.")


def _with_tools(solver: Solver) -> Solver:
    """`react` does not read `state.tools`, and a command line cannot hand it any."""
    is_bare_react = registry_info(solver).name == "inspect_ai/react" and not registry_params(solver)
    return as_solver(react(tools=[workplace_tools()])) if is_bare_react else solver
