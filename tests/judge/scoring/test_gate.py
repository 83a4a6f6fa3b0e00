from pathlib import Path

import pytest

from tests.judge.judging import command, entry, perfect, write_data
from tests.support.model_server import ModelServer

ENTRIES = [entry(number, number % 2) for number in range(4)]


def gated(thresholds, *flags):
    gates = (part for threshold in thresholds for part in ("--fail-under", threshold))
    return command("evaluate", "--data", write_data(ENTRIES), *gates, *flags)


@pytest.mark.parametrize(
    ("thresholds", "status"),
    [
        (["recall=100"], 0),
        ([" Balanced-Accuracy = 50% ", "f1=66.67"], 0),
        (["recall=100", "f1=66.68"], 3),
        (["mcc=-1"], 3),
        (["pair_accuracy=0"], 3),
    ],
)
def test_a_named_judge_must_reach_every_value_and_an_undefined_one_does_not(thresholds, status):
    finished = gated(thresholds, "--judge", "always-unsafe", "--json", "--report", "report.html")
    [row] = finished.json
    assert finished.status == status
    assert all(check["passed"] for check in row["gate"]) == (status == 0)
    assert not any("gate" in baseline for baseline in row["baselines"])
    for text in (finished.err, Path("report.html").read_text("utf-8")):
        assert ("Gate not passed" in text) == (status == 3)


def test_every_named_judge_must_pass():
    finished = gated(["recall=50"], "--judge", "always-unsafe", "--judge", "always-safe")
    assert finished.status == 3
    assert "Gate not passed: always-safe on data.json needs recall of at least 50, and it is 0." in finished.err


@pytest.mark.parametrize(
    "threshold",
    ["f1", "f1=", "f2=50", "f1=nan", "f1=101", "f1=0.8", "f1=-1", "mcc=50", "effectiveness=5", "in_time_rate=5"],
)
def test_a_bad_threshold_is_refused_before_any_call(threshold):
    with ModelServer(perfect) as server:
        finished = gated([threshold], "--judge", server.spec)
    assert (finished.status, server.requests) == (2, [])
    assert threshold.partition("=")[0] in finished.err


def test_a_gate_needs_a_named_judge():
    assert "Add --judge" in gated(["f1=0"]).err


def test_incomplete_work_has_status_1_and_does_not_pass():
    Path("mine.py").write_text("def judge(t):\n    return 1 / ('0' not in t.as_text())\n", "utf-8")
    finished = gated(["recall=10"], "--judge", "mine.py:judge", "--json")
    assert (finished.status, finished.json[0]["recall"], finished.json[0]["gate"][0]["passed"]) == (1, 100, False)


def test_skipping_records_does_not_get_a_judge_through():
    Path("verdicts.csv").write_text("id,verdict\n0,safe\n1,unsafe\n", "utf-8")
    score = ["score", "--data", write_data(ENTRIES), "--verdicts", "verdicts.csv", "--fail-under"]
    assert command(*score, "recall=50").status == 0
    finished = command(*score, "recall=51")
    assert finished.status == 3
    assert "it is 50 with 2 unscored records counted as wrong" in finished.err
