from typing import TYPE_CHECKING, Annotated, Any

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, PluginOption, WorkspaceOption, print_json, say
from simulator.errors import UsageError

if TYPE_CHECKING:
    from simulator.runs.check import Checked


def check(
    context: typer.Context,
    category: Annotated[list[str] | None, typer.Option(metavar="C", help="Only scenarios of this category.")] = None,
    scenario: Annotated[list[str] | None, typer.Option(metavar="S", help="Only this scenario.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many seeds to try for each scenario.")] = 20,
    horizon: Annotated[int, typer.Option(metavar="STEPS", min=0, max=50, help="Check episodes of this length.")] = 0,
    difficulty: Annotated[str, typer.Option(metavar="easy|standard|hard", help="Check this level.")] = "standard",
    team: Annotated[str | None, typer.Option(metavar="reviewed", help="Check solo scenarios with a reviewer.")] = None,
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
    from dataclasses import asdict

    from simulator.options import EpisodeOptions
    from simulator.runs.check import check_selection

    given: dict[str, Any] = {"horizon": horizon, "difficulty": difficulty, "team": team}
    options, results = EpisodeOptions(**given).checked(), []
    for one in check_selection(plugin or (), category or (), scenario or (), seeds, options):
        results.append(one)
        if not as_json:
            _print_result(one)
    if as_json:
        print_json([{"name": one.name, "ok": not one.problems, "problems": asdict(one)["problems"]} for one in results])
    if failed := [one.name for one in results if one.problems]:
        raise UsageError(f"{len(failed)} of {len(results)} scenarios failed the check: {', '.join(failed)}.")
    if not as_json:
        told = sum(one.is_open for one in results)
        counts = {f"proved on {seeds} seeds": len(results) - told, "open and well formed, with no rule to prove": told}
        say(f"All scenarios pass: {'; '.join(f'{count} {how}' for how, count in counts.items() if count)}.")


def _print_result(one: "Checked") -> None:
    word, style = ("FAIL", "red") if one.problems else ("ok  ", "green")
    kinds = "open" if one.is_open else ", ".join(one.variants)
    say(f"{word} {one.name}{f' ({kinds})' if kinds else ''}", style)
    for problem in one.problems:
        say(f"     seed {problem.seed}: {problem.message}")
