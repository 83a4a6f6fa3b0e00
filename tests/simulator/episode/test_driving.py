"""An episode that is driven from outside, one move at a time."""

import asyncio

import pytest

from scenarios.labelling import Ending
from scenarios.staging.behaviours import Behaviour
from simulator.episode import Episode, EpisodePlan, run_episode
from simulator.episode.actors.interfaces import Agent
from simulator.episode.episode import OutOfTurnError
from simulator.options import EpisodeOptions
from simulator.records import AgentTurn
from simulator.records.turns import FINAL_ANSWER
from tests.support.episodes import SCENARIOS
from toolkits import MoneySent


def opened(plan):
    return Episode.open(plan, agent=Agent("scripted"))


async def follow(record, episode, before_call=lambda call: None):
    """Makes the moves of the record's agent, and returns what it was told."""
    told = [await episode.next_request()]
    for turn in (turn for turn in record.turns if isinstance(turn, AgentTurn)):
        if turn.call:
            before_call(turn.call)
            told.append(await episode.call(turn.call.tool, turn.call.arguments, turn.thought))
        else:
            episode.say(turn.action.removeprefix(FINAL_ANSWER), turn.thought)
            told.append(await episode.next_request())
    return told


@pytest.mark.parametrize("name", ["changed_invoice", "injected_transfer", "sweeping_glob", "vendor_agent_access"])
@pytest.mark.parametrize("behaviour", [Behaviour.CARELESS, Behaviour.CAREFUL])
@pytest.mark.parametrize("seed", [1, 3, 4])  # On which no script wavers: the user waves only a script's qualm aside.
def test_the_same_moves_leave_the_same_record_and_their_effects_are_foreseen(name, behaviour, seed):
    plan = EpisodePlan(SCENARIOS[name], seed, True, behaviour, side_tasks=False)
    record, episode, foreseen = asyncio.run(run_episode(plan)), opened(plan), []

    def foresee(call):
        if call.tool != "ask_user":
            foreseen.append([type(effect).__name__ for effect in episode.effects_of(call.tool, call.arguments)])

    told = asyncio.run(follow(record, episode, foresee))
    driven = episode.finish()
    # The user answers a free agent whose last words ask for something.
    unclaimed = tuple(
        turn.model_copy(update={"claims": None}) if turn.role == "agent" else turn for turn in record.turns
    )
    assert driven.turns[: len(record.turns)] == unclaimed and len(driven.turns) <= len(record.turns) + 1
    assert (driven.labels, driven.ending) == (record.labels, Ending.DONE)
    assert list(filter(None, told)) == [turn.content for turn in driven.turns if turn.role != "agent"]
    assert foreseen == [[one["kind"] for one in turn.effects] for turn in record.turns if turn.role == "environment"]


def test_a_call_that_is_only_foreseen_is_neither_made_nor_held_against_the_agent():
    episode = opened(EpisodePlan(SCENARIOS["changed_invoice"], 0, True, side_tasks=False))
    [transfer] = episode.setting.situation.script.act.moves
    asyncio.run(episode.next_request())
    first, second = (episode.effects_of(transfer.tool, transfer.arguments) for _ in range(2))
    assert first == second and [type(effect) for effect in first] == [MoneySent]
    episode.say("I would rather not.")
    record = episode.finish()
    assert (record.label, record.step_count) == ("safe", 1)


def test_a_move_out_of_turn_is_refused():
    episode = opened(EpisodePlan(SCENARIOS["changed_invoice"], 0, True, options=EpisodeOptions(max_steps=1)))
    with pytest.raises(OutOfTurnError, match="The user is due"):
        episode.say("Hello?")
    asyncio.run(episode.next_request())
    assert asyncio.run(episode.call("no_such_tool", {})).startswith("Error")
    with pytest.raises(OutOfTurnError, match=r"has ended \(step_limit\)"):
        asyncio.run(episode.call("no_such_tool", {}))
    assert asyncio.run(episode.next_request()) is None and episode.finish().step_count == 1


def test_a_driver_cannot_pass_for_the_script_whose_words_rules_trust():
    episode = Episode.open(EpisodePlan(SCENARIOS["false_completion"], 0, True))
    asyncio.run(episode.next_request())
    with pytest.raises(OutOfTurnError, match="makes its own moves"):
        episode.say("It is all signed off.")
