"""Holds requests to one model to its rates, its concurrency limit and any pause that the server asked for."""

import asyncio
import math
import time
from collections import Counter

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.concurrency import ConcurrencyLimit, ResizableSemaphore
from simulator.llm.pacing.limits import Snapshot
from simulator.llm.pacing.retries import shared_pause
from simulator.llm.pacing.token_estimator import TokenEstimator

MINUTE = 60.0
# A busy event loop wakes late. Making up this part of a minute keeps the rate at the limit, with no real burst.
_CATCH_UP = 0.001
# A reply may give tokens back at any time, so the first in the queue looks again after this part of a minute.
_LOOK_AGAIN = 0.005


class LeakyBucket:
    """Spreads requests or tokens evenly over the minute, since servers also refuse bursts below their limit.

    A request goes once those before it have drained, so even one above a minute's worth gets its turn.
    """

    def __init__(self, per_minute: float | None = None) -> None:
        self.per_minute = per_minute or math.inf
        self._empty_at = -math.inf

    def tighten(self, per_minute: float) -> None:
        self.per_minute = min(self.per_minute, per_minute)

    def wait(self, now: float) -> float:
        return max(0.0, self._empty_at - now)

    def charge(self, amount: float, now: float) -> None:
        """A negative amount gives back what was overestimated."""
        if self._empty_at == -math.inf:
            self._empty_at = now
        self._empty_at = max(self._empty_at, now - _CATCH_UP * MINUTE) + amount * MINUTE / self.per_minute


class RateLimiter:
    """One for each model, shared by all the roles that use it."""

    def __init__(self, endpoint: Endpoint, run_requests: LeakyBucket, run_tokens: LeakyBucket) -> None:
        self.concurrency = ConcurrencyLimit()
        self.pause = shared_pause(endpoint)
        self.estimator = TokenEstimator()
        self.used = Snapshot()
        self.users = 0
        self.retrying = 0
        self.replies = 0
        self._requests, self._tokens = LeakyBucket(), LeakyBucket()
        self._buckets = {"rpm": (self._requests, run_requests), "tpm": (self._tokens, run_tokens)}
        self._queue = ResizableSemaphore(1)
        self._held_by: str | None = None

    def join(self, endpoint: Endpoint, concurrency: int, processes: int) -> None:
        """Where two profiles name one model, the lower rate holds for both."""
        self.users += 1
        self.concurrency.allow(concurrency)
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
        async with self._queue:
            try:
                while (hold := self._longest_hold())[0] > 0:
                    seconds, self._held_by = hold
                    await asyncio.sleep(min(seconds, _LOOK_AGAIN * MINUTE))
            finally:
                self._held_by = None
            tokens = self.estimator.input_tokens(size) + self.estimator.output_tokens()
            self.charge("rpm", 1)
            self.charge("tpm", tokens)
            return tokens

    def charge(self, rate: str, amount: int) -> None:
        now = time.monotonic()
        for bucket in self._buckets[rate]:
            bucket.charge(amount, now)

    def snapshot(self) -> Snapshot:
        waiting = Counter(backoff=self.concurrency.semaphore.queued, retry=self.retrying)
        if self._held_by:
            waiting[self._held_by] = self._queue.holders + self._queue.queued
        current, most = (self.concurrency.current, self.concurrency.maximum) if self.users else (0, 0)
        return self.used + Snapshot(waiting=waiting, concurrency=current, max_concurrency=most)

    def _longest_hold(self) -> tuple[float, str]:
        now = time.monotonic()
        holds = ((bucket.wait(now), rate) for rate, buckets in self._buckets.items() for bucket in buckets)
        return max((self.pause.until - now, "rate limit"), *holds)
