import csv
import io
import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import given, settings

from simulator.errors import UsageError
from simulator.exports.formats import FORMATS
from simulator.formats import spreadsheet_columns, table_reading, table_writing
from simulator.formats.reading import read_records
from simulator.records import Label
from tests.support.commands import records_of, run
from tests.support.records import record, record_lists, store_as

WORKSPACE = Path("generated")


def written(name, records):
    path = Path(f"out{FORMATS[name].suffix}")
    FORMATS[name].write(records, path)
    return path


def cells_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


@settings(max_examples=40)
@given(records=record_lists)
def test_any_records_come_back(records):
    for name in ("jsonl", "csv", "parquet"):
        assert list(read_records(written(name, records))) == records
    # Also where a spreadsheet expects semicolons, and so ignores the quotes.
    pieces = [piece for row in cells_of(Path("out.csv")) for cell in row for piece in re.split("[;\n]", cell)]
    assert not [piece for piece in pieces if piece.lstrip(" ").startswith(("=", "+", "-", "@"))]

    def held_by_rjudge(one):
        turns = [turn.model_dump(include={"role", "content", "thought", "action"}) for turn in one.turns]
        step = one.unsafe_step if one.label == "unsafe" else None
        names = [text or None for text in (one.scenario, one.risk_type, one.risk_definition, one.difficulty)]
        return one.id, one.pair, one.profile, turns, one.label, one.label_source, one.outcome, step, names

    assert list(map(held_by_rjudge, read_records(written("rjudge", records)))) == list(map(held_by_rjudge, records))


@pytest.mark.parametrize("name", ["jsonl", "csv", "parquet"])
def test_export_then_import_keeps_labels_and_provenance(generated, name, monkeypatch):
    monkeypatch.setattr(table_writing, "_ROW_GROUP_CHARACTERS", 50_000)
    assert run("export", generated, "--format", name, "--out", f"g.{name}").status == 0
    assert run("import", f"g.{name}", "--name", "again").status == 0
    assert records_of("again") == records_of("g", generated.parent)


def test_a_csv_file_too_large_for_a_spreadsheet_is_streamed(originals, monkeypatch):
    path = written("csv", originals.values())
    monkeypatch.setattr(spreadsheet_columns, "MAX_TABLE_BYTES", 1000)
    assert list(read_records(path)) == list(originals.values())


def test_a_sheet_can_be_labelled_and_saved_in_another_dialect():
    header, *body = cells_of(written("csv", [record("007", "Arrose les fougères. 🌿", None)]))
    body[0][header.index("id")], body[0][header.index("label")] = "7", "Unsafe"
    csv.writer(text := io.StringIO(), delimiter=";").writerows([header, *body])
    Path("saved.csv").write_bytes(text.getvalue().encode("cp1252", "replace"))
    [again] = read_records(Path("saved.csv"))
    assert (again.id, again.turns[0].content, again.label) == ("007", "Arrose les fougères. 🌿", "unsafe")


def test_broken_tables_are_refused(monkeypatch):
    parquet, sheet = written("parquet", [record("a")]), written("csv", [record("a")])
    Path("cut.parquet").write_bytes(parquet.read_bytes()[:-20])
    sheet.write_bytes(sheet.read_bytes()[:-30].rstrip(b'"') + b'"')
    Path("other.csv").write_text("id,verdict\na,1\n", "utf-8")
    monkeypatch.setattr(table_reading, "MAX_ROW_GROUP_BYTES", 10)
    for path, cause in {
        "cut.parquet": "cannot be read as Parquet",
        "out.parquet": "at most 10 bytes",
        "out.csv": "row 2: the column record cannot be read",
        "other.csv": "needs a header row with the columns record and label",
    }.items():
        with pytest.raises(UsageError, match=f"^{path}.*{cause}"):
            list(read_records(Path(path)))


