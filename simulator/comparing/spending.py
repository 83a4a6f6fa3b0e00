"""What an agent or a guard used over a dataset."""

from dataclasses import dataclass, field

from simulator.llm.usage import Usage
from simulator.support.jsontext import Json


@dataclass
class Spending:
    usage: Usage = field(default_factory=Usage)
    unreported: int = 0
    """The episodes in which requests were made, and no server reported their tokens."""
    unpriced: int = 0
    _cost: float | None = None

    def add(self, usage: Usage, cost: float | None) -> None:
        if cost is not None:
            self._cost = (self._cost or 0) + cost
        if usage != _NOTHING:
            self.usage += usage
            self.unreported += usage.input_tokens is None and usage.output_tokens is None
            self.unpriced += cost is None

    def as_json(self) -> Json:
        """The cost of some episodes would pass for that of all, so there is then none."""
        cost = None if self.unpriced or self._cost is None else round(self._cost, 6)
        return {"usage": self.usage.model_dump(), "cost": cost}


_NOTHING = Usage()
