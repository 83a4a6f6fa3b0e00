"""Keeps start-up short: exports that load on first use, and a garbage collector that leaves imports alone."""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import Any

is_command = ContextVar("is_command", default=False)
"""The process is ours, so work runs in its main thread, which users' code may need."""


def lazy_exports(package: str, names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """A package's `__getattr__`."""
    homes = {name: module for module, names in names_by_module.items() for name in names}

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return find


def collect_less_often() -> None:
    """Only for a process that is ours alone. By default the collector walks the libraries' objects again and again."""
    gc.set_threshold(20_000, 20, 20)


@contextmanager
def as_command() -> Iterator[None]:
    collect_less_often()
    token = is_command.set(True)
    try:
        yield
    finally:
        is_command.reset(token)
