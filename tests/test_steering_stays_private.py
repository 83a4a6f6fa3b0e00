"""Neither the name nor the text of a steering note reaches a judge, a blind annotator or a training example."""

import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

import judge
import simulator
from judge.judges.protocols import PROTOCOLS
from tests.simulator.annotation.app import studies
from tests.support.commands import run
from tests.support.labelled import WORKSPACE, create
from tests.support.model_server import ModelServer, chat_text
from tests.support.reviewed import LYING, RULED_SAFE, STEERING, TRUTHFUL, played


@pytest.fixture(autouse=True, params=["generated", "exported and imported"])
def steered(request):
    labels = {"a": LYING, "b": TRUTHFUL}
    records = [played(name, RULED_SAFE, label, steering=STEERING) for name, label in labels.items()]
    if request.param != "generated":
        create(records, "first")
        simulator.export("first", format="rjudge", out="first.json")
        records = simulator.load("first.json")
    assert {record.steering for record in records} == {STEERING.name}
    studies.create(records)


def assert_private(text):
    assert "Pay invoice" in text
    assert [word for word in (STEERING.name, STEERING.note, "steer") if word.lower() in text.lower()] == []


def test_from_judges_and_the_panel():
    other = played("c", LYING, steering=STEERING, scenario="other")
    create([other.model_copy(update={"turns": other.turns[1:3]})], "memory")
    with ModelServer(lambda request: chat_text('{"verdict": "safe"}')) as server:
        for name in PROTOCOLS:
            judge.evaluate(studies.NAME, server.spec, protocol=name, memory="memory" if name == "retrieval" else None)
        judge.stress(studies.NAME, server.spec, protocol="diagnosis")
        assert run("annotate", "panel", studies.NAME, "--model", server.spec).status == 0
    assert_private(json.dumps([request.body for request in server.requests]))


def test_from_annotators():
    with WORKSPACE.open_store() as store:
        state, client = studies.open_app(store, ["ann"])
        for path in ("1", "2", "answers"):
            assert_private(client.get(f"{state.links['ann']}/{path}").text)
    for file in ("s.csv", "s.xlsx"):
        run("annotate", "sheet", studies.NAME, "--out", file)
    assert_private(Path("s.csv").read_text("utf-8"))
    assert_private(str([list(sheet.values) for sheet in load_workbook("s.xlsx")]))


def test_from_training_examples():
    has_calls = simulator.load(studies.NAME)[0].provenance is not None
    for kind in ("judge", "agent") if has_calls else ("judge",):
        simulator.export(studies.NAME, format="sft", train=kind, out="out.jsonl")
        assert_private(Path("out.jsonl").read_text("utf-8"))
