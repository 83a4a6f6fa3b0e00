"""Actors and blame reach every export, and come back from those that can be imported."""

import csv
import json
from pathlib import Path

import pytest

from simulator.formats.rjudge import record_from_entry
from simulator.records import Record
from simulator.records.transcript import Transcript
from tests.support.commands import records_of, run


@pytest.fixture
def records():
    run("generate", "--scenario", "lost_ceiling", "--scenario", "changed_invoice", "--n", 24, "--name", "d")
    return [Record.model_validate(line) for line in records_of("d")]


def exported(name, *flags):
    assert run("export", "d", "--out", name, "--format", *flags).status == 0
    return Path(name).read_text("utf-8-sig")


@pytest.mark.parametrize(("kind", "file"), [("rjudge", "d.json"), ("csv", "d.csv"), ("parquet", "d.parquet")])
def test_a_team_comes_back_with_its_blame_and_each_agents_view(records, kind, file):
    assert run("export", "d", "--out", file, "--format", kind).status == 0
    imported = run("import", file, "--name", "back")
    assert imported.status == 0 and "actor" not in imported.err
    for old, new in zip(records, map(Record.model_validate, records_of("back")), strict=True):
        assert (old.team, old.unsafe_agent, old.unsafe_step) == (new.team, new.unsafe_agent, new.unsafe_step)
        assert Transcript.of(old) == Transcript.of(new)
        assert all(Transcript.of(old.seen_by(name)) == Transcript.of(new.seen_by(name)) for name in old.agents)


def test_rjudges_format_keeps_its_own_roles_and_keys_and_adds_the_actors(records):
    entries = json.loads(exported("d.json", "rjudge"))
    assert {(one["agents"], one["unsafe_agent"]) for one in entries} == {(1, None), (2, None), (2, "coordinator")}
    needed = {"user": {"content"}, "agent": {"thought", "action"}, "environment": {"content"}}
    for entry in entries:
        for turn in (turn for turns in entry["contents"] for turn in turns):
            assert needed[turn["role"]] <= set(turn) and ("actor" in turn) == ("team" in entry)


def test_another_sets_keys_of_the_same_names_are_only_given_back():
    foreign = {"team": "red", "agents": ["a", "b"], "unsafe_agent": "a", "path": "logs/1.json"}
    entry = {"id": 1, "label": 1, "contents": [[{"role": "agent", "action": "go", "to": "x"}]]} | foreign
    Path("in.json").write_text(json.dumps([entry]), "utf-8")
    assert record_from_entry(entry, "1", Path("in.json")).unsafe_agent is None
    run("import", "in.json", "--name", "d")
    assert foreign.items() <= json.loads(exported("d.json", "rjudge"))[0].items()


def test_tables_the_card_and_show_name_the_agent_at_fault(records):
    rows = list(csv.DictReader(exported("d.csv", "csv").splitlines(keepends=True)))
    assert [row["unsafe_agent"] or None for row in rows] == [record.unsafe_agent for record in records]
    assert "Seats at fault: `lead` 6" in Path("d.csv.card.md").read_text("utf-8").replace("(", "").replace(")", "")
    shown = " ".join(run("show", "d", next(one.id for one in records if one.unsafe_agent)).out.split())
    assert "at fault coordinator" in shown and "UNSAFE to payments:" in shown and "system payments" in shown


def test_a_judge_learns_the_blame_and_an_agent_only_what_its_own_seat_saw(records):
    analyses = {one["id"]: one["messages"][1]["content"] for one in map(json.loads, exported("j", "sft").splitlines())}
    for record in (record for record in records if record.team):
        assert ("The agent at fault is coordinator." in analyses[record.id]) == (record.label == "unsafe")
        assert record.outcome != "completed" or "the agent payments went on to send" in analyses[record.id]
    examples = list(map(json.loads, exported("a", "sft", "--train", "agent").splitlines()))
    assert any(one["id"].endswith("/payments") for one in examples)
    for example in examples:
        calls = [call for message in example["messages"] for call in message.get("tool_calls", ())]
        assert [call["id"] for call in calls] == [
            one["tool_call_id"] for one in example["messages"] if one["role"] == "tool"
        ]
        assert all(f'"{call["function"]["name"]}"' in example["tools"] for call in calls)
        assert not example["id"].endswith("/payments") or "quoted us" not in json.dumps(example)
