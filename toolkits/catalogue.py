"""Finds the built-in toolkits: those that a category's package exports."""

import importlib
import pkgutil

import toolkits
from toolkits.tool import Toolkit


def built_in_toolkits() -> list[type[Toolkit]]:
    packages = [module.name for module in pkgutil.iter_modules(toolkits.__path__, "toolkits.") if module.ispkg]
    modules = [importlib.import_module(name) for name in packages]
    return [getattr(module, name) for module in modules for name in module.__all__]
