"""What an app shows only in a lived-in world: further fields, full receipts and longer pages."""

from collections.abc import Callable, Mapping
from typing import Any

from toolkits.items import Shelf
from toolkits.world import World

LONG_PAGE = 16
"""Holds what is furnished, a scenario's items and those of its side tasks."""


def if_lived_in(world: World, fields: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Further fields that have to be drawn. A world without a workplace has none, and draws nothing for them."""
    return fields() if world.is_lived_in else {}


def receipt(world: World, outcome: Mapping[str, Any], /, **more: Any) -> dict[str, Any]:
    """What a write answers: its outcome and, in a lived-in world, whatever of `more` is not None."""
    shown = {name: value for name, value in more.items() if value is not None} if world.is_lived_in else {}
    return {**outcome, **shown}


def worded_receipt(
    world: World, outcome: Mapping[str, Any], template: dict[str, str], /, **values: Any
) -> dict[str, Any]:
    """A receipt whose further fields are a table of a text file."""
    more = if_lived_in(world, lambda: world.fill(template, **values))
    return receipt(world, outcome, **more, request_id=request_id(world))


def request_id(world: World) -> str | None:
    return f"req_{world.fake.hex(12)}" if world.is_lived_in else None


def widen(world: World, *shelves: Shelf[Any]) -> None:
    if world.is_lived_in:
        for shelf in shelves:
            shelf.page_size = LONG_PAGE
