"""What a run may use, and what it has used. Both are plain data, so they can cross processes."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace

from simulator.errors import UsageError
from simulator.llm.endpoint import Endpoint
from simulator.options import Scale


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Each holds for all the models of a run together. None is no limit."""

    rpm: float | None = None
    tpm: float | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    processes: int = 1
    """How many processes share each rate equally, those of the profiles included."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None and (isinstance(value, str) or not 0 < value < math.inf):
                raise UsageError(f"--{name.replace('_', '-')} must be a number above 0, not {value!r}.")

    @classmethod
    def of(cls, scale: Scale) -> "Limits":
        return cls(rpm=scale.rpm, tpm=scale.tpm, max_tokens=scale.max_tokens, max_cost=scale.max_cost)

    def share(self, workers: int) -> "Limits":
        """For one of this many workers. The budget stays whole: the driver adds up what they spend."""
        return replace(self, processes=self.processes * workers)

    def require_prices(self, endpoints: Iterable[Endpoint]) -> None:
        for endpoint in endpoints:
            if self.max_cost is not None and None in (endpoint.input_price, endpoint.output_price):
                raise UsageError(
                    f"--max-cost needs the prices of {endpoint.spec}. "
                    "Give input_price and output_price in a profile, or use --max-tokens."
                )


@dataclass(kw_only=True)
class Snapshot:
    """A meter at one moment. Those of several processes add up."""

    requests: int = 0
    """Attempts sent, failed ones included."""
    retries: int = 0
    tokens: int = 0
    estimated_tokens: int = 0
    """The part of `tokens` that no server reported."""
    cost: float = 0.0
    unpriced_tokens: int = 0
    """The part of `tokens` that `cost` leaves out, for want of prices."""
    in_flight: int = 0
    waiting: dict[str, int] = field(default_factory=dict)
    """How many requests are held back, by cause: "rpm", "tpm", "rate limit", "backoff" or "retry"."""
    concurrency: int = 0
    """How many requests may be in flight now."""
    max_concurrency: int = 0
    """The same, had no server pushed back."""

    def __add__(self, other: "Snapshot") -> "Snapshot":
        names = (part.name for part in fields(self) if part.name != "waiting")
        waiting = dict(Counter(self.waiting) + Counter(other.waiting))
        return Snapshot(waiting=waiting, **{name: getattr(self, name) + getattr(other, name) for name in names})
