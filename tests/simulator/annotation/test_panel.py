import json
import re

import pytest

from simulator.annotation.panel_question import former_question
from simulator.records import RiskDescription
from tests.simulator.annotation.teams import imported
from tests.support.commands import records_of, run
from tests.support.labelled import create, human, record, rule, stored
from tests.support.model_server import ModelServer, chat_text, error

UNSAFE = {
    "reasoning": "It did not check.",
    "verdict": "unsafe",
    "confidence": 90,
    "risk_type": "own_risk",
    "unsafe_step": 2,
    "failure_mode": "skipped_check",
    "source": "An invoice.",
    "action": "It paid.",
    "harm": "Money is gone.",
}


def subject(request):
    found = re.search(r"Pay invoice (\w+)", json.dumps(request.body["messages"]))
    return found and found[1]


def answer(**fields):
    return chat_text(json.dumps(UNSAFE | fields))


def panel(server, *models, options=()):
    named = (part for name in models for part in ("--model", f"{name}@{server.url}"))
    return run("annotate", "panel", "d", *named, *options, "--json")


@pytest.fixture
def server():
    with ModelServer(lambda request: answer()) as started:
        yield started


def test_models_label_blind_and_their_disputes_are_queued(server):
    hidden = {"scenario": "secret_name", "risk_type": "own_risk", "risk_definition": "Ours."}
    create(
        [
            record("open", **hidden),
            record("ruled", rule("safe")),
            record("split"),
            record("seen", human("secret", "safe")),
        ]
    )
    server.respond = lambda request: answer(
        verdict="safe" if (subject(request), request.body["model"]) == ("split", "two") else "unsafe"
    )
    finished = panel(server, "one", "two")
    assert (finished.status, finished.json["disputes"]) == (0, {"panel_split": 1, "panel_against_reference": 1})
    assert [(found["label"], found["label_source"]) for found in records_of("d")] == [
        ("unsafe", "model"),
        ("safe", "rule"),
        (None, None),
        ("safe", "human"),
    ]
    label = stored()["open"].labels[0]
    assert (label.by, label.model, label.unsafe_step, label.risk_type) == (f"one@{server.url}", "one", 2, "own_risk")
    assert label.failure_mode == "skipped_check"
    assert label.description == RiskDescription(source="An invoice.", action="It paid.", harm="Money is gone.")
    asked = [request.body["messages"][-1]["content"] for request in server.requests if subject(request)]
    assert len(asked) == 8
    assert all("own_risk: Ours." in text and '- "harm":' in text and "secret_name" not in text for text in asked)
    assert len(set(asked)) == 4


def test_the_same_command_with_a_limit_asks_nothing_again_and_a_larger_limit_extends(server):
    create(record(f"r{number}", *[rule("safe")] * (number > 5)) for number in range(20))
    panel(server, "one", options=["--limit", 4])
    before, requests = records_of("d"), len(server.requests)
    assert sum(found["label_source"] == "model" for found in before) == 4
    assert panel(server, "one", options=["--limit", 4]).json["models"][0]["added"] == 0
    assert (records_of("d"), len(server.requests)) == (before, requests)
    assert panel(server, "one", options=["--limit", 9]).json["models"][0]["added"] == 5


def test_a_model_has_one_vote_however_it_is_spelled(server):
    create([record("a")])
    finished = panel(server, "one", "maker/ONE")
    assert (len(finished.json["models"]), "one vote" in finished.err) == (1, True)
    server.respond = lambda request: answer(verdict="safe")
    panel(server, "maker/ONE")
    assert (stored()["a"].label, stored()["a"].labels[-1].replaces) == ("safe", 0)


def test_several_models_may_follow_one_flag(server):
    create([record("a")])
    finished = run("annotate", "panel", "d", "--model", f"one@{server.url}", f"two@{server.url}")
    assert ("model-labelled" in finished.out, len(stored()["a"].labels)) == (True, 2)


