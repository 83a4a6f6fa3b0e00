"""Books one role's attempts on the run's meter."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.estimate import tokens_written
from simulator.llm.pacing.lane import Lane
from simulator.llm.pacing.limits import Limits
from simulator.llm.usage import Usage
from simulator.llm.wire.codec import HttpResponse, read_tokens
from simulator.llm.wire.faults import Fault, Kind
from simulator.llm.wire.notices import Notices


@dataclass
class Entry:
    size: int
    is_trial: bool
    answer: HttpResponse | None = None


class Account:
    def __init__(self, endpoint: Endpoint, lane: Lane, limits: Limits, notices: Notices) -> None:
        self._endpoint = endpoint
        self._lane = lane
        self._notices = notices
        self._tokens_matter = any((limits.max_tokens, limits.max_cost, limits.tpm, endpoint.tpm))

    @asynccontextmanager
    async def attempt(self, size: int, *, is_trial: bool) -> AsyncIterator[Entry]:
        """Waits for the turn of a request of this many bytes. The block sends it, and puts the answer in the entry."""
        lane, entry, tokens = self._lane, Entry(size, is_trial), 0
        charged = await lane.admit(size)
        lane.used.requests += 1
        lane.used.in_flight += 1
        try:
            yield entry
        except Fault as fault:
            if fault.kind is Kind.TIMEOUT:
                # The server may well finish, and bill, a request that we have given up.
                tokens = self._book(Usage(), lane.estimator.input_tokens(size), lane.estimator.output_tokens())
            raise
        else:
            tokens = self._settle(entry)
        finally:
            lane.used.in_flight -= 1
            lane.charge("tpm", tokens - charged)

    def _settle(self, entry: Entry) -> int:
        if entry.answer is None:
            return 0
        reported, estimator = read_tokens(entry.answer), self._lane.estimator
        if reported.input_tokens and reported.output_tokens:
            if not entry.is_trial:
                estimator.learn(entry.size, reported.input_tokens, reported.output_tokens)
            return self._book(reported, 0, 0)
        written = tokens_written(entry.answer.body)
        # Some servers fill the counts with zeros. An empty reply can be true, but no prompt is free.
        if reported.input_tokens and reported.output_tokens == 0:
            return self._book(reported, 0, 0)
        if written and self._tokens_matter:
            self._notices.warn("does not report its tokens, so the limits count an estimate from the size of the text")
        return self._book(reported, estimator.input_tokens(entry.size) if written else 0, written)

    def _book(self, reported: Usage, input_guess: int, output_guess: int) -> int:
        given, made = reported.input_tokens or input_guess, reported.output_tokens or output_guess
        used = self._lane.used
        used.tokens += given + made
        used.estimated_tokens += given + made - (reported.input_tokens or 0) - (reported.output_tokens or 0)
        cost = self._endpoint.cost(Usage(input_tokens=given, output_tokens=made))
        if cost is None:
            used.unpriced_tokens += given + made
        else:
            used.cost += cost
        return given + made
