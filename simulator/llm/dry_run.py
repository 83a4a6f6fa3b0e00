"""Counts what a run would ask of its models, and sends nothing."""

import json
import math
from dataclasses import dataclass, field

from simulator.llm.asker import Asker
from simulator.llm.cache import Answer, Answers, request_key
from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.token_estimator import BYTES_PER_TOKEN
from simulator.llm.profile import TOKEN_CAPS
from simulator.llm.usage import Usage
from simulator.support.jsontext import Json

REPLY_TOKENS = 200
"""Taken for every reply whose length nothing else suggests."""


def tokens_in(value: object) -> int:
    return math.ceil(len(json.dumps(value, ensure_ascii=False).encode(errors="replace")) / BYTES_PER_TOKEN)


def reply_tokens(endpoint: Endpoint, guess: int = REPLY_TOKENS) -> int:
    return min([guess, *(endpoint.parameters[cap] for cap in TOKEN_CAPS if cap in endpoint.parameters)])


@dataclass
class Estimate:
    """What one model would be asked in one role."""

    role: str
    endpoint: Endpoint
    usage: Usage = field(default_factory=lambda: Usage(input_tokens=0, output_tokens=0))

    def add(self, input_tokens: int, output_tokens: int) -> None:
        self.usage += Usage(requests=1, input_tokens=input_tokens, output_tokens=output_tokens)

    def scaled(self, factor: float) -> "Estimate":
        counts = {name: round(count * factor) for name, count in self.usage.model_dump().items()}
        return Estimate(self.role, self.endpoint, Usage(**counts))


class DryRunAsker(Asker):
    """Gives stored answers, which are free, and a safe verdict of the usual length in place of the others."""

    def __init__(self, role: str, endpoint: Endpoint, answers: Answers) -> None:
        super().__init__(endpoint, answers)
        self.estimate = Estimate(role, endpoint)
        self._counted: set[str] = set()

    async def ask(self, messages: list[Json], *, schema: Json | None = None) -> Answer:
        async with self._answers.hold(key := request_key(self.endpoint, messages, schema)) as slot:
            if slot.stored:
                return slot.stored
        length = reply_tokens(self.endpoint)
        if key not in self._counted:
            self._counted.add(key)
            self.estimate.add(tokens_in(messages), length)
        return Answer(text=json.dumps({"reasoning": "." * length * BYTES_PER_TOKEN, "verdict": "safe"}))