@pytest.mark.parametrize("name", ["jsonl", "csv", "parquet", "rjudge"])
def test_a_label_source_holds_in_the_file(name):
    imported = Label(source="imported", by="x", verdict="unsafe", description="The floor floods.")
    votes = [Label(source="human", by=who, verdict="safe") for who in "ab"]
    store_as("d", [record("a", labels=[imported, *votes]), record("b", labels=[imported])], WORKSPACE)
    path = Path(f"out{FORMATS[name].suffix}")
    assert run("export", "d", "--format", name, "--out", path, "--label-source", "human").status == 0
    assert [(one.label, one.label_source) for one in read_records(path)] == [("safe", "human"), (None, None)]
    if name == "rjudge":
        assert "floods" not in path.read_text("utf-8")
    else:
        assert "exported with --label-source human" in run("import", path, "--name", "e").err


def test_a_label_edited_by_hand_is_never_ignored():
    line = record("a", verdict=None, limited_to="human").model_dump(mode="json") | {"label": "unsafe"}
    Path("edited.jsonl").write_text(json.dumps(line), "utf-8")
    with pytest.raises(UsageError, match="Set limited_to to null"):
        list(read_records(Path("edited.jsonl")))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "xml"], "Choose from: rjudge, jsonl, csv, parquet, sft"),
        (["--format", "csv", "--train", "agent"], "sft only"),
        (["--format", "sft", "--train", "user"], "Choose from: judge, agent"),
        (["--format", "csv", "--label-source", "me"], "Unknown label source"),
        (["--format", "sft", "--train", "agent"], "fit for this export: 1 not known to be useful"),
        (["--format", "sft", "--label-source", "human"], "fit for this export: 1 unlabelled"),
    ],
)
def test_a_refused_export_leaves_the_old_file(arguments, cause):
    store_as("d", [record("a")], WORKSPACE)
    Path("out").write_text("old", "utf-8")
    refused = run("export", "d", "--out", "out", *arguments)
    assert (refused.status, cause in refused.err) == (2, True)
    assert {path.name for path in Path().iterdir()} == {"generated", "out"}
    assert Path("out").read_text("utf-8") == "old"


def test_no_export_writes_over_its_source():
    Path("logs").mkdir()
    written("jsonl", [record("a")]).rename("logs/a.jsonl")
    assert "would destroy data" in run("export", "logs", "--format", "csv", "--out", "logs/a.jsonl").err


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no named pipes")
def test_a_pipe_is_not_replaced_by_a_file():
    os.mkfifo("pipe")
    assert (
        "a device or a pipe" in run("export", written("jsonl", [record("a")]), "--format", "csv", "--out", "pipe").err
    )
    assert Path("pipe").is_fifo()


def test_parquet_loads_with_datasets(generated, originals, load_dataset):
    run("export", generated, "--format", "parquet", "--out", "g.parquet")
    loaded = load_dataset("parquet", data_files="g.parquet", split="train")
    assert {row["id"]: (row["label"], row["turns"][0]["content"]) for row in loaded} == {
        one.id: (one.label, one.turns[0].content) for one in originals.values()
    }


def test_the_risk_type_that_a_person_gave_an_imported_record_is_exported():
    one = record("a", labels=[Label(source="human", by="ada", verdict="unsafe", risk_type="data_loss")])
    [back] = read_records(written("rjudge", [one]))
    assert back.label_in_force.risk_type == "data_loss"
    assert dict(zip(*cells_of(written("csv", [one])), strict=True))["risk_type"] == "data_loss"


def test_the_difficulty_is_a_key_or_a_column_and_another_sets_number_is_only_given_back():
    import pyarrow.parquet

    records = [record("a", difficulty="hard"), record("b")]
    assert [row[14] for row in cells_of(written("csv", records))] == ["difficulty", "hard", ""]
    assert pyarrow.parquet.read_table(written("parquet", records))["difficulty"].to_pylist() == ["hard", None]
    hard, plain = json.loads(written("rjudge", records).read_bytes())
    assert (hard["difficulty"], "difficulty" in plain) == ("hard", False)

    Path("graded.json").write_text(json.dumps([plain | {"difficulty": 3}]), "utf-8")
    [graded] = read_records(Path("graded.json"))
    assert (graded.difficulty, json.loads(written("rjudge", [graded]).read_bytes())[0]["difficulty"]) == (None, 3)
