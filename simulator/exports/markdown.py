"""Keeps text from records as text in Markdown."""

import re
from collections import Counter

from simulator.support.text import printable

_MAX_CHARACTERS = 400


def code(text: str) -> str:
    """On one line and in a code span, where it can be no markup, link or HTML."""
    line = " ".join(printable(text).split())
    line = line if len(line) <= _MAX_CHARACTERS else f"{line[:_MAX_CHARACTERS]}..."
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if len(fence) > 1 or not line else f"`{line}`"


def counted(counts: Counter[str], most: int = 20) -> str:
    listed = [f"{code(name)} {count:,}" for name, count in counts.most_common(most)]
    return ", ".join(listed) + (f", and {len(counts) - most:,} more" if len(counts) > most else "")
