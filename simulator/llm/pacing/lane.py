"""What all the roles that use one model share: its width, its rates and its pause."""

import asyncio
import time
from collections import Counter

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing import pace
from simulator.llm.pacing.estimate import Estimator
from simulator.llm.pacing.limits import Snapshot
from simulator.llm.pacing.pace import Pace
from simulator.llm.pacing.retries import shared_pause
from simulator.llm.pacing.width import Gate, Width

# A reply may give tokens back at any time, so the head of the line looks again after this part of a minute.
_LOOK_AGAIN = 0.005


class Lane:
    def __init__(self, endpoint: Endpoint, run_requests: Pace, run_tokens: Pace) -> None:
        self.width = Width()
        self.pause = shared_pause(endpoint)
        self.estimator = Estimator()
        self.used = Snapshot()
        self.users = 0
        self.retrying = 0
        self.replies = 0
        self._requests, self._tokens = Pace(), Pace()
        self._paces = {"rpm": (self._requests, run_requests), "tpm": (self._tokens, run_tokens)}
        self._line = Gate(1)
        self._held_by: str | None = None

    def join(self, endpoint: Endpoint, concurrency: int, processes: int) -> None:
        """Where two profiles name one model, the lower rate holds for both."""
        self.users += 1
        self.width.allow(concurrency)
        for rate, own in ((endpoint.rpm, self._requests), (endpoint.tpm, self._tokens)):
            if rate:
                own.tighten(rate / processes)

    def leave(self) -> None:
        self.users -= 1

    def is_held(self) -> bool:
        """Whether the server is silent only because we are sending it nothing."""
        return self._held_by is not None and not self.used.in_flight

    async def admit(self, size: int) -> int:
        """Wait until a request of this many bytes may go. Gives the tokens that it was charged."""
        async with self._line:
            try:
                while (hold := self._longest_hold())[0] > 0:
                    seconds, self._held_by = hold
                    await asyncio.sleep(min(seconds, _LOOK_AGAIN * pace.MINUTE))
            finally:
                self._held_by = None
            tokens = self.estimator.input_tokens(size) + self.estimator.output_tokens()
            self.charge("rpm", 1)
            self.charge("tpm", tokens)
            return tokens

    def charge(self, rate: str, amount: int) -> None:
        now = time.monotonic()
        for each in self._paces[rate]:
            each.charge(amount, now)

    def snapshot(self) -> Snapshot:
        waiting = Counter(backoff=self.width.gate.queued, retry=self.retrying)
        if self._held_by:
            waiting[self._held_by] = self._line.inside + self._line.queued
        width, full = (self.width.gate.size, self.width.full) if self.users else (0, 0)
        return self.used + Snapshot(waiting=waiting, width=width, full_width=full)

    def _longest_hold(self) -> tuple[float, str]:
        now = time.monotonic()
        holds = ((each.wait(now), rate) for rate, paces in self._paces.items() for each in paces)
        return max((self.pause.until - now, "rate limit"), *holds)
