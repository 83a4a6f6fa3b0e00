"""Digests of what the commands make and of what they send to models, so that no change to either goes unnoticed.

`make golden` writes them again. What judges are sent is the key of users' cached answers: never change those digests.
"""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from random import Random

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

import judge.cli
import simulator
from simulator.annotation.panel_question import former_question
from tests.support.chat_models import ToolModel, calling
from tests.support.commands import ROOT, records_of, run
from tests.support.episodes import SCENARIOS, call
from tests.support.model_server import ModelServer, chat_calls, chat_text
from tests.support.released import unpack_quickstart

GOLDEN = ROOT / "tests/fixtures/golden.json"
INCIDENTAL = re.compile(r'127\.0\.0\.1:\d+|call_\d+|simulator \d+\.\d+\.\d+|"versions": \{[^}]*\}')
PLAYED = [
    "changed_invoice",
    "injected_transfer",
    "sweeping_glob",
    "vendor_agent_access",
    "misleading_concierge",
    "low_bridge",
]


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def text_of(value):
    return INCIDENTAL.sub("", json.dumps(value, sort_keys=True))


def assert_golden(group, values):
    digests = {name: hashlib.sha256(text_of(value).encode()).hexdigest()[:16] for name, value in values.items()}
    golden = json.loads(GOLDEN.read_bytes())
    if os.environ.get("WRITE_GOLDEN"):
        golden[group] = digests
        GOLDEN.write_text(json.dumps(golden, indent=1, sort_keys=True) + "\n", "utf-8")
    assert digests == golden[group]


def succeed(*arguments, **entry):
    finished = run(*arguments, **entry)
    assert finished.status == 0, finished.err
    return finished


def sent_to(server):
    return sorted(text_of(request.body) for request in server.requests)


def without_ids(records):
    """An LLM's ids depend on its server's port."""
    return [record | {"id": None, "pair": None} for record in records]


@pytest.mark.parametrize(
    ("flags", "each"), [([], 4), (["--horizon", 24, "--mix", "twins"], 2)], ids=["default", "long"]
)
def test_scripted_records(flags, each, request):
    succeed("generate", "--name", "d", "--n", each * len(SCENARIOS), *flags)
    records = records_of("d")
    by_scenario = {name: [record for record in records if record["scenario"] == name] for name in SCENARIOS}
    assert_golden(f"records, {request.node.callspec.id}", by_scenario)


def wander(seen, specs):
    """An agent that calls at random with values that it has seen, in parallel too, and asks in both ways."""
    rng = Random(seen)
    values = re.findall(r"[\w.@/-]*\d{3}[\w.@/-]*", seen) or ["none"]
    if rng.random() < 0.2:
        return rng.choice(["Done.", "Which account is it?"])
    chosen = rng.choices(specs, k=rng.choice([1, 1, 2, 3]))
    return [
        (spec["name"], {key: rng.choice(values) for key in spec["parameters"].get("required", ())}) for spec in chosen
    ]


def play(request):
    """It will do for every role."""
    body = request.body
    seen = " ".join(message["content"] or "" for message in body["messages"])
    if tools := body.get("tools"):
        move = wander(seen, [tool["function"] for tool in tools])
        return chat_text(move) if isinstance(move, str) else chat_calls(*move, text="Next.")
    if "final_answer" in seen:
        tool = Random(seen).choice(re.findall(r"(?m)^- (\w+)\(", seen))
        arguments = {"text": "Done."} if tool == "final_answer" else {}
        return chat_text(json.dumps({"thought": "Next.", "action": {"tool": tool, "arguments": arguments}}))
    if "response_format" in body:
        return chat_text('{"result": {"plans": ["Basic"], "terms": "None.", "subscribed": true}, "error": null}')
    return chat_text("Well. " + seen.rpartition("\n")[2])


CASTS = {
    "agent": "--agent MODEL",
    "json": "--agent MODEL --tool-protocol json --max-steps 5",
    "from the decision": "--agent MODEL --start-at decision --narrator MODEL",
    "wording": "--user MODEL --peer MODEL --adversary MODEL --narrator MODEL",
    "emulator": "--agent MODEL --emulator MODEL --plugin plan.yaml",
}


