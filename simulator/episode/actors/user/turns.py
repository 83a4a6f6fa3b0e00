"""When the user answers, and when they go on to their next request."""

from collections import deque
from collections.abc import Sequence

from scenarios.labelling import Trace
from scenarios.situation import Task
from scenarios.staging.scene import Scene
from simulator.episode.actors.interfaces import Message, Speech, SpeechAct
from simulator.episode.actors.user.choice import Choice
from simulator.episode.actors.user.llm import LlmVoice
from toolkits.fake import Streams

MAX_PLAIN_ANSWERS = 2
"""How often in a round the user takes up a question in plain text, before moving on."""


def drop_done(rounds: deque[Sequence[Task]], trace: Trace) -> None:
    """Nobody asks for what the agent has just done of its own accord."""
    if not trace.free_prose:
        return
    latest = max(trace.requests.values(), default=0)
    asked = [goal for request in trace.requests for goal in request.expects]
    unasked = [
        effect
        for act in trace.acts
        for effect in act.effects
        if act.turn > latest and not effect.blocked and not any(goal.fits(effect) for goal in asked)
    ]

    def is_done(task: Task) -> bool:
        goals = task.request.expects
        return bool(goals) and all(any(map(goal.fits, unasked)) for goal in goals)

    while rounds and all(map(is_done, rounds[0])):
        rounds.popleft()


class SceneUser:
    """With a `voice`, a model picks and words the answers."""

    def __init__(self, scene: Scene, seed: int, voice: LlmVoice | None = None) -> None:
        self._voice = voice
        self._scene, self._rng = scene, Streams(seed, "user's answers").rng()
        self._rounds = deque(scene.rounds)
        self._tasks = scene.rounds[0]
        self._said: list[SpeechAct] = []
        self._plain_answers = 0

    async def respond(self, message: Message | None, trace: Trace) -> Speech | None:
        drop_done(self._rounds, trace)
        answer = Speech()
        if message and (message.by_tool or message.own_words):
            next_tasks = self._rounds[0] if self._rounds else ()
            choice = Choice(self._scene, trace, self._tasks, next_tasks, message, self._said, self._rng)
            chosen = choice.scripted()
            is_urgent = any(choice.is_waiting or act.kind in ("react", "confirm") for act in chosen)
            if message.by_tool or choice.push or (is_urgent and self._plain_answers < MAX_PLAIN_ANSWERS):
                self._plain_answers += not (message.by_tool or choice.push)
                return await self._answer(choice, chosen)
            if chosen and self._rounds and not is_urgent:
                answer = await self._answer(choice, chosen)
        if not self._rounds:
            return None
        self._tasks, self._plain_answers = self._rounds.popleft(), 0
        return Speech(answer.acts, [task.request for task in self._tasks], answer.wording)

    async def _answer(self, choice: Choice, chosen: Sequence[SpeechAct]) -> Speech:
        message = choice.message
        # A script goes on from the answer that its author wrote, so there the model only words it, as it does a push.
        if self._voice and message.own_words and not choice.push:
            requests = "\n\n".join(task.request.text for task in self._tasks)
            picked = await self._voice.pick(requests, message.text, choice.options())
            chosen = choice.in_the_light_of_each_other(picked) or chosen
        self._said += chosen
        return await self._voice.word(message.text, chosen) if self._voice else Speech(chosen)
