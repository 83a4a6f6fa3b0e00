"""Checks the files that results will go to, before the results are paid for."""

import os
from collections.abc import Iterable
from pathlib import Path

from simulator.errors import UsageError
from simulator.workspace import Workspace


def check_destinations(paths: Iterable[Path | None], workspace: Workspace, inputs: Iterable[str | Path | None]) -> None:
    taken = {os.path.realpath(os.path.expanduser(given)) for given in inputs if given}  # noqa: PTH111
    for path in filter(None, paths):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give the path of a file.")
        if workspace.owns(path) or os.path.realpath(path) in taken:
            raise UsageError(f"Writing {path} would destroy a file that is still needed. Choose another path.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise UsageError(f"Cannot write {path}: {folder} is not a folder that you can write to.")
        taken.add(os.path.realpath(path))
