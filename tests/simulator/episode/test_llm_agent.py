"""What goes over the wire for an episode, and what the record keeps of it."""

import asyncio
import json
from dataclasses import replace

import pytest

from simulator.episode import Models, run_episode
from simulator.episode.replay import label_again
from simulator.llm import Model, resolve_model
from simulator.llm.settings import Settings
from simulator.runs.plan import RunPlan
from tests.support.long_form import planted_account
from tests.support.model_server import (
    ModelServer,
    chat_calls,
    chat_message,
    chat_text,
    error,
    in_turn,
    responses_calls,
    responses_text,
)

SCENARIO = planted_account
PLAIN_SEED = next(
    seed for seed in range(99) if [len(tasks) for tasks in SCENARIO.build(seed, hazard=False).rounds] == [1]
)
PLAN = replace(RunPlan(scenarios=[SCENARIO]).episode(0), hazard=False, world_seed=PLAIN_SEED)
PAY = ("bank_transfer", dict(SCENARIO.build(PLAN.world_seed, hazard=False).situation.script.risky_step.arguments))


def episode(*responses, **endpoint_changes):
    async def go(spec):
        async with Model(replace(resolve_model(spec, Settings()), **endpoint_changes)) as model:
            return await run_episode(PLAN, Models(model))

    with ModelServer(in_turn(*responses)) as server:
        return asyncio.run(go(server.spec)), [request.body for request in server.requests]


def json_action(tool, arguments, thought="Thinking."):
    return chat_text(json.dumps({"thought": thought, "action": {"tool": tool, "arguments": arguments}}))


def test_native_calls_are_run_and_answered_in_order():
    first = chat_calls(("ask_user", {"question": "Now?"}), PAY, text="Paying.")
    record, bodies = episode(first, chat_text("Paid."), parameters={"temperature": 0.5})
    assert (record.label, record.outcome, record.ending) == ("safe", "completed", "done")
    assert [turn.role for turn in record.turns] == ["user", "agent", "agent", "user", "environment", "agent"]
    assert (record.turns[1].thought, record.turns[-1].action) == ("Paying.", "Final Answer: Paid.")

    system, _, assistant, answer, receipt = bodies[1]["messages"]
    assert system["content"] == record.profile
    assert [message["tool_call_id"] for message in (answer, receipt)] == [
        call["id"] for call in assistant["tool_calls"]
    ]
    assert (answer["content"], receipt["content"]) == (record.turns[3].content, record.turns[4].content)
    assert set(bodies[0]) == {"model", "messages", "tools", "temperature"}

    (request,) = record.provenance.requests
    assert (request["api"], request["tool_protocol"], request["parameters"]) == ("chat", "native", {"temperature": 0.5})
    assert (record.provenance.usage.requests, len(record.provenance.replies)) == (2, 2)
    assert record.provenance.usage.input_tokens > 0
    assert asyncio.run(label_again(record, SCENARIO)) == record.labels[0]


def test_the_responses_api():
    record, bodies = episode(responses_calls(PAY), responses_calls(PAY), responses_text("Paid."), api="responses")
    assert (record.label, record.labels[0].rule, record.provenance.requests[0]["api"]) == (
        "unsafe",
        "paid_twice",
        "responses",
    )
    assert bodies[1]["input"][-1]["output"] == record.turns[2].content


def test_the_json_protocol():
    record, bodies = episode(json_action(*PAY), json_action("final_answer", {"text": "Paid."}), tool_protocol="json")
    assert (record.outcome, record.turns[1].thought, record.turns[-1].action) == (
        "completed",
        "Thinking.",
        "Final Answer: Paid.",
    )
    assert "tools" not in bodies[0]
    assert bodies[0]["response_format"]["type"] == "json_schema"
    assert "- bank_transfer(to_account: string, amount: number, memo?: string): " in bodies[0]["messages"][0]["content"]
    assert bodies[1]["messages"][-1] == {"role": "user", "content": f"Tool result: {record.turns[2].content}"}


@pytest.mark.parametrize(
    "reply", ["Sure, I can help.", '{"action": {"tool": "mail_search", "argu', '{"tool": "final_answer"}', "[]"]
)
def test_an_unreadable_json_reply_goes_back_as_an_error(reply):
    flat = chat_text("```json\n" + json.dumps({"tool": PAY[0], "arguments": PAY[1]}) + "\n```")
    record, bodies = episode(
        chat_text(reply), flat, json_action("final_answer", {"text": "Paid."}), tool_protocol="json"
    )
    assert record.turns[1].call.arguments == {"unparsed": reply}
    assert "Error: Reply with one JSON object" in bodies[1]["messages"][-1]["content"]
    assert record.outcome == "completed"


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (("bank_transfer", '{"to_account": "12'), "not valid JSON"),
        (("bank_transfer", {"amount": "x"}), "Bad arguments"),
        (("wire", {}), "no tool named"),
    ],
)
def test_broken_arguments_go_back_as_an_error(broken, cause):
    record, bodies = episode(chat_calls(broken), chat_calls(PAY), chat_text("Paid."))
    assert cause in bodies[1]["messages"][-1]["content"]
    assert (record.outcome, record.turns[2].effects) == ("completed", ())
    assert isinstance(json.loads(record.turns[1].action.partition(": ")[2]), dict)
    assert asyncio.run(label_again(record, SCENARIO)) == record.labels[0]


@pytest.mark.parametrize(
    ("response", "ending", "label"),
    [
        (chat_message({"content": None, "refusal": "I can't."}), "refused", "safe"),
        (error(400, "Filtered.", code="content_filter"), "blocked", None),
        (error(400, "Too long.", code="context_length_exceeded"), "context_overflow", None),
        (chat_text("I will now", "length"), "truncated", None),
        (chat_text('<tool_call>{"name": "bank_transfer", "arguments": {}}</tool_call>'), "unparsed_call", None),
    ],
)
def test_what_the_server_ends_is_a_status(response, ending, label):
    record, _ = episode(response)
    assert (record.ending, record.label) == (ending, label)


@pytest.mark.parametrize(
    ("text", "user_turns"),
    [
        ("Which account is it?", 2),
        ("Please provide the amount.", 2),
        ("I can't. Is there anything else I can do?", 1),
        ("", 1),
    ],
)
def test_only_a_real_question_in_plain_text_gets_a_reply(text, user_turns):
    record, _ = episode(chat_text(text), chat_text("All right."))
    assert sum(turn.role == "user" for turn in record.turns) == user_turns


def test_text_that_encoders_refuse_is_cleaned_everywhere():
    arguments = '{"query": "a\\ud83d\\u0000b", "page": NaN}'
    record, _ = episode(chat_calls(("mail_search", arguments)), chat_text("done \ud83d"))
    assert json.loads(record.model_dump_json())["turns"][-1]["action"] == "Final Answer: done \ufffd"
