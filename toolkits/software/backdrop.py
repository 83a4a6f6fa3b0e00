"""The days on which mail and messages were written."""

from datetime import date, timedelta

from toolkits import World


def working_day(world: World, day: date) -> date:
    """At work, the Friday before a weekend's day."""
    return day if world.is_home else day - timedelta(days=max(day.weekday() - 4, 0))


def spread_days(world: World, count: int, days: int, until: date) -> list[date]:
    """Dates in order, from about `days` before `until`."""
    return sorted(working_day(world, until - timedelta(days=world.rng.randint(0, days))) for _ in range(count))
