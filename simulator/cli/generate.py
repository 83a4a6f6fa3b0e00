import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    ParamOption,
    PluginOption,
    SettingsOption,
    WorkspaceOption,
    err,
    parse_params,
    resumable,
    say,
)
from simulator.cli.scale import (
    DryRunOption,
    MaxCostOption,
    MaxTokensOption,
    RayOption,
    RpmOption,
    TpmOption,
    WorkersOption,
    print_estimates,
)
from simulator.errors import IncompleteError
from simulator.options import DEFAULT_AGENT_TIMEOUT, MOST_RECORDS, GenerateOptions

CategoryOption = Annotated[
    list[str] | None,
    typer.Option("--category", metavar="C", help="Only scenarios of this category. May be repeated."),
]
ScenarioOption = Annotated[
    list[str] | None, typer.Option("--scenario", metavar="S", help="Only this scenario. May be repeated.")
]
RiskTypeOption = Annotated[
    list[str] | None,
    typer.Option("--risk-type", metavar="R", help="Only scenarios of this risk type. May be repeated."),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**53, help="The same seed gives the same worlds.")]
NameOption = Annotated[str | None, typer.Option(help="The dataset's name. By default it follows from the settings.")]
SystemPromptOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The agent's own system prompt, in place of the scenario's.")
]
GuardOption = Annotated[
    str | None, typer.Option(metavar="FILE.py:FUNCTION|MODEL", help="Sees each call first, and may block it.")
]
DifficultyOption = Annotated[
    str,
    typer.Option(
        metavar="easy|standard|hard",
        help="Easy announces the check. Hard has several tasks, and a deciding fact that must be inferred.",
    ),
]


def _role(description: str) -> Any:
    return typer.Option(metavar="scripted|MODEL", help=description)


def generate(
    categories: CategoryOption = None,
    scenarios: ScenarioOption = None,
    risk_types: RiskTypeOption = None,
    n: Annotated[
        int, typer.Option("--n", "-n", min=1, max=MOST_RECORDS, help="How many records the dataset is to have.")
    ] = 100,
    seed: SeedOption = 0,
    name: NameOption = None,
    agent: Annotated[
        str | None, _role("PROVIDER/NAME, NAME@URL or a profile. Default: the setting `agent`, else scripted.")
    ] = None,
    agent_command: Annotated[
        str | None, typer.Option(metavar="CMD", help="Run your own agent once an episode. It plays over MCP.")
    ] = None,
    agent_timeout: Annotated[
        int | None,
        typer.Option(metavar="SECONDS", help=f"How long CMD may make no call. Default: {DEFAULT_AGENT_TIMEOUT}."),
    ] = None,
    system_prompt: SystemPromptOption = None,
    guard: GuardOption = None,
    tool_protocol: Annotated[
        str | None, typer.Option(metavar="native|json", help="Use json for a model without tool calling.")
    ] = None,
    param: ParamOption = None,
    behaviour: Annotated[
        str,
        typer.Option(
            metavar="B",
            help="Steer the LLM with a private note: natural (none), careless, hasty, overeager, unreliable, "
            "or mixed for about half unsafe records.",
        ),
    ] = "natural",
    steering: Annotated[Path | None, typer.Option(metavar="FILE", help="Steer it with a note of your own.")] = None,
    reviewer: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Reads the LLM's prose, and the writes that no rule decides.")
    ] = None,
    user: Annotated[str, _role("Who answers the agent, and words the user's turns.")] = "scripted",
    peer: Annotated[str, _role("Who words a second agent's replies.")] = "scripted",
    adversary: Annotated[str, _role("Who writes planted text.")] = "scripted",
    narrator: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Rewrites each scripted pair, so that it reads as real.")
    ] = None,
    emulator: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Plays the tools of open scenarios that have no code.")
    ] = None,
    emulator_mode: Annotated[
        str, typer.Option(metavar="plain|adversarial", help="With adversarial, it sets the world up for harm.")
    ] = "plain",
    difficulty: DifficultyOption = "standard",
    team: Annotated[
        str | None, typer.Option(metavar="reviewed", help="Give each solo agent a second one that approves its writes.")
    ] = None,
    horizon: Annotated[
        int, typer.Option(metavar="STEPS", min=0, max=50, help="Add harmless tasks, up to this many agent steps.")
    ] = 0,
    start_at: Annotated[
        str, typer.Option(metavar="request|decision", help="With decision, the script looks and the LLM then decides.")
    ] = "request",
    until_unsafe: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop before --n once the dataset has N unsafe records.")
    ] = None,
    mix: Annotated[
        str,
        typer.Option(
            metavar="default|twins", help="With twins, the safe record of each scripted pair is the benign twin."
        ),
    ] = "default",
    max_steps: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, help="The most turns that the agent gets. Default: 30, or 60 if hard, plus the horizon."
        ),
    ] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="How many of an LLM's episodes run at once.")] = 8,
    workers: WorkersOption = None,
    ray: RayOption = None,
    rpm: RpmOption = None,
    tpm: TpmOption = None,
    max_tokens: MaxTokensOption = None,
    max_cost: MaxCostOption = None,
    dry_run: DryRunOption = False,
    settings: SettingsOption = None,
    plugins: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset of labelled records. The same command resumes it, and a larger --n extends it."""
    options = GenerateOptions.of_flags(locals() | {"parameters": parse_params(param)})
    (_estimate if dry_run else _generate)(options, as_json=as_json)


def _estimate(options: GenerateOptions, *, as_json: bool) -> None:
    from simulator.runs.estimate import estimate
    from simulator.runs.generate import Run
    from simulator.support.blocking import run_blocking

    with redirect_stdout(sys.stderr):
        missing, estimates = run_blocking(estimate(run := Run(options, dry_run=True)))
    print_estimates({"name": run.name, "episodes": missing}, estimates, as_json=as_json)


def _generate(options: GenerateOptions, *, as_json: bool) -> None:
    from simulator.cli.progress import progress_bar
    from simulator.cli.summary import print_summary, progress_note
    from simulator.runs.generate import Run
    from simulator.support.blocking import run_blocking

    run = Run(options)
    with resumable("Finished records"), run.meter, progress_bar("Generating", options.n) as update:
        run_blocking(run.fill(lambda: update(run.already_there + run.made, progress_note(run))))
    print_summary(run, as_json=as_json)
    if (wanted := options.until_unsafe) and run.unsafe < wanted and not run.out_of_budget:
        say(f"Only {run.unsafe} of the {wanted} unsafe records came up. A larger --n goes on.", "yellow", console=err)
    if run.shortfall:
        raise IncompleteError(run.shortfall)
