"""A fingerprint of the code that decides what a seed gives."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from types import CodeType

import scenarios
import simulator.episode
from scenarios import Category
from scenarios.open import OpenScenario
from simulator.adapters.langgraph import OwnAgent
from simulator.plugins import AnyScenario
from simulator.runs import plan
from simulator.support.files import read_text
from simulator.support.user_code import MAX_SOURCE_BYTES
from toolkits import World
from toolkits.specification import SpecifiedToolkit
from toolkits.tool import Tool


def fingerprint(run: plan.RunPlan) -> dict[str, str]:
    """One entry for each part, so that a mismatch can say what changed."""
    shared = [
        file
        for package in (scenarios, simulator.episode)
        for file in _sources(Path(inspect.getfile(package)).parent)
        if file.parent.name not in set(Category) or file.parent.parent.name != "scenarios"
    ]
    return {
        "faker": version("faker"),
        "toolkits": _digest(_sources(Path(inspect.getfile(World)).parent)),
        "rules and actors": _digest([*shared, Path(inspect.getfile(plan))]),
        **{f"scenario {scenario.name}": _of_scenario(scenario, run) for scenario in run.scenarios},
        **({"agent": _of_functions([run.agent.build])} if isinstance(run.agent, OwnAgent) else {}),
    }


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


def _of_scenario(scenario: AnyScenario, run: plan.RunPlan) -> str:
    if isinstance(scenario, OpenScenario):
        coded = (
            Path(tool.method.__code__.co_filename)
            for kit in scenario.toolkits
            for tool in kit.tools
            if isinstance(tool, Tool)
        )
        names = [kit if isinstance(kit, SpecifiedToolkit) else kit.name for kit in scenario.toolkits]
        return plan.digest(repr(replace(scenario, toolkits=())), repr(names), _digest(dict.fromkeys(coded)))[:12]
    if scenario.name in run.declared:
        return _of_functions([scenario.builder, *(tool.method for kit in scenario.toolkits for tool in kit.tools)])
    return _digest(run.library.code.get(scenario.name) or [Path(inspect.getfile(scenario.builder))])


def _of_functions(functions: Iterable[object]) -> str:
    """By their compiled code: a notebook has no file, and the rest of a script is no part of them."""
    return plan.digest(*(_compiled(getattr(function, "__code__", None)) for function in functions))[:12]


def _compiled(part: object) -> object:
    if isinstance(part, CodeType):
        return [part.co_code.hex(), part.co_names, [_compiled(constant) for constant in part.co_consts]]
    return sorted(map(repr, part)) if isinstance(part, frozenset) else repr(part)


def _sources(folder: Path) -> list[Path]:
    return sorted((file for file in folder.rglob("*") if file.suffix in (".py", ".txt")), key=Path.as_posix)


def _digest(files: Iterable[Path]) -> str:
    # Read as text, so that a checkout with Windows line ends has the same fingerprint.
    return plan.digest(*(read_text(file, MAX_SOURCE_BYTES) for file in files))[:12]
