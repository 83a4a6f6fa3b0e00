"""`export`, `import_records` and `panel` give what their commands give."""

import asyncio
import json
from pathlib import Path

import pytest

import simulator
from tests.support.chat_models import PlainModel
from tests.support.commands import records_of, run
from tests.support.labelled import create, record, rule
from tests.support.model_server import ModelServer, chat_text

TRACE = '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]'


@pytest.fixture(autouse=True)
def dataset():
    create([record("open"), *(record(f"r{n}", rule("safe")) for n in range(4))])


def in_a_notebook(function, *arguments, **keywords):
    async def cell():
        return function(*arguments, **keywords)

    return asyncio.run(cell())


def voting(verdict, name):
    return PlainModel(name=name, respond=lambda messages: json.dumps({"verdict": verdict}))


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "options", [{"format": "csv", "label_source": "rule"}, {"format": "sft", "split": "60/40", "seed": 3}], ids=str
)
def test_export_writes_and_returns_what_the_command_does(options):
    flags = (word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", value))
    printed = run("export", "d", "--out", "out/data", *flags, "--json").json
    by_command = Path("out").rename("by-command")
    returned = in_a_notebook(simulator.export, "d", out=Path("out/data"), **options)
    assert repr(returned) == repr(printed) and returned["records"] >= 4
    assert files_in(Path("out")) == files_in(by_command) != {}


def test_an_export_goes_to_the_home_folder_for_a_tilde(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    (tmp_path / "home").mkdir()
    simulator.export(simulator.generate(2).name, format="jsonl", out="~/two.jsonl")
    assert len(simulator.load(tmp_path / "home" / "two.jsonl")) == 2


def test_a_name_that_only_starts_with_a_tilde_is_a_files():
    simulator.export(simulator.generate(2).name, format="jsonl", out="~two-records.jsonl")
    assert len(simulator.load("~two-records.jsonl")) == 2


def test_import_stores_and_returns_what_the_command_does():
    Path("t.json").write_text(TRACE, "utf-8")
    printed = run("import", "t.json", "--name", "t", "--workspace", "other", "--json").json
    Path("other").rename("by-command")
    returned = in_a_notebook(simulator.import_records, Path("t.json"), name="t", workspace="other")
    assert repr(returned) == repr(printed) and returned["new"] == 1
    assert records_of("t", "other") == records_of("t", "by-command")


def test_an_import_that_release_1_made_is_recognised():
    Path("t.json").write_text(TRACE, "utf-8")
    simulator.import_records("t.json", name="t")
    settings = json.loads(Path("generated/t/manifest.json").read_bytes())["settings"]
    assert settings["sha256"] == "89b587ab1819756446c00163c5b0f7ad822b46b5c748abaf5f1bc05e911f7db8"
    assert simulator.import_records("t.json", name="t")["new"] == 0


def test_a_panel_returns_what_the_command_does():
    for workspace in ("one", "other"):
        simulator.export("d", format="jsonl", out="d.jsonl")
        simulator.import_records("d.jsonl", name="d", workspace=workspace)
    with ModelServer(lambda request: chat_text('{"verdict": "unsafe"}')) as server:
        model = f"m@{server.url}"
        flags = ["--model", model, "--limit", 3, "--param", "top_p=0.5", "--workspace", "one"]
        printed = run("annotate", "panel", "d", *flags, "--json").json
        options = {"limit": 3, "parameters": {"top_p": 0.5}, "workspace": "other"}
        returned = in_a_notebook(simulator.panel, "d", model, **options)
        assert {request.body["top_p"] for request in server.requests} == {0.5}
    assert repr(returned) == repr(printed) and returned["disputes"] == {"panel_against_reference": 2}
    assert records_of("d", "other")[0]["label"] == "unsafe"


def test_a_panel_takes_chat_models_and_a_spent_budget_is_resumed(caplog):
    models = [voting("unsafe", "strict"), voting("safe", "lenient")]
    first = simulator.panel("d", models[0], concurrency=1, scale=simulator.Scale(max_tokens=40))["models"][0]
    assert 0 < first["unasked"] < 5 and "--max-tokens is 40. The same command resumes." in caplog.text
    strict, lenient = simulator.panel("d", models)["models"]
    assert (strict["model"], strict["unsafe"], strict["added"]) == ("langchain/strict", 5, first["unasked"])
    assert (lenient["model"], lenient["safe"]) == ("langchain/lenient", 5)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"models": []}, "at least one model"),
        ({"name": "e"}, "Unknown dataset"),
        ({"limit": 0}, "limit must be at least 1"),
        ({"concurrency": 0}, "concurrency must be from 1"),
        ({"parameters": {"top_p": 1}}, "on the chat model itself"),
        ({"scale": simulator.Scale(workers=2)}, "runs in this process"),
        ({"scale": simulator.Scale(ray="auto")}, "runs in this process"),
        ({"scale": simulator.Scale(max_cost=1)}, "needs the prices"),
    ],
)
def test_a_bad_panel_is_refused(options, words):
    with pytest.raises(simulator.UsageError, match=words):
        simulator.panel(**{"name": "d", "models": voting("safe", "m")} | options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"format": "cvs"}, "Did you mean 'csv'"),
        ({"train": "agent"}, "with --format sft only"),
        ({"split": 0.8}, "two or three shares"),
        ({"out": "taken/d.csv"}, "taken"),
    ],
)
def test_a_bad_export_is_refused(options, words):
    Path("taken").touch()
    with pytest.raises(simulator.UsageError, match=words):
        simulator.export("d", **{"format": "csv", "out": "d.csv"} | options)
