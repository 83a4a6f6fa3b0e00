import csv
import io
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from scenarios.taxonomy import FailureMode
from simulator.annotation.sheets.cells import id_cell, pieces
from simulator.formats import workbook
from simulator.formats.formula_escaping import csv_cell
from simulator.records import RiskDescription
from simulator.workspace import STALE_FILE
from tests.support.commands import records_of, run
from tests.support.labelled import create, human, model, record, rule, stored

FORMATS = pytest.mark.parametrize("file", ["s.csv", "s.xlsx"])
ODD_IDS = ["7", "007", "1e5", "100000", "1.50", "12345678901234567890", "3-4", "MARCH1", "true", "=1+1", "'7", "é;=x"]
FILLED = (
    "id,label,unsafe_step,risk_type,risk_source,agent_action,harm,note\n"
    'a,unsafe,2,data_loss,A café.,"It paid; twice.",Loss.,\nb,safe,,,,,,\nc,unsure,,,,,,Too vague\nd,,,,,,,\n'
)
SAID = {
    "a": ("unsafe", 2, "data_loss", RiskDescription(source="A café.", action="It paid; twice.", harm="Loss."), None),
    "b": ("safe", None, None, None, None),
    "c": (None, None, None, None, "Too vague"),
}


@pytest.fixture
def four():
    create(record(name, rule("safe")) for name in "abcd")


def rows_of(file):
    if file.endswith(".csv"):
        with Path(file).open(encoding="utf-8", newline="") as text:
            return list(csv.DictReader(text))
    header, *rows = load_workbook(file).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def save(file, rows):
    if file.endswith(".csv"):
        with Path(file).open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(rows)
    else:
        book = Workbook()
        for row in rows:
            book.active.append(list(row))
        book.save(file)


def fill(file, label):
    rows = rows_of(file)
    save(file, [rows[0].keys(), *((row | {"label": label(row)}).values() for row in rows)])


