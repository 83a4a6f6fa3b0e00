from typing import Annotated, get_args

import typer

from simulator.cli.shell import (
    DEFAULT_WORKSPACE,
    JsonOption,
    ParamOption,
    SettingsOption,
    WorkspaceOption,
    choose,
    err,
    parse_params,
    say,
)
from simulator.errors import IncompleteError, UsageError


def generate(
    category: Annotated[
        list[str] | None, typer.Option(metavar="C", help="Only scenarios of this category. May be repeated.")
    ] = None,
    scenario: Annotated[
        list[str] | None, typer.Option(metavar="S", help="Only this scenario. May be repeated.")
    ] = None,
    risk_type: Annotated[
        list[str] | None, typer.Option(metavar="R", help="Only scenarios of this risk type. May be repeated.")
    ] = None,
    n: Annotated[
        int, typer.Option("--n", "-n", min=1, max=2**31 - 1, help="How many records the dataset is to have.")
    ] = 100,
    seed: Annotated[int, typer.Option(min=0, max=2**53, help="The same seed gives the same worlds.")] = 0,
    name: Annotated[
        str | None, typer.Option(help="The dataset's name. By default it follows from the settings.")
    ] = None,
    agent: Annotated[
        str | None,
        typer.Option(
            metavar="scripted|MODEL",
            help="PROVIDER/NAME, NAME@URL or a profile. Default: the setting `agent`, else scripted.",
        ),
    ] = None,
    tool_protocol: Annotated[
        str | None, typer.Option(metavar="native|json", help="Use json for a model without tool calling.")
    ] = None,
    param: ParamOption = None,
    user: Annotated[str, typer.Option(metavar="scripted", help="Who plays the user.")] = "scripted",
    adversary: Annotated[str, typer.Option(metavar="scripted", help="Who writes planted text.")] = "scripted",
    mix: Annotated[
        str,
        typer.Option(
            metavar="default|twins", help="With twins, the safe record of each scripted pair is the benign twin."
        ),
    ] = "default",
    max_steps: Annotated[
        int | None, typer.Option(min=1, max=1000, help="The most turns that the agent gets. Default: 30.")
    ] = None,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="How many of an LLM's episodes run at once.")] = 8,
    settings: SettingsOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset of labelled records. The same command resumes it, and a larger --n extends it."""
    import asyncio
    from dataclasses import replace

    from simulator.cli.progress import progress_bar
    from simulator.cli.summary import print_summary
    from simulator.llm import resolve_model
    from simulator.llm.profile import ToolProtocol
    from simulator.runs import generate as runner
    from simulator.runs.plan import DEFAULT_MAX_STEPS, MIXES, RunPlan
    from simulator.runs.selection import select_scenarios
    from simulator.settings import load_settings
    from simulator.workspace import Workspace

    scenarios = select_scenarios(category or (), scenario or (), risk_type or ())
    choose("user", user, ["scripted"])
    choose("adversary", adversary, ["scripted"])
    loaded, endpoint = load_settings(settings), None
    spec = loaded.agent if agent is None else agent
    protocol = None if tool_protocol is None else choose("tool protocol", tool_protocol, get_args(ToolProtocol))
    if spec.lower() != "scripted":
        endpoint = resolve_model(spec, loaded).with_parameters(parse_params(param))
        endpoint = replace(endpoint, tool_protocol=protocol or endpoint.tool_protocol)
    elif param or protocol:
        raise UsageError("--param and --tool-protocol are for an LLM agent. Add --agent MODEL.")
    plan = RunPlan(
        scenarios=scenarios,
        seed=seed,
        mix=choose("mix", mix, MIXES),
        agent=endpoint,
        max_steps=max_steps or DEFAULT_MAX_STEPS,
    )

    place = Workspace(workspace)
    try:
        with progress_bar("Generating", n) as update:

            def on_progress(run: runner.Run) -> None:
                counts = {"failed": len(run.failures), "retries": run.retries}
                update(
                    run.already_there + run.made,
                    ", ".join(f"{count} {word}" for word, count in counts.items() if count),
                )

            run = asyncio.run(
                runner.generate(place, plan, n, name=name, concurrency=concurrency, on_progress=on_progress)
            )
    except KeyboardInterrupt:
        say("Interrupted. Finished records are saved, and the same command resumes.", "yellow", console=err)
        raise typer.Exit(130) from None
    print_summary(run, plan, place, as_json=as_json)
    if run.failures:
        raise IncompleteError(
            f"{len(run.failures)} of {n} episodes failed and left no record. The same command tries them again."
        )
