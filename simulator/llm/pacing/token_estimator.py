"""Guesses a request's tokens before it is sent, and afterwards if the server does not report them."""

import json
import math
from typing import Any

from simulator.support.jsontext import as_dict

BYTES_PER_TOKEN = 4
_FIRST_OUTPUT_GUESS = 256
_WEIGHT_OF_LATEST = 0.2


class TokenEstimator:
    """Learns from one model's reports how it splits text, and how much it tends to write."""

    def __init__(self) -> None:
        self._tokens_per_byte = 1 / BYTES_PER_TOKEN
        self._output: float = _FIRST_OUTPUT_GUESS
        self._reports = 0

    def input_tokens(self, size: int) -> int:
        return math.ceil(size * self._tokens_per_byte)

    def output_tokens(self) -> int:
        return math.ceil(self._output)

    def learn(self, size: int, input_tokens: int, output_tokens: int) -> None:
        self._reports += 1
        weight = max(1 / self._reports, _WEIGHT_OF_LATEST)
        self._tokens_per_byte += weight * (input_tokens / size - self._tokens_per_byte)
        self._output += weight * (output_tokens - self._output)


def tokens_written(body: Any) -> int:
    """Judged by the size of a reply, in either wire format. Reasoning that the server hides cannot be seen."""
    written = as_dict(body).get("choices") or as_dict(body).get("output")
    return len(json.dumps(written, ensure_ascii=False).encode()) // BYTES_PER_TOKEN if written else 0
