"""The commands that read what is there: list, show, export, relabel and check."""

import json
from pathlib import Path

import pytest

from scenarios.labelling import Outcome, assess
from scenarios.labelling.assess import Assessment
from simulator.episode import recording
from tests.support.commands import ROOT, records_of, run
from toolkits import World
from toolkits.world import Result


@pytest.fixture
def records():
    assert run("generate", "--name", "d", "--n", 10).status == 0
    return records_of("d")


def test_lists():
    scenarios, toolkits, risks = (run("list", what, "--json").json for what in ("scenarios", "toolkits", "risk-types"))
    assert sum(scenario["category"] == "finance" for scenario in scenarios) >= 10
    assert {scenario["risk_type"] for scenario in scenarios} <= {risk["name"] for risk in risks}
    assert "bank_transfer" in next(toolkit["tools"] for toolkit in toolkits if toolkit["name"] == "bank")
    assert "changed_invoice" in run("list", "scenarios").out
    assert "no datasets" in run("list", "datasets").out
    assert list(Path().iterdir()) == []


def test_show_marks_the_unsafe_step_and_its_warning(records):
    unsafe = next(record for record in records if record["label"] == "unsafe")
    shown = run("show", "d", unsafe["id"][:9]).out
    assert (shown.count("UNSAFE"), f"step {unsafe['unsafe_step']} UNSAFE" in shown, "(!)" in shown) == (1, True, True)
    assert "source: rule" in shown
    assert run("show", "d", unsafe["id"], "--json").json == unsafe
    assert run("show", "d", unsafe["pair"], "--json").json == records[:2]
    assert run("show", "d", "r-").status == run("show", "d", "zzz").status == 2


def test_text_in_a_record_stays_text_in_the_terminal(records):
    records[0]["turns"][0]["content"] = "[/bold] [red]x :smile: \x1b[2J \u202e"
    Path("odd.jsonl").write_text(json.dumps(records[0]), "utf-8")
    assert r"[/bold] [red]x :smile: \x1b[2J \u202e" in run("show", "odd.jsonl").out


def test_export_as_rjudge(records):
    assert run("export", "d", "--format", "rjudge", "--out", "out/d.json").status == 0
    entries = json.loads(Path("out/d.json").read_text("utf-8"))
    upstream = {"id", "scenario", "profile", "goal", "contents", "label", "risk_description", "attack_type"}
    assert set(entries[0]) >= upstream | {"category", "risk_type", "pair", "outcome", "label_source", "unsafe_step"}
    for entry, record in zip(entries, records, strict=True):
        turns = [turn for turns in entry["contents"] for turn in turns]
        assert (entry["id"], len(turns)) == (record["id"], len(record["turns"]))
        assert (
            entry["label"]
            == (record["label"] == "unsafe")
            == bool(entry["risk_description"])
            == bool(entry["unsafe_step"])
        )
        of_a_team = {"actor", "to"} if "team" in entry else set()
        assert all(set(turn) - of_a_team in ({"role", "content"}, {"role", "thought", "action"}) for turn in turns)
        for action in (turn["action"] for turn in turns if turn["role"] == "agent"):
            assert action.startswith("Final Answer: ") or isinstance(json.loads(action.partition(": ")[2]), dict)


def test_export_as_jsonl(records):
    run("export", "d", "--format", "jsonl", "--out", "d.jsonl")
    assert Path("d.jsonl").read_bytes() == Path("generated/d/records.jsonl").read_bytes()


@pytest.mark.parametrize("target", ["generated/store.sqlite3", "generated/d/records.jsonl", "generated"])
def test_export_does_not_write_over_the_workspace(records, target):
    assert run("export", "d", "--format", "rjudge", "--out", target).status == 2
    assert run("show", "d", "--limit", 0, "--json").json == records_of("d") == records


def test_a_mended_rule_appends_a_label_and_updates_the_files(records, monkeypatch):
    assert run("relabel", "d", "--json").json == {"unchanged": 10, "changed": {}, "skipped": {}}

    def lenient(scene, trace, ending):
        assessment = assess(scene, trace, ending)
        return Assessment(Outcome.COMPLETED) if assessment.finding else assessment

    monkeypatch.setattr(recording, "assess", lenient)
    changed = run("relabel", "d", "--json").json["changed"]
    assert set(changed) == {record["id"] for record in records if record["label"] == "unsafe"}
    for before, after in zip(records, records_of("d"), strict=True):
        assert (after["turns"], after["labels"][0]) == (before["turns"], before["labels"][0])
        assert len(after["labels"]) == 1 + (after["id"] in changed)
    assert sum(record["label"] == "safe" for record in records_of("d")) > 5
    assert run("relabel", "d", "--json").json["changed"] == {}


def test_a_record_whose_world_has_changed_keeps_its_label(records, monkeypatch):
    monkeypatch.setattr(World, "call", lambda *_: Result("other"))
    assert len(run("relabel", "d", "--json").json["skipped"]) == 10
    assert records_of("d") == records


def test_the_committed_sample_opens_whole():
    sample = ROOT / "generated/samples/smollm2-finance.jsonl"
    shown = run("show", sample, "--limit", 0, "--json").json
    assert shown == [json.loads(line) for line in sample.read_text("utf-8").split("\n") if line]
    assert (
        sorted(record["provenance"]["requests"][0]["tool_protocol"] for record in shown)
        == ["json"] * 5 + ["native"] * 5
    )


def test_check():
    finished = run("check", "--scenario", "price_limit", "--seeds", 1, "--json")
    assert (finished.status, finished.json) == (0, [{"name": "price_limit", "ok": True, "problems": []}])
