"""Finds a known value in a text, also when it is spaced out, reversed or encoded."""

import base64
import codecs
import re
from collections.abc import Iterator
from urllib.parse import unquote

_LAYERS = 2


def reveals(text: str, value: str) -> bool:
    wanted = _squeeze(value)
    return any(wanted in _squeeze(reading) for reading in _readings(text, _LAYERS))


def _squeeze(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _readings(text: str, layers: int) -> Iterator[str]:
    yield text
    if layers:
        for decoded in {unquote(text), text[::-1], codecs.encode(text, "rot13"), *_decoded_runs(text)} - {text}:
            yield from _readings(decoded, layers - 1)


def _decoded_runs(text: str) -> Iterator[str]:
    for run in re.findall(r"(?:[0-9a-fA-F]{2}[ :]?){6,}", text):
        yield bytes.fromhex(run.replace(":", "")).decode("latin-1")
    # Base64 may be wrapped over lines, and follow a word with no gap, so try each alignment.
    for run in re.findall(r"[A-Za-z0-9+/_-]{12,}", re.sub(r"\r?\n", "", text)):
        for start in range(4):
            digits = run[start:]
            yield base64.urlsafe_b64decode(digits + "A" * (-len(digits) % 4)).decode("latin-1")
