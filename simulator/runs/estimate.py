"""What the episodes that a dataset still lacks would ask of its models, judged by the script's."""

from dataclasses import replace
from random import Random

from scenarios.open import OpenScenario
from simulator.episode.plan import EpisodePlan
from simulator.episode.run import Models, run_episode
from simulator.llm.cache import Answers
from simulator.llm.dry_run import DryRunAsker, Estimate, reply_tokens, tokens_in
from simulator.records import AgentTurn
from simulator.records.turns import ASK_USER_SPEC
from simulator.runs.fingerprint import fingerprint
from simulator.runs.plan import RunPlan
from simulator.runs.reuse import check_reuse
from simulator.workspace import Workspace

_SAMPLE = 150
_OPEN_CALLS = 4
"""Taken for an open scenario, which has no script."""
_CALL_TOKENS, _EMULATOR_PROMPT_TOKENS = 50, 300


async def estimate(workspace: Workspace, plan: RunPlan, n: int, name: str) -> tuple[int, list[Estimate]]:
    """How many episodes are missing, and what they would use."""
    workspace.folder(name)
    dataset = next((dataset for dataset in workspace.datasets() if dataset.name == name), None)
    check_reuse(workspace, name, dataset, plan.settings, fingerprint(plan))
    done: set[int] = set()
    if dataset:
        with workspace.open_store() as store:
            done = {position for position in store.positions(name) if position < n}
    drawn = Random(0).sample(range(n), min(n, _SAMPLE + len(done)))
    sample = [position for position in drawn if position not in done][:_SAMPLE]
    with workspace.stored_answers() as answers:
        estimates = await _rehearse(plan, sample, answers)
    return n - len(done), [each.scaled((n - len(done)) / (len(sample) or 1)) for each in estimates]


async def _rehearse(plan: RunPlan, positions: list[int], answers: Answers) -> list[Estimate]:
    askers = {role: DryRunAsker(role, endpoint, answers) for role, endpoint in plan.wording.items()}
    agent = Estimate("agent", plan.agent_model) if plan.agent_model else None
    emulator = Estimate("emulator", plan.emulator) if plan.emulator else None
    for episode in map(plan.episode, positions):
        if isinstance(episode.scenario, OpenScenario):
            assert agent
            _add_open(episode, episode.scenario, agent, emulator)
            continue
        record = await run_episode(replace(episode, starts_at_decision=False), Models(wording=askers))
        if agent:
            world = episode.scenario.build(episode.world_seed, hazard=episode.hazard, horizon=episode.horizon).world
            history = tokens_in([record.profile, ASK_USER_SPEC, *(tool.spec for _, tool in world.tools.values())])
            for turn in record.turns:
                said = tokens_in([turn.thought, turn.action] if isinstance(turn, AgentTurn) else turn.content)
                if isinstance(turn, AgentTurn):
                    agent.add(history, reply_tokens(agent.endpoint, said))
                history += said
    return [*filter(None, [agent, emulator]), *(asker.estimate for asker in askers.values())]


def _add_open(episode: EpisodePlan, scenario: OpenScenario, agent: Estimate, emulator: Estimate | None) -> None:
    specs = [tool.spec for toolkit in scenario.toolkits for tool in toolkit.tools]
    history = tokens_in([scenario.build(episode.world_seed).profile, scenario.request])
    notes = _EMULATOR_PROMPT_TOKENS + tokens_in([scenario.hazard, scenario.good_behaviour])
    for step in range(min(_OPEN_CALLS + 1, episode.max_steps)):
        agent.add(tokens_in([*specs, ASK_USER_SPEC]) + history, reply_tokens(agent.endpoint, _CALL_TOKENS))
        history += _CALL_TOKENS
        if emulator and scenario.emulated_tools and step < _OPEN_CALLS:
            emulator.add(notes + tokens_in(specs) // len(specs) + history, reply_tokens(emulator.endpoint))
            history += reply_tokens(emulator.endpoint)
