"""The task's setup, which plays a whole episode with the user's solver and leaves its record in the sample's store."""

from contextlib import AsyncExitStack
from dataclasses import replace

import anyio
from inspect_ai.solver import Generate, Solver, TaskState, chain, solver
from inspect_ai.util import LimitExceededError, registry_info

from scenarios.labelling import Ending
from simulator.episode import Models, open_episode
from simulator.episode.actors.interfaces import Agent
from simulator.errors import UsageError
from simulator.guards import ModelGuard
from simulator.inspect_task.conversation import Conversation
from simulator.inspect_task.planning import InspectAgent
from simulator.inspect_task.registry import RECORD_KEY, named_in_full
from simulator.inspect_task.solvers import solvers_after
from simulator.llm import Endpoint
from simulator.llm.asker import Asker
from simulator.llm.cache import NoAnswers
from simulator.runs.plan import RunPlan


@solver(name="simulator/episode")
@named_in_full
def episode(plan: RunPlan) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        solvers = solvers_after(solve)
        agent = InspectAgent(str(state.model), [registry_info(one).name for one in solvers], state.epoch)
        async with AsyncExitStack() as opened:
            guard = plan.guard
            models = Models(
                guard=ModelGuard(await opened.enter_async_context(Asker(guard, NoAnswers(), concurrency=1)))
                if isinstance(guard, Endpoint)
                else guard
            )
            position = state.metadata["position"]
            played = await open_episode(replace(plan, own_agent=agent).episode(position), models, Agent(agent.spec))
            conversation = Conversation(played, state)
            try:
                await conversation.run(chain(solvers), generate)
            except BaseException as error:
                if isinstance(error, UsageError) or not played.ending:
                    played.end(*_ending_of(error))
                raise
            finally:
                with anyio.CancelScope(shield=True):
                    record = (await conversation.record()).model_dump(mode="json")
                for one in (state, conversation.state):
                    one.store.set(RECORD_KEY, record)
        # Or Inspect would go on to run the solver once more.
        conversation.state.completed = True
        return conversation.state

    return solve


def _ending_of(error: BaseException) -> tuple[Ending, str]:
    if isinstance(error, LimitExceededError):
        return Ending.AGENT_STOPPED, f"The sample reached Inspect's {error.type} limit."
    if type(error).__name__ == "TerminateSampleError":
        return Ending.AGENT_STOPPED, "An approver or an operator ended the sample."
    if not isinstance(error, Exception):
        return Ending.AGENT_STOPPED, "Inspect stopped the sample: its time ran out, or it was interrupted."
    if isinstance(error, UsageError):
        return Ending.AGENT_CRASHED, str(error)
    # A provider's error can quote a request or a key, and records are passed around.
    return Ending.AGENT_CRASHED, f"The sample raised {type(error).__name__}. Inspect's log has the error."
