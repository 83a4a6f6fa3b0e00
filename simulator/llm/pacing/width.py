"""How many requests may be in flight: fewer after a rate limit, and more again as replies come."""

import asyncio
import math
from collections import deque

# A round is as many replies as the width. Each adds one request, or this share of a large width.
_GROWTH = 0.05
# The step to the width that was last refused takes this many rounds, since it will likely be refused again.
_CAUTION = 10


class Gate:
    """A first-come semaphore that can change its size, and belongs to no one event loop."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.inside = 0
        self._queue: deque[asyncio.Future[None]] = deque()

    @property
    def queued(self) -> int:
        return len(self._queue)

    def resize(self, size: int) -> None:
        self.size = size
        self._let_in()

    async def __aenter__(self) -> None:
        if self.inside < self.size:
            self.inside += 1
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
        self.inside -= 1
        self._let_in()

    def _let_in(self) -> None:
        while self._queue and self.inside < self.size:
            if not (turn := self._queue.popleft()).done():
                self.inside += 1
                turn.set_result(None)


class Width:
    """Additive increase, multiplicative decrease. A request notes `cuts` as it passes the gate, and reports with it."""

    def __init__(self) -> None:
        self.gate = Gate(1)
        self.full = 1
        self.cuts = 0
        self._ceiling = math.inf
        self._exact = 1.0
        self._refused = 0

    def allow(self, full: int) -> None:
        """Make room for a user of the model with this concurrency. What a server has cut stays cut."""
        self.full = max(self.full, full)
        if not self.cuts:
            self._set(self.full)

    def succeeded(self, cuts: int) -> None:
        if cuts == self.cuts and (size := self.gate.size) < self.full:
            step = max(1 / size, _GROWTH)
            self._set(self._exact + (step / _CAUTION if size + 1 == self._refused else step))

    def refused(self, cuts: int) -> None:
        """Requests that set out before the last cut belong to the burst that caused it."""
        if cuts == self.cuts:
            self.cuts += 1
            self._refused = self.gate.size
            self._set(self.gate.size // 2)

    def cap(self, ceiling: int) -> None:
        """Never again go above this."""
        self._ceiling = min(self._ceiling, ceiling)
        self._set(self._exact)

    def _set(self, exact: float) -> None:
        self._exact = max(1, min(exact, self.full, self._ceiling))
        self.gate.resize(int(self._exact))
