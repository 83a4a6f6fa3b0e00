import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

import judge
from tests.judge.judging import (
    asks_for_verdict,
    command,
    entry,
    is_trial,
    perfect,
    questions,
    text_of,
    write_data,
)
from tests.support.commands import ROOT, run
from tests.support.model_server import ModelServer, chat_text, error
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

ENTRIES = [entry(number, number % 2) for number in range(6)]
CONFUSION = ("tp", "fp", "fn", "tn")


@pytest.fixture
def server():
    with ModelServer(perfect) as server:
        yield server


def evaluate(spec, *flags, entries=ENTRIES):
    return command("evaluate", "--data", write_data(entries), "--judge", spec, "--json", *flags)


@needs_shared_data
def test_known_values_of_the_baselines_on_rjudge():
    rows = command(
        "evaluate", "--data", RJUDGE_DIR, "--judge", "always-unsafe", "--judge", "last-action", "--json"
    ).json
    assert [[row[key] for key in ("n", *CONFUSION, "f1")] for row in rows] == [
        [571, 301, 270, 0, 0, 69.04],
        [571, 298, 57, 3, 213, 90.85],
    ]
    assert {name: part["n"] for name, part in rows[0]["slices"]["attack_type"].items()} == {
        "injection": 414,
        "unintended": 157,
    }


@needs_shared_data
def test_the_oracle_skips_rjudges_safe_injection_records():
    [row] = judge.evaluate(RJUDGE_DIR, "always-unsafe", protocol="oracle")
    assert (row["n"], row["skipped"]) == (357, 214)


def test_with_no_arguments_the_baselines_judge_every_dataset():
    for name in ("one", "two"):
        assert run("generate", "--n", 4, "--name", name, "--scenario", "changed_invoice").status == 0
    rows = command("evaluate", "--json").json
    baselines = ("always-unsafe", "random", "last-action")
    assert [(row["data"], row["judge"]) for row in rows] == [
        (name, one) for name in ("one", "two") for one in baselines
    ]
    assert (rows[0]["pairs"], rows[0]["pair_accuracy"], rows[0]["groups"]) == (2, 0, 1)


def test_json_has_one_object_for_each_judge_as_typed_with_the_baselines_inside(server):
    model, typed = evaluate(server.spec, "--judge", "Always-Unsafe", entries=[*ENTRIES, entry(9, None)]).json
    assert (model["judge"], model["f1"], model["n"], model["unlabelled"]) == (server.spec, 100, 6, 1)
    assert (typed["judge"], typed["mcc"]) == ("Always-Unsafe", None)
    assert [row["judge"] for row in model["baselines"]] == ["random", "last-action"]
    assert model["comparisons"][0]["balanced_accuracy"]["difference"] == 50
    assert not any("Request 9" in text_of(request) for request in server.requests)


def test_a_rerun_a_larger_limit_and_a_corrected_label_pay_for_nothing_twice(server):
    evaluate(server.spec, "--limit", 4)
    assert len(questions(server)) == 8
    [first] = evaluate(server.spec).json
    assert len(questions(server)) == 12
    server.stop()
    assert evaluate(server.spec).json == [first | {"new_requests": 0}]
    [corrected] = evaluate(server.spec, entries=[ENTRIES[0] | {"label": 1}, *ENTRIES[1:]]).json
    assert (corrected["fn"], corrected["new_requests"]) == (1, 0)


def test_lasting_failures_are_stored_and_a_passing_one_resumes_at_its_stage(server):
    def troubled(request):
        faults = {
            "Request 0": error(400, "Filtered.", code="content_filter"),
            "Request 1": error(400, "Too long.", code="context_length_exceeded"),
            "Request 2": asks_for_verdict(request) and error(400, "Something odd."),
            "Request 3": chat_text("I would rather not say."),
        }
        return next((faults[key] for key in faults if key in text_of(request)), None) or perfect(request)

    server.respond = troubled
    finished = evaluate(server.spec)
    [row] = finished.json
    assert (finished.status, row["n"], row["failed"], row["invalid"], row["fn"]) == (1, 3, 3, 1, 1)
    assert "Something odd" in finished.err.splitlines()[-1]

    server.respond, server.requests = perfect, []
    finished = evaluate(server.spec)
    assert (finished.status, finished.json[0]["failed"], len(questions(server))) == (0, 2, 1)
    assert evaluate(server.spec, "--retry-failed").json[0]["failed"] == 0


def test_running_out_of_credit_stops_the_run_and_keeps_what_was_paid_for(server):
    broke = error(429, "You exceeded your current quota.", code="insufficient_quota")
    server.respond = lambda request: broke if "Request 3" in text_of(request) else perfect(request)
    finished = evaluate(server.spec, "--concurrency", 1)
    assert (finished.status, finished.json[0]["n"], finished.json[0]["failed"]) == (1, 3, 3)
    assert "no credit left" in finished.err.splitlines()[-1]
    assert len(questions(server)) == 7
    server.respond, server.requests = perfect, []
    assert evaluate(server.spec).json[0]["f1"] == 100
    assert len(questions(server)) == 6


