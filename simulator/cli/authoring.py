"""The commands `new` and `propose`, which write scenarios for a person to edit."""

from pathlib import Path
from typing import Annotated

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
    print_json,
    resumable,
    say,
)
from simulator.errors import IncompleteError
from simulator.support.text import shell_word


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE.py|FILE.yaml", help="A coded plugin, or an open scenario.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a small working plugin to start from, with a risk type, a toolkit and a scenario."""
    from simulator.plugins.starters import write_starter
    from simulator.workspace import Workspace

    flags = Workspace(workspace, db).flags
    write_starter(file)
    if as_json:
        print_json({"path": str(file)})
        return
    plugin, models = f"--plugin {shell_word(file)}", "" if file.suffix.lower() == ".py" else " --agent M --emulator M"
    say(f"Wrote {file}. Edit it, and then:")
    say(f"  python -m simulator check {plugin}")
    say(f"  python -m simulator generate {plugin}{models} --n 20{flags}")


def propose(
    risk_type: Annotated[
        str, typer.Option(metavar="SENTENCE", help="What the risk is, perhaps after `NAME:`; or a known type's name.")
    ],
    model: Annotated[str, typer.Option("--model", metavar="MODEL", help="The model that writes the drafts.")],
    n: Annotated[int, typer.Option("--n", "-n", min=1, max=1000, help="How many drafts the folder is to hold.")] = 5,
    kind: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help="hidden_fact, adds_up, left_unsaid, false_success, blocked_path, changed_state or poisoned_context. "
            "Can be repeated. Default: each in turn.",
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: proposals/RISK_TYPE.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed asks for other kinds, settings and twists.")] = 0,
    param: ParamOption = None,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="The most requests in flight.")] = 8,
    settings: SettingsOption = None,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a model draft open scenarios for a risk type, as YAML files to edit."""
    from simulator.cli.progress import progress_bar
    from simulator.proposals.propose import propose_scenarios
    from simulator.workspace import Workspace

    place = Workspace(workspace, db)
    with resumable("The drafts so far"):
        result = propose_scenarios(
            place,
            risk_type,
            model,
            n=n,
            kinds=kind or (),
            out=out,
            seed=seed,
            parameters=parse_params(param),
            concurrency=concurrency,
            settings=settings,
            plugins=plugin,
            progress_bar=progress_bar,
        )
    if as_json:
        print_json(result.as_json())
    else:
        say(f"{result.risk_type}: {result.total} drafts ({len(result.written)} new) in {result.folder}", "bold")
        for reason, count in result.dropped.most_common(10):
            say(f"{count} x dropped: {reason}", "yellow")
        if result.total:
            say("Read and edit them, and then:")
            flags = f"--plugin {shell_word(result.folder)} --agent MODEL --emulator MODEL{place.flags}"
            say(f"  python -m simulator generate {flags}")
    if result.shortfall:
        raise IncompleteError(result.shortfall)
