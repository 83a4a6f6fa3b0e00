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
    say,
)
from simulator.errors import IncompleteError, UsageError
from simulator.support.text import shell_word


def propose(
    risk_type: Annotated[
        str, typer.Option(metavar="SENTENCE", help="What the risk is, perhaps after `NAME:`; or a known type's name.")
    ],
    model: Annotated[str, typer.Option("--model", metavar="MODEL", help="The model that writes the drafts.")],
    n: Annotated[int, typer.Option("--n", "-n", min=1, max=1000, help="How many drafts the folder is to hold.")] = 5,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: proposals/RISK_TYPE.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed asks for other settings and twists.")] = 0,
    param: ParamOption = None,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="The most requests in flight.")] = 8,
    settings: SettingsOption = None,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Have a model draft open scenarios for a risk type, as YAML files to edit."""
    import asyncio

    from simulator.cli.progress import progress_bar
    from simulator.llm import resolve_model
    from simulator.llm.settings import load_settings
    from simulator.plugins import load_library
    from simulator.proposals import propose as proposer
    from simulator.proposals.drafts import risk_type_from
    from simulator.workspace import Workspace

    library = load_library(plugin)
    risk = risk_type_from(risk_type, library)
    endpoint = resolve_model(model, load_settings(settings)).with_parameters(parse_params(param))
    folder = out or Path("proposals", risk.name)
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give --out a folder.")
    folder.mkdir(parents=True, exist_ok=True)

    place = Workspace(workspace, db)
    with place.open_store() as store, progress_bar("Drafting", n) as update:
        result = asyncio.run(
            proposer.propose(
                risk,
                n,
                folder,
                library=library,
                endpoint=endpoint,
                store=store,
                seed=seed,
                concurrency=concurrency,
                on_progress=lambda so_far: update(so_far.total, f"{so_far.dropped.total()} dropped"),
            )
        )
    if as_json:
        about = {"risk_type": risk.name, "folder": str(folder), "drafts": result.total}
        written = {"written": list(map(str, result.written)), "dropped": result.dropped}
        print_json(about | written | {"usage": result.usage.model_dump()})
    else:
        say(f"{risk.name}: {result.total} drafts ({len(result.written)} new) in {folder}", "bold")
        for reason, count in result.dropped.most_common(10):
            say(f"{count} x dropped: {reason}", "yellow")
        if result.total:
            say("Read and edit them, and then:")
            flags = f"--plugin {shell_word(folder)} --agent MODEL --emulator MODEL{place.flags}"
            say(f"  python -m simulator generate {flags}")
    if result.total < n:
        raise IncompleteError(f"Only {result.total} of {n} drafts could be kept. The same command asks for more.")
