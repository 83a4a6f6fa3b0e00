"""Holds a run to its limits, and counts what it uses."""

import asyncio
from collections.abc import Hashable
from contextvars import ContextVar, Token
from typing import Self
from weakref import WeakKeyDictionary

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.limits import Limits, Snapshot
from simulator.llm.pacing.rate_limiter import LeakyBucket, RateLimiter


class Meter:
    """Every Model that is opened inside `with Meter(limits) as meter:` keeps to its rates and reports to it.

    It never refuses a request, as that would waste what the episode has cost so far. Whoever starts the episodes
    or judgements asks `exhausted` before each.
    """

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits = limits or Limits()
        self._requests = LeakyBucket(limits.rpm and limits.rpm / limits.processes)
        self._tokens = LeakyBucket(limits.tpm and limits.tpm / limits.processes)
        self._limiters: dict[tuple[str, str], RateLimiter] = {}
        self._workers: dict[Hashable, Snapshot] = {}
        self._entered: list[Token[Meter | None]] = []

    def __enter__(self) -> Self:
        self._entered.append(_current.set(self))
        return self

    def __exit__(self, *exception: object) -> None:
        _current.reset(self._entered.pop())

    @property
    def exhausted(self) -> str | None:
        """Once a budget is used up, a sentence that says so."""
        max_tokens, max_cost = self.limits.max_tokens, self.limits.max_cost
        parts = [*(limiter.used for limiter in self._limiters.values()), *self._workers.values()]
        if max_tokens and (tokens := sum(part.tokens for part in parts)) >= max_tokens:
            return f"The run has used {tokens:,} tokens, and --max-tokens is {max_tokens:,}."
        if max_cost and (cost := sum(part.cost for part in parts)) >= max_cost:
            return f"The run has cost {cost:g}, and --max-cost is {max_cost:g}."
        return None

    def snapshot(self) -> Snapshot:
        own = [limiter.snapshot() for limiter in list(self._limiters.values())]
        return sum([*own, *list(self._workers.values())], Snapshot())

    def include(self, worker: Hashable, snapshot: Snapshot) -> None:
        """Count another process's latest snapshot in place of its last. A restarted worker needs a new name."""
        self._workers[worker] = snapshot

    def join(self, endpoint: Endpoint, concurrency: int) -> RateLimiter:
        key = endpoint.url, endpoint.name
        if key not in self._limiters:
            self._limiters[key] = RateLimiter(endpoint, self._requests, self._tokens)
        self._limiters[key].join(endpoint, concurrency, self.limits.processes)
        return self._limiters[key]


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)
_unlimited: WeakKeyDictionary[asyncio.AbstractEventLoop, Meter] = WeakKeyDictionary()


def entered_meter() -> Meter | None:
    return _current.get()


def current_meter() -> Meter:
    """Outside any meter, the models of one event loop still share their profiles' rates and concurrency limits."""
    return _current.get() or _unlimited.setdefault(asyncio.get_running_loop(), Meter())
