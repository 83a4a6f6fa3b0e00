"""The names under which Inspect knows what is ours."""

from collections.abc import Callable
from typing import Any, TypeVar

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

TASK = "simulator/agent_safety"
RECORD_KEY = "simulator:record"
"""In a sample's store."""


def named_in_full(function: FunctionT) -> FunctionT:
    """Has Inspect take the function's registered name as it is given, however we are installed.

    Inspect adds the prefix `simulator/` under a wheel. An editable install it takes for a loose file, which gets no
    prefix and is run in its own folder. It does neither to a function whose module it cannot find.
    """
    function.__module__ = "simulator-inspect-task"
    return function
