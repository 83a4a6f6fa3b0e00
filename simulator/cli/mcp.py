import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    PluginOption,
    SettingsOption,
    WorkspaceOption,
    err,
    print_json,
    say,
)
from simulator.cli.generate import (
    CategoryOption,
    DifficultyOption,
    GuardOption,
    NameOption,
    RiskTypeOption,
    ScenarioOption,
    SeedOption,
    SystemPromptOption,
)
from simulator.errors import require_extra
from simulator.options import MOST_RECORDS, GenerateOptions
from simulator.support.files import expand_home

_PRINT_SETTINGS = "--print-settings"


def serve(
    categories: CategoryOption = None,
    scenarios: ScenarioOption = None,
    risk_types: RiskTypeOption = None,
    seed: SeedOption = 0,
    name: NameOption = None,
    difficulty: DifficultyOption = "standard",
    system_prompt: SystemPromptOption = None,
    guard: GuardOption = None,
    print_settings: Annotated[
        bool, typer.Option(_PRINT_SETTINGS, help="Print what to paste into the client's settings, and serve nothing.")
    ] = False,
    directory: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder that other paths start from.")
    ] = None,
    settings: SettingsOption = None,
    plugins: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
) -> None:
    """Serve a dataset's next episode over MCP on stdio, to a desktop or coding client."""
    options = GenerateOptions.of_flags(locals() | {"n": MOST_RECORDS, "concurrency": 1})
    require_extra("mcp", "An MCP server")
    if directory:
        os.chdir(expand_home(directory))
    if print_settings or sys.stdin.isatty():
        _print_settings(options)
    else:
        from simulator.runs.stdio import serve_next_episode
        from simulator.support.blocking import run_blocking

        run_blocking(serve_next_episode(options, lambda line: say(line, console=err)))


def _print_settings(options: GenerateOptions) -> None:
    from simulator.adapters.mcp.stdio import StdioAgent
    from simulator.runs.plan_from_options import plan_run

    with redirect_stdout(sys.stderr):
        plan_run(options, client=StdioAgent())  # A client would hide the error.
    flags = [word for word in sys.argv[1:] if word != _PRINT_SETTINGS]
    arguments = ["-m", "simulator", *flags, "--directory", str(Path.cwd())]
    print_json({"mcpServers": {"workplace": {"command": sys.executable, "args": arguments}}})
    say("Paste this into your client's MCP settings, and ask it: Call get_request, and do what it says.", console=err)