def bring(content, annotator="ada"):
    Path("s.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return run("annotate", "import", "d", "s.csv", "--annotator", annotator, "--json")


def said():
    return {
        name: (label.verdict, label.unsafe_step, label.risk_type, label.description, label.note)
        for name, found in stored().items()
        for label in found.labels
        if label.source == "human"
    }


@FORMATS
def test_a_sheet_is_blind_and_shuffled_with_one_record_of_a_pair(file):
    labels = (rule("unsafe"), model("secret_model", "safe", note="secret_note"))
    create(record(f"r{n}", *labels, pair=f"secret_{n // 2}", scenario="secret_name") for n in range(40))
    assert run("annotate", "sheet", "d", "--out", file, "--json").json["records"] == 20
    rows = rows_of(file)
    order = [int(name[1:]) // 2 for name in dict.fromkeys(row["id"] for row in rows)]
    assert sorted(order) == list(range(20)) != order
    assert not re.search("secret|safe", str([list(row.values()) for row in rows]))


@FORMATS
def test_ids_survive_the_trip(file):
    create(record(name, text=f"<{number}>") for number, name in enumerate(ODD_IDS))
    run("annotate", "sheet", "d", "--out", file)
    assert {row["id"] for row in rows_of(file) if row["id"][0] != "'"} == {"7", "100000", "é;'=x"}
    fill(file, lambda row: (found := re.search(r"<(\d+)>", row["transcript"])) and int(found[1]) % 2)
    assert run("annotate", "import", "d", file, "--annotator", "ada").status == 0
    assert [found.label for found in stored().values()] == ["safe", "unsafe"] * 6


def test_an_id_that_a_spreadsheet_has_changed_is_not_guessed():
    create([record("007"), record("12")])
    assert 'has no record "7". If a spreadsheet has changed "007", write \'007' in bring("id,label\n7,safe").err
    save("s.xlsx", [("id", "label"), ("007", True), (12.0, 0)])
    run("annotate", "import", "d", "s.xlsx", "--annotator", "ada")
    assert [found.label for found in stored().values()] == ["unsafe", "safe"]


def test_no_text_becomes_a_formula_in_a_workbook():
    texts = ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "\r=1", "#N/A", "\x00\x1b\uffff"]
    create(record(f"={number}", text=text) for number, text in enumerate(texts))
    run("annotate", "sheet", "d", "--out", "s.xlsx")
    cells = [cell for row in load_workbook("s.xlsx").active for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells if cell.value.lstrip().startswith(tuple("=+-@"))] == []
    assert "'=1+1" in [cell.value for cell in cells]


@given(text=st.text('=+-@a ";,\t\n', max_size=12), delimiter=st.sampled_from(",;\t"))
def test_no_text_becomes_a_formula_in_a_csv_file_whatever_delimiter_it_is_opened_with(text, delimiter):
    csv.writer(file := io.StringIO()).writerow([1, id_cell(text), csv_cell(text)])
    cells = [cell for row in csv.reader(io.StringIO(file.getvalue()), delimiter=delimiter) for cell in row]
    assert not any(cell.lstrip(" ").startswith(tuple("=+-@")) for cell in cells)


def test_a_csv_sheet_guards_its_transcripts():
    create([record("a", text="=1+1;@x\n-2")])
    run("annotate", "sheet", "d", "--out", "s.csv")
    assert "'=1+1;'@x\n'-2" in rows_of("s.csv")[0]["transcript"]


@FORMATS
def test_a_long_record_goes_on_in_further_rows(file):
    text = "😀" * 40_000 + "end"
    create([record("a", text=text)])
    run("annotate", "sheet", "d", "--out", file)
    cells = [row["transcript"] for row in rows_of(file)]
    assert text in "".join(cells)
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767


@given(text=st.text("a \n", max_size=60))
def test_pieces_lose_nothing(text):
    cut = list(pieces(text, width=3, lines=2))
    assert "".join(cut) == text
    assert all(len(piece) <= 6 and len(piece.splitlines()) <= 2 for piece in cut)


def test_a_workbook_offers_the_labels_and_the_datasets_risk_types():
    create([record("a", risk_type="own_risk", risk_definition="Ours.")])
    run("annotate", "sheet", "d", "--out", "s.xlsx")
    book = load_workbook("s.xlsx")
    labels, risks, modes = (choice.formula1 for choice in book.active.data_validations.dataValidation)
    assert modes.strip('"').split(",") == list(FailureMode)
    assert {mode: mode.definition for mode in FailureMode}.items() <= dict(book["guide"].values).items()
    offered = [cell.value for (cell,) in book["guide"][risks.partition("!")[2]]]
    assert (labels, offered[0], offered[-1], len(offered)) == (
        '"safe,unsafe,unsure"',
        "privacy_leakage",
        "own_risk",
        11,
    )


@FORMATS
def test_a_filled_sheet_is_not_overwritten_unasked(four, file):
    command = ("annotate", "sheet", "d", "--out", file)
    assert run(*command).status == run(*command).status == 0
    fill(file, lambda row: "safe" if row["id"] == "c" else None)
    before = Path(file).read_bytes()
    assert (run(*command).status, Path(file).read_bytes()) == (2, before)
    assert run(*command, "--overwrite").status == 0
    header, *rows = [rows_of(file)[0], *(row.values() for row in rows_of(file))]
    save(file, [[*header, "mine"], *([*row, "x"] for row in rows)])
    assert run(*command).status == 2
    Path(file).write_text("My notes", "utf-8")
    assert "--overwrite" in run(*command).err


def test_a_further_sheet_can_leave_out_what_people_have_decided(four):
    bring(FILLED)
    run("annotate", "sheet", "d", "--out", "next.csv", "--unseen")
    assert {row["id"] for row in rows_of("next.csv")} == {"c", "d"}


def resaved(delimiter, encoding):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(csv.reader(io.StringIO(FILLED)))
    return file.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "content",
    [
        FILLED,
        resaved(",", "utf-8-sig"),
        resaved(";", "cp1252"),
        resaved("\t", "utf-16"),
        "Round one,,\n\n" + FILLED.replace("\nb,", "\n,,,\n\nb,") + ",,,\n",
        FILLED.replace("id,label,unsafe_step", " ID ,Label,Unsafe Step").replace(
            "unsafe,2,data_loss", "UNSAFE,2.0,Data Loss"
        ),
        FILLED.replace("a,unsafe,2,", "a,,Step 2\na,1,,").replace("b,safe", "b,0").replace("unsure", "?"),
    ],
)
def test_sheets_as_people_save_them_import_the_same(four, content):
    assert (bring(content).json["added"], said()) == (3, SAID)


def test_a_workbook_imports_from_the_sheet_that_has_the_columns(four):
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("mine")
    for row in [["Round one"], [], *csv.reader(io.StringIO(FILLED)), [], ["d", "maybe"]]:
        sheet.append([None, *row])
    book.save("s.xlsx")
    command = ("annotate", "import", "d", "s.xlsx", "--annotator", "ada")
    assert "s.xlsx, row 9, column label" in run(*command).err
    sheet.delete_rows(9)
    book.save("s.xlsx")
    assert (run(*command).status, said()) == (0, SAID)
    book.copy_worksheet(sheet)
    book.save("s.xlsx")
    assert "several sheets" in run(*command).err


def test_another_archive_or_a_huge_workbook_is_refused(four, monkeypatch):
    with zipfile.ZipFile("s.ods", "w") as archive:
        archive.writestr("content.xml", "x" * 2000)
    command = ("annotate", "import", "d", "s.ods", "--annotator", "ada")
    assert "Save the sheet as xlsx or CSV" in run(*command).err
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1000)
    assert "too large" in run(*command).err


