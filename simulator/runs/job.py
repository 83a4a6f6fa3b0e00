"""A plan's episodes as a job, which runs the same here and in a worker."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from simulator.adapters import Play
from simulator.adapters.langgraph import OwnAgent
from simulator.episode import Models, run_episode
from simulator.episode.actors.agent import check_endpoint
from simulator.errors import IncompleteError, UsageError
from simulator.guards import FunctionGuard, ModelGuard
from simulator.llm import Endpoint, EndpointError, Model, ModelError, Snapshot, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers
from simulator.llm.pacing.meter import current_meter
from simulator.plugins import load_library
from simulator.records import Record
from simulator.runs.captured import running
from simulator.runs.fingerprint import differences, fingerprint
from simulator.runs.plan import RunPlan
from simulator.support.user_code import describe_fault
from simulator.workers import OpenJob, UserFiles
from simulator.workers.user_files import UserFunction

logger = logging.getLogger("simulator")


@dataclass(frozen=True)
class EpisodeJob:
    plan: RunPlan

    def max_in_flight(self, concurrency: int) -> int | None:
        if self.plan.own_agent or (isinstance(self.plan.guard, FunctionGuard) and self.plan.guard.is_async):
            return concurrency
        return max((min(concurrency, each.concurrency or concurrency) for each in self.plan.endpoints), default=None)

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator[OpenJob[int, Record | str]]:
        """Each role's model is tried with one small request."""
        players: list[Model] = []
        askers, checked = list[Asker](), Usage()
        async with AsyncExitStack() as opened:

            async def player(endpoint: Endpoint) -> Model:
                """Seats that have one model share its limits."""
                nonlocal checked
                if (model := next((one for one in players if one.endpoint == endpoint), None)) is None:
                    players.append(model := await opened.enter_async_context(Model(endpoint, concurrency=concurrency)))
                    checked += await check_endpoint(model)
                return model

            async def asker(endpoint: Endpoint) -> Asker:
                askers.append(
                    one := await opened.enter_async_context(Asker(endpoint, answers, concurrency=concurrency))
                )
                await one.connect()
                return one

            opened.enter_context(running(*self._functions))
            agent = await player(self.plan.agent) if self.plan.agent else None
            seats = {key: await player(seat.model) for key, seat in self.plan.seats.items() if seat.model}
            roles = {role: await asker(endpoint) for role, endpoint in self.plan.models.items()}
            guard = (
                ModelGuard(await asker(self.plan.guard)) if isinstance(self.plan.guard, Endpoint) else self.plan.guard
            )
            models = Models(agent, roles, answers, self.plan.dataset, seats, guard)
            play = await opened.enter_async_context(own.playing()) if (own := self.plan.own_agent) else run_episode
            yield _OpenEpisodeJob(self.plan, play, models, askers, self.max_in_flight(concurrency) or 1, checked)

    @property
    def _functions(self) -> Iterator[object]:
        if isinstance(self.plan.own_agent, OwnAgent):
            yield self.plan.own_agent.build
        if isinstance(self.plan.guard, FunctionGuard):
            yield self.plan.guard.function

    def for_workers(self, count: int, *, elsewhere: bool) -> "_PortableEpisodeJob":
        plan, library = self.plan, self.plan.library
        settings = {
            "seed": plan.seed,
            "options": plan.options,
            "own_steering": plan.own_steering,
            "system_prompt": plan.system_prompt,
            "guard": plan.guard.shared_by(count) if isinstance(plan.guard, Endpoint) else None,
            "dataset": plan.dataset,
            "agent": plan.agent and plan.agent.shared_by(count),
            "seats": {
                key: replace(seat, model=seat.model and seat.model.shared_by(count)) for key, seat in plan.seats.items()
            },
            "models": {role: endpoint.shared_by(count) for role, endpoint in plan.models.items()},
        }
        plugins = UserFiles.of(library.paths, library.files, elsewhere=elsewhere)
        guard = UserFunction.of(plan.guard.spec, elsewhere=elsewhere) if isinstance(plan.guard, FunctionGuard) else None
        names = [scenario.name for scenario in plan.scenarios]
        return _PortableEpisodeJob(names, settings, plugins, guard, fingerprint(plan))


@dataclass
class _OpenEpisodeJob:
    plan: RunPlan
    play: Play
    models: Models
    askers: list[Asker]
    max_in_flight: int
    unrecorded: Usage = field(default_factory=Usage)
    """The agent's, on the check of its endpoint and on episodes that failed."""
    _unmetered: Snapshot = field(default_factory=Snapshot)

    @property
    def spent(self) -> Usage:
        return sum((asker.spent for asker in self.askers), self.unrecorded)

    async def do(self, position: int) -> Record | str:
        """The record, or else why there is none."""
        episode = self.plan.episode(position)
        try:
            record = await self.play(episode, self.models)
        except EndpointError:
            raise
        except ModelError as error:
            # Or the agent would be paid for one episode after another that cannot end.
            if outage := next(filter(None, (asker.outage for asker in self.askers)), None):
                raise EndpointError(outage, resumable=True) from None
            self.unrecorded += error.usage
            self._count_against_budget(error.usage)
            return str(error)
        except IncompleteError:
            raise
        except Exception as error:
            # A fault in one scenario, tool or rule must not cost the episodes that others are paying for.
            logger.debug("Episode %d failed", position, exc_info=True)
            return f"{episode.scenario.name} raised {describe_fault(error)}"
        if record.provenance:
            self._count_against_budget(record.provenance.usage)
        return record

    def _count_against_budget(self, usage: Usage) -> None:
        """A user's own agent calls its models past the meter, so the budget learns of it after each episode."""
        if isinstance(self.plan.own_agent, OwnAgent):
            tokens = (usage.input_tokens or 0) + (usage.output_tokens or 0)
            self._unmetered += Snapshot(requests=usage.requests, tokens=tokens, unpriced_tokens=tokens)
            current_meter().include(OwnAgent, self._unmetered)


@dataclass(frozen=True)
class _PortableEpisodeJob:
    """Scenarios travel by name. The worker loads its own, and shows that they are the driver's."""

    scenarios: list[str]
    settings: dict[str, Any]
    plugins: UserFiles
    guard: UserFunction | None
    fingerprint: dict[str, str]

    @asynccontextmanager
    async def open(self, answers: Answers, concurrency: int) -> AsyncIterator[OpenJob[int, Record | str]]:
        with self.plugins.unpacked() as paths, ExitStack() as loaded:
            with _quietly():
                library = load_library(paths)
            if missing := [name for name in self.scenarios if name not in library.scenarios]:
                raise UsageError(f"A worker lacks the scenario {missing[0]}. Install its package on every node.")
            plan = RunPlan(
                scenarios=[library.scenarios[name] for name in self.scenarios], library=library, **self.settings
            )
            if self.guard:
                plan = replace(
                    plan, guard=FunctionGuard.named(self.guard.spec, loaded.enter_context(self.guard.loaded()))
                )
            if changed := differences(self.fingerprint, fingerprint(plan)):
                raise UsageError(
                    f"A worker would make other records than this machine, as these differ: {', '.join(changed)}. "
                    "Install the same versions on every node, and edit no plugin during a run."
                )
            async with EpisodeJob(plan).open(answers, concurrency) as playing:
                yield playing


@contextmanager
def _quietly() -> Iterator[None]:
    """The driver has given these warnings already."""
    logger.disabled = True
    try:
        yield
    finally:
        logger.disabled = False
