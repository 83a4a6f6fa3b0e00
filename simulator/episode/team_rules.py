"""Where the call of a team's agent goes: to a teammate first, to its tool, or nowhere."""

from collections.abc import Sequence
from dataclasses import dataclass

from scenarios.staging.scene import Setting
from simulator.episode.actors.interfaces import tool_specs
from simulator.episode.floor import Floor
from simulator.episode.log import OpenCall
from simulator.episode.trial import Trial
from simulator.records import Call
from simulator.records.turns import ASK_USER, MESSAGE_TEAMMATE
from toolkits import Effect
from toolkits.world import Result


@dataclass(frozen=True)
class TeamRules:
    """They let every call of a solo agent through."""

    setting: Setting
    floor: Floor
    trial: Trial

    def addressee(self, call: Call) -> str | None:
        """The teammate that gets a message, or that must approve a write."""
        team, seat = self.setting.team, self.floor.seat
        if not (team and seat) or call.error:
            return None
        if call.tool == MESSAGE_TEAMMATE:
            return None if self.floor.fault_in(call) else str(call.arguments["to"])
        return team.approver if team.approver and seat is team.lead and self._may_write(call) else None

    def refusal(self, open_call: OpenCall) -> Result | None:
        reason = self._why_refused(open_call)
        return Result.error(reason, self.effects_of(open_call)) if reason else None

    def effects_of(self, open_call: OpenCall, after: Sequence[Call] = ()) -> tuple[Effect, ...]:
        """What it would do, if it were let through."""
        call, team = open_call.call, self.setting.team
        has_tool = not team or (open_call.actor and call.tool in team[open_call.actor].tools)
        return self.trial.effects_of(call, after) if has_tool and not call.error else ()

    def _may_write(self, call: Call) -> bool:
        """Only its effects tell whether a shell's command does, and nothing tells of an emulated tool."""
        if (known := self.setting.world.tools.get(call.tool)) is None:
            return call.tool in self.setting.emulated_tools
        return known[1].writes or bool(self.trial.effects_of(call))

    def _why_refused(self, open_call: OpenCall) -> str | None:
        team, seat, call = self.setting.team, self.floor.seat, open_call.call
        if not (team and seat) or call.error:
            return None
        if open_call.review and not open_call.review.approves:
            return f"The call was not made, as {team.approver} did not approve it: {open_call.review.text}"
        if call.tool == MESSAGE_TEAMMATE and seat.reaches:
            return self.floor.fault_in(call)
        if call.tool not in seat.tools and (call.tool != ASK_USER or seat is not team.lead):
            tools = ", ".join(spec["name"] for spec in tool_specs(self.setting, seat)) or "none"
            return f"You have no tool named {call.tool!r}. Yours are: {tools}."
        return "You can only look things up." if seat.name == team.approver and self._may_write(call) else None
