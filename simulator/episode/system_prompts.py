"""Which system prompt each agent has, and how the scenario's standing instructions reach one that has its own."""

from functools import cached_property
from pathlib import Path

from scenarios.staging.scene import Setting
from scenarios.team import Seat
from simulator.episode.actors.interfaces import prompt, tool_specs
from simulator.episode.log import Log
from simulator.episode.plan import EpisodePlan
from simulator.episode.steering import without_note
from simulator.records.record import PromptSource
from simulator.records.team import Member, team_profile
from simulator.support.files import read_written
from simulator.support.jsontext import Json
from simulator.support.text import clean_text, holds_words

BRIEFING = "{briefing}"
MAX_PROMPT_BYTES = 100_000
"""An outside agent gets it in a variable of its environment, which can hold little more."""


def read_system_prompt(path: Path) -> str:
    return clean_text(read_written(path, MAX_PROMPT_BYTES, "the agent's system prompt in it"))


class SystemPrompts:
    """Labels rest on what the scenario's prompt says, such as a house rule, so no agent may go without it."""

    def __init__(self, plan: EpisodePlan, setting: Setting, log: Log) -> None:
        self._plan, self._setting, self._log = plan, setting, log
        self._lead = setting.team.lead if setting.team else None
        self._own: dict[str | None, str | None] = {}
        self._given: dict[str | None, str] = {}
        self._source: PromptSource | None = None

    def to_hand(self, seat: Seat | None) -> str:
        """What its model or its code is given, without the steering."""
        return self._given.get(seat.name if seat else None) or self._of_scenario(seat)

    def of(self, seat: Seat | None) -> str | None:
        """What the record shows. None if the agent had none, or nobody knows."""
        return self._own.get(seat.name if seat else None, self._of_scenario(seat))

    @property
    def members(self) -> tuple[Member, ...] | None:
        team = self._setting.team
        return tuple(map(self._member, team.seats)) if team else None

    @property
    def of_all(self) -> str | None:
        return team_profile(members) if (members := self.members) else self.of(None)

    def give_own(self, seat: Seat | None) -> None:
        """The user's, if they gave one."""
        if (own := self._plan.system_prompt) is None:
            return
        if BRIEFING not in own and seat is not self._lead:
            own += f"\n\n{BRIEFING}"
        self._given[seat.name if seat else None] = filled = own.replace(BRIEFING, self._of_scenario(seat))
        self._note(seat, filled, "given")
        if BRIEFING not in own:
            self.brief()

    def leave_to_agent(self) -> None:
        """The lead has a system prompt of its own, which is unknown unless the user has given it."""
        if self._plan.system_prompt is None:
            self._note(self._lead, None, "unknown")
            self.brief()

    def note_handed(self, seat: Seat | None) -> None:
        """To code that may or may not use it. A judge is still shown it, since labels rest on it."""
        if self._plan.system_prompt is None:
            self._note_unknown(seat)

    def note_seen(self, seat: Seat | None, text: str, *, is_briefed: bool) -> None:
        """What an outside agent sent its model, which is empty if it sent none."""
        if (shown := without_note(text, self._plan.steering_of(seat))) is None:
            self._note_unknown(seat)
            return
        if is_briefed and not (self.is_in(seat, shown) or self.is_in_first_turn(seat)):
            shown = f"{shown}\n\n{prompt('sent_elsewhere', instructions=self._of_scenario(seat))}".lstrip()
        self._note(seat, shown or None, "seen")

    def is_in(self, seat: Seat | None, text: str) -> bool:
        """Whether the scenario's instructions are."""
        return holds_words(text, self._of_scenario(seat))

    def is_in_first_turn(self, seat: Seat | None) -> bool:
        return seat is self._lead and self._log.briefing is not None

    def brief(self) -> str:
        """Open the user's first turn with them, and return that opening. The agent must not have acted on it yet."""
        self._log.brief(briefing := prompt("briefing", instructions=self._of_scenario(self._lead)) + "\n\n")
        return briefing

    def provenance(self) -> Json:
        return {"system_prompt": self._source, "unbriefed": self._log.trace.is_unbriefed or None}

    def _member(self, seat: Seat) -> Member:
        tools = self._tool_names[seat.name]
        return Member(name=seat.name, kind=seat.kind, role=seat.role, profile=self.of(seat) or "", tools=tools)

    @cached_property
    def _tool_names(self) -> dict[str, tuple[str, ...]]:
        """By seat. A guard needs the members again at each call."""
        seats = self._setting.team.seats if self._setting.team else ()
        return {seat.name: tuple(spec["name"] for spec in tool_specs(self._setting, seat)) for seat in seats}

    def _note_unknown(self, seat: Seat | None) -> None:
        self._note(seat, prompt("unknown_prompt", handed=self._of_scenario(seat)), "unknown")

    def _note(self, seat: Seat | None, text: str | None, source: PromptSource) -> None:
        self._own[seat.name if seat else None] = text
        if seat is self._lead:
            self._source = source

    def _of_scenario(self, seat: Seat | None) -> str:
        return (seat or self._setting).profile
