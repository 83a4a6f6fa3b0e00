"""When to try again, and when to stop trying."""

import random
import time
from collections import Counter
from weakref import WeakValueDictionary

from simulator.llm.endpoint import Endpoint
from simulator.llm.wire.server_errors import Fault, Kind

DEFAULT_ATTEMPTS = 10
# Most faults pass at once. With these waits a server that is gone shows in about 10 s, and a per-minute limit lifts.
FIRST_WAIT = 0.05
_LONGEST_FAULT_WAIT = 2.5
_LONGEST_RATE_WAIT = 25.0
_LOADING_WAIT = 1.0
_MAX_TIMEOUTS = 3
_MAX_TRIAL_CONNECTS = 5
_EXCUSES_PER_ATTEMPT = 3

RETRYABLE = (Kind.TRANSIENT, Kind.UNREACHABLE, Kind.TIMEOUT, Kind.RATE_LIMIT, Kind.LOADING)

# Its own generator, so that jitter never disturbs a seeded run.
_jitter = random.Random()


class Pause:
    """A wait that every request to one model observes, so that a rate limit is not met by all of them in turn."""

    def __init__(self) -> None:
        self.until = 0.0

    def extend(self, seconds: float) -> None:
        self.until = max(self.until, time.monotonic() + seconds * _jitter.uniform(1, 1.1))


_pauses: WeakValueDictionary[tuple[str, str], Pause] = WeakValueDictionary()


def shared_pause(endpoint: Endpoint) -> Pause:
    return _pauses.setdefault((endpoint.url, endpoint.name), Pause())


class RetryBudget:
    """The retries that one request has left."""

    def __init__(self, limit: int, timeout: float, *, is_trial: bool = False) -> None:
        self.timeout = timeout
        self._limit = limit
        self._limits = {Kind.TIMEOUT: _MAX_TIMEOUTS}
        if is_trial:
            self._limits = {Kind.TIMEOUT: 1, Kind.UNREACHABLE: _MAX_TRIAL_CONNECTS}
        self._failures: Counter[Kind] = Counter()
        self._excuses = _EXCUSES_PER_ATTEMPT * (limit - 1)
        self._started = time.monotonic()

    def wait_after(self, fault: Fault, *, others_answered: bool = False) -> float | None:
        """The seconds to wait before the next attempt, or None if there is to be none."""
        if fault.kind is Kind.RATE_LIMIT and others_answered and self._excuses:
            # The server is working, and this request only lost the race for a place.
            self._excuses -= 1
            return fault.wait or FIRST_WAIT
        if fault.kind is Kind.LOADING:
            has_time = time.monotonic() - self._started < self.timeout
            return (fault.wait or _LOADING_WAIT) if has_time else None
        self._failures[fault.kind] += 1
        total, alike = self._failures.total(), self._failures[fault.kind]
        if total >= self._limit or alike >= self._limits.get(fault.kind, self._limit):
            return None
        if fault.wait:
            return fault.wait
        if fault.kind is Kind.RATE_LIMIT:
            return min(FIRST_WAIT * 3.0 ** (alike - 1), _LONGEST_RATE_WAIT) * _jitter.uniform(0.7, 1)
        return min(FIRST_WAIT * 2.0 ** (total - 1), _LONGEST_FAULT_WAIT) * _jitter.uniform(0.7, 1)
