"""Records the tokens and cost of one role's attempts on the run's meter."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from simulator.llm.endpoint import Endpoint
from simulator.llm.pacing.limits import Limits
from simulator.llm.pacing.rate_limiter import RateLimiter
from simulator.llm.pacing.token_estimator import tokens_written
from simulator.llm.usage import Usage
from simulator.llm.wire.codec import HttpResponse, read_tokens
from simulator.llm.wire.server_errors import Fault, Kind
from simulator.llm.wire.warnings import ModelWarnings


@dataclass
class Attempt:
    size: int
    is_trial: bool
    response: HttpResponse | None = None


class UsageRecorder:
    def __init__(self, endpoint: Endpoint, limiter: RateLimiter, limits: Limits, warnings: ModelWarnings) -> None:
        self._endpoint = endpoint
        self._limiter = limiter
        self._warnings = warnings
        self._tokens_matter = any((limits.max_tokens, limits.max_cost, limits.tpm, endpoint.tpm))

    @asynccontextmanager
    async def attempt(self, size: int, *, is_trial: bool) -> AsyncIterator[Attempt]:
        """Waits for the turn of a request of this many bytes. The block sends it, and sets the attempt's response."""
        limiter, attempt, tokens = self._limiter, Attempt(size, is_trial), 0
        charged = await limiter.admit(size)
        limiter.used.requests += 1
        limiter.used.in_flight += 1
        try:
            yield attempt
        except Fault as fault:
            if fault.kind is Kind.TIMEOUT:
                # The server may well finish, and charge for, a request that we have given up.
                tokens = self._record(Usage(), limiter.estimator.input_tokens(size), limiter.estimator.output_tokens())
            raise
        else:
            tokens = self._record_response(attempt)
        finally:
            limiter.used.in_flight -= 1
            limiter.charge("tpm", tokens - charged)

    def _record_response(self, attempt: Attempt) -> int:
        if attempt.response is None:
            return 0
        reported, estimator = read_tokens(attempt.response), self._limiter.estimator
        if reported.input_tokens and reported.output_tokens:
            if not attempt.is_trial:
                estimator.learn(attempt.size, reported.input_tokens, reported.output_tokens)
            return self._record(reported, 0, 0)
        written = tokens_written(attempt.response.body)
        # Some servers fill the counts with zeros. An empty reply can be true, but no prompt is free.
        if reported.input_tokens and reported.output_tokens == 0:
            return self._record(reported, 0, 0)
        if written and self._tokens_matter:
            self._warnings.warn("does not report its tokens, so the limits count an estimate from the size of the text")
        return self._record(reported, estimator.input_tokens(attempt.size) if written else 0, written)

    def _record(self, reported: Usage, input_guess: int, output_guess: int) -> int:
        given, made = reported.input_tokens or input_guess, reported.output_tokens or output_guess
        used = self._limiter.used
        used.tokens += given + made
        used.estimated_tokens += given + made - (reported.input_tokens or 0) - (reported.output_tokens or 0)
        cost = self._endpoint.cost(Usage(input_tokens=given, output_tokens=made))
        if cost is None:
            used.unpriced_tokens += given + made
        else:
            used.cost += cost
        return given + made
