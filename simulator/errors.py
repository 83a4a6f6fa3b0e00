"""The two ways in which a command ends early, each with a message that is fit to show as it is."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Literal, TypeVar

ChoiceT = TypeVar("ChoiceT", bound=str)


class UsageError(Exception):
    """Bad usage or input: the same command will fail again until something is changed. Exit status 2."""


class IncompleteError(Exception):
    """The work stopped part of the way, and the same command resumes it. Exit status 1."""


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def unknown_choice(kind: str, given: str, choices: Iterable[str]) -> UsageError:
    """The error for a mistyped name: one line, with the valid choices."""
    valid = list(map(str, choices))
    close = get_close_matches(given.lower(), valid, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    listing = f"Choose from: {', '.join(valid)}." if valid else "There are none yet."
    return UsageError(f"Unknown {kind} {given!r}.{hint} {listing}")


def choose(kind: str, given: str, choices: Iterable[ChoiceT]) -> ChoiceT:
    valid = list(choices)
    if (choice := next((choice for choice in valid if choice == given.strip().lower()), None)) is None:
        raise unknown_choice(kind, given, valid)
    return choice


_EXTRAS = {
    "inspect": {"inspect_ai": "inspect-ai"},
    "mcp": {"mcp_types": "mcp>=2.4", "psutil": "psutil"},  # Only version 2 of mcp brings that module.
    "parquet": {"pyarrow": "pyarrow"},
    "postgres": {"psycopg": "psycopg[binary]"},
    "ray": {"ray": "ray"},
}
"""The package of each module that an extra brings."""


def require_extra(extra: Literal["inspect", "mcp", "parquet", "postgres", "ray"], purpose: str) -> None:
    if not all(map(find_spec, _EXTRAS[extra])):
        packages = " ".join(f'"{package}"' for package in _EXTRAS[extra].values())
        raise UsageError(
            f"{purpose} needs the extra {extra!r}, which is not installed. "
            f'In a clone of the project, run: pip install ".[{extra}]". Or, anywhere: pip install {packages}'
        )
