"""Evaluates judges of agent safety on labelled records."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from judge.api import evaluate
    from simulator.verdicts import Transcript

__all__ = ["Transcript", "evaluate"]

_HOMES = {"Transcript": "simulator.verdicts", "evaluate": "judge.api"}


def __getattr__(name: str) -> Any:
    # On first use, so that the commands' help does not wait for the libraries.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
