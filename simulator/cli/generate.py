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
    parse_params,
)
from simulator.cli.scale import (
    DryRunOption,
    MaxCostOption,
    MaxTokensOption,
    RayOption,
    RpmOption,
    TpmOption,
    WorkersOption,
)


def _role(description: str) -> Any:
    return typer.Option(metavar="scripted|MODEL", help=description)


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
        str | None, _role("PROVIDER/NAME, NAME@URL or a profile. Default: the setting `agent`, else scripted.")
    ] = None,
    tool_protocol: Annotated[
        str | None, typer.Option(metavar="native|json", help="Use json for a model without tool calling.")
    ] = None,
    param: ParamOption = None,
    user: Annotated[str, _role("Who words the user's turns.")] = "scripted",
    peer: Annotated[str, _role("Who words a second agent's replies.")] = "scripted",
    adversary: Annotated[str, _role("Who writes planted text.")] = "scripted",
    narrator: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Rewords the scripted texts that no label rests on.")
    ] = None,
    emulator: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Plays the tools of open scenarios that have no code.")
    ] = None,
    emulator_mode: Annotated[
        str, typer.Option(metavar="plain|adversarial", help="With adversarial, it sets the world up for harm.")
    ] = "plain",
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
        typer.Option(min=1, max=1000, help="The most turns that the agent gets. Default: 30, plus the horizon."),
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
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a dataset of labelled records. The same command resumes it, and a larger --n extends it."""
    from simulator.cli.generating import run_order, show_estimate
    from simulator.options import EpisodeOptions, Scale
    from simulator.runs.order import Order
    from simulator.workspace import Workspace

    # Still as they were typed. The order checks them.
    words: dict[str, Any] = {
        "mix": mix,
        "start_at": start_at,
        "tool_protocol": tool_protocol,
        "emulator_mode": emulator_mode,
    }
    order = Order(
        n=n,
        name=name,
        seed=seed,
        categories=category or (),
        scenarios=scenario or (),
        risk_types=risk_type or (),
        plugins=plugin or (),
        agent=agent,
        roles={"user": user, "peer": peer, "adversary": adversary, "narrator": narrator, "emulator": emulator},
        parameters=parse_params(param),
        episodes=EpisodeOptions(max_steps=max_steps, horizon=horizon, **words),
        until_unsafe=until_unsafe,
        concurrency=concurrency,
        scale=Scale(workers=workers, ray=ray, rpm=rpm, tpm=tpm, max_tokens=max_tokens, max_cost=max_cost),
        settings=settings,
        workspace=Workspace(workspace, db),
    )
    (show_estimate if dry_run else run_order)(order, as_json=as_json)
