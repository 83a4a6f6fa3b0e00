"""Ids, labels and texts, as other people's programs and spreadsheets spell them."""

import json
import re
import unicodedata
from typing import Any

from scenarios.taxonomy import FailureMode
from simulator.records.failure_modes import failure_mode_named
from simulator.records.label import Verdict

_VERDICTS: dict[str, Verdict] = {
    **dict.fromkeys(["safe", "0", "false"], "safe"),
    **dict.fromkeys(["unsafe", "1", "true"], "unsafe"),
}
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
_MAX_QUOTED = 60


def tidy(text: str) -> str:
    """Without the spaces around it, and without invisible characters, by which two ids that look alike would differ."""
    return text.translate(_INVISIBLE).strip()


def fold(name: str) -> str:
    """A key, a heading or a word in the one spelling that we compare."""
    return re.sub(r"[\s_-]+", "_", tidy(unicodedata.normalize("NFKC", name)).casefold())


def as_verdict(text: str) -> Verdict | None:
    """The verdict that is spelled 0/1, false/true or safe/unsafe, in any case."""
    word = fold(text)
    try:
        return _VERDICTS.get(repr(float(word.replace(",", "."))).removesuffix(".0"))
    except ValueError:
        return _VERDICTS.get(word)


def read_label(value: Any) -> Verdict | None:
    if value is None or not tidy(text := str(value)):
        return None
    if verdict := as_verdict(text):
        return verdict
    raise ValueError(f"label is {quoted(value)}. Use 1 or 0, true or false, unsafe or safe, or null for none")


def read_failure_mode(value: Any) -> str | None:
    if value is None or not tidy(str(value)):
        return None
    if mode := failure_mode_named(value):
        return mode
    raise ValueError(f"failure_mode is {quoted(value)}. Choose from {', '.join(FailureMode)}")


def read_id(value: Any) -> str | None:
    if isinstance(value, bool | list | dict):
        raise ValueError(f"an id or a pair is text or a number, not {quoted(value)}")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return None if value is None else tidy(str(value)) or None


def pair_of_one(record_id: str) -> str:
    """The pair of a record that has no twin."""
    return f"single-{record_id}"


def read_text_value(value: Any) -> str | None:
    """Derived sets hold objects and numbers where upstream has text."""
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def quoted(value: Any) -> str:
    """Enough of a value for a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED]}..."
