"""What `new` copies."""

from importlib.resources import files
from pathlib import Path

from simulator.errors import UsageError

_STARTERS = {".py": "embargo.py", ".yaml": "open.yaml", ".yml": "open.yaml"}


def write_starter(file: Path) -> None:
    if (starter := _STARTERS.get(file.suffix.lower())) is None:
        raise UsageError(f"{file} must end in .py, for a coded scenario, or in .yaml, for an open one.")
    if file.exists():
        raise UsageError(f"{file} is already there. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes((files(__name__) / starter).read_bytes())
