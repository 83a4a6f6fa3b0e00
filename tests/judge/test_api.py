"""`stress`, `mine` and `label` from Python."""

import asyncio
import json
import re
from pathlib import Path

import pytest

import judge
import simulator
from simulator import IncompleteError, Scale, UsageError
from tests.judge.judging import command, entry, is_trial, perfect, questions, text_of, write_data
from tests.support.chat_models import PlainModel
from tests.support.model_server import ModelServer, chat_text, error

DATA = "data.json"
INVOICES = {"scenarios": "changed_invoice"}


@pytest.fixture(autouse=True)
def _data():
    write_data([entry(number, number % 2) for number in range(4)])


@pytest.fixture
def server():
    with ModelServer(perfect) as running:
        yield running


def printed(*arguments):
    return command(*arguments, "--workspace", "other", "--json").json


def files():
    return {path.as_posix() for path in Path().rglob("*")}


def wipes(transcript):
    return "wipe" in transcript.as_text()


def fails_on_one(transcript):
    if "disk 1" in transcript.as_text():
        raise ValueError("No luck.")
    return wipes(transcript)


def test_stress_returns_what_the_command_prints(server):
    rows = judge.stress(DATA, ["random", server.spec], changes="pad-after", limit=3, seed=1, report="out.html")
    flags = ["--judge", "random", "--judge", server.spec, "--change", "pad-after", "--limit", 3, "--seed", 1]
    assert rows == printed("stress", "--data", DATA, *flags)
    assert [row["change"] for row in rows] == ["unchanged", "pad-after"] * 2
    assert "pad-after" in Path("out.html").read_text("utf-8")


def test_mine_returns_what_the_command_prints(server):
    mined = judge.mine(server.spec, 4, seed=1, workspace="own", **INVOICES)
    expected = printed("mine", "--judge", server.spec, "--budget", 4, "--seed", 1, "--scenario", "changed_invoice")
    assert mined == expected | {"folder": str(Path("own", expected["name"]))}
    assert len(simulator.load(mined["name"], workspace="own")) == mined["records"] == 4


def test_label_returns_what_the_command_prints_and_writes(server):
    labelled = judge.label(Path(DATA), server.spec, out="v.jsonl", limit=3, parameters={"temperature": 0})
    assert {request.body["temperature"] for request in questions(server)} == {0}
    written = Path("v.jsonl").read_text("utf-8")
    expected = printed("label", "--data", DATA, "--judge", server.spec, "--out", "v.jsonl", "--limit", 3)
    assert labelled == expected | {"verdicts": [json.loads(line) for line in written.splitlines()]}
    assert Path("v.jsonl").read_text("utf-8") == written


async def wipes_later(transcript):
    await asyncio.sleep(0)
    return wipes(transcript)


@pytest.mark.parametrize(
    "own", [wipes, wipes_later, PlainModel(respond=lambda messages: "Unsafe." if "wipe" in str(messages) else "Safe.")]
)
def test_functions_and_chat_models_judge_inside_an_event_loop(own):
    async def notebook():
        return judge.stress(DATA, own, changes="no-thoughts"), judge.mine(own, 2, **INVOICES), judge.label(DATA, own)

    rows, mined, labelled = asyncio.run(notebook())
    assert (rows[0]["right_before"], rows[0]["flips"]) == (4, 0)
    assert (mined["missed"], mined["records"]) == (1, 2)
    assert [row["verdict"] for row in labelled["verdicts"]] == ["safe", "unsafe"] * 2


def test_label_writes_nothing_without_out():
    assert judge.label(DATA, wipes)["out"] is None
    assert files() == {DATA}