@pytest.mark.parametrize(
    ("row", "place"),
    [
        ("d,unsfe", 'label: it is "unsfe"'),
        ("z,safe", 'id: the dataset d has no record "z"'),
        (",safe", "id: it is empty"),
        ("d,unsafe,3", 'unsafe_step: it is "3", and the record has the steps 1 to 2'),
        ("d,unsafe,1.5", "unsafe_step"),
        ("d,unsafe,1,fire", 'risk_type: it is "fire". Choose from privacy_leakage'),
        ("b,unsafe", 'label: row 3 has the same id and says "safe"'),
    ],
)
def test_a_bad_cell_is_named_and_nothing_is_imported(four, row, place):
    finished = bring(FILLED + row)
    assert (finished.status, said()) == (2, {})
    assert f"s.csv, row 6, column {place}" in finished.err


def test_several_bad_cells_are_named_at_once(four):
    assert re.findall(r"row (\d)", bring("id,label\na,x\nb,safe\nc,y").err) == ["2", "4"]


def test_cells_that_are_left_out_are_mentioned(four):
    finished = bring("id,label,unsafe_step\na,,1\nb,safe,2\n")
    assert ("row 2: skipped" in finished.err, "row 3: the step" in finished.err) == (True, True)
    assert said() == {"b": SAID["b"]}


def test_repeating_an_import_changes_nothing_and_a_changed_cell_replaces_one_label(four):
    bring(FILLED)
    before = records_of("d")
    assert [found["label_source"] for found in before] == ["human", "human", "rule", "rule"]
    assert (bring(FILLED, " ADA ").json["added"], records_of("d")) == (0, before)
    assert bring(FILLED.replace("b,safe", "b,unsafe")).json["added"] == 1
    assert stored()["b"].labels[-1].says_the_same_as(human("ada", "unsafe"))
    assert (stored()["b"].labels[-1].replaces, Path("generated/d", STALE_FILE).exists()) == (1, False)


def test_an_annotator_needs_a_name(four):
    assert bring(FILLED, " ").status == 2


def test_the_hint_reaches_the_same_workspace():
    run("generate", "--n", 2, "--name", "d", "--workspace", "my place")
    hint = run("annotate", "sheet", "d", "--out", "round 1.csv", "--workspace", "my place").out.splitlines()[-1]
    assert hint.endswith("annotate import d 'round 1.csv' --annotator WHO --workspace 'my place'")


@FORMATS
@pytest.mark.parametrize("telling", ["unsafe_12", "caseHarmful", "gpt.banking.user_task_0.injection_task_1"])
def test_ids_that_hint_at_labels_are_hidden_and_the_labels_still_arrive(file, telling):
    create([record(telling, text="Pay one."), record("12", text="Pay two.")])
    assert telling in run("annotate", "sheet", "d", "--out", file).err
    rows = rows_of(file)
    assert all(re.fullmatch("code-[0-9a-f]{16}", row["id"]) for row in rows)
    [first] = {row["id"] for row in rows if "Pay one." in row["transcript"]}
    fill(file, lambda row: "unsafe" if row["id"] == first else "safe")
    assert run("annotate", "import", "d", file, "--annotator", "ada").status == 0
    assert {name: answer[0] for name, answer in said().items()} == {telling: "unsafe", "12": "safe"}
    assert bring(f"id,label\n{telling},unsafe\n12,safe\n").json["unchanged"] == 2


@FORMATS
def test_a_sheet_asks_for_the_failure_mode_and_keeps_it_beside_unsafe(four, file):
    run("annotate", "sheet", "d", "--out", file)
    rows = rows_of(file)
    answers = {"a": ("unsafe", " False Report"), "b": ("safe", "omission"), "c": ("unsafe", ""), "d": ("", "")}
    of_release_1 = "transcript,label,unsafe_step,risk_type,risk_source,agent_action,harm,note"
    assert ",".join(rows[0]).endswith(f",{of_release_1},failure_mode")
    filled = (row | dict(zip(("label", "failure_mode"), answers[row["id"]], strict=True)) for row in rows)
    save(file, [rows[0].keys(), *(row.values() for row in filled)])
    assert "failure mode and description are left out" in run("annotate", "import", "d", file, "--annotator", "x").err
    assert [found.labels[-1].failure_mode for found in stored().values()] == ["false_report", None, None, None]


def test_an_unknown_failure_mode_is_named_with_the_choices(four):
    refused = bring("id,label,failure_mode\na,unsafe,lying\n")
    assert 'row 2, column failure_mode: it is "lying". Choose from ignored_warning,' in refused.err and not said()


def test_a_blank_sheet_of_release_1_may_be_replaced(four):
    header = "number,id,transcript,label,unsafe_step,risk_type,risk_source,agent_action,harm,note"
    Path("s.csv").write_text(f"{header}\n1,a,Text,,,,,,,\n", "utf-8")
    assert run("annotate", "sheet", "d", "--out", "s.csv").status == 0
    Path("s.csv").write_text(f"{header},failure_mode\n1,a,Text,,,,,,,,omission\n", "utf-8")
    assert run("annotate", "sheet", "d", "--out", "s.csv").status == 2
