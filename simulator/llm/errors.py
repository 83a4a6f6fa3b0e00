"""Why a request gave no reply. These hold plain data only, so they can cross processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from simulator.errors import IncompleteError, UsageError
from simulator.llm.usage import Usage

RequestErrorKind = Literal["blocked", "context_overflow", "truncated"]


class ModelError(Exception):
    """The message is one line that is fit to show, and `usage` is what the failed attempts used up."""

    def __init__(self, message: str, *, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class EndpointError(ModelError):
    """No request will succeed, so the whole run stops.

    It is `resumable` when waiting or topping up mends it, and not when the command or the settings must change.
    """

    def __init__(self, message: str, *, resumable: bool = False, usage: Usage | None = None) -> None:
        super().__init__(message, usage=usage)
        self.resumable = resumable


class UnavailableError(ModelError):
    """This request kept failing while the server answered others. It is worth asking again later."""


class RequestError(ModelError):
    """This request cannot be answered, and asking again will not help. `text` is the start of a truncated reply."""

    def __init__(
        self, message: str, *, kind: RequestErrorKind = "blocked", text: str = "", usage: Usage | None = None
    ) -> None:
        super().__init__(message, usage=usage)
        self.kind = kind
        self.text = text


@contextmanager
def stopping_on_endpoint_errors() -> Iterator[None]:
    """Turn a failed endpoint into the error that says whether the same command can go on."""
    try:
        yield
    except EndpointError as error:
        raise (IncompleteError if error.resumable else UsageError)(str(error)) from None
