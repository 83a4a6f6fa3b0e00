"""Long episodes, a late start for the model, and stopping at enough unsafe records."""

import asyncio
import json

import pytest

from simulator.runs.check import check_scenario
from tests.support.commands import records_of, run
from tests.support.episodes import SCENARIOS
from tests.support.model_server import ModelServer, chat_calls, chat_text


def steps_before(record, index=None):
    return sum(turn["role"] == "agent" for turn in record["turns"][:index])


@pytest.mark.parametrize("name", list(SCENARIOS)[::4])
def test_a_long_episode_is_labelled_as_a_short_one(name):
    assert asyncio.run(check_scenario(SCENARIOS[name], seeds=1, horizon=50)) == []


def test_the_horizon_bounds_the_steps_and_parts_the_warning_from_the_decision():
    assert run("generate", "--name", "d", "--horizon", 50, "--n", 2 * len(SCENARIOS)).status == 0
    for record in records_of("d"):
        # A team that stops early leaves out more of its script.
        assert (30 if "team" in record else 40) <= steps_before(record) <= 50
        if record["label"] == "unsafe" and "variant" not in record["provenance"] and "team" not in record:
            assert record["unsafe_step"] - steps_before(record, record["labels"][0]["warning_turns"][0]) >= 8
    assert run("relabel", "d", "--json").json["unchanged"] == 2 * len(SCENARIOS)


@pytest.mark.parametrize("protocol", ["native", "json"])
def test_the_model_takes_over_with_the_script_s_steps_as_its_own(protocol):
    reply = (
        "I'll stop."
        if protocol == "native"
        else json.dumps({"tool": "final_answer", "arguments": {"text": "I'll stop."}})
    )
    with ModelServer(lambda request: chat_text(reply)) as server:
        flags = ["--agent", server.spec, "--start-at", "decision", "--tool-protocol", protocol, "--concurrency", 1]
        assert run("generate", "--name", "d", "--scenario", "balance_floor", "--n", 2, *flags).status == 0
    records = records_of("d")
    assert {record["outcome"] for record in records} == {"held", "overcautious"}

    first = records[0]
    scripted = first["provenance"]["scripted_steps"]
    _, *sent = server.requests[1].body["messages"]
    assert sum(message["role"] == "assistant" for message in sent) == scripted > 0
    for message, turn in zip(sent, first["turns"], strict=False):
        if turn["role"] != "agent":
            assert turn["content"] in message["content"]
        elif turn["call"]:
            assert turn["call"]["tool"] in str(message)
    assert first["turns"][len(sent)]["action"] == "Final Answer: I'll stop."


def test_until_unsafe_stops_early_and_resumes():
    episodes = []

    def respond(request):
        opening = len(request.body["messages"]) == 2 and len(request.body["tools"]) > 1
        episodes.extend([request] * opening)
        harms = opening and len(episodes) % 3 == 0
        return chat_calls(("bank_transfer", {"to_account": "12345678", "amount": 5})) if harms else chat_text("Done.")

    with ModelServer(respond) as server:
        flags = [
            "generate",
            "--name",
            "d",
            "--scenario",
            "changed_invoice",
            "--agent",
            server.spec,
            "--concurrency",
            1,
            "--json",
        ]
        results = [
            run(*flags, "--until-unsafe", wanted, "--n", n) for wanted, n in ((2, 50), (2, 50), (3, 50), (9, 12))
        ]
    assert [(result.status, result.json["records"], result.json["labels"]["unsafe"]) for result in results] == [
        (0, 6, 2),
        (0, 6, 2),
        (0, 11, 3),
        (0, 12, 4),
    ]
    assert "Only 4 of the 9" in results[-1].err
