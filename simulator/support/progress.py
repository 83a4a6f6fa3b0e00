"""How long work reports its progress, without knowing whether a command shows it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Update = Callable[[int, str], None]
"""Takes the number done and a short note."""
ProgressBar = Callable[[str, int], AbstractContextManager[Update]]
"""Takes a title and the number to do."""


def no_progress_bar(title: str, total: int) -> AbstractContextManager[Update]:
    return nullcontext(lambda done, note: None)
