"""One question to a model, before it takes a wire format."""

import hashlib
from dataclasses import dataclass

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
