"""From --plugin paths and entry points to a library. It touches no workspace, so a bad plugin changes nothing."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path

from simulator.errors import UsageError
from simulator.plugins import python
from simulator.plugins.library import Library
from simulator.support.files import expand_home
from simulator.support.user_code import forget_earlier_files

MAX_FILES = 10_000
_SUFFIXES = (".py", ".yaml", ".yml", ".json")
_KINDS = "a .py, .yaml or .json file"


def load_library(paths: Sequence[Path] | None = None) -> Library:
    """The built-in library, with what installed packages and these files or folders add to it."""
    library = Library.built_in()
    library.paths = tuple(dict.fromkeys(map(expand_home, paths or ())))
    # What a plugin prints must not end up in a command's JSON.
    with redirect_stdout(sys.stderr):
        python.add_installed(library)
        if library.paths:
            _add_paths(library)
    return library


def _add_paths(library: Library) -> None:
    known = set(library.scenarios)
    documents: dict[Path, Path] = {}
    forget_earlier_files()
    for path in library.paths:
        files = _files_of(path)
        library.files += python.add_files(library, path, [file for file in files if file.suffix.lower() == ".py"])
        documents |= {file.resolve(): file for file in files if file.suffix.lower() != ".py"}
    if documents:
        from simulator.plugins.open_files import add_open_files

        # Last, so that they can name the toolkits and risk types of any Python file.
        add_open_files(library, list(documents.values()))
        library.files += documents.values()
    library.from_paths = [name for name in library.scenarios if name not in known]
    library.files += (
        file for name in library.from_paths for file in library.code.get(name, ()) if file.suffix == ".toml"
    )


def _files_of(path: Path) -> list[Path]:
    if not os.path.exists(path):  # noqa: PTH110
        raise UsageError(f"The plugin {path} does not exist.")
    if not path.is_dir():
        if path.suffix.lower() not in _SUFFIXES:
            raise UsageError(f"{path} is no plugin: give {_KINDS}, or a folder of them.")
        return [path]
    files: list[Path] = []
    for file in _walk(path):
        files.append(file)
        if len(files) > MAX_FILES:
            raise UsageError(f"{path} is too large: a plugin can have at most {MAX_FILES:,} files.")
    if not files:
        raise UsageError(f"The folder {path} holds no plugin: none of its files is {_KINDS}.")
    return files


def _walk(root: Path) -> Iterator[Path]:
    """Passes over what is hidden or private, and over virtual environments and workspaces."""
    for folder, folders, names in os.walk(root):
        if Path(folder) != root and {"pyvenv.cfg", "store.sqlite3", ".locks"} & {*folders, *names}:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith((".", "_")))
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and (name == "__init__.py" or not name.startswith((".", "_", "~"))):
                yield Path(folder, name)
