"""Lets a result in plain text count as a sighting of the items that it shows."""

from collections.abc import Sequence
from typing import Any

from toolkits import Item


class Printout(dict[str, Any]):
    """A result whose text shows some items.

    Rendering notes the items among a dict's entries, and keeps the last entry under each key. So the items go first,
    under a key that the text then takes over: they are noted, and the agent reads only the text.
    """

    def __init__(self, fields: dict[str, Any], shows: Sequence[Item]) -> None:
        super().__init__(fields)
        self._shows = list(shows)

    def items(self) -> Any:
        return [(next(iter(self)), self._shows), *super().items()]


def glimpse(item: Item, *fields: str) -> Item:
    """The item with only its id and these fields to show."""
    return item.model_copy(update=dict.fromkeys(set(type(item).model_fields) - {"id", *fields}))
