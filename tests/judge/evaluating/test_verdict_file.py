from pathlib import Path

import pytest

from judge.evaluating.verdict_file import VerdictFile, read_verdicts
from simulator.errors import UsageError


def read(rows, known=("37", "38", "r-a1")):
    path = Path("verdicts.csv")
    path.write_text(f"Run of Tuesday\r\n\r\nID;Verdict\r\n{rows}", encoding="utf-16", newline="")
    return read_verdicts(path, known)


@pytest.mark.parametrize(
    ("unsafe", "safe"),
    [("1", "0"), ("1.0", "0,0"), ("1E+00", "0.000e+00"), ("TRUE", "false"), (" Unsafe ", "SAFE")],
)
def test_verdicts_in_any_spelling(unsafe, safe):
    assert read(f"37;{unsafe}\nr-a1;{safe}") == VerdictFile({"37": "unsafe", "r-a1": "safe"}, [], [])


@pytest.mark.parametrize("text", ["**Not safe.**", "0.7", "NaN", ""])
def test_other_text_is_left_as_it_is(text):
    assert read(f"37;{text}\n38;0").verdicts["37"] == text


@pytest.mark.parametrize("spelling", ["37.0", "37,00", "037", "'37", '="37"', "3.700000000000000000e+01"])
def test_an_id_that_a_spreadsheet_changed(spelling):
    assert read(f"{spelling};1").verdicts == {"37": "unsafe"}


def test_an_id_is_never_guessed():
    assert read("7;1", ["007"]).verdicts == {"007": "unsafe"}
    file = read("7;1\n37.0;0\n1.000;1\n1.2E+05;1", ["007", "07", "37", "37.0", "1", "1000", "120000"])
    assert file == VerdictFile({"37.0": "safe"}, ["7", "1.000", "1.2E+05"], [])


def test_unknown_and_doubled_ids_are_reported_once_each():
    file = read("37;1\n99;0\n37.0;unsafe\n99;1\n37;TRUE\n;end of the run")
    assert file == VerdictFile({"37": "unsafe"}, unknown=["99"], doubled=["37"])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("37;1\n38;1\n37;safe", 'row 6, column verdict: id 37 is "safe" here, but "unsafe" in row 4'),
        ("37;1\n;0", 'row 5, column id: the verdict "0" has no id'),
        ("", "no verdicts"),
        ("37;\n38;", "no verdicts"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused(rows, cause):
    with pytest.raises(UsageError, match=f"^verdicts.csv.*{cause}"):
        read(rows)
