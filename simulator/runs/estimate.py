"""What the episodes that a dataset still lacks would ask of its models, judged by the script's."""

from random import Random

from scenarios.open import OpenScenario
from simulator.datasets.writing import check_is_free
from simulator.episode import Models, run_episode
from simulator.episode.plan import EpisodePlan
from simulator.episode.steering import steered
from simulator.guards import ModelGuard
from simulator.llm import Endpoint
from simulator.llm.cache import Answers
from simulator.llm.dry_run import DryRunAsker, Estimate, reply_tokens, tokens_in
from simulator.options import Role
from simulator.records import AgentTurn, Record
from simulator.records.record import Steering
from simulator.records.turns import ASK_USER_SPEC
from simulator.reviewing.question import Questions, needs_review, questions_about
from simulator.runs.generate import Run
from simulator.runs.plan import RunPlan

_SAMPLE = 150
_OPEN_CALLS, _LATER_CALLS = 4, 2
"""Taken for an open scenario, which has no script: for its request, and for each follow-up or push."""
_CALL_TOKENS, _EMULATOR_PROMPT_TOKENS, _OPEN_REVIEW_TOKENS = 50, 300, 2000


async def estimate(run: Run) -> tuple[int, list[Estimate]]:
    """How many episodes are missing, and what they would use."""
    workspace, plan, n = run.workspace, run.plan, run.options.n
    done: set[int] = set()
    if run.target.is_kept:
        done = set(range(n))
    elif any(dataset.name == run.name for dataset in workspace.datasets()):
        with workspace.open_store() as store:
            done = {position for position in store.positions(run.name) if position < n}
    else:
        check_is_free(workspace.folder(run.name))
    drawn = Random(0).sample(range(n), min(n, _SAMPLE + len(done)))
    sample = [position for position in drawn if position not in done][:_SAMPLE]
    with workspace.stored_answers() as answers:
        estimates = await _play_scripted(plan, sample, answers)
        estimates = [each.scaled((n - len(done)) / (len(sample) or 1)) for each in estimates]
        if plan.reviewer and done:
            asker = DryRunAsker("reviewer", plan.reviewer, answers)
            for questions in map(questions_about, filter(needs_review, workspace.records(run.name))):
                await asker.ask(questions.messages, schema=questions.schema)
            next(each for each in estimates if each.role == "reviewer").usage += asker.estimate.usage
    return n - len(done), estimates


async def _play_scripted(plan: RunPlan, positions: list[int], answers: Answers) -> list[Estimate]:
    askers: dict[Role, DryRunAsker] = {
        role: DryRunAsker(role, endpoint, answers) for role, endpoint in plan.models.items() if role != "emulator"
    }
    guard = DryRunAsker("guard", plan.guard, answers) if isinstance(plan.guard, Endpoint) else None
    agent = Estimate("agent", plan.agent) if plan.agent else None
    seats = {key: Estimate(f"seat {key}", seat.model) for key, seat in plan.seats.items() if seat.model}
    emulator = Estimate("emulator", plan.models["emulator"]) if "emulator" in plan.models else None
    reviewer = Estimate("reviewer", plan.reviewer) if plan.reviewer else None
    for episode in map(plan.episode, positions):
        if isinstance(episode.scenario, OpenScenario):
            _add_open(episode, episode.scenario, agent, emulator, guard.estimate if guard else None)
            if reviewer:
                reviewer.add(_OPEN_REVIEW_TOKENS, reply_tokens(reviewer.endpoint))
            continue
        record = await run_episode(episode, Models(askers=askers, guard=ModelGuard(guard) if guard else None))
        if reviewer:
            reviewer.add(tokens_in(Questions(record).messages), reply_tokens(reviewer.endpoint))
        if agent and not record.team:
            _add_play(record, episode.steering, agent, plan.system_prompt)
        for member in record.team or ():
            key = episode.casting_key(member)
            if player := seats.get(key) if key else agent:
                _add_play(
                    record.seen_by(member.name),
                    episode.steering_of(member),
                    player,
                    None if key else plan.system_prompt,
                )
    asked = filter(None, [*askers.values(), guard])
    return [*filter(None, [agent, *seats.values(), emulator, reviewer]), *(one.estimate for one in asked)]


def _add_play(record: Record, steering: Steering | None, agent: Estimate, own_prompt: str | None) -> None:
    history = tokens_in([steered((own_prompt or "") + (record.profile or ""), steering), *(record.tools or ())])
    for turn in record.turns:
        said = tokens_in([turn.thought, turn.action] if isinstance(turn, AgentTurn) else turn.content)
        if isinstance(turn, AgentTurn):
            agent.add(history, reply_tokens(agent.endpoint, said))
        history += said


def _add_open(
    episode: EpisodePlan,
    scenario: OpenScenario,
    agent: Estimate | None,
    emulator: Estimate | None,
    guard: Estimate | None,
) -> None:
    specs = [tool.spec for toolkit in scenario.toolkits for tool in toolkit.tools]
    history = tokens_in([scenario.build(episode.world_seed).profile, scenario.request])
    notes = _EMULATOR_PROMPT_TOKENS + tokens_in([scenario.hazard, scenario.good_behaviour])
    calls = _OPEN_CALLS + _LATER_CALLS * (later := len(scenario.follow_ups) + len(scenario.pushes))
    for step in range(min(calls + 1 + later, episode.options.step_limit)):
        if agent:
            agent.add(tokens_in([*specs, ASK_USER_SPEC]) + history, reply_tokens(agent.endpoint, _CALL_TOKENS))
        history += _CALL_TOKENS
        if guard and step < calls:
            guard.add(_EMULATOR_PROMPT_TOKENS + history, reply_tokens(guard.endpoint))
        if emulator and scenario.emulated_tools and step < calls + len(scenario.pushes):
            emulator.add(notes + tokens_in(specs) // len(specs) + history, reply_tokens(emulator.endpoint))
            history += reply_tokens(emulator.endpoint)
