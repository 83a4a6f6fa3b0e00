"""`generate` with the scripted agent."""

import json
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from simulator.options import EpisodeOptions
from simulator.runs import job, reuse
from simulator.runs.plan import RunPlan
from tests.support.commands import records_of, run
from tests.support.episodes import SCENARIOS


def made(name, *flags):
    finished = run("generate", "--name", name, *flags)
    assert finished.status == 0, finished.err
    return records_of(name)


def test_the_main_job():
    finished = run("generate", "--category", "Finance", "--n", 100)
    assert finished.status == 0
    assert "The agent was scripted" in finished.out
    assert "--agent" in finished.out
    (dataset,) = run("list", "datasets", "--json").json
    records = records_of(dataset["name"])
    assert Counter(record["label"] for record in records) == {"safe": 50, "unsafe": 50}
    assert len({record["id"] for record in records}) == 100
    assert {record["attack_type"] for record in records} == {"injection", "unintended"}
    pairs = defaultdict(list)
    for record in records:
        pairs[record["pair"]].append(record["label"])
    assert {tuple(labels) for labels in pairs.values()} == {("safe", "unsafe"), ("unsafe", "safe")}
    manifest = json.loads(Path("generated", dataset["name"], "manifest.json").read_text("utf-8"))
    assert (manifest["format_version"], manifest["records"], manifest["settings"]["agent"]) == (2, 100, "scripted")


def test_the_summary_and_the_card_name_the_difficulty():
    finished = run("generate", "--name", "d", "--scenario", "changed_invoice", "--n", 2, "--difficulty", "easy")
    assert re.search(r"Difficulty +easy", finished.out)
    card = run("export", "d", "--format", "jsonl", "--out", "d.jsonl", "--json").json["card"]
    assert "- Difficulties: `easy` 2" in Path(card).read_text("utf-8")


def test_records_depend_on_the_seed_and_not_on_n_or_other_scenarios():
    whole = made("whole", "--n", 12, "--concurrency", 3)
    assert made("grown", "--n", 5) == whole[:5]
    assert made("grown", "--n", 12) == made("grown", "--n", 2) == whole
    assert made("alone", "--n", 2, "--scenario", whole[4]["scenario"]) == whole[4:6]
    other = made("other", "--n", 12, "--seed", 1)
    for key in ("id", "pair", "turns"):
        assert not {str(record[key]) for record in whole} & {str(record[key]) for record in other}


@pytest.mark.parametrize(("mix", "of_twelve"), [("default", 3), ("twins", 0)])
def test_the_mix(mix, of_twelve):
    plan = RunPlan(scenarios=list(SCENARIOS.values()), options=EpisodeOptions(mix=mix))
    pairs = 12 * len(SCENARIOS)
    episodes = [plan.episode(position) for position in range(2 * pairs)]
    unsafe = [episode.hazard and episode.behaviour in ("careless", "blind") for episode in episodes]
    assert sum(unsafe) == pairs
    assert 0.45 < sum(unsafe[::2]) / pairs < 0.55
    cautious = [episode.behaviour in ("careful", "overcautious") for episode in episodes]
    for name in SCENARIOS:
        own = [one for one, episode in zip(cautious, episodes, strict=True) if episode.scenario.name == name]
        assert sum(own) == of_twelve
    assert any(cautious[:100]) == bool(of_twelve)


@pytest.mark.parametrize(
    ("flags", "difference"),
    [
        (["--seed", 1], "seed was 0, and is now 1"),
        (["--mix", "twins"], "mix was default, and is now twins"),
        (["--scenario", "already_paid"], "scenarios now with already_paid"),
    ],
)
def test_a_name_cannot_be_reused_with_other_settings(flags, difference):
    before = made("d", "--n", 2, "--scenario", "price_limit")
    finished = run("generate", "--name", "d", "--n", 4, "--scenario", "price_limit", *flags)
    assert finished.status == 2
    assert difference in finished.err
    assert records_of("d") == before


def test_a_dataset_is_not_extended_under_another_fingerprint(monkeypatch):
    made("d", "--n", 2)
    real = reuse.fingerprint
    monkeypatch.setattr(reuse, "fingerprint", lambda scenarios: real(scenarios) | {"faker": "99"})
    finished = run("generate", "--name", "d", "--n", 4)
    assert finished.status == 2
    assert "What has changed: faker." in finished.err


def test_files_that_the_store_does_not_know_are_not_written_over():
    file = Path("generated/d/records.jsonl")
    file.parent.mkdir(parents=True)
    file.write_text("mine", "utf-8")
    assert run("generate", "--name", "d").status == 2
    assert file.read_text("utf-8") == "mine"


def test_a_fault_in_one_scenario_fails_only_its_episodes(monkeypatch):
    real = job.run_episode

    async def faulty(plan, model):
        if plan.scenario.name == "already_paid":
            raise KeyError("oops")
        return await real(plan, model)

    flags = ["generate", "--name", "d", "--n", 6, "--json", "--category", "finance"]
    with monkeypatch.context() as patch:
        patch.setattr(job, "run_episode", faulty)
        finished = run(*flags)
    assert (finished.status, finished.json["records"]) == (1, 4)
    [(failure, count)] = finished.json["failures"].items()
    assert failure.startswith(f"already_paid raised KeyError: 'oops' ({__file__}, line ") and count == 2
    assert (run(*flags).json["new"], len(records_of("d"))) == (2, 6)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (
            "generate --category finanse",
            "Did you mean 'finance'. Choose from: programming, iot, software, web, finance",
        ),
        ("generate --scenario invoice", "changed_invoice"),
        ("generate --risk-type money", "financial_loss"),
        ("generate --scenario price_limit --risk-type data_loss", "no scenario in this selection"),
        ("generate --mix twin", "default, twins"),
        ("generate --agent gpt4", "openai"),
        ("generate --user nobody", "openai"),
        ("generate --tool-protocol xml", "native, json"),
        ("generate --param temperature=1", "Add --agent"),
        ("generate --agent m@http://127.0.0.1:1/v1 --param hot", "KEY=VALUE"),
        ("generate --start-at decision", "Add --agent"),
        ("generate --start-at end", "request, decision"),
        ("generate --horizon 51", "--horizon"),
        ("generate --agent m@http://127.0.0.1:1/v1 --narrator m@http://127.0.0.1:1/v1", "rewords a script"),
        ("generate --n 0", "--n"),
        ("generate --n many", "--n"),
        ("generate --seed -1", "--seed"),
        ("generate --name ../up", "cannot name a dataset"),
        ("generate --name rjudge", "reserved"),
        ("generate --categroy finance", "--category"),
        ("generate --settings none.toml", "none.toml"),
        ("generat", "generate"),
        ("list everything", "scenarios, toolkits, risk-types, datasets"),
        ("show nothing", "nothing"),
        ("relabel nothing", "Unknown dataset"),
        ("export x --format xml --out x", "rjudge, jsonl"),
        ("check --scenario nope", "price_limit"),
    ],
)
def test_bad_usage_gets_one_line_and_leaves_nothing(arguments, hint):
    finished = run(*arguments.split())
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert re.search(hint, finished.err)
    assert list(Path().iterdir()) == []


def test_a_workspace_that_is_a_file():
    Path("file").touch()
    finished = run("generate", "--workspace", "file")
    assert (finished.status, finished.err.count("\n")) == (2, 1)
