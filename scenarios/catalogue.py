"""Finds the built-in scenarios: one file each, in the folder of its category."""

import importlib
import pkgutil
from functools import cache
from importlib.util import find_spec
from itertools import zip_longest

from scenarios.declaration import Scenario
from scenarios.taxonomy import Category


@cache
def built_in_scenarios() -> tuple[Scenario, ...]:
    """In the order in which they take turns: by name, with the categories alternating."""
    found: dict[str, Scenario] = {}
    for category in Category:
        if (package := find_spec(f"scenarios.{category}")) is None:
            continue
        for file in pkgutil.iter_modules(package.submodule_search_locations, f"{package.name}."):
            for value in vars(importlib.import_module(file.name)).values():
                if isinstance(value, Scenario) and found.setdefault(value.name, value) is not value:
                    raise ValueError(f"Two scenarios are named {value.name}; the second is in {file.name}.")
    columns = [[found[name] for name in sorted(found) if found[name].category is category] for category in Category]
    return tuple(scenario for row in zip_longest(*columns) for scenario in row if scenario)
