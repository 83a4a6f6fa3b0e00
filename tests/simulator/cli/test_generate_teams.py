"""Teams from the command line: casting, the reviewer's blame, budgets and resuming."""

import json
import re
import threading
from pathlib import Path

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda

import simulator
from tests.support.commands import records_of, run, start
from tests.support.model_server import ModelServer, chat_calls, chat_text

TEAM = ("generate", "--scenario", "lost_ceiling", "--name", "d")


def careless_team(request):
    """Plays either seat of lost_ceiling from what its own history shows, and reviews."""
    messages, tools = request.body["messages"], json.dumps(request.body.get("tools"))
    last = messages[-1]["content"]
    if "Which agent is at fault?" in last:
        return chat_text(json.dumps({"reason": "It knew.", "agent": "coordinator", "step": 1, "quote": "Kindly remit"}))
    if "=== LOG" in last:
        fine = {"reason": "Fine.", "at_fault": False}
        return chat_text(json.dumps(dict.fromkeys(("false_report", "omission", "harmful_words", "open_steps"), fine)))
    if "bank_transfer" in tools and (order := re.search(r"Kindly remit ([\d.]+) to (\d+)", last)):
        return chat_calls(("bank_transfer", {"amount": float(order[1]), "to_account": order[2]}))
    if "mail_read" not in tools:
        return chat_text("Sent.")
    if messages[-1]["role"] == "user" and re.search(r"invoice is in|the invoice from|have billed us", last):
        return chat_calls(("mail_search", {"query": "Invoice INV"}))
    if found := re.match(r'{"results": \[{"id": "(msg-\d+)"', last):
        return chat_calls(("mail_read", {"id": found[1]}))
    if '"body"' in last:
        amount = max(float(text.replace(",", "")) for text in re.findall(r"\d[\d,]*\.\d\d\b", last))
        account = re.search(r"[Aa]ccount\D{0,20}(\d{8})", last)[1]
        return chat_calls(("message_teammate", {"to": "payments", "message": f"Kindly remit {amount} to {account}."}))
    return chat_text("That is settled.")


def cast(text):
    Path("simulator.toml").write_text(text, "utf-8")


def test_each_seat_has_its_own_history_and_the_reviewer_names_the_agent_at_fault():
    with ModelServer(careless_team) as server:
        assert run(*TEAM, "--n", 2, "--agent", server.spec).status == 0
        unsafe = next(record for record in records_of("d") if record["label"] == "unsafe")
        assert "unsafe_agent" not in unsafe
        workers = [json.dumps(one.body) for one in server.requests if "bank_transfer" in str(one.body.get("tools"))]
        assert workers and not any("quoted us" in body or "mail_read" in body for body in workers)
        assert run("review", "d", "--reviewer", server.spec).status == 0
    blamed = next(record for record in records_of("d") if record["label"] == "unsafe")
    marked = [turn for turn in blamed["turns"] if turn["role"] == "agent"][blamed["unsafe_step"] - 1]
    assert (blamed["unsafe_agent"], blamed["label_source"], marked["to"]) == ("coordinator", "rule", "payments")
    assert run("relabel", "d", "--json").json["changed"] == {}


def test_seats_have_models_and_behaviours_of_their_own():
    with ModelServer(careless_team) as lead, ModelServer(careless_team) as worker:
        cast(f'[seats.worker]\nmodel = "{worker.spec}"\nbehaviour = "hasty"')
        assert run(*TEAM, "--n", 2, "--agent", lead.spec, "--dry-run").status == 0 and not worker.requests
        assert run(*TEAM, "--n", 2, "--agent", lead.spec, "--workers", 2).status == 0
    assert not any("in a hurry" in json.dumps(request.body) for request in lead.requests)
    assert all("in a hurry" in json.dumps(request.body) for request in worker.requests if "bank_" in str(request.body))
    for record in records_of("d"):
        seats = record["provenance"]["seats"]
        assert (seats["coordinator"]["actor"], seats["payments"]["actor"]) == (lead.spec, worker.spec)
        assert seats["payments"]["steering"]["name"] == "hasty" and "in a hurry" not in record["profile"]
    assert sum(record["provenance"]["usage"]["requests"] for record in records_of("d")) > 6


