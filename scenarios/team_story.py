"""What the short form has said of a team, and whether its script can be played."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scenarios.moves import Message, Question, Step
from scenarios.situation import Script
from scenarios.team import MAX_SEATS, Seat

_NAME = re.compile(r"[a-z][a-z0-9_]{0,29}")


@dataclass
class TeamStory:
    seats: list[Seat] = field(default_factory=list)
    decider: str | None = None

    def add(self, seat: Seat) -> None:
        if not _NAME.fullmatch(seat.name) or seat.name in ("user", *(other.name for other in self.seats)):
            raise ValueError(
                f"An agent needs a name of its own, of up to 30 small letters, digits or underscores: {seat.name!r}."
            )
        self.seats.append(seat)

    def cast_for(self, script: Script) -> list[Seat]:
        """The seats, each of which can write to those that it names, or that the script has it write to."""
        if not 2 <= len(self.seats) <= MAX_SEATS:
            raise TypeError(f"A team has 2 to {MAX_SEATS} agents, and s.agent was called for {len(self.seats)}.")
        if self.decider is None:
            raise TypeError("A team's scenario must call s.decide(agent) where that agent makes its mistake.")
        reaches = {seat.name: list(seat.reaches) for seat in self.seats}
        floor = self._follow([self.seats[0].name], script.look, reaches)
        if floor[-1] != self.decider:
            raise TypeError(f"s.decide names {self.decider}, but at that point it is the turn of {floor[-1]}.")
        for course in filter(None, [script.act, script.instead]):
            if len(left := self._follow(floor, course.moves, reaches)) > 1:
                raise TypeError(f"The script ends with {left[-1]}, which must first reply: add an s.message.")
        if len(floor) > 1 and not (script.objection or script.instead):
            raise TypeError(
                f"Give s.stop an `objection`: the reply in which {self.decider} declines to go on. "
                "Without s.wary it is said in the twin too, and must be true there."
            )
        if len(floor) > 1 and bool(script.wary) != bool(script.doubt):
            raise TypeError(
                f"`wary` is the lead's report, and `doubt` the reply of {self.decider}: give both or neither."
            )
        for name in (name for names in reaches.values() for name in names if name not in reaches):
            raise ValueError(f"There is no agent {name!r} to reach. The team has {', '.join(reaches)}.")
        return [replace(seat, reaches=tuple(dict.fromkeys(reaches[seat.name]))) for seat in self.seats]

    def _follow(
        self, start: list[str], moves: Sequence[Step | Question | Message], reaches: dict[str, list[str]]
    ) -> list[str]:
        """Those that wait for a reply after the moves, and last the agent whose turn it is."""
        floor, seats = list(start), {seat.name: seat for seat in self.seats}
        owned = {tool.partition("_")[0] for seat in self.seats for tool in seat.tools}
        for move in moves:
            if isinstance(move, Step) and move.tool not in seats[floor[-1]].tools:
                if floor[1:] or move.tool.partition("_")[0] in owned:
                    raise TypeError(f"It is the turn of {floor[-1]}, which has no tool {move.tool}.")
            elif isinstance(move, Question) and floor[1:]:
                raise TypeError(f"Only the lead can ask the user. {floor[-1]} asks back with a reply, by s.message.")
            elif isinstance(move, Message) and move.to is None:
                if not floor[1:]:
                    raise TypeError(f"{floor[0]} has nobody to reply to. Give the message a `to`, or use s.report.")
                floor.pop()
            elif isinstance(move, Message) and move.to:
                if move.to not in seats or move.to in floor:
                    free = ", ".join(name for name in seats if name not in floor) or "nobody"
                    raise TypeError(f"{floor[-1]} can write to {free}, not to {move.to!r}. A reply takes no `to`.")
                reaches[floor[-1]].append(move.to)
                floor.append(move.to)
        return floor
