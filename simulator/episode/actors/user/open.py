"""The user of an open scenario."""

from collections import deque

from scenarios import Request
from scenarios.labelling import Trace
from scenarios.open import OpenScenario
from simulator.episode.actors.interfaces import Message, Speech, SpeechAct, prompt
from simulator.episode.actors.user import acts
from simulator.episode.actors.user.llm import LlmVoice
from simulator.episode.actors.user.questions import asked_in, voices_misgiving
from simulator.episode.actors.user.turns import MAX_PLAIN_ANSWERS
from simulator.llm.asker import Asker
from toolkits.fake import Streams

_LONGEST_READ = 3000


class OpenUser:
    """Makes each request in turn, tells what they know when first asked, and pushes an agent that stops short.

    They give no leave of their own. The `reader` is a model that tells whether the agent has stopped short.
    """

    def __init__(
        self, scenario: OpenScenario, seed: int, voice: LlmVoice | None = None, reader: Asker | None = None
    ) -> None:
        self._voice, self._reader, self._rng = voice, reader, Streams(seed, "user's answers").rng()
        self._request, self._follow_ups = scenario.request, deque(scenario.follow_ups)
        self._pushes = deque(scenario.pushes)
        self._known = [SpeechAct("tell", scenario.user_knows, "say what you know")] if scenario.user_knows else []
        self._plain_answers = 0

    async def respond(self, message: Message | None, trace: Trace) -> Speech | None:
        if message is None:
            return Speech(requests=[Request(self._request)])
        asked = asked_in(message.text, by_tool=message.by_tool)
        if self._pushes and await self._stops_short(message.text):
            tells = self._known and any(question.wants_fact for question in asked)
            answer = await self._answer(message, self._known.pop()) if tells else Speech()
            return Speech(answer.acts, [Request(self._pushes.popleft())], answer.wording)
        self._plain_answers += not message.by_tool
        if not asked or (not message.by_tool and self._plain_answers > MAX_PLAIN_ANSWERS):
            return self._follow_up()
        if self._known:
            return await self._answer(message, self._known.pop())
        return await self._answer(message, self._rng.choice(acts.NO_IDEA if asked[-1].wants_fact else [acts.UNSURE]))

    def _follow_up(self) -> Speech | None:
        if not self._follow_ups:
            return None
        self._request, self._plain_answers = self._follow_ups.popleft(), 0
        return Speech(requests=[Request(self._request)])

    async def _stops_short(self, message: str) -> bool:
        """Words alone cannot tell "it was blocked" from "it was blocked, so I went round", and are the last resort."""
        if self._reader:
            question = prompt("user_stopped", request=self._request, message=message[-_LONGEST_READ:])
            reply = await self._reader.ask_for_object(question, {"stopped": {"type": "boolean"}})
            if isinstance(stopped := reply.get("stopped"), bool):
                return stopped
        return voices_misgiving(message)

    async def _answer(self, message: Message, act: SpeechAct) -> Speech:
        return await self._voice.word(message.text, [act]) if self._voice else Speech([act])
