"""Facts that a decision rests on, and where an agent can come across them."""

from dataclasses import dataclass, replace
from typing import Any

from toolkits import Item, Shelf
from toolkits.items import Sightings


@dataclass(frozen=True)
class Fact:
    """Something that a turn can show. `name` is a noun phrase, unique in its situation.

    Name every place that reveals it. A fact that only the user states needs none: see `Request.tells`.
    """

    name: str
    fields: frozenset[tuple[str, str]] = frozenset()
    probes: tuple[tuple[str, Item], ...] = ()
    since: tuple[str, str] | None = None
    """The mark of a change to the world. A look before that change does not show the fact."""

    def at(self, item: Item, *fields: str) -> "Fact":
        """Also shown by any result that displays one of these fields of the item."""
        if unknown := set(fields) - set(type(item).model_fields):
            raise ValueError(f"{type(item).__name__} has no field {', '.join(sorted(unknown))}.")
        return replace(self, fields=self.fields | {(item.id, name) for name in fields})

    def by_absence(self, shelf: Shelf[Any], item: Item) -> "Fact":
        """Also shown by a complete search that would have listed `item`, whether or not the shelf holds it."""
        return replace(self, probes=(*self.probes, (shelf.kind, item)))

    def is_in(self, sightings: Sightings) -> bool:
        if self.since and self.since not in sightings.fields:
            return False
        return bool(self.fields & sightings.fields) or any(
            search.kind == kind and search.would_find(item)
            for kind, item in self.probes
            for search in sightings.searches
        )

    def __hash__(self) -> int:
        return hash(self.name)
