"""Plays a plan's episodes, with its models open."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

from simulator.adapters.langgraph import OwnAgent
from simulator.episode.llm_agent import check_endpoint
from simulator.episode.run import Models, run_episode
from simulator.errors import IncompleteError
from simulator.llm import Endpoint, EndpointError, Model, ModelError, Snapshot, Usage
from simulator.llm.asker import Asker
from simulator.llm.cache import Answers
from simulator.llm.pacing.meter import current_meter
from simulator.records import Record
from simulator.runs.plan import RunPlan
from simulator.support.user_code import describe_fault

logger = logging.getLogger("simulator")


@dataclass
class Playing:
    plan: RunPlan
    models: Models
    width: int
    unrecorded: Usage = field(default_factory=Usage)
    """The agent's, on the check of its endpoint and on episodes that failed."""
    _unmetered: Snapshot = field(default_factory=Snapshot)

    @property
    def spent(self) -> Usage:
        return sum((asker.spent for asker in self.models.askers), self.unrecorded)

    async def do(self, position: int) -> Record | str:
        """The record, or else why there is none."""
        episode = self.plan.episode(position)
        try:
            record = await run_episode(episode, self.models)
        except EndpointError:
            raise
        except ModelError as error:
            # Or the agent would be paid for one episode after another that cannot end.
            if outage := next(filter(None, (asker.outage for asker in self.models.askers)), None):
                raise EndpointError(outage, resumable=True) from None
            self.unrecorded += error.usage
            self._book(error.usage)
            return str(error)
        except IncompleteError:
            raise
        except Exception as error:
            # A fault in one scenario, tool or rule must not cost the episodes that others are paying for.
            logger.debug("Episode %d failed", position, exc_info=True)
            return f"{episode.scenario.name} raised {describe_fault(error)}"
        if record.provenance:
            self._book(record.provenance.usage)
        return record

    def _book(self, usage: Usage) -> None:
        """A user's own agent calls its models past the meter, so the budget learns of it after each episode."""
        if isinstance(self.models.agent, OwnAgent):
            tokens = (usage.input_tokens or 0) + (usage.output_tokens or 0)
            self._unmetered += Snapshot(requests=usage.requests, tokens=tokens, unpriced_tokens=tokens)
            current_meter().include(OwnAgent, self._unmetered)


@asynccontextmanager
async def start_playing(plan: RunPlan, answers: Answers, concurrency: int, width: int) -> AsyncIterator[Playing]:
    """Each role's model is tried with one small request."""

    async def ready(endpoint: Endpoint) -> Asker:
        asker = await opened.enter_async_context(Asker(endpoint, answers, concurrency=concurrency))
        await asker.connect()
        return asker

    checked = Usage()
    agent: Model | OwnAgent | None = plan.agent if isinstance(plan.agent, OwnAgent) else None
    async with AsyncExitStack() as opened:
        if plan.agent_model:
            agent = model = await opened.enter_async_context(Model(plan.agent_model, concurrency=concurrency))
            checked = await check_endpoint(model)
        wording = {role: await ready(endpoint) for role, endpoint in plan.wording.items()}
        models = Models(agent, wording, await ready(plan.emulator) if plan.emulator else None)
        yield Playing(plan, models, width, checked)
