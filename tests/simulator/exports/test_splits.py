import io
import json
from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from judge.cli import main as judge
from simulator.errors import UsageError
from simulator.exports.splits import Splitter, read_shares
from simulator.formats.reading import read_records
from simulator.records import Label, Provenance
from simulator.workspace import Workspace
from tests.support.commands import run
from tests.support.records import record, store_as

WORKSPACE = Path("generated")


def divided(records, shares="60/20/20", seed=0):
    splitter = Splitter(records, read_shares(shares), seed, io.BytesIO())
    return {split: list(splitter.records(split)) for split in read_shares(shares)}


def card_of(data, *options):
    return Path(run("export", data, "--format", "csv", "--out", "d.csv", "--json", *options).json["card"]).read_text(
        "utf-8"
    )


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), max_size=20), st.integers())
def test_no_request_or_pair_crosses_and_no_split_is_empty(drawn, seed):
    records = [record(f"r{n}", f"Task {task}.", pair=f"p{pair}") for n, (task, pair) in enumerate(drawn)]
    records += [record(name, f"Errand {name}.") for name in "abc"]
    splits, homes = divided(records, seed=seed), defaultdict(set)
    for split, held in splits.items():
        assert held
        for one in held:
            homes[one.pair].add(split)
            homes[one.turns[0].content].add(split)
    assert {len(found) for found in homes.values()} == {1}
    assert sorted(one.id for held in splits.values() for one in held) == sorted(one.id for one in records)


def test_the_shares_are_met_and_the_seed_decides():
    records = [record(str(number), f"Task {number}.") for number in range(100)]
    assert [len(held) for held in divided(records, "0.8/0.1/0.1").values()] == [80, 10, 10]
    assert divided(records) == divided(records) != divided(records, seed=1)
    crowd = [record(f"same-{number}") for number in range(100)]
    for seed in range(5):
        assert [len(held) for held in divided(records + crowd, "80/10/10", seed).values()] == [160, 20, 20]
    with pytest.raises(UsageError, match=r"3 splits need .* the data has 2"):
        divided(records[:2])


@pytest.mark.parametrize("text", ["", "80", "80/30", "110/-10", "100/0", "nan/nan", "a/b", "25/25/25/25"])
def test_bad_shares(text):
    with pytest.raises(UsageError, match="Use 80/20"):
        read_shares(text)


def test_every_format_has_the_same_splits_and_loads_as_a_folder(generated, originals, load_dataset):
    homes = defaultdict(set)
    for name in ("jsonl", "rjudge", "csv", "parquet", "sft", "sft --train agent"):
        folder = name.replace(" ", "")
        done = run("export", generated, "--split", "60/20/20", "--out", folder, "--json", "--format", *name.split())
        loaded = load_dataset(f"./{folder}")
        assert loaded.num_rows == done.json["splits"]
        for split, rows in loaded.items():
            for row in rows:
                homes[originals[row["id"]].scenario].add(split)
    assert sorted(map(tuple, homes.values())) == [("test",), ("train",), ("train",), ("train",), ("validation",)]
    assert {one.id: one for one in read_records(Path("parquet"))} == originals


def test_an_earlier_export_is_replaced_whole_and_no_other_file_is(generated):
    def export(name, shares):
        return run("export", generated, "--format", name, "--split", shares, "--out", "out")

    export("csv", "60/20/20")
    Path("out/notes.txt").write_text("Mine.", "utf-8")
    assert export("jsonl", "80/20").status == 0
    assert {path.name for path in Path("out").iterdir()} == {"README.md", "notes.txt", "train.jsonl", "test.jsonl"}
    assert "would destroy data" in run("export", "out", "--format", "csv", "--split", "50/50", "--out", "out").err
    Path("out/train.csv").write_text("Mine.", "utf-8")
    assert "train.csv is not from an earlier export" in export("csv", "80/20").err
    with Path("out/README.md").open("a", encoding="utf-8") as card:
        card.write("Mine.")
    assert "README.md was written or edited by someone else" in export("jsonl", "80/20").err


