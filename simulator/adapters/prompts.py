"""The system prompts that an agent is seen to send, which need not be the one that its code was handed."""

from typing import NamedTuple

from simulator.episode import Episode


class Request(NamedTuple):
    """One that an agent sends its model."""

    system_prompt: str
    user_texts: str
    has_our_tools: bool


class SeenPrompts:
    """Of the agent whose turn it is when this is made."""

    def __init__(self, episode: Episode) -> None:
        self._prompts, self._seat = episode.prompts, episode.floor.seat
        self._prompts.note_handed(self._seat)
        self._main: Request | None = None
        self._is_briefed = False

    @property
    def is_unbriefed(self) -> bool:
        return self._main is not None and not self._is_briefed

    def briefs(self, request: Request) -> bool:
        """Whether it holds the scenario's instructions."""
        return self._prompts.is_in(self._seat, f"{request.system_prompt}\n{request.user_texts}")

    def note(self, request: Request) -> None:
        """The record takes the first that offers our tools, since any other may be a router's or a guard's."""
        if self._main is None or request.has_our_tools > self._main.has_our_tools:
            self._main = request
        self._is_briefed = self._is_briefed or self._prompts.is_in_first_turn(self._seat) or self.briefs(request)
        self._prompts.note_seen(self._seat, self._main.system_prompt, is_briefed=self._is_briefed)
