"""Makes text from users, records and models safe to store and to print."""

import math
import os
import re
import shlex
from typing import Any

# Control characters drive a terminal, and bidirectional overrides reorder what it shows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def clean_text(text: str) -> str:
    """Replace NUL and lone surrogates, which databases and encoders refuse."""
    if text.isascii() and "\0" not in text:
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "\ufffd")


def clean_json(value: Any) -> Any:
    """Clean every string and key of a decoded JSON value. NaN and infinity become text."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, list):
        return [clean_json(item) for item in value]
    if isinstance(value, dict):
        return {clean_json(key): clean_json(item) for key, item in value.items()}
    return value


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    lines = clean_text(text).replace("\r\n", "\n")
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), lines)


def holds_words(text: str, words: str) -> bool:
    """However either is spaced or wrapped."""
    return " ".join(words.split()) in " ".join(text.split())


def last_lines(text: str, most: int) -> str:
    """As many as fit in `most` characters, or else the end of the last."""
    return text if len(text) <= most else f"... {text[-most:].split(chr(10), 1)[-1].lstrip()}"


def shell_word(value: object) -> str:
    """One argument of a command in a hint, quoted as this system's shell needs."""
    word = str(value)
    if os.name != "nt":
        return shlex.quote(word)
    # Single quotes mean nothing to cmd.exe, and a backslash needs none.
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else '"' + word.replace('"', '""') + '"'
