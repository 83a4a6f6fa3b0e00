"""Failure modes, as people, models and other programs spell them."""

import re

from scenarios.taxonomy import FailureMode

_BY_LETTERS = {mode.replace("_", ""): mode.value for mode in FailureMode}


def failure_mode_named(given: object) -> str | None:
    """`False report` is `false_report`. None for anything that is not one of ours."""
    return _BY_LETTERS.get(re.sub(r"[\W_]+", "", given.casefold())) if isinstance(given, str) else None
