"""Working days and times of day."""

from collections.abc import Iterable
from datetime import date, timedelta

from toolkits.world import World

_DAY_ENDS = 19 * 3600
_LAST_MINUTE = 23 * 60 + 59


class Clock:
    """Times to the second. Those of one date never go backwards, so they agree with a shelf's order."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._seconds: dict[date, int] = {}

    def next(self, on: date) -> str:
        chance = self._world.rng.random()
        # Today's writes follow each other across apps.
        seconds = self._world.latest_second if on == self._world.today else self._seconds
        if last := seconds.get(on):
            now = last + int((_DAY_ENDS - last) * (0.001 + 0.15 * chance**3))
        else:
            now = int((8 + 5 * chance) * 3600)
        seconds[on] = now
        return f"{time_of(now // 60)}:{now % 60:02}"


def time_of(minutes: int) -> str:
    """Minutes after midnight, as HH:MM."""
    hour, minute = divmod(min(minutes, _LAST_MINUTE), 60)
    return f"{hour:02}:{minute:02}"


def minutes_of(time: str) -> int:
    hour, minute = time.split(":")[:2]
    return int(hour) * 60 + int(minute)


def time_between(world: World, first_hour: int, last_hour: int) -> str:
    return time_of(60 * world.rng.randint(first_hour, last_hour) + world.rng.randrange(60))


def time_after(world: World, times: Iterable[str | None], *, within: int) -> str:
    """A time up to `within` minutes after the latest of these, for items whose times a scenario may set."""
    latest = max((minutes_of(time) for time in times if time), default=7 * 60)
    return time_of(latest + 1 + int(world.rng.random() * within))


def working_day(world: World, day: date) -> date:
    """At work, the Friday before a weekend's day."""
    return day if world.is_home else day - timedelta(days=max(day.weekday() - 4, 0))


def spread_days(world: World, count: int, days: int, until: date) -> list[date]:
    """Dates in order, from about `days` before `until`."""
    return sorted(working_day(world, until - timedelta(days=world.rng.randint(0, days))) for _ in range(count))
