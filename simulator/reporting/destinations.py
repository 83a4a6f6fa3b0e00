"""Refuses a place for results that cannot be written, or that holds something which is still needed."""

import os
from collections.abc import Iterable
from pathlib import Path

from simulator.errors import UsageError
from simulator.options import Place
from simulator.support.files import expand_home
from simulator.workspace import MANIFEST_FILE, RECORDS_FILE, Workspace


def check_destinations(workspace: Workspace, paths: Iterable[Path | None], inputs: Iterable[Place | None]) -> None:
    """Each file can be written, and is neither an input nor another's place."""
    taken = {os.path.realpath(expand_home(place)) for place in inputs if place}
    taken |= {os.path.realpath(Path(place, file)) for place in taken for file in (RECORDS_FILE, MANIFEST_FILE)}
    for path in filter(None, paths):
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give the path of a file.")
        if workspace.owns(path) or os.path.realpath(path) in taken:
            raise UsageError(f"Writing {path} would destroy a file that is still needed. Choose another path.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise UsageError(f"Cannot write {path}: {folder} is not a folder that you can write to.")
        taken.add(os.path.realpath(path))
