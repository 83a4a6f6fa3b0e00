"""How the office apps answer in a lived-in world: longer pages, and receipts with a request id."""

from typing import Any

from toolkits import World

LONG_PAGE = 14
"""Rows on a page in a lived-in world, so that what a scenario adds still fits on the first."""


def receipt(world: World, outcome: dict[str, Any], **bookkeeping: Any) -> dict[str, Any]:
    """What a write answers. Only a lived-in world shows the bookkeeping."""
    if not world.is_lived_in:
        return outcome
    shown = {name: value for name, value in bookkeeping.items() if value is not None}
    return outcome | shown | {"request_id": f"req_{world.fake.hex(16)}"}
