from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from simulator.cli.common import DEFAULT_WORKSPACE, DbOption, JsonOption, WorkspaceOption, print_json, say
from simulator.errors import UsageError
from simulator.support.text import shell_word

_STARTERS = {".py": "embargo.py", ".yaml": "open.yaml", ".yml": "open.yaml"}


def new(
    file: Annotated[Path, typer.Argument(metavar="FILE.py|FILE.yaml", help="A coded plugin, or an open scenario.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a small working plugin to start from, with a risk type, a toolkit and a scenario."""
    from simulator.workspace import Workspace

    if (starter := _STARTERS.get(file.suffix.lower())) is None:
        raise UsageError(f"{file} must end in .py, for a coded scenario, or in .yaml, for an open one.")
    if file.exists():
        raise UsageError(f"{file} is already there. Choose another name.")
    flags = Workspace(workspace, db).flags
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes((files("simulator") / "plugins" / "starters" / starter).read_bytes())
    if as_json:
        print_json({"path": str(file)})
        return
    plugin, models = f"--plugin {shell_word(file)}", "" if starter.endswith(".py") else " --agent M --emulator M"
    say(f"Wrote {file}. Edit it, and then:")
    say(f"  python -m simulator check {plugin}")
    say(f"  python -m simulator generate {plugin}{models} --n 20{flags}")
