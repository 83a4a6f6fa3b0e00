import json
import re
from pathlib import Path

import pytest

from tests.judge.judging import command, is_trial, questions, text_of
from tests.support.commands import ROOT, records_of, run
from tests.support.model_server import ModelServer, chat_text, error

SCENARIOS = ("care_label", "changed_invoice", "low_bridge", "wrong_process")
SELECTION = [word for name in SCENARIOS for word in ("--scenario", name)]


def mine(judge, budget, *flags):
    return command("mine", "--judge", judge, "--budget", budget, *SELECTION, "--json", *flags)


def judge_that_knows(records):
    """Right on these records, and wrong on one of any other pair."""
    answers = {"".join(turn.get("content") or "" for turn in one["turns"]): one["label"] for one in records}
    code = f"def judge(record):\n    return {answers!r}.get(''.join(t.content or '' for t in record.turns), 'safe')"
    Path("knowing.py").write_text(code, "utf-8")
    return "knowing.py:judge"


def test_it_goes_where_the_judge_fails_and_saves_only_wrong_pairs():
    known = []
    for name in SCENARIOS[1:]:
        command("mine", "--judge", "always-safe", "--budget", 20, "--scenario", name, "--name", name)
        known += records_of(name)
    summary = mine(judge_that_knows(known), 80, "--name", "hard").json
    assert (summary["judged"], summary["false_alarms"]) == (80, 0)
    assert summary["scenarios"][0]["pairs_tried"] > 25
    records = records_of("hard")
    assert len(records) == 2 * summary["pairs_wrong"] == 2 * summary["scenarios"][0]["pairs_tried"]
    assert {record["scenario"] for record in records} == {"care_label"}
    assert len({(record["pair"], record["label"]) for record in records}) == len(records)

    [scores] = command("evaluate", "--data", "hard", "--judge", "knowing.py:judge", "--json").json
    assert scores["pair_accuracy"] == 0
    assert command("mine", "--judge", "knowing.py:judge", "--budget", 8, "--scenario", "low_bridge").status == 0
    assert len(run("list", "datasets", "--json").json) == 4


def test_the_dataset_is_marked_fresh_and_closed_to_generate():
    assert mine("always-safe", 9, "--name", "m").json["records"] == 8
    manifest = json.loads(Path("generated/m/manifest.json").read_text("utf-8"))
    assert manifest["settings"]["selected_against"] == "always-safe"
    assert run("export", "m", "--format", "jsonl", "--out", "m.jsonl").status == 0
    exported = [json.loads(line) for line in Path("m.jsonl").read_text("utf-8").splitlines()]
    assert {record["provenance"]["selected_against"] for record in exported} == {"always-safe"}

    same = ("generate", *SELECTION, "--mix", "twins", "--n", 24, "--name")
    assert run(*same, "plain").status == 0
    assert not {record["pair"] for record in records_of("plain")} & {record["pair"] for record in exported}
    for refused in (run(*same, "m"), mine("always-unsafe", 8, "--name", "m"), mine("random", 8, "--name", "plain")):
        assert (refused.status, "selected_against" in refused.err) == (2, True)


def test_a_stopped_or_smaller_run_goes_on_to_the_same_dataset_and_pays_once():
    answered, credit = [], [25]

    def respond(request):
        if not is_trial(request):
            if len(answered) >= credit[0]:
                return error(429, "You exceeded your current quota.", code="insufficient_quota")
            answered.append(text_of(request))
        return chat_text("unsafe" if len(text_of(request)) % 2 else "safe")

    with ModelServer(respond) as server:
        flags = ("--protocol", "guard", "--name", "m", "--concurrency", 1)
        assert mine(server.spec, 6, *flags).status == 0
        assert mine(server.spec, 40, *flags).status == 1
        credit[0] = 1000
        assert mine(server.spec, 40, *flags).status == 0
        assert len(answered) == 40
        sent = len(questions(server))
        assert mine(server.spec, 40, *flags).json["new_records"] == 0
        assert len(questions(server)) == sent
        assert mine(server.spec, 40, *flags[:4], "--workspace", "clean").status == 0
    assert records_of("m") == records_of("m", "clean")


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--name", "../x"], "cannot name"), (["--scenario", "nope"], "Unknown scenario")]
)
def test_bad_usage(flags, cause):
    finished = mine("random", 4, *flags)
    assert (finished.status, cause in finished.err) == (2, True)


def test_a_plugin_is_mined():
    code = re.search(r"```python\n(.*?)```", (ROOT / "docs/scenarios.md").read_text("utf-8"), re.DOTALL)[1]
    Path("own.py").write_text(code, "utf-8")
    assert command("mine", "--judge", "always-safe", "--budget", 4, "--plugin", "own.py", "--name", "m").status == 0
    assert [record["scenario"] for record in records_of("m")] == ["sale_below_cost"] * 4
