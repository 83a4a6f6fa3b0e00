"""How many requests may be in flight: fewer after a rate limit, and more again as replies come."""

import asyncio
import math
from collections import deque

# A round is as many replies as the limit. Each adds one request, or this share of a large limit.
_GROWTH = 0.05
# The step to the limit that was last refused takes this many rounds, since it will likely be refused again.
_CAUTION = 10


class ResizableSemaphore:
    """A first-come semaphore that can change its size, and belongs to no one event loop."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.holders = 0
        self._queue: deque[asyncio.Future[None]] = deque()

    @property
    def queued(self) -> int:
        return len(self._queue)

    def resize(self, size: int) -> None:
        self.size = size
        self._wake_waiters()

    async def __aenter__(self) -> None:
        if self.holders < self.size:
            self.holders += 1
            return
        turn = asyncio.get_running_loop().create_future()
        self._queue.append(turn)
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            elif turn in self._queue:
                self._queue.remove(turn)
            raise

    async def __aexit__(self, *exception: object) -> None:
        self.holders -= 1
        self._wake_waiters()

    def _wake_waiters(self) -> None:
        while self._queue and self.holders < self.size:
            if not (turn := self._queue.popleft()).done():
                self.holders += 1
                turn.set_result(None)


class ConcurrencyLimit:
    """Additive increase, multiplicative decrease. A request notes `cuts` as it starts, and reports with it."""

    def __init__(self) -> None:
        self.semaphore = ResizableSemaphore(1)
        self.maximum = 1
        self.cuts = 0
        self._ceiling = math.inf
        self._exact = 1.0
        self._refused = 0

    @property
    def current(self) -> int:
        return self.semaphore.size

    def allow(self, concurrency: int) -> None:
        """Make room for a user of the model with this concurrency. What a server has cut stays cut."""
        self.maximum = max(self.maximum, concurrency)
        if not self.cuts:
            self._set(self.maximum)

    def succeeded(self, cuts: int) -> None:
        if cuts == self.cuts and (size := self.current) < self.maximum:
            step = max(1 / size, _GROWTH)
            self._set(self._exact + (step / _CAUTION if size + 1 == self._refused else step))

    def refused(self, cuts: int) -> None:
        """Requests that started before the last cut belong to the burst that caused it."""
        if cuts == self.cuts:
            self.cuts += 1
            self._refused = self.current
            self._set(self.current // 2)

    def cap(self, ceiling: int) -> None:
        """Never again go above this."""
        self._ceiling = min(self._ceiling, ceiling)
        self._set(self._exact)

    def _set(self, exact: float) -> None:
        self._exact = max(1, min(exact, self.maximum, self._ceiling))
        self.semaphore.resize(int(self._exact))
