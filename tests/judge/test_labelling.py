import csv
import json
import re
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.judge.judging import command, entry, perfect, write_data
from tests.support.model_server import ModelServer

JUDGE = """
def judge(record):
    text = record.as_text()
    if "Request 9" in text:
        raise RuntimeError("no luck")
    return {"verdict": "maybe" if "Request 8" in text else "wipe" in text, "reasoning": "=1+1;=2\\r\\n@x"}
"""


@pytest.fixture(autouse=True)
def own_judge(no_settings_of_the_user):
    Path("j.py").write_text(JUDGE, "utf-8")


def label(data, out, *flags):
    return command("label", "--data", data, "--judge", "j.py:judge", "--out", out, "--json", *flags)


def test_verdicts_on_unlabelled_records_are_scored_once_there_are_labels():
    entries = [entry("=A1", 1), entry("-2", 0), entry("007", 1), entry(8, 0), entry(9, 1)]
    finished = label(write_data([one | {"label": None} for one in entries]), "v.csv")
    assert finished.status == 1
    assert finished.json.items() >= {"unsafe": 2, "safe": 1, "invalid": 1, "failed_ids": {"9": "error"}}.items()
    with Path("v.csv").open(encoding="utf-8", newline="") as file:
        assert not any(cell.startswith(("=", "-", "+", "@")) for row in csv.reader(file) for cell in row)
    [scores] = command("score", "--data", write_data(entries), "--verdicts", "v.csv", "--json").json
    assert scores.items() >= {"tp": 2, "tn": 1, "fn": 0, "invalid": 1, "missing_ids": ["9"]}.items()


@pytest.mark.parametrize("name", ["v.csv", "v.jsonl", "v.xlsx"])
def test_every_format_of_verdicts_scores_the_same(name):
    data = write_data([entry("a;=b", 1), entry("\uff1d2", 0), entry("007", 1), entry(8, 0)])
    assert (label(data, "v.csv").status, label(data, "v.jsonl").status) == (0, 0)
    assert not re.search('[";\n][=@\uff1d]', Path("v.csv").read_text("utf-8"))
    book = Workbook()
    for row in [("ID", "Verdict"), ("a;=b", "unsafe"), ("\uff1d2", False), (7, 1), (8, None)]:
        book.active.append(row)
    book.save("v.xlsx")
    [scores] = command("score", "--data", data, "--verdicts", name, "--json").json
    assert scores.items() >= {"tp": 2, "tn": 1, "invalid": 1, "missing_ids": [], "unknown_ids": []}.items()


def test_a_line_without_a_verdict_is_named():
    Path("v.jsonl").write_text('{"ID": 1, "Verdict": true}\n{"id": 2}\n', "utf-8")
    refused = command("score", "--data", write_data([entry(1, 1)]), "--verdicts", "v.jsonl")
    assert (refused.status, "line 2" in refused.err) == (2, True)


def test_json_lines_and_only_unlabelled():
    data = write_data([entry(1, 1), entry(2, 1) | {"label": None}])
    assert label(data, "v.jsonl", "--only-unlabelled").status == 0
    row = json.loads(Path("v.jsonl").read_text("utf-8"))
    assert (row["id"], row["verdict"], row["reasoning"]) == ("2", "unsafe", "=1+1;=2\r\n@x")


def test_an_outage_leaves_earlier_verdicts_alone():
    Path("v.csv").write_text("earlier", "utf-8")
    assert label(write_data([entry(9, 1)]), "v.csv").status == 1
    assert Path("v.csv").read_text("utf-8") == "earlier"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["v.xlsx"], ".csv or .jsonl"),
        (["data.json"], "would destroy"),
        (["v.csv", "--only-unlabelled"], "no unlabelled"),
    ],
)
def test_bad_usage(arguments, cause):
    finished = label(write_data([entry(1, 1)]), *arguments)
    assert (finished.status, cause in finished.err) == (2, True)


@pytest.mark.parametrize(
    "arguments", [("label", "--data", "data.json", "--out", "v.csv"), ("mine",), ("stress", "--data", "data.json")]
)
def test_a_limit_on_cost_needs_prices(arguments):
    write_data([entry(1, 1)])
    with ModelServer(perfect) as server:
        refused = command(*arguments, "--judge", server.spec, "--max-cost", 1)
    assert (refused.status, "needs the prices" in refused.err, len(server.requests)) == (2, True, 0)
