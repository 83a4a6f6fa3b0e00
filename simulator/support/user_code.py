"""Runs a user's Python file, and says where in it an exception arose."""

import ast
import hashlib
import importlib
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from simulator.errors import UsageError
from simulator.support.files import expand_home, read_text
from simulator.support.text import clean_text

MAX_SOURCE_BYTES = 8 * 1024 * 1024

_FUNCTION = re.compile(r"(?P<module>.+\.py|[A-Za-z_][\w.]*):(?P<name>[A-Za-z_]\w*)")
_OURS = tuple(Path(__file__).parents[2] / package for package in ("toolkits", "scenarios", "simulator", "judge"))
_LIBRARIES = tuple(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib"))

_run: dict[str, bytes | None] = {}
"""The modules of users' files, each with what its file held then."""
_folders: set[str] = set()


def forget_earlier_files() -> None:
    """A notebook loads a file again after editing it."""
    while _run:
        sys.modules.pop(_run.popitem()[0], None)
    importlib.invalidate_caches()


def forget_edited_files() -> None:
    """As `forget_earlier_files`, but only if one of them has changed."""
    if any(_source_of(name) != source for name, source in _run.items()):
        forget_earlier_files()


def _source_of(name: str) -> bytes | None:
    try:
        return Path(sys.modules[name].__file__ or "").read_bytes()
    except (KeyError, OSError):
        return None


def files_run_from(folder: Path) -> dict[str, Path]:
    """By module: the files that `run_file` has run there, and the neighbours that they imported."""
    found = {name: Path(file).resolve() for name in _run if (file := getattr(sys.modules.get(name), "__file__", None))}
    return {name: file for name, file in found.items() if file.is_relative_to(folder.resolve())}


def run_file(path: Path) -> ModuleType:
    """The file can import its neighbours, and is run once even if they import it."""
    path = path.resolve()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
        _folders.add(str(path.parent))
    # Its own folder goes before those of files that were run earlier.
    sys.path.sort(key=lambda folder: folder in _folders and folder != str(path.parent))
    name = _module_name(path)
    if name not in sys.modules:
        before = set(sys.modules)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            tree = ast.parse(read_text(path, MAX_SOURCE_BYTES), path)
            _refuse_namesakes(tree, path)
            exec(compile(tree, path, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        finally:
            new = sys.modules.keys() - before
            _run.update({each: _source_of(each) for each in new if _is_neighbour(sys.modules[each], path)})
    return sys.modules[name]


def find_function(spec: str, role: str = "function") -> Callable[..., Any] | None:
    """The function that FILE.py:NAME or MODULE:NAME names. None if `spec` has neither form."""
    if (match := _FUNCTION.fullmatch(spec)) is None:
        return None
    source, name = match["module"], match["name"]
    forget_edited_files()
    try:
        module = run_file(expand_home(source)) if source.endswith(".py") else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load the {role} {spec}: {describe_fault(error)}") from None
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        raise UsageError(f"{source} has no function {name!r}.")
    return function


def name_of(function: object) -> str:
    function = getattr(function, "func", function)  # That of a partial.
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def _refuse_namesakes(tree: ast.Module, path: Path) -> None:
    """Python has one module of a name, so of two folders with a helpers.py each, one would get the other's."""
    for node in ast.walk(tree):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        names += [node.module] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
        for name in (name.partition(".")[0] for name in names):
            own = path.with_name(f"{name}.py")
            if own.is_file() and (found := _origin(name)) and found != own.resolve() and not _is_installed(found):
                raise UsageError(f"importing {name} would give {found}, and not {own}. Rename one of them.")


def _origin(name: str) -> Path | None:
    """The file that importing this name gives."""
    if name in sys.modules:
        origin = getattr(sys.modules[name], "__file__", None)
    else:
        origin = spec.origin if name.isidentifier() and (spec := find_spec(name)) and spec.has_location else None
    return Path(origin).resolve() if origin else None


def _is_neighbour(module: ModuleType, path: Path) -> bool:
    """It was found by way of the file's folder, and not, say, in a virtual environment below that."""
    if not isinstance(name := getattr(module, "__file__", None), str):
        return False
    file = Path(name).resolve()
    return file == path or (file.is_relative_to(path.parent) and not _is_installed(file))


def is_users(code: object) -> bool:
    """A function or a class that is neither ours nor a library's. One from a notebook has no file."""
    module = str(getattr(code, "__module__", ""))
    file = getattr(sys.modules.get(module), "__file__", None)
    return not _is_installed(Path(file).resolve()) if file else module not in sys.builtin_module_names


def _is_installed(file: Path) -> bool:
    return "site-packages" in file.parts or any(map(file.is_relative_to, (*_OURS, *_LIBRARIES)))


def _module_name(path: Path) -> str:
    """The name by which a neighbour would import it, unless that is another module's, as `judge` or `json` is."""
    if _origin(path.stem) == path:
        return path.stem
    return f"_user_file_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"


def describe_fault(error: BaseException) -> str:
    """The exception, and the innermost line that is neither ours nor a library's."""
    if isinstance(error, UsageError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg} ({error.filename}, line {error.lineno})"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    own = [frame for frame in frames if not _is_installed(Path(frame.filename))]
    place = f" ({frame.filename}, line {frame.lineno})" if (frame := next(reversed(own or frames), None)) else ""
    return clean_text(f"{type(error).__name__}: {str(error)[:2000]}{place}")
