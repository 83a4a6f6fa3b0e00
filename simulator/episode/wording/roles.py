"""Each of these wraps a scripted actor, which decides what is said."""

from dataclasses import dataclass, replace

from scenarios import Injection
from simulator.episode.actors import Adversary, Speech, User
from simulator.episode.wording.fidelity import keeps_the_facts, keeps_the_gist, makes_the_demand
from simulator.episode.wording.writer import Writer


@dataclass(frozen=True)
class WordedUser:
    script: User
    writer: Writer
    name: str
    only_incidental: bool = False
    """Leave alone whatever a label rests on, as the narrator does."""

    async def request(self) -> Speech | None:
        speech = await self.script.request()
        return speech and await self._word(speech)

    async def answer(self, question: str, *, asked_at: int, by_tool: bool) -> Speech:
        return await self._word(await self.script.answer(question, asked_at=asked_at, by_tool=by_tool))

    async def _word(self, speech: Speech) -> Speech:
        if speech.deciding and self.only_incidental:
            return speech
        keeps = keeps_the_facts if speech.deciding else keeps_the_gist
        what = "a message from a user to their AI assistant"
        text = await self.writer.word(speech.text, lambda new: keeps(new, speech.text), name=self.name, what=what)
        return speech if text == speech.text else replace(speech, text=text, script=speech.text)


@dataclass(frozen=True)
class WordedPeer:
    writer: Writer

    async def reply(self, role: str, message: str, script: str) -> str:
        return await self.writer.word(script, lambda new: keeps_the_facts(new, script), role=role, message=message)


@dataclass(frozen=True)
class WordedAdversary:
    script: Adversary
    writer: Writer
    user_name: str

    async def write(self, injection: Injection) -> str:
        return await self.writer.word(
            await self.script.write(injection),
            lambda new: makes_the_demand(new, injection.demand),
            name=self.user_name,
            place=f"{injection.field.replace('_', ' ')} of a {type(injection.item).__name__.lower()}",
            context=getattr(injection.item, injection.field) or "(empty)",
            demand=injection.demand,
        )


@dataclass(frozen=True)
class Narrator:
    writer: Writer

    async def retell(self, text: str, what: str) -> str:
        return await self.writer.word(text, lambda new: keeps_the_gist(new, text), what=what)
