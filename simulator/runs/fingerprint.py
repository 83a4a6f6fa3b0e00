"""A fingerprint of the code that decides what a seed gives."""

import inspect
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import scenarios
import simulator.episode
from scenarios import Category, Scenario
from simulator.runs import plan
from toolkits import World


def fingerprint(selected: Sequence[Scenario]) -> dict[str, str]:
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
        **{f"scenario {scenario.name}": _digest([Path(inspect.getfile(scenario.builder))]) for scenario in selected},
    }


def _sources(folder: Path) -> list[Path]:
    return sorted((file for file in folder.rglob("*") if file.suffix in (".py", ".txt")), key=Path.as_posix)


def _digest(files: Iterable[Path]) -> str:
    # Read as text, so that a checkout with Windows line ends has the same fingerprint.
    return plan.digest(*(file.read_text("utf-8") for file in files))[:12]
