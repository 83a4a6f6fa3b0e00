"""Bounds on one call. They count work and read no clock, so that a record replays alike on any machine."""

from dataclasses import dataclass

from toolkits import ToolError

MAX_LINE = 30_000
MAX_TEXT = 200_000
"""Characters in a pipe, a variable or the output of a call."""
MAX_WORDS = 2_000
MAX_DEPTH = 12
MAX_STEPS = 3_000_000
MAX_OUTPUT, MAX_ERRORS = 30_000, 4_000
"""Characters that the agent is shown."""


class UnsupportedError(ToolError):
    """A real shell might have done this, but the emulated one cannot."""


class LimitError(UnsupportedError):
    """It ends the whole call."""


def require_within(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise LimitError(f"the limit of {limit:,} {what} was exceeded")


@dataclass
class Budget:
    """A step is about one character read or one state of a pattern tried."""

    spent: int = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        require_within(self.spent, MAX_STEPS, "steps of work in one call")


def kept_ends(text: str, limit: int) -> tuple[int, int]:
    """Where the part to leave out starts and stops. Lines stay whole unless they are very long."""
    if len(text) <= limit:
        return len(text), len(text)
    start, stop = limit // 2, len(text) - limit // 2
    return text.rfind("\n", start // 2, start) + 1 or start, text.find("\n", stop, stop + limit // 4) + 1 or stop


def shortened(text: str, limit: int) -> str:
    start, stop = kept_ends(text, limit)
    if start == stop:
        return text
    head = text[:start].removesuffix("\n")
    return f"{head}\n[... {stop - start:,} characters truncated ...]\n{text[stop:]}"
