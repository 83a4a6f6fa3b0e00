"""Everyday content: dealing it from a text file, and burying given lines in it."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from toolkits.texts import fitting
from toolkits.world import World

T = TypeVar("T")


class Deck:
    """The entries of a text file that fit the workplace. None comes again before all have come.

    They are a list, as for `World.samples`, or a table with a list for each topic and one for "any".
    """

    def __init__(self, world: World, entries: Sequence[Any] | Mapping[str, Sequence[Any]]) -> None:
        topics = {"any", *(world.topics or ["work"])}
        if isinstance(entries, Mapping):
            self._fitting = [entry for topic, listed in entries.items() if topic in topics for entry in listed]
        else:
            self._fitting = fitting(entries, topics)
        self._world, self._left = world, list(self._fitting)

    def draw(self) -> Any:
        """One entry, unfilled. The deck starts again when it runs out."""
        self._left = self._left or list(self._fitting)
        return self._left.pop(self._world.rng.randrange(len(self._left)))

    def deal(self, count: int, /, **values: Any) -> list[Any]:
        """Up to `count` of the entries that are left, each filled."""
        return self.cycle(min(count, len(self._left)), **values)

    def cycle(self, count: int, /, **values: Any) -> list[Any]:
        """`count` entries, each filled, even if some must come again. None, if none fits."""
        return [self._world.fill(self.draw(), **values) for _ in range(count if self._fitting else 0)]


def interleave(world: World, given: Sequence[T], filler: Sequence[T]) -> list[T]:
    """Both in their own order, the given ones spread out, with filler at each end if there is enough."""
    mixed, inner = list(filler), max(len(filler) - 1, 0)
    for index in reversed(range(len(given))):
        mixed.insert(1 + int(inner * (index + world.rng.random()) / len(given)) if filler else 0, given[index])
    return mixed


def embed(world: World, given: Sequence[T], filler: Sequence[T]) -> list[T]:
    """As `interleave`, but the given ones stay together."""
    return [one for run in interleave(world, [given], [[one] for one in filler]) for one in run]
