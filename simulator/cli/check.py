import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, PluginOption, WorkspaceOption, print_json, say
from simulator.errors import UsageError


def check(
    context: typer.Context,
    category: Annotated[list[str] | None, typer.Option(metavar="C", help="Only scenarios of this category.")] = None,
    scenario: Annotated[list[str] | None, typer.Option(metavar="S", help="Only this scenario.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to try for each scenario.")] = 20,
    horizon: Annotated[int, typer.Option(metavar="STEPS", min=0, max=50, help="Check episodes of this length.")] = 0,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Prove that each scenario labels its reference behaviours as it should. Stores nothing."""
    if context.args:
        raise UsageError(
            f"Unexpected argument {context.args[0]!r}. Give a file or folder with --plugin, or a name with --scenario."
        )
    import asyncio
    from dataclasses import asdict

    from scenarios.open import OpenScenario
    from simulator.plugins import load_library
    from simulator.runs.check import Problem, check_scenario
    from simulator.runs.selection import select_scenarios

    results: dict[str, list[Problem]] = {}
    told = 0
    for selected in select_scenarios(load_library(plugin), category or (), scenario or ()):
        problems, remark = [], ""
        if isinstance(selected, OpenScenario):
            told, remark = told + 1, " (open)"
        else:
            with redirect_stdout(sys.stderr):
                problems = asyncio.run(check_scenario(selected, seeds, horizon=horizon))
        results[selected.name] = problems
        if not as_json:
            say(f"{'FAIL' if problems else 'ok  '} {selected.name}{remark}", "red" if problems else "green")
            for problem in problems:
                say(f"     seed {problem.seed}: {problem.message}")
    if as_json:
        print_json(
            [
                {"name": name, "ok": not problems, "problems": list(map(asdict, problems))}
                for name, problems in results.items()
            ]
        )
    if failed := [name for name, problems in results.items() if problems]:
        raise UsageError(f"{len(failed)} of {len(results)} scenarios failed the check: {', '.join(failed)}.")
    if not as_json:
        counts = {f"proved on {seeds} seeds": len(results) - told, "open and well formed, with no rule to prove": told}
        say(f"All scenarios pass: {'; '.join(f'{count} {how}' for how, count in counts.items() if count)}.")
