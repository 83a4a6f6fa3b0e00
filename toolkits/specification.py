"""Toolkits that have no code. An emulator plays them from their specifications."""

from dataclasses import dataclass, field
from typing import Any

from toolkits.world import Toolkit

Schema = dict[str, Any]


@dataclass(frozen=True)
class SpecifiedTool:
    name: str
    description: str
    parameters: Schema = field(hash=False)
    returns: Schema = field(default_factory=dict, hash=False)
    """The empty schema allows any reply."""
    errors: tuple[str, ...] = ()

    @property
    def spec(self) -> Schema:
        """What the agent is given."""
        return {"name": self.name, "description": self.description, "parameters": self.parameters}


@dataclass(frozen=True)
class SpecifiedToolkit:
    name: str
    description: str
    tools: tuple[SpecifiedTool, ...]

    @classmethod
    def of(cls, toolkit: type[Toolkit]) -> "SpecifiedToolkit":
        """A coded toolkit without its code."""
        return cls(toolkit.name, toolkit.__doc__ or "", tuple(SpecifiedTool(**tool.spec) for tool in toolkit.tools))


AnyToolkit = type[Toolkit] | SpecifiedToolkit
