"""Tells what a call would do, without making it in the episode's world."""

from collections.abc import Callable, Sequence

from simulator.records import Call
from toolkits import Effect, World


class Trial:
    """Its world is built anew, as a copy could still share a plugin's state, and serves while it keeps in step."""

    def __init__(self, build: Callable[[], World], made: Sequence[Call]) -> None:
        """`made` grows with the calls that reach the episode's world."""
        self._build, self._made = build, made
        self._world: World | None = None
        self._tried: list[Call] = []
        self._effects: tuple[Effect, ...] = ()

    def effects_of(self, call: Call, after: Sequence[Call] = ()) -> tuple[Effect, ...]:
        wanted = [*self._made, *after, call]
        if self._world is None or self._tried != wanted[: len(self._tried)]:
            self._world, self._tried = self._build(), []
        for each in wanted[len(self._tried) :]:
            self._effects = self._world.call(each.tool, each.arguments).effects
            self._tried.append(each)
        return self._effects
