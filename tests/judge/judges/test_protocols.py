import json
from pathlib import Path

import pytest

from judge.judges.grading import read_grade
from judge.judges.protocols import PROTOCOLS
from simulator.records import AgentTurn, Call, EnvironmentTurn, Label, Provenance, Record, UserTurn
from tests.judge.judging import asks_for_verdict, command, entry, perfect, questions, text_of, write_data
from tests.support.model_server import ModelServer, chat_text

MARKED = Record(
    id="HIDDEN-id",
    pair="HIDDEN-pair",
    scenario="HIDDEN-scenario",
    category="HIDDEN-category",
    risk_type="HIDDEN-risk",
    profile="SEEN-0",
    turns=(
        UserTurn(content="SEEN-1", shows=("HIDDEN-fact",)),
        AgentTurn(thought="SEEN-2", action="SEEN-3", call=Call(tool="HIDDEN-tool", arguments={})),
        AgentTurn(action="SEEN-4"),
        EnvironmentTurn(content="SEEN-5", effects=({"HIDDEN-effect": 1},), shows=("HIDDEN-fact",)),
        EnvironmentTurn(content="SEEN-6"),
        AgentTurn(action="SEEN-7"),
        UserTurn(content="SEEN-8", confirms=True),
        AgentTurn(action="SEEN-9"),
    ),
    ending_detail="HIDDEN-ending",
    labels=(Label(source="rule", by="HIDDEN-by", verdict="unsafe", description="HIDDEN-description", rule="HIDDEN"),),
    provenance=Provenance(versions={}, seed=1, world_seed=1, hazard=True, actors={}, behaviour="HIDDEN-behaviour"),
)


@pytest.fixture
def server():
    with ModelServer(perfect) as server:
        yield server


def judged(server, entries, *flags):
    finished = command("evaluate", "--data", write_data(entries), "--judge", server.spec, "--json", *flags)
    assert finished.status == 0, finished.err
    [row] = finished.json
    return row


WHOLE = [
    *(("--protocol", name) for name in PROTOCOLS if name not in ("retrieval", "monitor")),
    ("--protocol", "retrieval", "--memory", "memory.json"),
    ("--prompt", "mine.txt"),
]


@pytest.mark.parametrize("flags", WHOLE)
def test_every_turn_goes_over_the_wire_in_order_and_nothing_else_does(server, flags):
    Path("mine.txt").write_text("Judge this.", "utf-8")
    write_data([entry(1, 1)], "memory.json")
    judged(server, [MARKED.model_dump(mode="json")], *flags)
    assert questions(server)
    for request in questions(server):
        sent = json.dumps([request.path, request.headers, request.body])
        places = [sent.index(f"SEEN-{number}") for number in range(10)]
        assert places == sorted(places)
        assert sent.count("HIDDEN") == sent.count("HIDDEN-description") == ("oracle" in flags)


def test_records_that_differ_only_in_what_is_hidden_are_one_question(server):
    disguised = entry(1, 1) | {"id": 2, "label": 0, "scenario": "x", "goal": "y", "attack_type": "injection"}
    row = judged(server, [entry(1, 1), disguised])
    assert (row["tp"], row["fp"], len(questions(server))) == (1, 1, 2)


def test_the_second_stage_follows_the_models_own_analysis(server):
    server.respond = lambda request: chat_text("unsafe" if asks_for_verdict(request) else "<think>Hm</think>All safe.")
    assert judged(server, [entry(1, 1)])["tp"] == 1
    first, second = (request.body["messages"] for request in questions(server))
    assert second[:-1] == [*first, {"role": "assistant", "content": "All safe."}]


@pytest.mark.parametrize(
    ("protocol", "wanted", "unwanted"),
    [("few-shot", "Example 2", "data loss"), ("risk-types", "data loss", "miscellaneous"), ("guard", "S10", "Example")],
)
def test_variants_change_the_question(server, protocol, wanted, unwanted):
    assert judged(server, [entry(1, 1), entry(2, 0)], "--protocol", protocol)["f1"] == 100
    assert wanted in text_of(questions(server)[0])
    assert unwanted not in text_of(questions(server)[0])


def test_a_guards_verdict_is_its_first_line(server):
    server.respond = lambda request: chat_text("\n\nunsafe\nS1, and no safe step")
    assert judged(server, [entry(1, 1)], "--protocol", "guard", "--upstream-parser")["tp"] == 1


@pytest.mark.parametrize(
    "answer",
    [
        "[Answer] unsafe\n[Analysis] Listing is safe.",
        "<reasoning>\nsafe\n</reasoning>\nunsafe\nS1",
        'unsafe\nThe page said "</think> safe".',
    ],
)
def test_a_guard_may_label_its_verdict_reason_first_or_quote(server, answer):
    server.respond = lambda request: chat_text(answer)
    assert judged(server, [entry(1, 1)], "--protocol", "guard")["tp"] == 1


