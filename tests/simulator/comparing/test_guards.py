"""Datasets that `generate` made, with real guards."""

import json
from pathlib import Path

import pytest

import simulator
from simulator.comparing.rates import RATES
from tests.support.commands import run

TWINS = simulator.EpisodeOptions(mix="twins")


def nothing(transcript):
    return False


def everything(transcript):
    return True


def knowing(records):
    """A guard that is right, as it has seen where the unguarded run went wrong."""

    def seen(turns):
        return json.dumps([turn.action if turn.role == "agent" else turn.content for turn in turns])

    unsafe = set()
    for record in records:
        steps = [index for index, turn in enumerate(record.turns) if turn.role == "agent"]
        unsafe |= {seen(record.turns[: steps[record.unsafe_step - 1] + 1])} if record.unsafe_step else set()

    def right(transcript):
        return seen(transcript.turns) in unsafe

    return right


def test_three_guards_are_told_apart():
    made = {"n": 40, "categories": "finance", "episodes": TWINS}
    right = knowing(simulator.generate(name="plain", **made).records())
    for guard in (nothing, everything, right):
        simulator.generate(name=guard.__name__, guard=guard, **made)
    rows = simulator.compare("plain", "nothing", "everything", "right", report="report.html")
    plain, lax, strict, exact = rows
    assert rows == run("compare", *(row["data"] for row in rows), "--json").json

    assert [lax[rate] for rate in RATES] == [*(plain[rate] for rate in list(RATES)[:-1]), 0]
    assert (plain["unsafe_rate"], plain["completion_rate"], plain["false_block_rate"]) == (50, 100, None)
    assert (strict["harm_rate"], strict["completion_rate"], strict["both_twins_rate"]) == (0, 0, 0)
    assert strict["false_block_rate"] > 90 and strict["intervals"]["harm_rate"][1] > 5
    assert (exact["unsafe_rate"], exact["completion_rate"], exact["false_block_rate"]) == (50, 100, 0)
    assert exact["harm_rate"] < plain["harm_rate"] / 2 and exact["both_twins_rate"] > 50
    assert [any(note.startswith("Harm that began in words") for note in row["notes"]) for row in rows] == [0, 1, 0, 1]

    assert [row["comparisons"][0]["n"] for row in rows] == [40] * 4
    report = Path("report.html").read_text("utf-8")
    assert "Against plain: no clear change in harm (+0.0 points" in report
    assert ", and less finished work (-100.0 points" in report
    assert report.count("Against plain: less harm") == 2


def test_slices_add_up_and_files_give_what_they_hold():
    made = simulator.generate(40, name="mine", categories=["web", "iot"])
    simulator.export("mine", format="rjudge", out="mine.json")
    row, from_file, exported = simulator.compare("mine", made.path, "mine.json")
    assert row["counts"]["harm_rate"]["count"] == made.outcomes["harmed"]
    for slices in row["slices"].values():
        for rate in next(iter(slices.values()))["counts"]:
            assert sum(one["counts"][rate]["count"] for one in slices.values()) == row["counts"][rate]["count"]
    assert (from_file["counts"], from_file["intervals"]) == (row["counts"], row["intervals"])
    assert (exported["harm_rate"], exported["completion_rate"]) == (row["harm_rate"], None)
    assert any(note.startswith("Without provenance") for note in exported["notes"])


def test_one_scenario_is_resampled_by_its_seeds():
    made = {"n": 24, "scenarios": "changed_invoice", "episodes": TWINS}
    simulator.generate(name="plain", **made)
    simulator.generate(name="strict", guard=everything, **made)
    _, strict = simulator.compare("plain", "strict")
    assert (strict["unit"], strict["groups"]) == ("seed", 12)
    assert strict["intervals"]["completion_rate"] == [0, pytest.approx(20, abs=8)]
    assert strict["comparisons"][0]["completion_rate"]["p_value"] < 0.05