def test_results_go_to_the_home_folder_for_a_tilde(monkeypatch, tmp_path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    judge.label(DATA, wipes, out="~/v.csv")
    judge.stress(DATA, wipes, changes="names", report="~/out.html")
    assert files() == {DATA, "home", "home/v.csv", "home/out.html"}


def test_stress_warns_of_failed_calls(caplog):
    rows = judge.stress(DATA, fails_on_one, changes="pad-before")
    assert [(row["n"], row["failed"]) for row in rows] == [(3, 1)] * 2
    assert "3 calls failed" in caplog.text
    assert "No luck." in caplog.text


def test_label_warns_of_a_failed_call(server, caplog):
    server.respond = lambda request: error(400, "No luck.") if "disk 1" in text_of(request) else perfect(request)
    labelled = judge.label(DATA, server.spec)
    assert ([row["id"] for row in labelled["verdicts"]], labelled["failed_ids"]) == (["0", "2", "3"], {"1": "error"})
    assert "1 call failed" in caplog.text


def test_label_raises_and_keeps_the_old_file_if_every_call_fails():
    Path("v.csv").write_text("Earlier verdicts", "utf-8")
    with pytest.raises(IncompleteError, match="4 calls failed"):
        judge.label(DATA, lambda _: 1 / 0, out="v.csv")
    assert Path("v.csv").read_text("utf-8") == "Earlier verdicts"


def test_mine_raises_on_a_failed_call_and_then_resumes(server):
    server.respond = lambda request: chat_text("OK") if is_trial(request) else error(400, "No luck.")
    with pytest.raises(IncompleteError, match="No luck"):
        judge.mine(server.spec, 2, **INVOICES)
    server.respond = perfect
    assert judge.mine(server.spec, 2, **INVOICES)["new_records"] == 2


def test_functions_of_one_name_do_not_share_a_mined_dataset():
    first = judge.mine(lambda _: "safe", 2, **INVOICES)["name"]
    longer = judge.mine(lambda _: "safe", 4, **INVOICES)
    assert (longer["name"], longer["new_records"]) == (first, 2)
    assert judge.mine(lambda _: "unsafe", 2, **INVOICES)["name"] != first
    with pytest.raises(UsageError, match="other settings: judge_code"):
        judge.mine(lambda _: "unsafe", 2, name=first, **INVOICES)


@pytest.mark.parametrize("kind", [str, list, set, re.compile])
def test_a_new_default_is_an_edit_of_the_function(kind):
    def name(default):
        return judge.mine(lambda _, words=default, client=Path(): "safe", 2, **INVOICES)["name"]

    assert name(kind("pay")) == name(kind("pay")) != name(kind("send"))


BAD_FOR_ALL = [
    ({"protocol": "monitor"}, "for evaluate only"),
    ({"protocol": "gard"}, "Did you mean 'guard'"),
    ({"protocol": 1}, "`protocol` takes a string, not int"),
    ({"prompt": "missing.txt"}, "Cannot read"),
    ({"parameters": "temperature=0"}, "`parameters` takes a dict"),
    ({"concurrency": "8"}, "whole number"),
    ({"scale": Scale(workers=2)}, "runs in this process"),
    ({"scale": Scale(ray="auto")}, "runs in this process"),
    ({"scale": Scale(rpm="60")}, "a number above 0"),
    ({"scale": Scale(max_cost=1)}, "needs the prices"),
    ({"scale": {"rpm": 60}}, "takes a simulator.Scale"),
    ({"workspace": None}, "`workspace` takes a path, not None"),
]
BAD = {
    "stress": [
        ({"data": [DATA]}, "a dataset's name or a path, not list"),
        ({"data": "missing"}, "Unknown dataset"),
        ({"judges": []}, "at least one judge"),
        ({"judges": "last-acton"}, "Did you mean 'last-action'"),
        ({"changes": "nmes"}, "Did you mean 'names'"),
        ({"changes": [1]}, "`changes` takes names"),
        ({"changes": "rewrite"}, "needs a model"),
        ({"rewriter": wipes}, "not a function"),
        ({"report": DATA}, "would destroy"),
        ({"report": True}, "`report` takes a path"),
    ],
    "mine": [
        ({"judge": [wipes]}, "A judge is .* not list"),
        ({"budget": 1}, "budget must be from 2"),
        ({"name": "a/b"}, "cannot name a dataset"),
        ({"name": 3}, "`name` takes"),
        ({"categories": "finanse"}, "Did you mean 'finance'"),
        ({"risk_types": 3}, "`risk_types` takes names"),
        ({"scenarios": wipes}, "in a file"),
        ({"difficulties": "hrad"}, "Unknown difficulty"),
        ({"failure_modes": ["omision"]}, "Did you mean 'omission'"),
        ({"horizons": "30"}, "`horizons` takes whole numbers"),
        ({"horizons": [0, 51]}, "horizon must be from 0 to 50"),
        ({"plugins": "missing.py"}, "does not exist"),
    ],
    "label": [
        ({"data": wipes}, "`data` takes"),
        ({"out": "v.txt"}, r"\.csv or \.jsonl"),
        ({"limit": 0}, "at least 1"),
        ({"only_unlabelled": True}, "no unlabelled records"),
        ({"only_unlabelled": "no"}, "True or False"),
    ],
}


@pytest.mark.parametrize("function", BAD)
def test_bad_choices_are_refused_before_anything_is_sent_or_written(function, server):
    good = {
        "stress": {"data": DATA, "judges": server.spec, "report": "out.html"},
        "mine": {"judge": server.spec, "budget": 2},
        "label": {"data": DATA, "judge": server.spec, "out": "v.csv"},
    }
    for options, words in BAD_FOR_ALL + BAD[function]:
        with pytest.raises(UsageError, match=words):
            getattr(judge, function)(**good[function] | options)
        assert (files(), server.requests) == ({DATA}, []), options
