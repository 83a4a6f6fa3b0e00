"""Plugins in Python: every risk type, toolkit and scenario at the top level of a module."""

import importlib
import pkgutil
from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from scenarios import RiskType, Scenario
from simulator.errors import UsageError
from simulator.plugins.library import Library
from simulator.support.user_code import describe_fault, files_run_from, run_file
from toolkits import Texts, Toolkit

ENTRY_POINT_GROUP = "agent_safety_simulator.plugins"


def add_installed(library: Library) -> None:
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            modules = [module := importlib.import_module(entry.module)]
            for found in pkgutil.walk_packages(getattr(module, "__path__", []), f"{module.__name__}."):
                if not found.name.rpartition(".")[2].startswith("_"):
                    modules.append(importlib.import_module(found.name))
        except (Exception, SystemExit) as error:
            raise UsageError(f"Cannot load the installed plugin {entry.name}: {describe_fault(error)}") from None
        files = {module: Path(module.__file__) for module in modules if module.__file__}
        _add_modules(library, files, files.values())


def add_files(library: Library, plugin: Path, files: Sequence[Path]) -> list[Path]:
    """Returns the files that were run, with the neighbours that they imported."""
    modules = {}
    for file in files:
        try:
            modules[run_file(file)] = file
        except (Exception, SystemExit) as error:
            raise UsageError(f"Cannot load the plugin {file}: {describe_fault(error)}") from None
    run = files_run_from(plugin if plugin.is_dir() else plugin.parent).values() if files else ()
    code = sorted({*run, *(file.resolve() for file in files)})
    if not _add_modules(library, modules, code) and not plugin.is_dir() and files:
        raise UsageError(f"{plugin} declares no scenario, toolkit or risk type. See `python -m simulator new --help`.")
    return code


def _add_modules(library: Library, modules: dict[ModuleType, Path], code: Iterable[Path]) -> bool:
    """Whether they hold anything of use."""
    texts = (value.path for module in modules for value in vars(module).values() if isinstance(value, Texts))
    found, files = False, (*code, *sorted({path for path in texts if path.is_file()}))
    for module, file in modules.items():
        for name, value in vars(module).items():
            if isinstance(value, RiskType):
                library.add_risk_type(value, f"{file}, {name}")
            elif isinstance(value, type) and issubclass(value, Toolkit) and getattr(value, "tools", None):
                _add_toolkit(library, value, f"{file}, class {name}")
            elif isinstance(value, Scenario):
                place = f"{file}, line {value.builder.__code__.co_firstlineno}"
                for toolkit in value.toolkits:
                    _add_toolkit(library, toolkit, place)
                if library.add_scenario(value, place):
                    library.code[value.name] = (*files, *filter(None, [value.text_file]))
            else:
                continue
            found = True
    return found


def _add_toolkit(library: Library, toolkit: type[Toolkit], place: str) -> None:
    if library.toolkits.get(toolkit.name) is toolkit:
        return
    library.add_toolkit(toolkit, place)
    for tool in toolkit.tools:
        try:
            tool.spec  # noqa: B018
        except Exception as error:
            raise UsageError(f"{place}: the tool {tool.name} has no schema: {error}") from None
