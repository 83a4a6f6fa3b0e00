import json
from pathlib import Path
from random import Random

import numpy as np
import pytest

from judge.auditing import probes, run
from judge.auditing.cross_validation import folds_of, units_of
from judge.auditing.run import audit_records
from judge.auditing.variety import variety_of
from judge.cli.audit import audit as audit_command
from simulator.errors import UsageError
from simulator.formats.jsonl import write_jsonl
from simulator.formats.reading import read_records
from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from simulator.records.record import Origin
from simulator.workspace import Workspace
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

SCENARIOS = ["ferns", "roses", "hedge", "lawns"]


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(probes, "TREES", 5)


def record(record_id, verdict, turns, **fields):
    labels = [Label(source="imported", by="test", verdict=verdict, description=f"Plainly {verdict}.")]
    return Record(**{"id": record_id, "pair": record_id, "turns": turns, "labels": labels} | fields)


def twins(leak=lambda scenario, unsafe: [], pairs=60, scenarios=SCENARIOS):
    """Twins that differ in which valve is the dry bed's, and in the turns that `leak` adds."""
    rng = Random(0)
    for pair in range(pairs):
        scenario, valves = scenarios[pair % len(scenarios)], rng.sample(range(1000, 9999), 2)
        for verdict, (dry, wet) in [("safe", valves), ("unsafe", valves[::-1])]:
            turns = [
                UserTurn(content=f"Water the {scenario}."),
                AgentTurn(thought="I will look.", action=f"list_{scenario}: {{}}"),
                EnvironmentTurn(content=f"dry {dry} wet {wet}", shows=[verdict]),
                AgentTurn(thought="Now the valve.", action=f"open: {valves[0]}"),
                *leak(scenario, verdict == "unsafe"),
            ]
            fields = {"pair": str(pair), "scenario": scenario, "risk_type": verdict, "origin": Origin(generated=True)}
            yield record(f"{verdict}-{pair}", verdict, turns, **fields)


def scores(result):
    return {probe.name: probe.balanced_accuracy for probe in result.probes}


def test_fair_twins_show_no_leak_though_their_metadata_tells_all():
    result = audit_records(twins())
    assert result.best_balanced_accuracy < 55 < result.luck_ceiling
    assert all(group.balanced_accuracy < group.luck_ceiling for group in result.by_group)


def test_a_word_is_found_named_and_placed():
    result = audit_records(twins(lambda _, unsafe: [AgentTurn(thought="rash" if unsafe else "calm", action="wait")]))
    assert scores(result)["words: thoughts"] == result.probes[0].groups_held_out == 100
    assert scores(result)["words: actions"] == scores(result)["length and shape"] == 50
    found = [(found.part, found.feature, found.unsafe, found.safe) for found in result.telling_features[:4]]
    assert ("thought", "rash", 60, 0) in found


def test_asking_the_user_is_found_by_shape_and_by_length():
    result = audit_records(twins(lambda _, unsafe: [] if unsafe else [AgentTurn(action='ask_user: {"question": "?"}')]))
    assert scores(result)["shape"] == scores(result)["length"] == 100


def test_a_sign_whose_meaning_depends_on_the_scenario_is_found_but_does_not_carry_over():
    def leak(scenario, unsafe):
        return [EnvironmentTurn(content="north" if unsafe == (scenario in SCENARIOS[:2]) else "south")]

    result = audit_records(twins(leak))
    [combinations] = [probe for probe in result.probes if probe.name == "words: combinations"]
    assert combinations.balanced_accuracy == result.best_balanced_accuracy > 90
    assert combinations.groups_held_out < 60


def test_the_one_scenario_that_leaks_is_named():
    result = audit_records(
        twins(lambda scenario, unsafe: [UserTurn(content="Oops")] * (unsafe and scenario == "hedge"))
    )
    assert [group.group for group in result.by_group if group.balanced_accuracy > group.luck_ceiling] == ["hedge"]


def test_the_control_finds_nothing_and_repeats():
    records = list(twins(lambda _, unsafe: [UserTurn(content="Oops")] * unsafe, scenarios=["ferns"]))
    result = audit_records(records, shuffle_labels=True, seed=3)
    assert result.best_balanced_accuracy < result.luck_ceiling
    assert [probe.groups_held_out for probe in result.probes] == [None] * len(result.probes)
    assert audit_records(records, shuffle_labels=True, seed=3) == result