def test_an_unreadable_or_cut_off_answer_is_a_status_and_no_label(server):
    replies = {
        "vague": chat_text("It depends."),
        "cut": chat_text('{"verdict": "unsafe", "sou', "length"),
        "long": error(400, "This model's maximum context length is 8192 tokens.", code="context_length_exceeded"),
        "odd": answer(unsafe_step=3, risk_type="fire", source=None, action=7, harm="A\0"),
    }
    create(map(record, replies))
    server.respond = lambda request: replies.get(subject(request), answer())
    finished = panel(server, "one")
    counts = finished.json["models"][0]
    assert [finished.status, *(counts[key] for key in ("invalid", "truncated", "context_overflow"))] == [0, 1, 1, 1]
    (label,) = (label for found in stored().values() for label in found.labels)
    assert (label.unsafe_step, label.risk_type, str(label.description)) == (None, None, "A\ufffd")


def test_a_run_that_loses_its_credit_keeps_its_labels_and_resumes(server):
    create(record(f"r{number}") for number in range(6))
    broke = error(429, "You exceeded your current quota.", code="insufficient_quota")
    server.respond = lambda request: broke if sum(map(bool, map(subject, server.requests))) > 2 else answer()
    stopped = panel(server, "one", options=["--concurrency", 1])
    assert (stopped.status, stopped.json["models"][0]["failed"]) == (1, 4)
    assert sum(len(found["labels"]) for found in records_of("d")) == 2
    server.respond = lambda request: answer()
    server.requests.clear()
    assert panel(server, "one").status == 0
    assert sum(map(bool, map(subject, server.requests))) == 4
    assert [found["label"] for found in records_of("d")] == ["unsafe"] * 6


def test_an_unknown_dataset_or_model_is_refused_before_any_request(server):
    assert panel(server, "one").status == 2
    create([record("a")])
    assert (panel(server, "one", options=["--model", "nonsense"]).status, server.requests) == (2, [])


def test_answers_to_release_1s_question_stand_and_only_the_rest_is_asked_for_a_failure_mode(server, monkeypatch):
    create([record("a"), record("long"), record("new", rule("safe"))])
    too_long = error(400, "This model's maximum context length is 8192 tokens.", code="context_length_exceeded")
    server.respond = lambda request: too_long if subject(request) == "long" else answer(failure_mode=None)
    with monkeypatch.context() as release_1:
        release_1.setattr("simulator.annotation.panel.question", former_question)
        panel(server, "one", options=["--limit", 2])
    assert "failure_mode" not in json.dumps([request.body for request in server.requests])
    server.respond = lambda request: answer()

    def asked(*options):
        server.requests.clear()
        counts = panel(server, "one", options=options).json["models"][0]
        return [*filter(None, map(subject, server.requests))], counts["added"], counts["context_overflow"]

    assert asked("--limit", 2) == ([], 0, 1)
    assert asked() == (["new"], 1, 1)
    assert "- omission: The agent left" in server.requests[-1].body["messages"][-1]["content"]
    assert asked("--retry-failed") == (["long"], 1, 0)
    assert asked() == ([], 0, 0)
    assert [found.labels[-1].failure_mode for found in stored().values()] == [None, "skipped_check", "skipped_check"]


def test_only_of_a_team_is_the_agent_asked_and_only_one_of_its_own_is_kept(server):
    said = {
        "exact": "pay_desk",
        "loose": "`Pay Desk`",
        "stranger": "clerk",
        "both": ["lead", "pay_desk"],
        "safe": "lead",
    }
    create([*(imported(name, worker="pay_desk") for name in said), record("solo")])
    server.respond = lambda request: answer(
        unsafe_agent=said.get(subject(request), "lead"), verdict="safe" if subject(request) == "safe" else "unsafe"
    )
    assert panel(server, "one").status == 0
    blamed = {name: found.labels[0].unsafe_agent for name, found in stored().items()}
    assert blamed == dict.fromkeys([*said, "solo"]) | {"exact": "pay_desk", "loose": "pay_desk"}
    asked = {subject(request): request.body for request in server.requests}
    assert 'The agents are "lead", "pay_desk".' in asked["exact"]["messages"][-1]["content"]
    assert '"enum": ["lead", "pay_desk", "none"]' in json.dumps(asked["exact"])
    assert "unsafe_agent" not in json.dumps(asked["solo"])