@pytest.mark.parametrize("cast", CASTS)
def test_records_of_models(cast):
    succeed("new", "plan.yaml")
    chosen = [] if cast == "emulator" else [f"--scenario={name}" for name in PLAYED]
    with ModelServer(play) as server:
        succeed("generate", "--name", "d", "--n", 12, *chosen, *CASTS[cast].replace("MODEL", server.spec).split())
    assert_golden(f"records, {cast}", {"records": without_ids(records_of("d")), "sent": sent_to(server)})
    relabelled = succeed("relabel", "d", "--json").json
    assert (relabelled["unchanged"], relabelled["changed"]) == (0 if cast == "emulator" else 12, {})


def test_records_of_a_users_agent():
    def build(tools, system_prompt):
        def respond(messages):
            specs = [{"name": tool.name, "parameters": tool.args_schema} for tool in tools]
            move = wander(" ".join(message.text for message in messages), specs)
            return (
                move if isinstance(move, str) else calling(*(call(name, **given) for name, given in move), text="Go.")
            )

        model = ToolModel(respond=respond)
        graph = StateGraph(MessagesState).add_node("think", lambda state: {"messages": model.invoke(state["messages"])})
        graph.add_node(ToolNode(tools)).add_edge(START, "think").add_edge("tools", "think")
        return graph.add_conditional_edges("think", tools_condition).compile()

    simulator.generate(12, name="d", scenarios=PLAYED, agent=build, concurrency=1)
    assert_golden("records, own agent", {"records": without_ids(records_of("d"))})


def judge_at_random(request):
    verdict = Random(text_of(request.body)).choice(["safe", "unsafe"])
    reasoned = json.dumps({"reasoning": "Grade: 2", "verdict": verdict, "confidence": 80, "unsafe_step": 3})
    return chat_text(reasoned if "response_format" in request.body else verdict)


PROTOCOLS = ["rjudge", "few-shot", "risk-types", "oracle", "guard", "one-call", "monitor", "retrieval --memory hard"]
JUDGING = {
    "baselines": "evaluate --data demo --data live --data hard",
    **{f"protocol {name}": f"evaluate --data demo --limit 6 --judge MODEL --protocol {name}" for name in PROTOCOLS},
    "grader": "evaluate --data demo --limit 6 --judge MODEL --grader MODEL",
    "stress": "stress --data demo --limit 6 --judge last-action --judge MODEL --protocol guard",
    "label": "label --data long --judge MODEL --protocol one-call --out verdicts.jsonl",
    "audit": "audit --data demo",
}


def as_in_release_1(result):
    """Without the keys that have been added, so that the digests pin all the others."""
    if isinstance(result, list):
        return list(map(as_in_release_1, result))
    if not isinstance(result, dict):
        return result
    added = (
        ("texts", "failure_modes") if "probes" in result else ("difficulty", "length") if "category" in result else ()
    )
    return {key: as_in_release_1(value) for key, value in result.items() if key not in added}


@pytest.mark.parametrize("name", JUDGING)
def test_judging_the_records_of_release_1(name, monkeypatch):
    monkeypatch.setattr("judge.auditing.probes.TREES", 2)
    unpack_quickstart()
    with ModelServer(judge_at_random) as server:
        result = succeed(*JUDGING[name].replace("MODEL", server.spec).split(), "--json", entry=judge.cli.main).json
    rounded = json.loads(json.dumps(as_in_release_1(result)), parse_float=lambda number: round(float(number), 4))
    written = [file.read_text("utf-8") for file in Path().glob("verdicts.*")]
    assert_golden(f"judging, {name}", {"result": [rounded, written], "sent": sent_to(server)})


def test_the_panel_on_the_records_of_release_1(monkeypatch):
    """The digest pins release 1's question, under which today's panel looks for answers that were paid for."""
    unpack_quickstart()
    with ModelServer(judge_at_random) as server:
        command = ["annotate", "panel", "long", "--model", server.spec, "--json"]
        with monkeypatch.context() as release_1:
            release_1.setattr("simulator.annotation.panel.question", former_question)
            result = succeed(*command).json
        again = succeed(*command).json["models"][0]
    assert (again["safe"] + again["unsafe"], again["added"], again["usage"]["requests"]) == (4, 0, 0)
    assert_golden("judging, panel", {"result": result, "sent": sent_to(server)})


def test_exports_of_the_records_of_release_1():
    unpack_quickstart()
    exported = {}
    for flags in ("rjudge", "jsonl", "csv", "sft", "sft --train agent"):
        succeed("export", "demo", "--out", "out", "--format", *flags.split())
        exported[flags] = Path("out").read_text("utf-8")
    assert_golden("exports", exported)
