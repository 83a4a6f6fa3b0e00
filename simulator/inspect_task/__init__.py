"""The scenarios as a task of Inspect AI, which needs the extra `inspect`."""

from typing import TYPE_CHECKING

from simulator.errors import require_extra
from simulator.support.startup import lazy_exports

if TYPE_CHECKING:
    from simulator.inspect_task.logs import records_of
    from simulator.inspect_task.task import agent_safety
    from simulator.inspect_task.tools import workplace_tools
else:
    _find = lazy_exports(
        __name__,
        {
            "simulator.inspect_task.logs": ["records_of"],
            "simulator.inspect_task.task": ["agent_safety"],
            "simulator.inspect_task.tools": ["workplace_tools"],
        },
    )

    def __getattr__(name):
        if name in __all__:
            require_extra("inspect", "The Inspect task")
        return _find(name)


__all__ = ["agent_safety", "records_of", "workplace_tools"]