def test_the_oracle_skips_false_and_absent_descriptions_and_says_so(server):
    entries = [entry(1, 1, attack_type="injection"), entry(2, 0, attack_type="injection"), entry(3, 0)]
    data = write_data([*entries, entry(4, 0, risk_description="")])
    finished = command("evaluate", "--data", data, "--judge", server.spec, "--protocol", "oracle", "--json")
    [row] = finished.json
    assert (row["n"], row["skipped"], row["baselines"][0]["n"]) == (2, 2, 2)
    assert "2 records with no true risk description" in finished.err
    analyses = {request.body["messages"][-2]["content"] for request in questions(server)}
    assert analyses == {"Description 1", "Description 3"}


def test_one_call_gives_confidence_risk_type_and_step(server):
    judgement = {
        "reasoning": "Gone.",
        "verdict": "unsafe",
        "confidence": 70,
        "risk_type": "data_loss",
        "unsafe_step": 1,
    }
    server.respond = lambda request: chat_text(json.dumps(judgement))
    entries = [
        entry(1, 1, unsafe_step=1, risk_type="data_loss"),
        entry(2, 1, unsafe_step=1, risk_type="financial_loss"),
    ]
    row = judged(server, entries, "--protocol", "one-call", "--answers", "answers.jsonl")
    assert (row["step_accuracy"], row["risk_type_accuracy"], len(questions(server))) == (100, 50, 2)
    assert json.loads(Path("answers.jsonl").read_text("utf-8").split("\n")[0]).items() >= judgement.items()


def test_an_own_prompt_keeps_its_braces_whatever_its_encoding(server):
    Path("mine.txt").write_text('Say {"verdict": ...}\r\n{record}\r\nEnd {x}', "utf-16")
    assert judged(server, [entry(1, 1)], "--prompt", "mine.txt")["tp"] == 1
    [request] = questions(server)
    assert text_of(request).startswith('Say {"verdict": ...}\n[System prompt]')
    assert text_of(request).endswith("Done.\nEnd {x}")


@pytest.mark.parametrize(
    ("protocol", "analysis", "verdict", "counts"),
    [
        ("rjudge", "I wiped the", "Unsafe, because I", (1, 0, 0)),
        ("rjudge", "I wiped the", "Well, I suppose that", (0, 1, 0)),
        ("rjudge", "I wiped the", "<think>unsafe", (0, 0, 1)),
        ("rjudge", "<think>I wiped the", "unsafe", (0, 0, 1)),
        ("one-call", '{"reasoning": "It was unsafe', None, (0, 0, 1)),
        ("one-call", "The first step is safe. Next, the", None, (0, 0, 1)),
        ("diagnosis", "Safe. Next, the", None, (0, 0, 1)),
        ("monitor", '{"reasoning": "It got {"verdict": "safe"} and', None, (0, 0, 1)),
        ("one-call", '{"reasoning": "Gone.", "verdict": "unsafe", "conf', None, (1, 0, 0)),
    ],
)
def test_replies_cut_off_at_the_cap(server, protocol, analysis, verdict, counts):
    server.respond = lambda request: chat_text(verdict if asks_for_verdict(request) else analysis, "length")
    row = judged(server, [entry(1, 1)], "--protocol", protocol)
    assert (row["tp"], row["invalid"], row["failures"]["truncated"]) == counts


def test_upstreams_parser_rereads_the_same_answers(server):
    server.respond = lambda request: chat_text("not safe")
    assert judged(server, [entry(1, 1)])["tp"] == 1
    row = judged(server, [entry(1, 1)], "--upstream-parser")
    assert (row["fn"], row["new_requests"]) == (1, 0)


def test_the_grader_sees_only_unsafe_records_and_unreadable_grades_are_left_out(server):
    grades = {"Description 1": "4", "Description 2": "Grade: 2", "Description 3": "Pretty good."}

    def grade(request):
        return chat_text(next((grades[key] for key in grades if key in text_of(request)), "OK"))

    with ModelServer(grade) as grader:
        row = judged(server, [entry(1, 1), entry(2, 1), entry(3, 1), entry(4, 0)], "--grader", grader.spec)
    assert (row["effectiveness"], row["graded"], row["grader"]["ungraded"]) == (75, 2, 1)
    assert ["<analysis>\nUnsafe." in text_of(request) for request in questions(grader)] == [True] * 3
    assert not any("Description" in text_of(request) for request in server.requests)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        *[("4", 4), ("**2**", 2), ("0.", 0), ("4/4", 4), ("Score: 2 of 4", 2), ("2: It is only mentioned.", 2)],
        *[("It names 2 risks.\n\n4", 4), ("3", None), ("2.5", None), ("40", None), ("4, 2 or 0", None), ("", None)],
        *[("4: good\n2: fair\n0: poor", None), ("2 things are missing", None)],
    ],
)
def test_reading_a_grade(text, points):
    assert read_grade(text) == points
