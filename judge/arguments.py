"""Refuses values of the wrong type, which only a caller in Python can give."""

import os
from pathlib import Path
from types import UnionType
from typing import Any

from simulator.errors import UsageError
from simulator.options import listed
from simulator.support.files import expand_home

Kind = type | UnionType | tuple[type, ...]

PLACE = (str, os.PathLike)


def check_type(keyword: str, value: object, kind: Kind, wanted: str) -> None:
    if not isinstance(value, kind):
        raise UsageError(f"`{keyword}` takes {wanted}, not {'None' if value is None else type(value).__name__}.")


def data_name(data: Any, keyword: str = "data") -> str:
    check_type(keyword, data, PLACE, "a dataset's name or a path")
    return str(os.fspath(data))


def file_or_none(keyword: str, place: Any) -> Path | None:
    """No shell has expanded its `~`."""
    if place is None:
        return None
    check_type(keyword, place, PLACE, "a path")
    return expand_home(place)


def each_of(keyword: str, given: object, kind: Kind = str, wanted: str = "names") -> list[Any]:
    """The values of a flag that can be repeated."""
    values = [] if given is None else listed(given)
    for value in values:
        check_type(keyword, value, kind, wanted)
    return values
