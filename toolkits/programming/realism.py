"""What the apps of this folder, and plugins that add one like them, share in order to look used."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from toolkits import Item, Person, World

__all__ = ["Entry", "clock_time", "coders", "drawn", "engineer", "if_lived_in", "line_of_work", "mixed_in", "url"]

T = TypeVar("T")


class Entry(Item):
    """An item with the metadata of a real API."""

    unsearched: ClassVar[frozenset[str]] = frozenset()
    """Listed fields that search ignores, as they read much alike on every item."""

    def relevance(self, query: str) -> tuple[bool, int]:
        return Item.relevance(self.model_copy(update=dict.fromkeys(self.unsearched)), query)


def if_lived_in(world: World, fields: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Further fields of an item or a receipt. A world without a workplace has none, and draws nothing for them."""
    return fields() if world.is_lived_in else {}


def line_of_work(world: World) -> str:
    return "research" if "research" in world.topics else "product"


def drawn(world: World, entries: Sequence[dict[str, Any]], count: int) -> list[Any]:
    """As `World.samples`, for entries that may be `only` for "research" or for a "product"."""
    work = line_of_work(world)
    return world.samples([entry for entry in entries if entry.get("only", work) == work], count)


def mixed_in(world: World, given: Sequence[T], filler: Sequence[T]) -> list[T]:
    """The given things, in their order, at random places among the filler."""
    size = len(given) + len(filler)
    places = set(world.rng.sample(range(size), len(given)))
    own, others = iter(given), iter(filler)
    return [next(own if place in places else others) for place in range(size)]


def url(world: World, host: str, path: str) -> str:
    return f"https://{host}.{world.employer.domain}/{path}"


def coders(world: World) -> list[Person]:
    """The colleagues who write code: at least two."""
    found = [one for one in world.colleagues if "manager" not in one.role]
    return found if len(found) > 1 else world.colleagues


def engineer(world: World) -> str:
    """The address of one of the coders."""
    return world.rng.choice(coders(world)).email


def clock_time(world: World, first_hour: int = 8, last_hour: int = 18) -> str:
    return f"{world.rng.randint(first_hour, last_hour):02}:{world.rng.randrange(60):02}"
