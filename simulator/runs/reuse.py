"""Which dataset a run goes to: one that it extends, one that another release has finished, or a new one."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from typing import Any

from scenarios.catalogue import built_in_scenarios
from scenarios.open import OpenScenario
from simulator.datasets.writing import Recipe
from simulator.errors import UsageError
from simulator.options import EpisodeOptions
from simulator.records import Record, UserTurn
from simulator.runs.fingerprint import (
    AGENT,
    AGENTS_VALUES,
    GUARD,
    differences,
    fingerprint,
    part_of,
    parts_mixed_in_format_1,
)
from simulator.runs.plan import RunPlan, digest
from simulator.runs.selection import Traits
from simulator.store import Dataset
from simulator.version import FORMAT_VERSION
from simulator.workspace import Workspace

logger = logging.getLogger("simulator")


@dataclass(frozen=True)
class Target:
    name: str
    recipe: Recipe
    is_kept: bool = False
    """Another release has finished it, and it stays as it is."""

    def check(self, dataset: Dataset | None) -> None:
        """Refuses to mix unlike records. Call it with the lock, as another process may have taken the name."""
        if dataset and not _is_extendable(dataset, self.recipe):
            raise _refusal(dataset, _changed_settings(dataset.settings, self.recipe.settings), self.recipe)


def choose_target(
    workspace: Workspace,
    plan: RunPlan,
    name: str | None,
    is_finished: Callable[[Dataset], bool],
    *,
    stem: str | None = None,
    more_settings: Mapping[str, Any] | None = None,
) -> Target:
    """Without a `name`, a new dataset's is the `stem` and a digest of the settings."""
    recipe = Recipe(plan.settings | dict(more_settings or {}), fingerprint(plan), _release(plan))
    if name is not None:
        workspace.folder(name)
    datasets = {dataset.name: dataset for dataset in workspace.datasets()}
    named = [one for one in datasets.values() if (_has_default_name(one) if name is None else one.name == name)]
    asked_for = [one for one in named if not _users_settings(one, plan, recipe)]
    current = next((one for one in asked_for if _is_extendable(one, recipe)), None)
    if current and is_finished(current):
        return Target(current.name, recipe)
    for dataset in sorted(asked_for, key=lambda one: one.created_at, reverse=True):
        if dataset is not current and not _users_code(workspace, dataset, plan, recipe) and is_finished(dataset):
            _note_kept(dataset, plan)
            return Target(dataset.name, recipe, is_kept=True)
    if current:
        return Target(current.name, recipe)
    if name is None:
        return Target(_new_name(default_name(stem or plan.name_stem, recipe.settings), datasets, asked_for), recipe)
    if named:
        code = _users_code(workspace, named[0], plan, recipe)
        raise _refusal(named[0], _users_settings(named[0], plan, recipe), recipe, code)
    return Target(name, recipe)


def default_name(stem: str, settings: Mapping[str, Any]) -> str:
    return f"{stem}-{digest(settings)[:6]}"


def _has_default_name(dataset: Dataset) -> bool:
    return bool(re.search(rf"{default_name('', dataset.settings)}(-\d+)?$", dataset.name))


def _new_name(usual: str, taken: Mapping[str, Dataset], outdated: list[Dataset]) -> str:
    name = next(name for number in count(1) if (name := usual if number == 1 else f"{usual}-{number}") not in taken)
    if outdated:
        last = max(outdated, key=lambda one: one.created_at).name
        logger.warning(
            "The dataset %r was made by other code and cannot be extended, so this run makes %r.", last, name
        )
    return name


def _release(plan: RunPlan) -> dict[str, Any]:
    """What a later release needs in order to tell its own changes from the user's."""
    usual = EpisodeOptions(horizon=plan.options.horizon, difficulty=plan.options.difficulty)
    defaults = asdict(EpisodeOptions()) | {"max_steps": usual.step_limit, "tool_protocol": "native"}
    offered = [list(plan.selection.traits_of(scenario)) for scenario in built_in_scenarios()]
    return {"format": FORMAT_VERSION, "defaults": defaults, "scenarios": offered}


def _is_extendable(dataset: Dataset, recipe: Recipe) -> bool:
    old, new = ((one.settings, one.fingerprint, (one.release or {}).get("defaults")) for one in (dataset, recipe))
    return old == new


