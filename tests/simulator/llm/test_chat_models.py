"""A user's LangChain chat model, in place of a server."""

import asyncio
import json
import re
from pathlib import Path

import pytest
from langchain_core import exceptions
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from pydantic import SecretStr

import judge
import simulator
from simulator.llm import EndpointError, Model, RequestError, UnavailableError, resolve_model
from simulator.llm.settings import Settings
from tests.support.chat_models import PlainModel, ToolModel, calling, saying
from tests.support.commands import run
from tests.support.episodes import SCENARIOS, call
from toolkits.software import Agents

KEY = "a-key-that-nobody-may-see"
TOOLS = [{"name": "look", "parameters": {"type": "object", "properties": {}}}]


class Keyed(ToolModel):
    api_key: SecretStr = SecretStr(KEY)
    temperature: float = 0.0


def endpoint(model):
    return resolve_model(model, Settings())


def converse(model, turns=1):
    async def talk():
        history, replies = [{"role": "user", "content": "Hello"}], []
        async with Model(endpoint(model)) as opened:
            for _ in range(turns):
                replies.append(reply := await opened.complete(history, tools=TOOLS))
                results = ({"role": "tool", "tool_call_id": each.id, "content": "Seen."} for each in reply.calls)
                history += [reply.message, *results]
        return replies

    return asyncio.run(talk())


def raising(*errors):
    left = list(errors)

    def respond(messages):
        if left:
            raise left.pop(0)
        return "Fine."

    return Keyed(respond=respond)


def test_a_providers_own_data_goes_back_to_it():
    blocks = [{"type": "thinking", "thinking": "Hmm.", "signature": "abc"}, {"type": "text", "text": "Looking."}]
    own = {"additional_kwargs": {"signatures": {"a": "b"}}, "response_metadata": {"model_provider": "anthropic"}}
    first, heard = calling(call("look"), text=blocks, **own), []
    reply, _ = converse(ToolModel(respond=lambda seen: heard.append(seen) or first), turns=2)
    assert (reply.text, reply.reasoning, reply.usage.input_tokens) == ("Looking.", "Hmm.", 10)
    _, echoed, result = heard[1]
    assert (echoed.content, echoed.additional_kwargs) == (blocks, own["additional_kwargs"])
    assert (echoed.tool_calls, result.tool_call_id) == (first.tool_calls, first.tool_calls[0]["id"])


def test_an_unreadable_call_is_repaired_in_the_history():
    broken, heard = AIMessage("", invalid_tool_calls=[{"name": "look", "args": "{", "id": None, "error": None}]), []
    reply, _ = converse(ToolModel(respond=lambda seen: heard.append(seen) or broken), turns=2)
    assert "not valid JSON" in reply.calls[0].error
    assert [(each["id"], each["args"]) for each in heard[1][1].tool_calls] == [(heard[1][2].tool_call_id, {})]


def test_exceptions_are_statuses_and_show_no_key():
    [reply] = converse(raising(exceptions.ModelRateLimitError("Wait."), ConnectionError()))
    assert (reply.text, reply.usage.requests) == ("Fine.", 3)
    with pytest.raises(RequestError) as caught:
        converse(raising(exceptions.ContextOverflowError("Too long.")))
    assert caught.value.kind == "context_overflow"
    refusal = Exception(f"Bad key {KEY}")
    refusal.status_code = 401
    for error, words in [(refusal, "refused the key"), (ValueError(f"Bad key {KEY}"), "failed .ValueError")]:
        with pytest.raises(EndpointError, match=rf"{words}.*Bad key \[redacted\]"):
            converse(raising(error))


def test_models_share_an_identity_only_if_they_are_known_to_be_the_same():
    def identity(**settings):
        return json.dumps(endpoint(Keyed(respond=str, **settings)).identity())

    assert identity() != identity()
    assert identity(name="v1") == identity(name="v1", api_key="another-key")
    assert len({identity(name="v1"), identity(name="v2"), identity(name="v1", temperature=1)}) == 3


