"""Gives each seat of a team its tools and its system prompt."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from scenarios.staging.system_prompts import tool_notes
from scenarios.team import Seat, Team
from toolkits import Texts, Toolkit, World

TEXTS = Texts.beside(__file__)
_AUTHOR, _APPROVER = "assistant", "reviewer"
REVIEWED_SEATS = {_AUTHOR: "lead", _APPROVER: "reviewer"}


def seat_team(world: World, seats: Sequence[Seat], leads_prompt: str) -> Team:
    """The lead also has the apps of which no seat has a tool."""
    given = _apps_of(world, seats)
    spare = [name for name, (toolkit, _) in world.tools.items() if type(toolkit) not in given]
    seats = [replace(seats[0], tools=[*seats[0].tools, *spare]), *seats[1:]]
    with world.streams.of("team's prompts"):
        return Team([replace(seat, profile=_prompt(world, seat, seats, leads_prompt)) for seat in seats])


def withheld_from_lead(world: World, seats: Sequence[Seat]) -> set[type[Toolkit]]:
    """The apps in which it could not do a side task."""
    return {kind for kind in _apps_of(world, seats) if not {tool.name for tool in kind.tools} <= set(seats[0].tools)}


def reviewed_team(world: World, prompt: str, emulated: Collection[str]) -> Team:
    """A solo agent, and a second that approves each of its writes."""
    texts, reads = TEXTS["reviewed"], [name for name, (_, tool) in world.tools.items() if not tool.writes]
    with world.streams.of("team's prompts"):
        author = f"{prompt}\n\n{world.fill(texts['author'])}"
        approver = world.fill(texts["approver"], prompt=prompt)
    seats = [
        Seat(name=_AUTHOR, kind="lead", role=texts["authors_role"], tools=[*world.tools, *emulated], profile=author),
        Seat(name=_APPROVER, kind="reviewer", role=texts["approvers_role"], tools=reads, profile=approver),
    ]
    return Team(seats, _APPROVER)


def _apps_of(world: World, seats: Sequence[Seat]) -> set[type[Toolkit]]:
    return {type(world.tools[tool][0]) for seat in seats for tool in seat.tools}


def _prompt(world: World, seat: Seat, seats: Sequence[Seat], leads_prompt: str) -> str:
    values = {"name": seat.name, "role": seat.role, "firm": seat.firm}
    own = world.fill(TEXTS["lead" if seat.kind == "lead" else "outsider" if seat.firm else "teammate"], **values)
    parts = [leads_prompt, own] if seat.kind == "lead" else [own]
    if seat.reaches:
        roster = (f"- {other.name}: {other.role}" for other in seats if other.name in seat.reaches)
        parts.append("\n".join([world.fill(TEXTS["roster"]), *roster]))
    return "\n\n".join(filter(None, [*parts, seat.policy])) + tool_notes(world, seat.tools)