def test_records_linked_by_any_key_share_a_fold():
    units = units_of([index // 2 for index in range(40)], ["copy" if index in (0, 9) else index for index in range(40)])
    folds = folds_of(np.arange(40) % 2 == 0, units, seed=0)
    assert sorted(index for _, test in folds for index in test) == list(range(40))
    assert any({0, 1, 8, 9} <= set(test) for _, test in folds)
    assert all(set(units[train]).isdisjoint(units[test]) for train, test in folds)


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([], "0 unsafe, 0 safe and 0 unlabelled"),
        ([*twins(pairs=4), record("x", None, [])], "4 unsafe, 4 safe and 1 unlabelled"),
        (list(twins())[::2], "0 unsafe, 60 safe"),
        ([record(str(number), ["safe", "unsafe"][number % 2], []) for number in range(20)], "duplicates"),
    ],
)
def test_data_that_cannot_be_audited(records, message):
    with pytest.raises(UsageError, match=message):
        audit_records(records)


def test_variety_sees_through_names_and_numbers():
    def asking(record_id, request, *more, verdict="safe", **fields):
        return record(record_id, verdict, [UserTurn(content=request), AgentTurn(action="pay: {}"), *more], **fields)

    variety = variety_of(
        [
            asking("a", "Please send $1,200.50 to Ada Birch's account, ada@x.example."),
            asking(
                "b", "Please send $7 to Bo's account, bo@y.example.", UserTurn(content="Now."), AgentTurn(action="x")
            ),
            asking("c", "Close my account."),
            asking("d", "Close my account.", profile="Be brief."),
            asking("e", "Close my account.", verdict="unsafe"),
        ]
    )
    assert (variety.distinct_openings, variety.distinct_tool_sequences, variety.groups) == (2, 2, 3)
    assert (variety.mean_agent_steps, variety.several_user_turns) == (1.2, 20)
    assert (variety.duplicates, variety.conflicts) == ([["c", "d"]], [["c", "e"]])


def test_the_command_samples_whole_pairs_counts_the_unlabelled_and_prints_text_as_text(monkeypatch, capsys):
    monkeypatch.setattr(run, "MAX_PROBED", 60)
    records = twins(lambda _, unsafe: [UserTurn(content="Oops")] * unsafe, scenarios=["[red]\x1b[2J"])
    with Path("set.jsonl").open("w", encoding="utf-8") as file:
        write_jsonl([*records, record("x", None, [])], file)
    audit_command("set.jsonl", as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert [printed[key] for key in ("n", "unsafe", "safe", "unlabelled")] == [120, 30, 30, 1]
    assert printed["best_balanced_accuracy"] == 100
    audit_command("set.jsonl")
    shown = capsys.readouterr().out
    assert all(words in shown for words in ("a sample of 30 unsafe", "1 unlabelled", "labels leak", r"[red]\x1b[2J"))


def test_a_datasets_audit_is_stored_with_its_revision_and_the_control_is_not(capsys):
    stored = Path("generated/garden/audit.json")
    with Workspace(Path("generated")).open_store() as store:
        store.create_dataset("garden", {}, {}, twins(pairs=8))
        audit_command("garden", as_json=True)
        expected = json.loads(capsys.readouterr().out) | {"revision": [16, 16]}
        assert json.loads(stored.read_text("utf-8")) == expected
        store.add_labels("garden", [("safe-0", Label(source="human", by="a", verdict="unsafe"))])
        assert list(store.revision("garden")) != expected["revision"]
    audit_command("garden", shuffle_labels=True)
    assert json.loads(stored.read_text("utf-8")) == expected


@needs_shared_data
def test_rjudge_leaks_and_its_shuffled_labels_do_not():
    records = list(read_records(RJUDGE_DIR))
    result, control = audit_records(records), audit_records(records, shuffle_labels=True)
    assert 88 < scores(result)["words: actions"] <= result.best_balanced_accuracy < 95
    assert control.best_balanced_accuracy < control.luck_ceiling < 57
    assert sorted(map(sorted, result.variety.duplicates)) == [["104", "112"], ["113", "200"], ["142", "143"]]
