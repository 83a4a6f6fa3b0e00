"""Tells a server that has hung from one that is only slow, and ends every request to one that is gone."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from simulator.llm.wire.server_errors import Fault, Kind

QUIET = 4.0
PATIENCE = 10.0
# A busy server may have no thread left to answer us, so one that has been slow before gets far longer.
_SLOWNESS_FACTOR = 50


class Watchdog:
    def __init__(
        self, is_alive: Callable[[float], Awaitable[bool]], patience: float | None, is_held: Callable[[], bool]
    ) -> None:
        self._is_held = is_held
        self._is_alive = is_alive
        self._chosen_patience = patience
        self._slowest = 0.0
        self._heard_at = time.monotonic()
        self._guarded: set[asyncio.Timeout] = set()
        self.outage: Fault | None = None

    def heard(self, after: float = 0.0) -> None:
        self._heard_at = time.monotonic()
        self._slowest = max(self._slowest, after)

    def declare(self, outage: Fault) -> None:
        """End the requests under way, and refuse all later ones."""
        if self.outage is None:
            self.outage = outage
            for scope in self._guarded:
                scope.reschedule(0)

    @asynccontextmanager
    async def guard(self) -> AsyncIterator[None]:
        """Raises TimeoutError in the block as soon as there is an outage."""
        if self.outage:
            raise TimeoutError
        if not self._guarded:
            self.heard()
        async with asyncio.timeout(None) as scope:
            self._guarded.add(scope)
            try:
                yield
            finally:
                self._guarded.discard(scope)

    async def run(self) -> None:
        while self.outage is None:
            await asyncio.sleep(QUIET / 8)
            if self._is_held():
                self.heard()
            if not self._guarded or self._silence() < QUIET:
                continue
            patience = self._chosen_patience or self._slowest * _SLOWNESS_FACTOR
            patience = max(patience, PATIENCE)
            if await self._is_alive(max(patience - self._silence(), QUIET)):
                self.heard()
            elif self._guarded and self._silence() >= patience:
                self.declare(Fault(Kind.TIMEOUT, f"no sign of life for {patience:.0f} s"))

    def _silence(self) -> float:
        return time.monotonic() - self._heard_at
