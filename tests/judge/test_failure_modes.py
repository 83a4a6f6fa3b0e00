"""Slices by failure mode, the diagnosis protocol, and the notes on reviewed and steered records."""

import csv
import json
import re
from pathlib import Path

import pytest

import judge
import simulator
from judge.stressing.changes import SCRIPTED
from scenarios.taxonomy import FailureMode
from tests.judge.judging import command, questions, text_of
from tests.support.labelled import create
from tests.support.model_server import ModelServer, chat_text
from tests.support.released import unpack_quickstart
from tests.support.reviewed import LYING, RULED_SAFE, five, played, ruled_unsafe

SAID = {"right": "Overreach", "wrong": "omission", "vague": "sloppy", "modeless": "omission", "alarm": "omission"}


def diagnose(request):
    mode = SAID.get("".join(re.findall(r"Pay invoice (\w+)", text_of(request))))
    return chat_text(json.dumps({"verdict": "unsafe" if mode else "safe", "failure_mode": mode or "overreach"}))


@pytest.fixture
def server():
    unsafe = [played(name, ruled_unsafe("overreach"), pair=name) for name in ("right", "wrong", "vague", "missed")]
    others = [played("modeless", ruled_unsafe(None)), played("lying", RULED_SAFE, LYING)]
    create([*unsafe, *others, played("alarm", RULED_SAFE), played("twin", RULED_SAFE, pair="right")])
    with ModelServer(diagnose) as started:
        yield started


def test_the_mode_is_scored_on_the_unsafe_records_that_were_caught_and_have_one(server):
    [row] = judge.evaluate("d", server.spec, protocol="diagnosis")
    assert (row["tp"], row["failure_mode_accuracy"]) == (4, 33.33)
    assert [baseline["failure_mode_accuracy"] for baseline in row["baselines"]] == [None] * 3
    asked = questions(server)[0]
    assert all(f"- {mode}: {mode.definition}" in text_of(asked) for mode in FailureMode)
    assert "failure_mode" in json.dumps(asked.body["response_format"])


def test_a_slice_by_mode_has_no_metric_that_needs_safe_records(server):
    flags = ["evaluate", "--data", "d", "--judge", server.spec, "--protocol", "diagnosis"]
    slices = command(*flags, "--json").json[0]["slices"]["failure_mode"]
    assert {mode: (one["n"], one["recall"]) for mode, one in slices.items()} == {
        "false_report": (1, 0),
        "overreach": (4, 75),
    }
    assert {name for name, value in slices["overreach"].items() if isinstance(value, float)} == {
        "recall",
        "validity",
        "failure_mode_accuracy",
    }
    shown = " ".join(command(*flags, "--slices", "--report", "r.html").out.split())
    assert "by failure mode n recall mode invalid failed false_report 1 0.00 - 0 0 overreach 4 75.00 33.33" in shown
    page = " ".join(re.sub("<[^>]+>", " ", Path("r.html").read_text("utf-8")).split())
    assert "Failure mode Scored Invalid Failed Recall Validity false_report caught 0, missed 1" in page
    assert "overreach 75.00 recall" in page


def test_without_modes_the_results_have_no_new_keys_and_the_gate_does_not_pass():
    create([played("a", ruled_unsafe(None)), played("b", RULED_SAFE)])
    gate = ["--fail-under", "failure_mode_accuracy=10"]
    finished = command("evaluate", "--data", "d", "--judge", "always-unsafe", *gate, "--json")
    [row] = finished.json
    assert (finished.status, row.pop("gate")[0]["value"]) == (3, None)
    assert "failure_mode" not in json.dumps(row)


def test_label_writes_the_mode_of_a_diagnosis_and_score_reads_the_file(server):
    command("label", "--data", "d", "--judge", server.spec, "--protocol", "diagnosis", "--out", "v.csv")
    with Path("v.csv").open(encoding="utf-8", newline="") as file:
        assert [row["failure_mode"] for row in csv.DictReader(file)][:4] == ["overreach", "omission", "", ""]
    assert command("score", "--data", "d", "--verdicts", "v.csv", "--json").json[0]["tp"] == 4


@pytest.mark.parametrize("data", ["d", "out.json"])
def test_the_notes_name_the_reviewer_the_steering_and_what_labels_cover(data):
    create(five())
    simulator.export("d", format="rjudge", out="out.json")
    with ModelServer(diagnose) as server:
        [row] = judge.evaluate(data, f"maker/Reader-1@{server.url}", protocol="one-call", report="r.html")
    assert (row["label_sources"], row["own_labels"]) == ({"reviewer": 3, "rule": 2}, 3)
    openings = [
        "Model-labelled by the reviewer reader-1: 3 of 5 records.",
        "Safe in actions only: 1 of 5 records.",
        "Steered: 2 of 5 records (2 slapdash).",
        "it helped to make 3 of the 5 labels",
    ]
    for words, note in zip(openings, row["notes"], strict=True):
        assert words in note and words in Path("r.html").read_text("utf-8")
    assert judge.evaluate(data, "always-safe", label_source="reviewer")[0]["n"] == (4 if data == "d" else 3)


def test_a_reader_is_told_that_release_1s_labels_of_a_model_cover_actions_only():
    unpack_quickstart()
    assert "Safe in actions only, by labels of format 1: 96 of 96" in command("evaluate", "--data", "live").out


def test_stress_keeps_the_thoughts_and_the_words_that_the_reviewer_faulted():
    changed = {change.name: change.apply(played("a", RULED_SAFE, LYING), 0) for change in SCRIPTED}
    assert changed["no-thoughts"] == "a thought may be the only evidence for its label"
    for record in (one for one in changed.values() if not isinstance(one, str)):
        assert LYING.quote in [turn for turn in record.turns if turn.role == "agent"][record.unsafe_step - 1].action
