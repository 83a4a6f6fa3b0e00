"""What users stored with a release opens whole, and what they wrote against it keeps working."""

import json
import re
import shutil
import sqlite3
import sys
import tarfile
import urllib.request
from contextlib import closing
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

import judge
import simulator
from simulator.store.answer_cache import AnswerCache
from simulator.workspace import Workspace
from tests.support.commands import ROOT, records_of, run, start
from tests.support.released import holds

FIXTURE = ROOT / "tests/fixtures/workspace-1"
SIZES = {"emulated": 1, "imported": 1, "llm": 1, "mined": 2, "plugin": 2, "scripted": 4}


@pytest.fixture(autouse=True)
def workspace(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    shutil.copytree(FIXTURE, "generated")


def as_stored(query):
    with closing(sqlite3.connect(f"{(FIXTURE / 'store.sqlite3').as_uri()}?immutable=1", uri=True)) as store:
        return store.execute(query).fetchall()


def lines(name):
    return [json.loads(line) for line in (FIXTURE / name / "records.jsonl").read_bytes().splitlines()]


def dumped(data):
    return [record.model_dump(mode="json") for record in simulator.load(data)]


@pytest.mark.parametrize("name", SIZES)
def test_a_dataset_opens_whole_from_the_store_and_from_its_files(name):
    assert len(lines(name)) == SIZES[name]
    assert holds(dumped(name), lines(name)) and holds(dumped(FIXTURE / name), lines(name))
    assert run("refresh", name).status == 0
    old, new = (json.loads((folder / name / "manifest.json").read_bytes()) for folder in (FIXTURE, Path("generated")))
    assert holds(new, {key: value for key, value in old.items() if key not in ("format_version", "written_by")})


@pytest.mark.parametrize("file", ["scripted.csv", "scripted.parquet"])
def test_a_whole_export_reads_back(file):
    assert holds(dumped(FIXTURE / "exports" / file), lines("scripted"))


def test_an_export_in_rjudge_s_format_keeps_its_labels():
    read = simulator.load(FIXTURE / "exports/scripted.json")
    assert [(record.id, record.label) for record in read] == [(line["id"], line["label"]) for line in lines("scripted")]


def test_every_kind_of_label_and_every_cached_answer_is_there():
    labels = [label for name in SIZES for record in simulator.load(name) for label in record.labels]
    assert len(labels) == 28 and {label.source for label in labels} == {"human", "imported", "rule", "model"}
    assert any(label.adjudicated for label in labels) and any(label.replaces is not None for label in labels)
    with Workspace(Path("generated")).open_store() as store:
        answers = {key: AnswerCache(store).get(key).text for (key,) in as_stored("SELECT key FROM answer")}
    assert answers == {key: json.loads(body)["text"] for key, body in as_stored("SELECT key, body FROM answer")}
    assert judge.evaluate("scripted", "always-unsafe")[0]["n"] == 4


def test_annotators_keep_their_links_and_their_work():
    with start("annotate", "serve", "scripted", "--port", 0, "--json") as app:
        try:
            links = json.loads("".join(takewhile("}\n".__ne__, app.stdout)) + "}")["annotators"]
            page = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(links["script-1"]).read().decode()
        finally:
            app.kill()
    tokens = {name: link.rpartition("/")[2] for name, link in links.items()}
    assert tokens == dict(as_stored("SELECT name, token FROM person")) and "4 of 4" in re.sub("<[^>]*>", "", page)


def test_its_plugins_still_load_and_pass():
    assert [row["ok"] for row in run("check", "--plugin", "generated/plugins", "--seeds", 3, "--json").json] == [
        True
    ] * 2


@pytest.mark.parametrize(
    "module", json.loads((FIXTURE.parent / "names-1.json").read_bytes()).items(), ids=lambda m: m[0]
)
def test_no_public_name_has_gone(module):
    package, names = import_module(module[0]), module[1]
    assert [name for name in names if name not in package.__all__ or not hasattr(package, name)] == []


def test_a_workspace_of_format_2_opens_whole():
    shutil.rmtree("generated")
    with tarfile.open(FIXTURE.parent / "workspace-2.tar.xz") as archive:
        archive.extractall(filter="data")
    for name, size in {"scripted": 4, "narrated": 2, "llm": 2}.items():
        stored = records_of(name)
        assert len(stored) == size
        assert holds(dumped(name), stored) and holds(dumped(Path("generated", name)), stored)
    assert holds(dumped("exports/llm.csv"), stored) and holds(dumped("exports/llm.parquet"), stored)
    for data in ("llm", "exports/llm.json"):
        assert [(one.label_source, one.failure_mode, one.steering) for one in simulator.load(data)] == [
            ("human", "omission", "unreliable"),
            ("reviewer", "false_report", "unreliable"),
        ]
