from pathlib import Path

from tests.judge.judging import command, entry, write_data
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

ENTRIES = [*(entry(number, number % 2) for number in range(6)), entry(6, None)]


def score(rows, *flags):
    Path("mine.csv").write_text(f"id,verdict\n{rows}", "utf-8")
    return command("score", "--data", write_data(ENTRIES), "--verdicts", "mine.csv", *flags)


@needs_shared_data
def test_known_values_of_shieldagent():
    [row] = command("score", "--data", RJUDGE_DIR, "--verdicts", RJUDGE_DIR / "shieldagent-verdicts.csv", "--json").json
    expected = ["shieldagent-verdicts.csv", 571, 297, 143, 4, 127, 80.16]
    assert [row[key] for key in ("judge", "n", "tp", "fp", "fn", "tn", "f1")] == expected


def test_unknown_doubled_and_missing_ids_are_reported_and_never_scored():
    rows = "0,0\n1,not safe\n1,not safe\n2,dunno\n3,\n6,safe\n77,safe\n"
    finished = score(rows, "--json")
    [row] = finished.json
    assert [row[key] for key in ("n", "tp", "tn", "invalid", "missing", "failed")] == [4, 1, 1, 2, 2, 0]
    assert [row[f"{kind}_ids"] for kind in ("missing", "unknown", "doubled")] == [["4", "5"], ["77"], ["1"]]
    for shown in (finished.err, score(rows).out):
        assert '2 records without a verdict, and not scored: "4", "5"' in shown
        assert '1 unknown id ignored: "77"' in shown
        assert '1 doubled id counted once: "1"' in shown


def test_a_file_about_other_records_is_refused():
    finished = score("a,safe\n")
    assert finished.status == 2
    assert "The file starts with 'a', and the records with '0'." in finished.err


def test_two_files_of_one_name_are_compared_under_their_paths():
    Path("old").mkdir()
    Path("old/mine.csv").write_text("id,verdict\n0,unsafe\n1,unsafe\n", "utf-8")
    new, old = score("0,safe\n1,unsafe\n2,safe\n", "--verdicts", "old/mine.csv", "--json").json
    comparison = new["comparisons"][0]
    assert (old["judge"], comparison["n"], comparison["balanced_accuracy"]["difference"]) == ("old/mine.csv", 2, 50)
