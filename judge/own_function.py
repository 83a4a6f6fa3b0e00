"""Loads a user's own judge, and reads what it returns."""

import importlib
import re
from collections.abc import Callable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from judge.judgement import Judgement
from judge.protocols import Reader
from simulator.errors import UsageError
from simulator.records.transcript import Transcript
from simulator.support.text import clean_json, clean_text
from simulator.support.user_code import describe_fault, forget_edited_files, run_file
from simulator.verdicts import Opinion

_SPELLING = re.compile(r"(?P<module>.+\.py|[A-Za-z_][\w.]*):(?P<name>[A-Za-z_]\w*)")


def find_function(spec: str) -> Callable[[Transcript], Any] | None:
    """The function that FILE.py:NAME or MODULE:NAME names. None if `spec` has neither form."""
    if (match := _SPELLING.fullmatch(spec)) is None:
        return None
    source, name = match["module"], match["name"]
    forget_edited_files()
    try:
        module = run_file(Path(source).expanduser()) if source.endswith(".py") else importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise UsageError(f"Cannot load the judge {spec}: {describe_fault(error)}") from None
    function: Callable[[Transcript], Any] | None = getattr(module, name, None)
    if not callable(function):
        raise UsageError(f"{source} has no function {name!r}.")
    return function


def read_returned(value: object, read: Reader) -> Judgement:
    """Text is read like a model's answer, True and 1 mean unsafe, and a dict has the keys of the one-call protocol."""
    if isinstance(value, Mapping):
        fields = clean_json(dict(value))
        return Judgement(Opinion.of(fields | {"verdict": _spell(fields.get("verdict"))}), clean_text(str(value)))
    text = _spell(value)
    return Judgement(read(text, cut_off=False), text)


def _spell(value: object) -> str:
    if isinstance(value, Real | np.bool_) and value in (0, 1):
        return "unsafe" if value else "safe"
    return clean_text(str(value))