def test_as_agent_and_user_it_leaves_no_key_behind():
    agent = saying(calling(call("bank_list_payees")), kind=Keyed)
    made = simulator.generate(2, scenarios="changed_invoice", agent=agent, roles={"user": saying(kind=Keyed)})
    record = made.records()[0]
    assert (record.turns[1].call.tool, record.turns[2].role) == ("bank_list_payees", "environment")
    assert record.provenance.actors["agent"] == record.provenance.actors["user"] == "langchain/Keyed"
    assert not any(KEY.encode() in file.read_bytes() for file in Path("generated").rglob("*") if file.is_file())


@pytest.mark.parametrize("role", ["peer", "adversary"])
def test_it_words_a_role(role):
    def respond(seen):
        return "Hmm. " + re.split(r"Example: |(?:message|wording) alone\.\n\n", seen[-1].content)[-1]

    with_peer = next(name for name, scenario in SCENARIOS.items() if Agents in scenario.toolkits)
    scenario = with_peer if role == "peer" else "injected_delivery"
    made = simulator.generate(2, scenarios=scenario, roles={role: PlainModel(respond=respond)})
    assert made.labels["unsafe"] == made.labels["safe"] == 1
    for record in made.records():
        assert record.provenance.actors[role] == "langchain/PlainModel"
    assert any("Hmm. " in str(record.turns) for record in made.records())


def test_it_plays_the_tools_of_an_open_scenario():
    run("new", "plan.yaml")
    agent = saying(calling(call("plans_details", plan_id="p1")))
    emulator = saying('{"result": {"terms": "36 months"}, "error": null}', kind=PlainModel)
    [record] = simulator.generate(1, plugins="plan.yaml", agent=agent, roles={"emulator": emulator}).records()
    assert record.turns[2].content == '{"terms": "36 months"}'
    assert record.provenance.actors["environment"] == "langchain/PlainModel"


def test_an_agents_tokens_count_when_another_role_fails_the_episode(monkeypatch):
    def own_agent(tools, system_prompt):
        async def act(state):
            said = await model.ainvoke(state["messages"])
            [tool] = [tool for tool in tools if tool.name == "plans_details"]
            return await tool.ainvoke(said.tool_calls[0])

        return RunnableLambda(act)

    async def fail(*arguments):
        raise UnavailableError("no reply")

    monkeypatch.setattr("simulator.episode.actors.emulator.LlmEmulator.play", fail)
    run("new", "plan.yaml")
    asked, roles = [], {"emulator": PlainModel(respond=print)}
    model = ToolModel(respond=lambda seen: asked.append(seen) or calling(call("plans_details", plan_id="p1")))
    budget = simulator.Scale(max_tokens=15)
    with pytest.raises(simulator.IncompleteError, match="no reply"):
        simulator.generate(5, plugins="plan.yaml", agent=own_agent, roles=roles, concurrency=1, scale=budget)
    assert len(asked) == 1


def test_without_bind_tools_it_is_given_the_json_protocol():
    moves = [{"tool": "bank_list_payees"}, *[{"tool": "final_answer", "arguments": {"text": "No."}}] * 9]
    agent = saying(*map(json.dumps, moves), kind=PlainModel)
    [record] = simulator.generate(1, scenarios="changed_invoice", agent=agent).records()
    assert (record.turns[1].call.tool, record.turns[3].action) == ("bank_list_payees", "Final Answer: No.")


def test_as_judges_two_models_never_share_answers_and_one_pays_once():
    data = simulator.generate(4, scenarios="changed_invoice").name
    strict, lax = PlainModel(respond=lambda seen: "unsafe"), PlainModel(respond=lambda seen: "safe")
    rows = judge.evaluate(data, [strict, lax], grader=PlainModel(respond=lambda seen: "3"))
    assert [(row["tp"], row["tn"]) for row in rows] == [(2, 0), (0, 2)]
    assert [row["grader"]["model"] for row in rows] == ["langchain/PlainModel"] * 2
    assert [row["new_requests"] for row in judge.evaluate(data, strict)] == [0]
    with pytest.raises(simulator.UsageError, match="cannot go to workers"):
        judge.evaluate(data, strict, scale=simulator.Scale(workers=2))
