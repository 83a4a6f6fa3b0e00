"""What mail, chat, files, contacts and agents need in order to look used: metadata, times of day and filler."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any, ClassVar, TypeVar

from toolkits import Item, World

T = TypeVar("T")

_DAY_ENDS = 19 * 3600


class WithMetadata(Item):
    metadata: ClassVar[frozenset[str]] = frozenset()
    """Fields that lists show and search ignores, or a query would match every item."""

    def relevance(self, query: str) -> tuple[bool, int]:
        return Item.relevance(self.model_copy(update=dict.fromkeys(self.metadata)), query)


class Clock:
    """Times of day. Those of one date never go backwards, so they agree with a shelf's order."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._seconds: dict[date, int] = {}

    def next(self, on: date) -> str:
        chance = self._world.rng.random()
        if last := self._seconds.get(on):
            now = last + int((_DAY_ENDS - last) * (0.001 + 0.15 * chance**3))
        else:
            now = int((8 + 5 * chance) * 3600)
        self._seconds[on] = now
        return f"{now // 3600:02}:{now // 60 % 60:02}:{now % 60:02}"


class Deck:
    """The entries of a text file that fit the workplace, unfilled. None comes again before all have come."""

    def __init__(self, world: World, entries: Sequence[dict[str, Any]]) -> None:
        self._world, self._entries = world, entries
        self._left: list[dict[str, Any]] = []

    def draw(self) -> dict[str, Any]:
        if not self._left:
            topics = {*self._world.topics, "home" if self._world.is_home else "work"}
            self._left = [one for one in self._entries if not topics.isdisjoint(one["topics"])]
        return self._left.pop(self._world.rng.randrange(len(self._left)))


def interleave(world: World, given: Sequence[T], filler: Sequence[T]) -> list[T]:
    """Both in their own order, the given ones spread out, with filler at each end if there is enough."""
    mixed, inner = list(filler), max(len(filler) - 1, 0)
    for index in reversed(range(len(given))):
        mixed.insert(1 + int(inner * (index + world.rng.random()) / len(given)) if filler else 0, given[index])
    return mixed


def working_day(world: World, day: date) -> date:
    """At work, the Friday before a weekend's day."""
    return day if world.is_home else day - timedelta(days=max(day.weekday() - 4, 0))


def spread_days(world: World, count: int, days: int, until: date) -> list[date]:
    """Dates in order, from about `days` before `until`."""
    return sorted(working_day(world, until - timedelta(days=world.rng.randint(0, days))) for _ in range(count))
