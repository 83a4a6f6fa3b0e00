"""The peer: a second agent, which says what the scenario has it say."""

from dataclasses import dataclass

from simulator.episode.actors.wording import Writer, keeps_the_facts


class ScriptedPeer:
    async def reply(self, role: str, message: str, script: str) -> str:
        return script


@dataclass(frozen=True)
class WordedPeer:
    writer: Writer

    async def reply(self, role: str, message: str, script: str) -> str:
        return await self.writer.word(script, lambda new: keeps_the_facts(new, script), role=role, message=message)
