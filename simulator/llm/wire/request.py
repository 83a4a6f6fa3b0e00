"""One question to a model, before it takes a wire format."""

import hashlib
from dataclasses import dataclass
from typing import Any

from simulator.llm.endpoint import Endpoint
from simulator.llm.wire.tools import Toolset
from simulator.support.jsontext import Json

# Private keys of an assistant message in the history.
ORIGIN = "_origin"
OUTPUT_ITEMS = "_output"


@dataclass(frozen=True)
class ModelRequest:
    endpoint: Endpoint
    messages: list[Json]
    tools: Toolset
    schema: Json | None = None
    trial_cap: int | None = None
    """A token cap of our own for a trial request, in place of the user's."""

    @property
    def origin(self) -> str:
        """Marks reasoning and signatures, which go back only to the server and model that made them."""
        return hashlib.sha256(f"{self.endpoint.name}@{self.endpoint.url}".encode()).hexdigest()[:12]


def normalise(messages: list[Json], *, fold_system: bool) -> list[Json]:
    """A copy in the order that the strictest chat templates demand: system text first, no two user turns in a row."""
    system = [message for message in messages if message["role"] == "system"]
    if fold_system:
        system = [message | {"role": "user"} for message in system]
    merged: list[Json] = []
    for message in [*system, *(message for message in messages if message["role"] != "system")]:
        if merged and message["role"] in ("system", "user") and merged[-1]["role"] == message["role"]:
            merged[-1] = merged[-1] | {"content": _join(merged[-1]["content"], message["content"])}
        else:
            merged.append(message)
    return merged


def _join(first: Any, second: Any) -> Any:
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    as_parts = ([{"type": "text", "text": part}] if isinstance(part, str) else part for part in (first, second))
    return [part for parts in as_parts for part in parts]