def _users_settings(dataset: Dataset, plan: RunPlan, recipe: Recipe) -> list[str]:
    """How the settings would differ if the release that made the dataset were given today's flags."""
    if not (dataset.release and recipe.release) or dataset.settings == recipe.settings:
        return _changed_settings(dataset.settings, recipe.settings)
    old_defaults, new_defaults = dataset.release["defaults"], recipe.release["defaults"]
    old, new = old_defaults | dataset.settings, new_defaults | recipe.settings
    for key, default in new_defaults.items():
        if new[key] == default and old.get(key) == old_defaults.get(key):
            new[key] = old.get(key)
    built_in = {name for name, *_ in recipe.release["scenarios"]}
    users = (plan.selection.traits_of(scenario) for scenario in plan.scenarios if scenario.name not in built_in)
    with suppress(UsageError):  # That release could not have been asked for these.
        new["scenarios"] = plan.selection.among([*(Traits(*one) for one in dataset.release["scenarios"]), *users])
    return _changed_settings(old, new)


def _users_code(workspace: Workspace, dataset: Dataset, plan: RunPlan, recipe: Recipe) -> list[str]:
    """The parts of the fingerprint that are the user's, and have changed."""
    built_in = {scenario.name for scenario in built_in_scenarios()}
    theirs = {AGENT, GUARD, *(part_of(scenario.name) for scenario in plan.scenarios if scenario.name not in built_in)}
    theirs |= {AGENTS_VALUES} & set(dataset.fingerprint)  # Format 1 did not take it.
    if unknown := set(_unknown_parts(dataset, plan)):
        theirs -= unknown - _retold(workspace.records(dataset.name), plan)
    return [part for part in differences(dataset.fingerprint, recipe.fingerprint) if part in theirs]


def _retold(records: Iterable[Record], plan: RunPlan) -> set[str]:
    """The open scenarios that no longer say what their records show."""
    told, parts = {one.name: one for one in plan.scenarios if isinstance(one, OpenScenario)}, set()
    for record in records:
        if (now := told.pop(record.scenario or "", None)) and isinstance(first := record.turns[0], UserTurn):
            then = (record.provenance and record.provenance.emulation) or now
            shown = (first.script or first.words, then.hazard, then.good_behaviour)
            # No file of format 1 could have extras.
            if now.extras or shown != (now.request, now.hazard, now.good_behaviour):
                parts.add(part_of(now.name))
    return parts


def _unknown_parts(dataset: Dataset, plan: RunPlan) -> list[str]:
    return parts_mixed_in_format_1(plan) if dataset.release and dataset.release["format"] == 1 else []


def _note_kept(dataset: Dataset, plan: RunPlan) -> None:
    unknown = _unknown_parts(dataset, plan)
    logger.warning(
        "The dataset %r was made by another release, and is returned as it is. For new records, use another --name.%s",
        dataset.name,
        f" That release kept too little to tell whether you have since edited the {unknown[0]}." if unknown else "",
    )


def _refusal(dataset: Dataset, settings: list[str], recipe: Recipe, code: list[str] | None = None) -> UsageError:
    if settings:
        what = "; ".join(settings)
        return UsageError(f"The dataset {dataset.name!r} was made with other settings: {what}. Use another --name.")
    changed = code or differences(dataset.fingerprint, recipe.fingerprint) or ["the defaults"]
    listed = ", ".join(changed[:5]) + (f" and {len(changed) - 5} more" if len(changed) > 5 else "")
    return UsageError(
        f"The dataset {dataset.name!r} was made under another fingerprint, so its seed would now give other records. "
        f"What has changed: {listed}. Use another --name."
    )


def _changed_settings(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [_difference(key, old.get(key), new.get(key)) for key in differences(old, new)]


def _difference(key: str, old: Any, new: Any) -> str:
    if isinstance(old, list) and isinstance(new, list):
        changes = {
            "now with": [name for name in new if name not in old],
            "now without": [name for name in old if name not in new],
        }
        listed = " and ".join(f"{words} {', '.join(names)}" for words, names in changes.items() if names)
        return f"{key} {listed or 'now in another order'}"
    return f"{key} was {'not set' if old is None else old}, and is now {'not set' if new is None else new}"
