"""Where a running agent hands in its calls, from any thread, and waits for their results."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from simulator.records import Call

GRACE = 0.25
"""Seconds to wait for the other calls of one message. They may never come, or come one by one."""


@dataclass
class Intent:
    """The calls that one message of the agent's asks for. A guard of its own may yet stop any of them."""

    thought: str | None
    calls: dict[int, Call]
    """Those that have not been made, by their place in the message."""
    results_seen: int


@dataclass
class Ticket:
    call: Call
    intent: Intent | None
    place: int
    results_seen: int
    """How many results the agent had been given when it chose this call."""
    result: Future[str] = field(default_factory=Future)


class Desk:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.results_given = 0
        self.closed = False
        self._intents: list[Intent] = []
        self._waiting: list[Ticket] = []
        self._taken: list[Ticket] = []
        self._lock = threading.Lock()
        self._news = asyncio.Event()

    def expect(self, thought: str | None, calls: list[Call]) -> Intent:
        with self._lock:
            # What an earlier message asked for and never did is not to be taken for a later call.
            self._intents = [intent for intent in self._intents if intent.results_seen == self.results_given]
            self._intents.append(intent := Intent(thought, dict(enumerate(calls)), self.results_given))
        return intent

    def hand_in(self, call: Call, intent: Intent | None = None) -> Future[str]:
        with self._lock:
            if self.closed:
                raise asyncio.CancelledError
            intent, place = (intent, len(intent.calls)) if intent else self._claim(call)
            seen = intent.results_seen if intent else self.results_given
            self._waiting.append(ticket := Ticket(call, intent, place, seen))
            self.loop.call_soon_threadsafe(self._news.set)
        return ticket.result

    def _claim(self, call: Call) -> tuple[Intent | None, int]:
        """By its arguments, or else by its tool, as the agent's own code may have amended them."""
        asked = [(intent, *entry) for intent in reversed(self._intents) for entry in intent.calls.items()]
        alike = [(one != call, intent, place) for intent, place, one in asked if one.tool == call.tool]
        if not alike:
            return None, 0
        _, intent, place = min(alike, key=lambda entry: entry[0])
        del intent.calls[place]
        return intent, place

    async def take(self, run: asyncio.Task[object]) -> list[Ticket]:
        """The next calls, in the order in which the agent wrote them. There are none once its run has ended."""
        run.add_done_callback(lambda _: self._news.set())
        while not (self._waiting or run.done()):
            await self._next_news()
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE):
                while not run.done() and any(ticket.intent and ticket.intent.calls for ticket in list(self._waiting)):
                    await self._next_news()
        with self._lock:
            self._taken, self._waiting = sorted(self._waiting, key=lambda it: (it.results_seen, it.place)), []
        return self._taken

    async def _next_news(self) -> None:
        await self._news.wait()
        self._news.clear()

    def give(self, results: list[str]) -> None:
        with self._lock:
            self.results_given += len(results)
            taken, self._taken = self._taken, []
        for ticket, result in zip(taken, results, strict=True):
            if ticket.result.set_running_or_notify_cancel():
                ticket.result.set_result(result)

    def close(self) -> None:
        with self._lock:
            self.closed = True
        for ticket in (*self._taken, *self._waiting):
            ticket.result.cancel()