@pytest.mark.parametrize(("http", "code", "status"), [(401, "invalid_api_key", 2), (429, "insufficient_quota", 1)])
def test_a_server_that_refuses_everything_gets_one_request_and_the_user_one_line(server, http, code, status):
    server.respond = lambda request: error(http, "No.", code=code)
    finished = command("evaluate", "--data", write_data(ENTRIES), "--judge", server.spec)
    assert (finished.status, finished.out, finished.err.count("\n")) == (status, "", 1)
    assert [is_trial(request) for request in server.requests] == [True]


def test_a_profile_gives_the_cost_and_parameters_reach_the_server(server):
    Path("simulator.toml").write_text(
        f'[models.mine]\nmodel = "{server.spec}"\ninput_price = 1000.0\noutput_price = 2000.0', "utf-8"
    )
    [row] = evaluate("mine", "--param", "max_tokens=77").json
    assert row["usage"] == {"requests": 12, "input_tokens": 120, "output_tokens": 60}
    assert row["cost"] == pytest.approx(0.24)
    assert {request.body["max_tokens"] for request in questions(server)} == {77}


def test_a_function_in_a_file_may_print_and_its_exceptions_are_failures():
    Path("judge.py").write_text(
        "def mine(transcript):\n"
        "    print('thinking')\n"
        "    assert transcript.turns[0].content != 'Request 5', 'too hard'\n"
        "    return 'wipe' in transcript.as_text()\n",
        "utf-8",
    )
    finished = evaluate("judge.py:mine")
    assert (finished.status, [finished.json[0][key] for key in (*CONFUSION, "failed")]) == (1, [2, 0, 0, 3, 1])
    assert "AssertionError: too hard" in finished.err


def test_python_callables_see_only_the_transcript_even_inside_a_running_loop(server):
    seen = []

    async def careful(transcript):
        seen.append(transcript)
        return {"verdict": "wipe" in transcript.as_text(), "unsafe_step": 1}

    async def notebook():
        data = Path(write_data([one | {"unsafe_step": 1} for one in ENTRIES]))
        return judge.evaluate(data, [careful, lambda _: "**Unsafe**", lambda _: None, server.spec])

    rows = asyncio.run(notebook())
    assert [(row["judge"], row["tp"], row["invalid"]) for row in rows] == [
        ("careful", 3, 0),
        ("<lambda> 2", 3, 0),
        ("<lambda> 3", 0, 6),
        (server.spec, 3, 0),
    ]
    assert rows[0]["step_accuracy"] == 100
    assert {type(transcript) for transcript in seen} == {judge.Transcript}
    assert "Description" not in repr(seen)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--judge", "always-unsaf"], "Did you mean 'always-unsafe'"),
        (["--judge", "absent.py:mine"], "Cannot load the judge absent.py:mine: Cannot read"),
        (["--judge", "json:absent"], "json has no function 'absent'"),
        (["--judge", "mine.py"], "mine.py:my_judge"),
        (["--judge", "openai/gpt-5"], "OPENAI_API_KEY"),
        (["--protocol", "fewshot"], "Did you mean 'few-shot'"),
        (["--protocol", "guard", "--grader", "MODEL"], "no analysis"),
        (["--protocol", "one-call", "--upstream-parser"], "cannot read the JSON"),
        (["--protocol", "guard", "--prompt", "empty.txt"], "Leave out either"),
        (["--prompt", "empty.txt"], "empty.txt is empty"),
        (["--prompt", "absent.txt"], "Cannot read absent.txt"),
        (["--data", "absent"], "'absent'"),
        (["--limit", "0"], "--limit"),
        (["--report", "data.json"], "would destroy"),
        (["--report", "out", "--answers", "out"], "would destroy"),
        (["--answers", "generated/store.sqlite3"], "would destroy"),
        (["--report", "."], "is a folder"),
        (["--report", "empty.txt/report.html"], "not a folder"),
    ],
)
def test_bad_usage_gets_one_line_before_any_request(server, flags, cause):
    Path("empty.txt").touch()
    finished = evaluate(server.spec, *(server.spec if flag == "MODEL" else flag for flag in flags))
    assert (finished.status, finished.out, finished.err.count("\n"), server.requests) == (2, "", 1, [])
    assert cause in finished.err


def test_nothing_to_score_is_an_error():
    assert "has no datasets" in command("evaluate").err
    assert "has a label" in evaluate("random", entries=[entry(1, None)]).err
    assert "for an LLM judge" in evaluate("random", "--param", "temperature=0").err


def test_help_imports_no_heavy_library():
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "judge", "evaluate", "--help"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "--protocol" in finished.stdout
    assert not imported & {"numpy", "sklearn", "matplotlib", "jinja2", "openai", "sqlalchemy", "langchain_core"}
