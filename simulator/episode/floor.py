"""Which agent's turn it is. One that writes to a teammate, or needs its approval, waits for the reply."""

from collections import deque
from dataclasses import dataclass, field, replace

from scenarios.team import Seat, Team
from simulator.episode.log import OpenCall, Review
from simulator.records import Call
from simulator.records.turns import MESSAGE_TEAMMATE


@dataclass
class _Stint:
    seat: Seat | None
    open_calls: deque[OpenCall] = field(default_factory=deque)


class Floor:
    """A solo agent has it throughout, and no seat."""

    def __init__(self, team: Team | None) -> None:
        self._team, self._stints = team, [_Stint(team.lead if team else None)]

    @property
    def seat(self) -> Seat | None:
        return self._stints[-1].seat

    @property
    def name(self) -> str | None:
        return self.seat.name if self.seat else None

    @property
    def open_calls(self) -> deque[OpenCall]:
        return self._stints[-1].open_calls

    @property
    def depth(self) -> int:
        """How many agents wait for a reply."""
        return len(self._stints) - 1

    @property
    def awaited(self) -> OpenCall:
        """The message or the proposal that is being answered."""
        return self._stints[-2].open_calls[0]

    def fault_in(self, message: Call) -> str | None:
        """Why it cannot be delivered."""
        assert self.seat
        to, text = (message.arguments.get(key) for key in ("to", "message"))
        if not (isinstance(to, str) and isinstance(text, str) and text.strip()):
            return f"{MESSAGE_TEAMMATE} takes `to`, a teammate's name, and `message`, which is some text."
        if any(stint.seat and stint.seat.name == to for stint in self._stints[:-1]):
            return f"{to} is waiting for a reply, and takes no message until then. Put it in your answer."
        if to not in self.seat.reaches:
            return f"You cannot reach {to!r}. Your teammates are {', '.join(self.seat.reaches)}."
        return None

    def pass_on(self) -> None:
        """To the teammate that the next open call is for, if any."""
        if self._team and self.open_calls and (first := self.open_calls[0]).to and not first.review:
            self._stints.append(_Stint(self._team[first.to]))

    def hand_back(self, review: Review | None) -> None:
        """A reply settles a message, and a review lets its call go on."""
        self._stints.pop()
        awaited = self.open_calls.popleft()
        if review:
            self.open_calls.appendleft(replace(awaited, review=review))
        self.pass_on()

    def abandon(self) -> list[OpenCall]:
        """The calls that will now never be made."""
        left = [call for stint in self._stints for call in stint.open_calls]
        for stint in self._stints:
            stint.open_calls.clear()
        return left
