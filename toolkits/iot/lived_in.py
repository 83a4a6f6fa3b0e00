"""What these apps share in a lived-in world: receipts, times of day and documents around given lines."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from toolkits import Shelf, World

PAGE_SIZE = 16
"""Holds what is furnished, a scenario's items and those of its side tasks."""

_LAST_MINUTE = 23 * 60 + 59


def widen(world: World, *shelves: Shelf[Any]) -> None:
    if world.is_lived_in:
        for shelf in shelves:
            shelf.page_size = PAGE_SIZE


def receipt(world: World, outcome: dict[str, Any], template: dict[str, str], /, **values: Any) -> dict[str, Any]:
    """The outcome of a write and, in a lived-in world, the rest of what the app would answer."""
    if not world.is_lived_in:
        return outcome
    rest: dict[str, str] = world.fill(template, **values)
    return outcome | rest | {"request_id": f"req_{world.fake.hex(12)}"}


def clock(minutes: int) -> str:
    hour, minute = divmod(min(minutes, _LAST_MINUTE), 60)
    return f"{hour:02}:{minute:02}"


def minutes_of(time: str) -> int:
    hour, minute = time.split(":")
    return int(hour) * 60 + int(minute)


def time_after(world: World, times: Iterable[str | None], *, within: int = 150) -> str:
    """A time later than these, so that the items of one day stand in the order of their adding."""
    latest = max((minutes_of(time) for time in times if time), default=7 * 60)
    return clock(latest + 1 + int(world.rng.random() * within))


def firmware(world: World) -> str:
    number = world.rng.randint
    return f"{number(1, 5)}.{number(0, 14)}.{number(0, 9)}"


def among_lines(world: World, lines: Sequence[str], others: Sequence[str]) -> list[str]:
    """The lines, together and in their order, somewhere after the first of the others and before the last."""
    place = world.rng.randint(1, len(others) - 1)
    return [*others[:place], *lines, *others[place:]]


def recurring(world: World, entries: Sequence[Any], count: int) -> Iterator[Any]:
    """Exactly `count` filled entries. One comes again, in new wording, only when all that fit have been used."""
    while count > 0 and (drawn := world.samples(entries, count)):
        yield from drawn
        count -= len(drawn)
