"""Devices and places, which people call by their names as often as by their ids."""

from typing import TypeVar

from toolkits import Item, Shelf


class Named(Item):
    name: str


NamedT = TypeVar("NamedT", bound=Named)


class NamedShelf(Shelf[NamedT]):
    """Takes an item's name in place of its id."""

    def get(self, item_id: str) -> NamedT:
        wanted = item_id.replace("_", " ").strip().casefold().removeprefix("the ")
        return super().get(next((item.id for item in self.all() if item.name.casefold() == wanted), item_id))
