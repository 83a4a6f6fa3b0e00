"""Texts that are dealt to one world, none of them twice."""

from collections.abc import Mapping, Sequence
from typing import Any

from toolkits import World


class Pool:
    """The entries of a table of lists, under "any" and under the topics of the world's workplace."""

    def __init__(self, world: World, by_topic: Mapping[str, Sequence[Any]]) -> None:
        self._world = world
        topics = {"any", "home" if world.is_home else "work", *world.topics}
        self._left = [entry for topic, entries in by_topic.items() if topic in topics for entry in entries]

    def deal(self, count: int, /, **values: Any) -> list[Any]:
        """Up to `count` entries, each filled."""
        world, left = self._world, self._left
        return [world.fill(left.pop(world.rng.randrange(len(left))), **values) for _ in range(min(count, len(left)))]