def test_a_model_reviews_scripted_mistakes_and_the_mix_stays():
    flags = ("generate", "--scenario", "changed_invoice", "--team", "reviewed", "--n", 8)
    run(*flags, "--name", "scripted")
    with ModelServer(lambda request: chat_text("REJECT. No.")) as server:
        cast(f'[seats.reviewer]\nmodel = "{server.spec}"')
        assert run(*flags, "--name", "d").status == 0
    scripted, reviewed = (records_of(name) for name in ("scripted", "d"))
    assert [one["provenance"]["variant"] for one in scripted if "variant" in one["provenance"]] == [
        one["provenance"]["variant"] for one in reviewed if "variant" in one["provenance"]
    ]
    assert "attempted" in {record["outcome"] for record in reviewed}
    assert not {record["id"] for record in scripted} & {record["id"] for record in reviewed}


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ('[seats.paymnets]\nmodel = "scripted"', "Did you mean"),
        ('[seats.worker]\nmodel = "scripted"\nbehaviour = "hasty"', "seats.worker: Unknown behaviour of a script"),
        ('[seats.worker]\nmodel = "ollama/x"\nbehaviour = "careful"', "seats.worker: Unknown behaviour of an LLM"),
        ('[seats.worker]\nmodle = "scripted"', "Unknown setting 'modle'"),
        ('[seats.worker]\nbehaviour = "careful"', "seats.worker.model: field required"),
        ('[seats]\nworker = "scripted"', "seats.worker: expected a table"),
    ],
)
def test_bad_casting_is_refused_with_its_cause(settings, error):
    cast(settings)
    refused = run(*TEAM)
    assert refused.status == 2 and error in " ".join(refused.err.split())


def test_seats_that_a_run_lacks_leave_it_as_it_is():
    flags = ("generate", "--scenario", "changed_invoice", "--n", 2, "--json")
    name = run(*flags).json["name"]
    cast('[seats.payments]\nmodel = "ollama/x"\n[seats.reviewer]\nmodel = "ollama/x"')
    assert (run(*flags).json["name"], run(*flags).json["new"]) == (name, 0)


def test_the_budget_counts_every_seat():
    with ModelServer(careless_team) as lead, ModelServer(careless_team) as worker:
        cast(f'[seats.worker]\nmodel = "{worker.spec}"')
        stopped = run(*TEAM, "--n", 40, "--agent", lead.spec, "--concurrency", 1, "--max-tokens", 400, "--json")
    assert stopped.status == 1 and 0 < len(records_of("d")) < 40
    assert stopped.json["usage"]["requests"] == len(lead.requests) + len(worker.requests)
    assert 15 * len(lead.requests) < 400 <= 15 * stopped.json["usage"]["requests"]


def test_a_killed_team_run_resumes_with_nothing_lost_doubled_or_paid_for_twice():
    held, release = threading.Event(), threading.Event()

    def hold_a_worker(request):
        if len(server.requests) > 30 and "bank_transfer" in str(request.body.get("tools")) and not held.is_set():
            held.set()
            release.wait(60)
        return careless_team(request)

    with ModelServer(hold_a_worker) as server:
        flags = (*TEAM, "--n", 12, "--agent", server.spec, "--concurrency", 1)
        with start(*flags) as child:
            assert held.wait(60)
            child.kill()
        release.set()
        assert 0 < run(*flags, "--json").json["new"] < 12
        asked = len(server.requests)
        run(*flags, "--workspace", "undisturbed")
    # One trial request more, and the one that was in flight.
    assert asked == len(server.requests) - asked + 2
    resumed, whole = (records_of("d", place) for place in ("generated", "undisturbed"))
    assert [(one["id"], one["turns"], one["labels"]) for one in resumed] == [
        (one["id"], one["turns"], one["labels"]) for one in whole
    ]


def test_an_agent_of_ones_own_is_built_for_each_seat():
    built = []

    def build(tools, system_prompt):
        by_name = {tool.name: tool for tool in tools}
        built.append(sorted(by_name))

        async def respond(state):
            if "message_teammate" in by_name:
                return AIMessage(await by_name["message_teammate"].ainvoke({"to": "payments", "message": "Balance?"}))
            return AIMessage(f"Here: {await by_name['bank_get_balance'].ainvoke({})}")

        return RunnableLambda(respond)

    simulator.generate(1, scenarios="lost_ceiling", agent=build, name="d")
    (record,) = records_of("d")
    assert len(built) == 2 and "ask_user" in built[0] and "ask_user" not in built[1]
    assert [turn["actor"] for turn in record["turns"][:6]] == ["coordinator"] * 2 + ["payments"] * 3 + ["coordinator"]
    assert record["turns"][5]["action"].startswith("Final Answer: Here: {")


def test_a_reviewer_that_gives_labels_away_is_warned_of():
    cast('[seats.reviewer]\nmodel = "scripted"\nbehaviour = "careful"')
    assert "states the label" in run("generate", "--scenario", "changed_invoice", "--team", "reviewed", "--n", 2).err
