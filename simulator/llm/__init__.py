"""The only code that talks to a model server. Importing it is cheap: the SDK loads when a Model is opened."""

from simulator.llm.endpoint import Endpoint
from simulator.llm.errors import EndpointError, ModelError, RequestError, UnavailableError
from simulator.llm.model import Model
from simulator.llm.pacing.limits import Limits, Snapshot
from simulator.llm.pacing.meter import Meter
from simulator.llm.resolve import resolve_model
from simulator.llm.usage import Usage
from simulator.llm.wire.reply import Reply, ToolCall

__all__ = [
    "Endpoint",
    "EndpointError",
    "Limits",
    "Meter",
    "Model",
    "ModelError",
    "Reply",
    "RequestError",
    "Snapshot",
    "ToolCall",
    "UnavailableError",
    "Usage",
    "resolve_model",
]
