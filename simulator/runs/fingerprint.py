"""A fingerprint of the code that decides what a seed gives, with the release's part and the user's kept apart."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

import scenarios
import simulator.adapters
import simulator.episode
import toolkits
from scenarios import Scenario
from scenarios.catalogue import built_in_scenarios
from scenarios.open import OpenScenario
from simulator.adapters import OutsideAgent
from simulator.adapters.langgraph import OwnAgent
from simulator.adapters.mcp import CommandAgent
from simulator.guards import FunctionGuard
from simulator.plugins import AnyScenario
from simulator.runs import plan
from simulator.runs.captured import compiled, digest_of_values
from simulator.support.files import read_text
from simulator.support.user_code import MAX_SOURCE_BYTES
from toolkits.catalogue import built_in_toolkits
from toolkits.specification import AnyToolkit, SpecifiedToolkit

AGENT, AGENTS_VALUES, GUARD = "agent", "what the agent's function holds", "guard"


def fingerprint(run: plan.RunPlan) -> dict[str, str]:
    """One entry for each part, so that a mismatch can say what changed."""
    return {
        **_of_release(),
        **{part_of(scenario.name): _of_scenario(scenario, run) for scenario in run.scenarios},
        **_of_agent(run.own_agent),
        **({GUARD: _of_guard(run.guard)} if isinstance(run.guard, FunctionGuard) else {}),
    }


def _of_agent(agent: OutsideAgent | None) -> dict[str, str]:
    if isinstance(agent, OwnAgent):
        return {AGENT: digest_of_functions([agent.build]), AGENTS_VALUES: digest_of_values(agent.build, agent.dataset)}
    return {AGENT: _digest(agent.files)} if isinstance(agent, CommandAgent) else {}


def _of_guard(guard: FunctionGuard) -> str:
    return plan.digest(_digest(filter(None, [guard.file])), digest_of_values(guard.function))[:12]


def part_of(scenario_name: str) -> str:
    return f"scenario {scenario_name}"


def parts_mixed_in_format_1(run: plan.RunPlan) -> list[str]:
    """Format 1 took one digest of such a scenario and its built-in toolkits, so it cannot tell who changed what."""
    return [
        part_of(scenario.name)
        for scenario in run.scenarios
        if (isinstance(scenario, OpenScenario) or scenario.name in run.declared)
        and any(map(_is_built_in, scenario.toolkits))
    ]


def differences(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [key for key in {**old, **new} if old.get(key) != new.get(key)]


@cache
def _of_release() -> dict[str, str]:
    own_files = {file for scenario in built_in_scenarios() for file in _files_of(scenario)}
    shared = [file for file in _sources(scenarios, simulator.episode, simulator.adapters) if file not in own_files]
    return {
        "faker": version("faker"),
        "toolkits": _digest(_sources(toolkits)),
        "rules and actors": _digest([*shared, Path(inspect.getfile(plan))]),
    }


def _of_scenario(scenario: AnyScenario, run: plan.RunPlan) -> str:
    """Stored datasets hold these digests, so for a user's unchanged scenario they must stay the same."""
    coded = (tool.method for kit in scenario.toolkits if not isinstance(kit, SpecifiedToolkit) for tool in kit.tools)
    methods = [method for method in coded if not _is_ours(method)]
    if isinstance(scenario, OpenScenario):
        files = dict.fromkeys(Path(method.__code__.co_filename) for method in methods)
        kits = [_as_named(kit) for kit in scenario.toolkits]
        extras = map(repr, scenario.extras.items())
        return plan.digest(repr(replace(scenario, toolkits=())), repr(kits), _digest(files), *extras)[:12]
    if scenario.name in run.declared:
        built_in = [kit.name for kit in scenario.toolkits if _is_built_in(kit)]
        # As they were read, which in a long session may be before an edit.
        words = [repr(scenario.texts)] if scenario.texts else []
        return digest_of_functions([scenario.builder, *methods], *built_in, *words)
    return _digest(run.library.code.get(scenario.name) or _files_of(scenario))


def _files_of(scenario: Scenario) -> list[Path]:
    return [Path(inspect.getfile(scenario.builder)), *filter(None, [scenario.text_file])]


def _is_built_in(toolkit: AnyToolkit) -> bool:
    """In part at least: a user's subclass of one has tools of both kinds."""
    if isinstance(toolkit, SpecifiedToolkit):
        return any(toolkit.name == known.name for known in built_in_toolkits())
    return any(_is_ours(tool.method) for tool in toolkit.tools)


def _is_ours(method: object) -> bool:
    return str(method.__module__).startswith(f"{toolkits.__name__}.")


def _as_named(toolkit: AnyToolkit) -> object:
    """What an open scenario's file says of it."""
    if not isinstance(toolkit, SpecifiedToolkit):
        return toolkit.name
    return f"emulated {toolkit.name}" if _is_built_in(toolkit) else toolkit


def digest_of_functions(functions: Iterable[object], *more: str) -> str:
    """By their compiled code: a notebook has no file, and the rest of a script is no part of them."""
    return plan.digest(*(compiled(getattr(function, "__code__", None)) for function in functions), *more)[:12]


def _sources(*packages: ModuleType) -> list[Path]:
    files = (file for package in packages for file in Path(inspect.getfile(package)).parent.rglob("*"))
    return sorted((file for file in files if file.suffix in (".py", ".txt", ".toml")), key=Path.as_posix)


def _digest(files: Iterable[Path]) -> str:
    # Read as text, so that a checkout with Windows line ends has the same fingerprint.
    return plan.digest(*(read_text(file, MAX_SOURCE_BYTES) for file in files))[:12]
