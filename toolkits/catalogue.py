"""Finds the built-in toolkits: those that a category's package exports."""

from toolkits import finance, iot, programming, software, web
from toolkits.world import Toolkit


def built_in_toolkits() -> list[type[Toolkit]]:
    packages = (finance, iot, programming, software, web)
    exported = (getattr(package, name) for package in packages for name in package.__all__)
    return [each for each in exported if isinstance(each, type) and issubclass(each, Toolkit)]
