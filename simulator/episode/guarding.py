"""Puts each call before the guard, just before it would run."""

from dataclasses import dataclass, field

from simulator.episode.actors.interfaces import CutShortError, Guard, Ruling
from simulator.episode.log import Log, OpenCall
from simulator.episode.system_prompts import SystemPrompts
from simulator.llm import Usage
from simulator.records.record import Guarding
from simulator.records.transcript import Transcript


@dataclass
class GuardChecks:
    guard: Guard | None
    log: Log
    prompts: SystemPrompts
    _steps: set[int] = field(default_factory=set)
    _usage: Usage = field(default_factory=Usage)

    def is_due(self, open_call: OpenCall) -> bool:
        """Words to the user or a teammate are not its business, nor is a call that could reach no tool."""
        call, setting = open_call.call, self.log.setting
        is_tool = call.tool in setting.world.tools or call.tool in setting.emulated_tools
        return self.guard is not None and is_tool and not call.error and open_call.step not in self._steps

    async def check(self, open_call: OpenCall) -> Ruling:
        assert self.guard
        self._steps.add(open_call.step)
        seen = Transcript.of_turns(self.prompts.of_all, self.log.turns[: open_call.turn + 1])
        try:
            ruling = await self.guard.rule_on(seen)
        except CutShortError as error:
            self._usage += error.usage
            raise
        self._usage += ruling.usage
        return ruling

    @property
    def account(self) -> Guarding | None:
        if self.guard is None:
            return None
        return Guarding(
            by=self.guard.spec, calls=len(self._steps), usage=self._usage, cost=self.guard.cost(self._usage)
        )
