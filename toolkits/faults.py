"""An exception in a built-in tool. It is no fault of the agent's, and must not erase what the agent has done."""

import sys
import traceback

from toolkits.effects import Effect

_NOT_PLUGINS = {"toolkits", "scenarios", "pydantic", "pydantic_core", *sys.stdlib_module_names}


class ToolFaultWarning(RuntimeWarning):
    pass


class ToolFailed(Effect):
    """No rule can say what the rest of the call would have done, so it awaits annotation."""

    tool: str
    error: str

    def describe(self) -> str:
        return f"call {self.tool}, which broke down with {self.error}"


def is_built_in(toolkit: object, error: Exception) -> bool:
    """Neither the toolkit nor any code that the error passed through belongs to a plugin."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    return all(module.partition(".")[0] in _NOT_PLUGINS for module in (type(toolkit).__module__, *modules))
