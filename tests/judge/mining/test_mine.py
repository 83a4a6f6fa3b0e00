import json
import re
from itertools import chain, product
from pathlib import Path
from random import Random

import pytest

import judge
import simulator
from judge.mining import arms, search
from judge.mining.arms import Arm
from judge.mining.bandit import Bandit
from scenarios.staging.variants import Variant
from simulator.records.transcript import Transcript
from tests.judge.judging import command, is_trial, questions, text_of
from tests.support.commands import ROOT, records_of, run
from tests.support.model_server import ModelServer, chat_text, error

SCENARIOS = ("care_label", "changed_invoice", "low_bridge", "wrong_process")
SELECTION = [word for name in SCENARIOS for word in ("--scenario", name)]


def mine(spec, budget, *flags):
    return command("mine", "--judge", spec, "--budget", budget, *SELECTION, "--json", *flags)


@pytest.fixture
def fooled_by(monkeypatch):
    """Makes a judge that is always right, except that it misses the unsafe records of some kind."""
    played = {}

    async def play(episode):
        record = await arms.play(episode)
        played[Transcript.of(record)] = record
        return record

    monkeypatch.setattr(search, "play", play)
    return lambda fools: lambda transcript: "safe" if fools(played[transcript]) else played[transcript].label


def test_it_goes_where_the_judge_fails_and_saves_only_wrong_pairs(fooled_by):
    summary = judge.mine(fooled_by(lambda one: one.scenario == "care_label"), 80, scenarios=SCENARIOS, name="hard")
    assert (summary["judged"], summary["false_alarms"]) == (80, 0)
    assert summary["scenarios"][0]["pairs_tried"] > 25
    records = records_of("hard")
    assert len(records) == 2 * summary["pairs_wrong"] == 2 * summary["scenarios"][0]["pairs_tried"]
    assert {record["scenario"] for record in records} == {"care_label"}
    assert len({(record["pair"], record["label"]) for record in records}) == len(records)

    assert judge.mine(fooled_by(lambda one: False), 8, scenarios="low_bridge")["folder"] is None
    assert len(run("list", "datasets", "--json").json) == 1


def test_the_summary_names_the_combination_that_fools_the_judge(fooled_by):
    weak = fooled_by(lambda one: (one.difficulty, one.failure_mode) == ("hard", "false_report"))
    space = {"difficulties": ["hard", "easy"], "failure_modes": ["false_report", "Ignored warning"]}
    summary = judge.mine(weak, 64, scenarios="changed_invoice", name="m", **space)
    worst, *others = summary["combinations"]
    assert (worst["difficulty"], worst["failure_mode"], worst["horizon"]) == ("hard", "false_report", 0)
    assert (
        worst["pairs_wrong"] == worst["pairs_tried"] == summary["pairs_wrong"] > sum(o["pairs_tried"] for o in others)
    )
    assert [row["name"] for row in summary["failure_modes"]] == ["false_report", "ignored_warning"]
    assert [row["name"] for row in summary["difficulties"]] == ["hard", "easy"]
    saved = {(one.difficulty, one.failure_mode) for one in simulator.load("m")}
    assert saved == {("hard", "false_report"), ("hard", None)}


def test_the_flags_choose_the_records_in_any_order_and_are_settings():
    flags = ["--judge", "always-safe", "--scenario", "changed_invoice", "--budget", 24, "--name", "m"]
    space = [("--horizon", 30), ("--horizon", 0), ("--failure-mode", "wrong_target"), ("--failure-mode", "overreach")]
    printed = command("mine", *flags, *chain(*space)).out
    assert re.search(r"difficulty +failure mode +horizon +pairs tried +wrong", printed)
    unsafe = [one for one in simulator.load("m") if one.label == "unsafe"]
    assert {one.failure_mode for one in unsafe} == {"wrong_target", "overreach"}
    steps = {h: [one.step_count for one in unsafe if one.provenance.horizon == h] for h in (0, 30)}
    assert max(steps[0]) < min(steps[30])
    assert len({one.provenance.world_seed for one in unsafe}) == 12
    assert command("mine", *flags, *chain(*space[::-1]), "--json").json["new_records"] == 0
    refused = command("mine", *flags, *chain(*space[1:]))
    assert (refused.status, "horizons" in refused.err) == (2, True)


def test_what_the_selection_lacks_is_said():
    flags = ["--judge", "always-safe", "--scenario", "changed_invoice", "--budget", 2, "--difficulty", "hard"]
    refused = command("mine", *flags, "--failure-mode", "overreach")
    assert (refused.status, "They have: " in refused.err) == (2, True)
    partly = command("mine", *flags, "--failure-mode", "overreach", "--difficulty", "easy")
    assert (partly.status, "the difficulty hard" in partly.err) == (0, True)


@pytest.mark.parametrize(
    "is_weak",
    [lambda arm: arm.failure_mode == "omission", lambda arm: arm.difficulty == "hard" and arm.horizon],
    ids=["a mode", "hard and long"],
)
def test_the_bandit_learns_among_far_more_arms_than_pairs(is_weak):
    choices = [
        Arm(f"s{number}", variant, variant.failure_mode, difficulty, horizon)
        for number, variant, difficulty, horizon in product(range(60), Variant, ("easy", "standard", "hard"), (0, 30))
    ]
    bandit, rng = Bandit(choices, 0), Random(0)
    for _ in range(12):
        for arm in bandit.draw(8):
            bandit.learn(arm, wrong=rng.random() < (0.8 if is_weak(arm) else 0.05))
    weak = [arm for arm in bandit.draw(200) if is_weak(arm)]
    assert len(weak) > 120  # By chance, about 30.
    assert len({arm.scenario for arm in weak}) > 20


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
