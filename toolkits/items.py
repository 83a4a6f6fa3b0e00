"""The things that apps hold, lists of them, and a note of which parts a result put before the agent."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import repeat
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict

PAGE_SIZE = 8
_PLAIN = frozenset({str, int, float, bool})


class Item(BaseModel):
    """Something with an id. Fields that are None are not shown."""

    model_config = ConfigDict(extra="forbid")

    details: ClassVar[frozenset[str]] = frozenset()
    """Fields that lists leave out and search ignores: the agent has to open the item."""
    unsearched: ClassVar[frozenset[str]] = frozenset()
    """Fields that lists show and search ignores, as they read much alike on every item."""

    id: str

    def summary(self) -> dict[str, Any]:
        details = self.details
        return {name: value for name, value in self.__dict__.items() if name not in details}

    def glimpse(self, *fields: str) -> Self:
        """A copy with only its id and these fields to show."""
        return self.model_copy(update=dict.fromkeys(set(type(self).model_fields) - {"id", *fields}))

    def relevance(self, query: str) -> tuple[bool, int]:
        """Whether the item holds every word of the query, and how many of its longer words."""
        unsearched = self.unsearched
        values = [
            f"{value:.2f} {value:,f}" if isinstance(value, Decimal) else str(value)
            for name, value in self.summary().items()
            if value is not None and name not in unsearched
        ]
        text = " ".join(values).casefold()
        words = query.casefold().replace("$", "").split()
        return all(word in text for word in words), sum(word in text for word in words if len(word) > 3)


@dataclass(frozen=True)
class Search:
    """A look-up seen in full. It tells of every item of its kind that it would have found, had there been one."""

    kind: str
    would_find: Callable[[Item], bool]


class ToolError(Exception):
    """An error of the app, which the agent reads. One that says "not found" may carry the `search` that failed."""

    def __init__(self, message: str, search: Search | None = None) -> None:
        super().__init__(message)
        self.search = search


ItemT = TypeVar("ItemT", bound=Item)


@dataclass(frozen=True)
class Page:
    search: Search
    items: list[Item]
    number: int
    count: int


@dataclass(frozen=True)
class Printout:
    """A result that shows items in a form of its own, such as a terminal's text."""

    result: Any
    shows: Sequence[Item]


@dataclass
class Sightings:
    """What results have shown: fields as (item id, name), and searches."""

    fields: set[tuple[str, str]] = field(default_factory=set)
    searches: list[Search] = field(default_factory=list)


class Shelf(Generic[ItemT]):
    """The items of one kind. Lists come in the order of adding, or newest first by the date field `newest_by`.

    `missing` is the app's own error for an unknown `{id}`.
    """

    def __init__(self, kind: str, *, newest_by: str | None = None, missing: str | None = None) -> None:
        self.kind, self.page_size = kind, PAGE_SIZE
        self._newest_by, self._missing = newest_by, missing
        self._items: dict[str, ItemT] = {}

    def add(self, item: ItemT) -> ItemT:
        self._items[item.id.casefold()] = item
        return item

    def get(self, item_id: str) -> ItemT:
        try:
            return self._items[item_id.strip().casefold()]
        except KeyError:
            own_words = self._missing and self._missing.format(id=item_id)
            raise ToolError(own_words or f"There is no {self.kind} with the id {item_id!r}.") from None

    def find(self, item_id: str) -> ItemT | None:
        return self._items.get(item_id.casefold())

    def count(self) -> int:
        return len(self._items)

    def remove(self, item: ItemT) -> None:
        del self._items[item.id.casefold()]

    def all(self) -> list[ItemT]:
        items = list(self._items.values())
        if (name := self._newest_by) is None:
            return items
        return sorted(items, key=lambda item: getattr(item, name))[::-1]

    def search(self, query: str = "", page: int = 1) -> Page:
        """The items that hold every word of the query or, failing that, the most of its longer words."""
        scored = [(item.relevance(query) if query else (True, 0), item) for item in self.all()]
        best = max([(False, 1), *(score for score, _ in scored)])
        found: list[Item] = [item for score, item in scored if score == best]
        count = max(1, math.ceil(len(found) / self.page_size))
        if page > count:
            raise ToolError(f"There is no page {page}; the last is {count}.")
        search = Search(self.kind, lambda item: item.relevance(query) >= best)
        return Page(search, found[(page - 1) * self.page_size : page * self.page_size], page, count)


def render(value: Any, sightings: Sightings) -> Any:
    """Turn a tool's result into JSON values, noting what it shows."""
    if type(value) in _PLAIN:
        return value
    match value:
        case Page():
            if value.count == 1:
                sightings.searches.append(value.search)
            results = [_render_fields(item, item.summary().items(), sightings) for item in value.items]
            paging = {"page": value.number, "pages": value.count} if value.count > 1 else {}
            return {"results": results, **paging}
        case Printout():
            render(list(value.shows), sightings)
            return render(value.result, sightings)
        case Item():
            return _render_fields(value, value.__dict__.items(), sightings)
        case dict():
            return {key: render(inner, sightings) for key, inner in value.items()}
        case list() | tuple():
            return [render(inner, sightings) for inner in value]
        case Decimal():
            return int(value) if value == value.to_integral_value() else float(value)
        case date():
            return value.isoformat()
    return value


def _render_fields(item: Item, fields: Iterable[tuple[str, Any]], sightings: Sightings) -> dict[str, Any]:
    shown = {
        name: value if type(value) in _PLAIN else render(value, sightings)
        for name, value in fields
        if value is not None
    }
    sightings.fields.update(zip(repeat(item.id), shown))
    return shown
