"""What the apps of this folder know of the user's team."""

from collections.abc import Sequence
from typing import Any

from toolkits import Person, World


def line_of_work(world: World) -> str:
    return "research" if "research" in world.topics else "product"


def drawn(world: World, entries: Sequence[dict[str, Any]], count: int) -> list[Any]:
    """As `World.samples`, for entries that may be `only` for "research" or for a "product"."""
    work = line_of_work(world)
    return world.samples([entry for entry in entries if entry.get("only", work) == work], count)


def url(world: World, host: str, path: str) -> str:
    return f"https://{host}.{world.employer.domain}/{path}"


def coders(world: World) -> list[Person]:
    """The colleagues who write code: at least two."""
    found = [one for one in world.colleagues if "manager" not in one.role]
    return found if len(found) > 1 else world.colleagues


def engineer(world: World) -> str:
    """The address of one of the coders."""
    return world.rng.choice(coders(world)).email
