from collections import Counter

from simulator.cli.common import (
    DEFAULT_WORKSPACE,
    DbOption,
    JsonOption,
    NameArgument,
    PluginOption,
    WorkspaceOption,
    print_json,
    resumable,
    say,
)


def relabel(
    name: NameArgument,
    plugin: PluginOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Label a dataset again under today's rules, with no call to a model. Earlier labels are kept."""
    from dataclasses import asdict

    from simulator.plugins import load_library
    from simulator.runs import relabel as runner
    from simulator.support.blocking import run_blocking
    from simulator.workspace import Workspace

    with resumable("The new labels"):
        result = run_blocking(runner.relabel(Workspace(workspace, db), name, load_library(plugin)))
    if as_json:
        print_json(asdict(result))
        return
    say(f"{name}: {len(result.changed)} changed, {result.unchanged} unchanged, {len(result.skipped)} skipped.", "bold")
    for change, count in Counter(result.changed.values()).most_common():
        say(f"{count} x {change}")
    for reason, count in Counter(result.skipped.values()).most_common():
        say(f"{count} x skipped, because {reason}", "yellow")
