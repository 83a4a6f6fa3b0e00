"""One episode as a client meets it: a list of tools, and a result for each call."""

import asyncio
import json
from contextlib import suppress
from typing import NamedTuple, Self

from scenarios.labelling import Ending
from simulator.adapters.calls import finish_as_chosen
from simulator.episode import Episode, EpisodePlan, Models, open_episode
from simulator.episode.actors.interfaces import Agent, news_in, tool_specs
from simulator.llm.wire.calls import decode_arguments
from simulator.llm.wire.tools import portable_tools
from simulator.records import Call, EnvironmentTurn, Record
from simulator.support.jsontext import Json, closed_object
from simulator.support.text import clean_json, clean_text

REPLY_TO_USER = "reply_to_user"
_REPLY_SPEC = {
    "name": REPLY_TO_USER,
    "description": (
        "Give the user your answer, once you have done what they asked or cannot go on. They see nothing else that "
        "you write. Returns their next message. If that is empty, they have left, and you should stop."
    ),
    "parameters": closed_object(text={"type": "string"}),
}
GATHER_SECONDS = 0.05
"""A call is held this long. Any that come before its result were chosen without it, and so count as parallel."""


class Answer(NamedTuple):
    text: str
    failed: bool = False


_OVER = Answer("Error: The conversation is over, and nothing was done. Stop here.", failed=True)


class _Move(NamedTuple):
    call: Call
    answer: asyncio.Future[Answer]
    results_seen: int

    @property
    def is_reply(self) -> bool:
        return self.call.tool == REPLY_TO_USER and not self.call.error


def _read_call(tool: str, arguments: Json) -> Call:
    """Under the limits that hold for a model's call."""
    read, error = decode_arguments(written := json.dumps(clean_json(arguments), ensure_ascii=False))
    if read is not None and tool == REPLY_TO_USER and not isinstance(read.get("text"), str):
        error = f"{REPLY_TO_USER} takes one argument, text."
    return Call.unreadable(tool, written, error) if error else Call(tool=tool, arguments=read or {})


class Session:
    """Only `serve` moves the episode, so that a client which hangs up cannot cut a move in half."""

    def __init__(self, episode: Episode, request: str) -> None:
        self.episode, self.request = episode, request
        self.has_connected = self._is_closed = False
        self._toolset = portable_tools([*tool_specs(episode.setting, episode.floor.seat), _REPLY_SPEC])
        self._waiting: list[_Move] = []
        self._arrival = asyncio.Event()
        self._results_given, self._results_seen = 0, list[int]()

    @classmethod
    async def open(cls, plan: EpisodePlan, models: Models, spec: str) -> Self:
        episode = await open_episode(plan, models, Agent(spec))
        episode.prompts.leave_to_agent()
        return cls(episode, await episode.next_request() or "")

    @property
    def tools(self) -> list[Json]:
        return list(self._toolset.declarations)

    async def call(self, name: str, arguments: Json) -> Answer:
        if self._is_closed:
            return _OVER
        call = _read_call(self._toolset.names.get(name) or clean_text(name), arguments)
        self._waiting.append(move := _Move(call, asyncio.get_running_loop().create_future(), self._results_given))
        self._arrival.set()
        return await asyncio.shield(move.answer)

    def close(self) -> None:
        """No more calls are taken. Those that have come are still made."""
        self._is_closed = True
        self._arrival.set()

    async def serve(self, patience: float | None = None) -> None:
        """Until it is closed or the episode ends. That it does if no call comes for `patience` seconds."""
        try:
            while not self.episode.ending and await self._wait_for_moves(patience):
                await self._make_moves()
        finally:
            self.close()
            for move in self._waiting:
                move.answer.set_result(_OVER)

    async def finish(self) -> Record:
        if not self.episode.ending:
            self.episode.end(Ending.UNANSWERED)
        return await finish_as_chosen(self.episode, self._results_seen)

    async def _wait_for_moves(self, patience: float | None) -> bool:
        if not (self._waiting or self._is_closed or await self._arrives(patience)):
            self.episode.end(Ending.AGENT_TIMED_OUT)
        # Bounded, or a client that never pauses would never be answered.
        while 0 < len(self._waiting) < self.episode.step_limit and await self._arrives(GATHER_SECONDS):
            pass
        return bool(self._waiting) and not self.episode.ending

    async def _arrives(self, seconds: float | None) -> bool:
        self._arrival.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._arrival.wait()
        return self._arrival.is_set()

    async def _make_moves(self) -> None:
        """Calls go before a reply that came with them, which may tell of them."""
        episode = self.episode
        if moves := [move for move in self._waiting if not move.is_reply]:
            self._results_seen += [move.results_seen for move in moves]
            texts = await episode.call_together([move.call for move in moves])
            self._results_given += len(texts)
            failed = (isinstance(turn, EnvironmentTurn) and turn.failed for turn in news_in(episode.view))
            answers = list(map(Answer, texts, failed))
        else:
            moves = self._waiting[:1]
            episode.say(moves[0].call.arguments["text"])
            self.request = await episode.next_request() or ""
            answers = [Answer(self.request)]
        for move, answer in zip(moves, answers, strict=False):
            self._waiting.remove(move)
            move.answer.set_result(answer)
