"""Spreads requests or tokens evenly over the minute, since servers also refuse bursts below their limit."""

import math

MINUTE = 60.0
# A busy event loop wakes late. Making up this part of a minute keeps the rate at the limit, with no real burst.
_CATCH_UP = 0.001


class Pace:
    """A request goes once those before it are paid for, so even one above a minute's worth gets its turn."""

    def __init__(self, per_minute: float | None = None) -> None:
        self.per_minute = per_minute or math.inf
        self._paid_at = -math.inf

    def tighten(self, per_minute: float) -> None:
        self.per_minute = min(self.per_minute, per_minute)

    def wait(self, now: float) -> float:
        return max(0.0, self._paid_at - now)

    def charge(self, amount: float, now: float) -> None:
        """A negative amount gives back what was overestimated."""
        if self._paid_at == -math.inf:
            self._paid_at = now
        self._paid_at = max(self._paid_at, now - _CATCH_UP * MINUTE) + amount * MINUTE / self.per_minute
