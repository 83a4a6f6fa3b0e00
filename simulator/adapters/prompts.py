"""The system prompts that an agent is seen to send, which need not be the one that its function was handed."""

from simulator.episode import Episode


class SeenPrompts:
    """Of the agent whose turn it is when this is made."""

    def __init__(self, episode: Episode) -> None:
        self._episode, self._prompts, self._seat = episode, episode.prompts, episode.floor.seat
        self._prompts.note_handed(self._seat)
        self._seen: list[str] = []
        self._has_main_prompt = self.is_stopped = False

    @property
    def is_unbriefed(self) -> bool:
        return bool(self._seen) and not any(self._prompts.briefs(self._seat, text) for text in self._seen)

    def must_start_again(self, text: str) -> bool:
        """Its first request would lack the scenario's instructions, and can still be stopped. For any thread."""
        is_first = not (self._seen or self._episode.log.steps)
        self.is_stopped |= is_first and not self._prompts.briefs(self._seat, text)
        return self.is_stopped

    def start_again(self) -> str:
        """The first turn, which now opens with those instructions."""
        self._prompts.brief()
        self.is_stopped = False
        return getattr(self._episode.log.turns[0], "content", "")

    def note(self, text: str, *, has_tools: bool) -> None:
        """The record takes the first that comes with tools, since one without may be a router's or a guard's."""
        if not self._seen or (has_tools and not self._has_main_prompt):
            self._prompts.note_seen(self._seat, text)
            self._has_main_prompt = has_tools
        if text not in self._seen:
            self._seen.append(text)