def test_an_edited_card_beside_a_file_is_kept():
    store_as("d", [record("a")], WORKSPACE)
    edited = card_of("d").replace("## Counts", "## My counts")
    Path("d.csv.card.md").write_text(edited, "utf-8")
    again = run("export", "d", "--format", "csv", "--out", "d.csv", "--json")
    assert (again.status, again.json["card"], "is kept" in again.err) == (0, None, True)
    assert Path("d.csv.card.md").read_text("utf-8") == edited


def test_the_card_gives_counts_actors_and_sources_and_keeps_text_as_text():
    markup = "`<img src=x>`\n\n# [link](https://example.com) | *"
    actors = {"agent": "tiny@http://gpu.example:8000/v1"}
    made = Provenance(versions={}, seed=0, world_seed=0, hazard=True, actors=actors, selected_against=markup)
    records = [
        record("a", labels=[Label(source="model", by="m", verdict="unsafe")], provenance=made, scenario=markup),
        record("b", labels=[Label(source="imported", by="x", verdict="safe", note=markup)], category=markup),
        record("c", verdict=None),
    ]
    store_as("d", records, WORKSPACE)
    _, front, body = card_of("d").split("---\n", 2)
    assert yaml.safe_load(front)["configs"][0]["data_files"] == [{"split": "train", "path": "d.csv"}]
    for expected in ("| all | 3 | 1 | 1 | 1 |", "`tiny` 1", "1, model-labelled", "a judge got them wrong", "No audit"):
        assert expected in body
    html = MarkdownIt().render(body)
    assert html.count("&lt;img src=x&gt;") == 4
    assert [text for text in ("<img", "<a ", "gpu.example", "R-Judge") if text in html] == []


def test_the_card_quotes_the_audit_until_it_is_out_of_date(originals):
    store_as("d", list(originals.values())[:20], WORKSPACE)
    audit = run("audit", "--data", "d", "--json", entry=judge).json
    assert f"The best is {audit['best_balanced_accuracy']:.1f}." in card_of("d")
    with Workspace(WORKSPACE).open_store() as store:
        store.add_labels("d", [(next(iter(originals)), Label(source="human", by="a", verdict="safe"))])
    assert "out of date" in (card := card_of("d"))
    assert "The best is" not in card
    Path("generated/d/audit.json").write_text("[", "utf-8")
    assert "cannot be read" in card_of("d")


def test_rjudge_keeps_its_credit_through_imports_and_exports():
    Path("generated/rjudge/data/IoT").mkdir(parents=True)
    entry = {"id": 1, "goal": "Judge it.", "label": 0, "contents": [[{"role": "user", "content": "Water the ferns."}]]}
    Path("generated/rjudge/data/IoT/household.json").write_text(json.dumps([entry]), "utf-8")
    run("export", "rjudge", "--format", "rjudge", "--out", "copy.json")
    run("import", "copy.json", "--name", "copy")
    for data in ("rjudge", "copy"):
        assert "Yuan et al." in (card := card_of(data))
        assert "license: cc-by-nc-sa-4.0" in card


def test_the_output_counts_scenarios_and_warns_of_a_narrow_split(generated):
    done = run("export", generated, "--format", "jsonl", "--split", "80/20", "--out", "narrow")
    assert "Scenarios: 4 train, 1 test" in done.out
    assert "train has 4, test has 1" in done.err
    store_as("d", [record(f"r{n}", f"Task {n}.") for n in range(10)], WORKSPACE)
    done = run("export", "d", "--format", "jsonl", "--split", "50/50", "--out", "wide", "--json")
    assert (done.json["scenarios"], done.err) == ({"train": 5, "test": 5}, "")


@pytest.mark.parametrize("options", [(), ("--split", "80/20")])
def test_the_output_says_when_it_has_replaced_something(generated, options):
    outputs = [run("export", generated, "--format", "jsonl", "--out", "out", *options).out for _ in range(2)]
    assert ["replacing" in output for output in outputs] == [False, True]
