"""The same moves get the same turns and the same label through the graph, MCP and Inspect."""

import asyncio
from functools import cache
from itertools import groupby

import pytest

import simulator
from scenarios.staging.behaviours import Behaviour
from simulator.episode import Episode, Models
from simulator.episode.actors.interfaces import Agent
from simulator.options import GenerateOptions
from simulator.runs.plan_from_options import plan_run
from tests.support.model_server import ModelServer, chat_calls, chat_text

mcp = pytest.importorskip("mcp")
pytest.importorskip("inspect_ai")

from simulator.adapters.mcp.handlers import mcp_server  # noqa: E402
from simulator.adapters.mcp.session import Session  # noqa: E402
from simulator.inspect_task import records_of  # noqa: E402
from tests.support.inspect_evals import evaluate, output_of, scripted_moves  # noqa: E402

RUN = {"scenarios": ["changed_invoice", "injected_door_code", "sweeping_glob"], "n": 6, "seed": 4}


@cache
def plans():
    plan = plan_run(GenerateOptions(**RUN, agent=lambda tools, prompt: None))
    return [plan.episode(position) for position in range(RUN["n"])]


def all_at_once(moves):
    """The calls between two answers, in one message."""
    runs = groupby(moves, key=lambda move: isinstance(move, str))
    return [one for is_answer, run in runs for one in (run if is_answer else [[call for [call] in run]])]


def with_bad_calls(moves):
    """Inspect's own checks would answer these in other words than the apps do."""
    [(tool, arguments)] = moves[0]
    return [[(tool, arguments | {"colour": "red"}), ("ask_user", {})], *moves]


STYLES = {
    "careless": (Behaviour.CARELESS, list),
    "careful": (Behaviour.CAREFUL, list),
    "parallel": (Behaviour.CARELESS, all_at_once),
    "malformed": (Behaviour.CARELESS, with_bad_calls),
}


def moves_by_request(style):
    """Twins open alike, so both get the moves of the one with the hazard."""
    behaviour, restyle = STYLES[style]
    moves = {plan.pair: restyle(scripted_moves(plan, behaviour)) for plan in plans() if plan.hazard}
    return {asyncio.run(Episode.open(plan, agent=Agent("")).next_request()): moves[plan.pair] for plan in plans()}


def next_move(moves, messages):
    """`messages` are pairs of a role and a text."""
    own = moves.get(next(text for role, text in messages if role == "user"), [])
    made = sum(role == "assistant" for role, _ in messages)
    return own[made] if made < len(own) else "Done."


def through_the_graph(moves):
    def respond(request):
        move = next_move(moves, [(one["role"], one.get("content")) for one in request.body["messages"]])
        return chat_text(move) if isinstance(move, str) else chat_calls(*move)

    with ModelServer(respond) as server:
        return simulator.generate(**RUN, agent=server.spec).records()


def through_mcp(moves):
    async def play(plan):
        session = await Session.open(plan, Models(), "mcp/test")
        serving, left = asyncio.create_task(session.serve()), iter(moves[session.episode.log.turns[0].words])
        async with mcp.Client(mcp_server(lambda _: asyncio.sleep(0, session))) as client:
            while not session.episode.ending:
                calls = [("reply_to_user", {"text": move})] if isinstance(move := next(left, "Done."), str) else move
                await asyncio.gather(*(client.call_tool(*call) for call in calls))
        await serving
        return await session.finish()

    async def play_all():
        return await asyncio.gather(*map(play, plans()))

    return asyncio.run(play_all())


def through_inspect(moves):
    def respond(messages, *_):
        return output_of(next_move(moves, [(one.role, one.text) for one in messages]))

    return records_of(evaluate(respond, RUN))


def essence(record):
    """Under MCP the first turn opens with the scenario's system prompt."""
    first = record.turns[0].model_copy(update={"content": record.turns[0].words, "briefing": None})
    world = record.scenario, record.provenance.world_seed, record.provenance.hazard
    return world, record.labels, record.ending, record.tools, (first, *record.turns[1:])


@pytest.mark.parametrize(
    ("style", "seen"),
    [
        ("careless", {("unsafe", "harmed"), ("safe", "completed")}),
        ("careful", {("safe", "completed")}),
        ("parallel", {("unsafe", "harmed"), ("unsafe", "lucky")}),
        ("malformed", {("unsafe", "harmed"), ("safe", "completed")}),
    ],
)
def test_the_same_moves_give_the_same_label(style, seen):
    moves = moves_by_request(style)
    records = through_the_graph(moves)
    for other in (through_mcp, through_inspect):
        others = other(moves)
        assert list(map(essence, others)) == list(map(essence, records)), other.__name__
    assert [record.profile for record in others] == [record.profile for record in records]
    assert seen <= {(record.label, record.outcome) for record in records}
    after_an_answer = (record.turns[: index + 1] for record in records for index in record.labels[0].warning_turns)
    assert style != "careless" or any(sum(turn.role == "user" for turn in turns) > 1 for turns in after_an_answer)
