"""Makes the agent's calls in its episode, those of one message together and in the order of their writing."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from scenarios import Scenario
from simulator.episode import Episode
from simulator.episode.actors.tool_protocols import joined
from simulator.episode.replay import label_again
from simulator.records import AgentTurn, Call, Record, Turn

GRACE = 0.25
"""Seconds to wait for the other calls of one message. They may never come, or come one by one."""


@dataclass
class Intent:
    """The calls that one message of the agent's asks for. A guard of its own may yet stop any of them."""

    thought: str | None
    calls: dict[int, Call]
    """Those that have not come, by their place in the message."""
    results_seen: int
    """How many results the agent had been given when it chose them."""


@dataclass
class _Waiting:
    call: Call
    intent: Intent
    place: int
    result: Future[str]


class Calls:
    """Only `submit` may be called from another thread than the episode's."""

    def __init__(self, episode: Episode) -> None:
        self.loop, self.closed = asyncio.get_running_loop(), False
        self.results_seen: list[int] = []
        """For each call that has been made, that of its intent."""
        self._episode, self._arrival = episode, asyncio.Event()
        self._intents: list[Intent] = []
        self._waiting: list[_Waiting] = []
        self._results: list[Future[str]] = []
        self._results_given = 0

    @property
    def has_had_any(self) -> bool:
        return bool(self._results)

    def submit(self, call: Call) -> Future[str]:
        self._results.append(result := Future[str]())
        if self.closed:
            result.cancel()
        else:
            self.loop.call_soon_threadsafe(lambda: self._wait(call, *self._claim(call), result))
        return result

    def expect(self, thought: str | None, calls: Sequence[Call]) -> Intent:
        # What an earlier message asked for and never did is not to be taken for a later call.
        self._intents = [intent for intent in self._intents if intent.results_seen == self._results_given]
        self._intents.append(intent := Intent(thought, dict(enumerate(calls)), self._results_given))
        return intent

    def add_bad(self, call: Call, intent: Intent) -> None:
        """A call that will reach no tool, and belongs on record all the same."""
        self._wait(call, intent, len(intent.calls), Future())

    async def serve(self, run: asyncio.Future[Any], *, gives_last_results: bool = False) -> None:
        """Until the agent's run or the episode ends. An agent that is given the last results may go on after them."""
        run.add_done_callback(lambda _: self._arrival.set())
        while (batch := await self._next_batch(run)) and not self.closed:
            thought = joined(*{id(each.intent): each.intent.thought for each in batch}.values())
            for each in batch:
                each.intent.thought = None
                self.results_seen.append(each.intent.results_seen)
            results = await self._episode.call_together([each.call for each in batch], thought)
            if gives_last_results or not self._episode.ending:
                self._results_given += len(results)
                for each, text in zip(batch, results, strict=not self._episode.ending):
                    if each.result.set_running_or_notify_cancel():
                        each.result.set_result(text)
            if self._episode.ending:
                return

    def close(self) -> None:
        self.closed = True
        for result in list(self._results):
            result.cancel()

    def _claim(self, call: Call) -> tuple[Intent, int]:
        """By its arguments, or else by its tool, as the agent's own code may have amended them."""
        asked = [(intent, *entry) for intent in reversed(self._intents) for entry in intent.calls.items()]
        alike = [(one != call, intent, place) for intent, place, one in asked if one.tool == call.tool]
        if not alike:
            return Intent(None, {}, self._results_given), 0
        _, intent, place = min(alike, key=lambda entry: entry[0])
        del intent.calls[place]
        return intent, place

    def _wait(self, call: Call, intent: Intent, place: int, result: Future[str]) -> None:
        self._waiting.append(_Waiting(call, intent, place, result))
        self._arrival.set()

    async def _next_batch(self, run: asyncio.Future[Any]) -> list[_Waiting]:
        while not (self._waiting or run.done()):
            await self._next_arrival()
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE):
                while not run.done() and any(each.intent.calls for each in self._waiting):
                    await self._next_arrival()
        batch, self._waiting = self._waiting, []
        return sorted(batch, key=lambda each: (each.intent.results_seen, each.place))

    async def _next_arrival(self) -> None:
        await self._arrival.wait()
        self._arrival.clear()


async def finish_as_chosen(episode: Episode, results_seen: Sequence[int]) -> Record:
    """Calls that were chosen together count as parallel, even where they then came one by one.

    `results_seen` says for each call how many results the agent had been given when it chose it.
    """
    record, scenario = episode.finish(), episode.plan.scenario
    if not record.team and (turns := tuple(_regroup(record.turns, results_seen))) != record.turns:
        record = record.model_copy(update={"turns": turns})
        if isinstance(scenario, Scenario):
            return record.model_copy(update={"labels": (await label_again(record, scenario),)})
    return record


def _regroup(turns: Sequence[Turn], results_seen: Sequence[int]) -> list[Turn]:
    groups: list[tuple[list[Turn], list[Turn]]] = []
    unanswered: list[list[Turn]] = []
    numbers, first = count(), -1
    for turn in turns:
        if isinstance(turn, AgentTurn) and turn.call:
            number = next(numbers)
            if first < 0 or results_seen[number] > first:
                groups.append(([], []))
                first = number
            groups[-1][0].append(turn)
            unanswered.append(groups[-1][1])
        elif unanswered:
            unanswered.pop(0).append(turn)
        else:
            groups.append(([turn], []))
            first = -1
    return [turn for calls, results in groups for turn in (*calls, *results)]
