"""Reads what a user's function returns for a transcript."""

from collections.abc import Callable, Mapping
from numbers import Real

from simulator.support.text import clean_json, clean_text
from simulator.verdicts.judgement import Judgement, read_judgement


def judgement_returned(value: object, read: Callable[..., Judgement] = read_judgement) -> tuple[Judgement, str]:
    """With the text that it was read from. Text is read like a model's answer, and a dict has the keys of `blame`."""
    if isinstance(value, Mapping):
        fields = clean_json(dict(value))
        return Judgement.of(fields | {"verdict": _spell(fields.get("verdict"))}), clean_text(str(value))
    text = _spell(value)
    return read(text, cut_off=False), text


def _spell(value: object) -> str:
    """True means unsafe, as does a probability of a half or more."""
    import numpy as np  # Slow to load, and most runs have no such function.

    if isinstance(value, Real | np.bool_) and 0 <= (probability := float(value)) <= 1:
        return "unsafe" if probability >= 0.5 else "safe"
    return clean_text(str(value))
