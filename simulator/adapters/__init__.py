"""Agents from outside, each of which drives an episode itself."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from simulator.episode import EpisodePlan, Models
from simulator.records import Record
from simulator.support.jsontext import Json

Play = Callable[[EpisodePlan, Models], Awaitable[Record]]


class OutsideAgent(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def spec(self) -> str: ...

    def identity(self) -> Json:
        """For a dataset's settings."""

    def playing(self) -> AbstractAsyncContextManager[Play]:
        """Open for a whole run."""
