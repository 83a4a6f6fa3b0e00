"""Where a model is and how to ask it."""

import os
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from simulator.errors import UsageError
from simulator.llm.profile import TOKEN_CAPS, Api, check_parameters
from simulator.llm.usage import Usage
from simulator.options import ToolProtocol
from simulator.support.jsontext import Json

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """Holds the name of the key's variable and never the key, so it is safe to store and to send to workers."""

    spec: str
    name: str
    url: str
    provider: str | None = None
    key_variable: str | None = None
    key_required: bool = False
    api: Api | None = None
    """None chooses: Responses for OpenAI and Azure when there are tools, else Chat."""
    tool_protocol: ToolProtocol = "native"
    parameters: Json = field(default_factory=dict, hash=False)
    input_price: float | None = None
    output_price: float | None = None
    timeout: float | None = None
    concurrency: int | None = None
    max_attempts: int | None = None
    rpm: float | None = None
    tpm: float | None = None
    chat_model: "BaseChatModel | None" = field(default=None, compare=False, repr=False)
    """A user's own object, which answers in place of a server. It is never stored, and cannot go to a worker."""

    def cost(self, usage: Usage) -> float | None:
        """None unless both prices and both token counts are known."""
        if self.input_price is None or self.output_price is None:
            return None
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        return (usage.input_tokens * self.input_price + usage.output_tokens * self.output_price) / 1_000_000

    def identity(self) -> Json:
        """What decides the answers to a given request."""
        return {"url": self.url, "name": self.name, "api": self.api, "parameters": dict(self.parameters)}

    def shared_by(self, processes: int) -> "Endpoint":
        """With one process's share of the profile's limit on requests in flight."""
        return replace(self, concurrency=self.concurrency and max(1, self.concurrency // processes))

    def with_parameters(self, parameters: Json) -> "Endpoint":
        """Lay these parameters over the profile's. None removes one."""
        if self.chat_model is not None and parameters:
            raise UsageError(f"Parameters cannot be sent to {self.spec}. Set them on the chat model itself.")
        replaced = {*parameters, *TOKEN_CAPS} if parameters.keys() & TOKEN_CAPS else set(parameters)
        kept = {name: value for name, value in self.parameters.items() if name not in replaced}
        given = {name: value for name, value in parameters.items() if value is not None}
        try:
            return replace(self, parameters=check_parameters(kept | given))
        except ValueError as error:
            raise UsageError(f"Bad parameter for {self.spec}: {error}.") from None


def read_key(endpoint: Endpoint) -> str | None:
    """The key from this process's environment, or None for a server that may not need one."""
    key = os.environ.get(endpoint.key_variable or "", "").strip()
    if not key and endpoint.key_required:
        raise UsageError(f"{endpoint.spec} needs a key: set the environment variable {endpoint.key_variable}.")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{endpoint.key_variable} holds a character that no key has. Copy the key again.")
    return key or None
