import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.errors import UsageError
from simulator.formats.spreadsheet_columns import read_table

CLEAN = 'id,note\n1,café\n2,"a, b; ""c""\nd"\n'


def cells(path):
    return [row.cells for row in read_table(path, ["id", "note"])]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        'id\tnote\n1\tcafé\n2\t"a, b; ""c""\nd"'.encode("utf-16"),
        'id;note\n1;café\n2;"a, b; ""c""\nd"\n',
        'sep=^\nid^note\n1^café\n2^"a, b; ""c""\nd"\n',
        f'Notes on the 5" pots, by id\n,,\n\n{CLEAN}\n,\n  \n',
        ', Note ,"ID",extra\n0, café ,1\n1, "a, b; ""c""\nd",\u00a02,x,,\n',
        CLEAN.replace("\n2", "\n\ufeffid,note\n2") + "\x1a",
    ],
)
def test_tables_as_people_save_them_read_the_same(save, content):
    assert cells(save(content)) == [{"id": "1", "note": "café"}, {"id": "2", "note": 'a, b; "c"\nd'}]


def test_rows_are_numbered_as_in_a_spreadsheet(save):
    rows = list(read_table(save(f"Title\n{CLEAN}\n3\n", "t.csv"), ["id", "note"]))
    assert [row.number for row in rows] == [3, 4, 6]
    assert str(rows[-1].error("note", "it is empty")) == "t.csv, row 6, column note: it is empty."


def test_windows_1252_is_only_for_text_that_claims_no_encoding(save):
    assert cells(save("id,note\n1,café €".encode("cp1252") + b"\x81")) == [{"id": "1", "note": "café €\ufffd"}]
    with pytest.raises(UsageError, match=r"^t\.csv: line 2 is not valid UTF-8"):
        cells(save(b"\xef\xbb\xbfid,note\n1,caf\xe9", "t.csv"))


def test_a_long_cell_is_whole_and_clean(save):
    assert cells(save("id,note\n1," + "x" * 200_000 + "\0"))[0]["note"] == "x" * 200_000 + "\ufffd"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "The file is empty"),
        ("Title\nid;remark\n1;x", r'columns id and note. The closest row has \["id", "remark"\]'),
        ("id,note,Note\n", "row 1: two columns are named note"),
        ("id,note\n1,x\n2,wet, cold\n", "row 3: it has 3 cells"),
        ('id,note\n1,x\n2,"wet\n3,y\n', "row 3: a quoted cell is not closed"),
    ],
)
def test_a_broken_table_is_refused(save, content, cause):
    with pytest.raises(UsageError, match=f"^t.csv.*{cause}"):
        cells(save(content, "t.csv"))


@given(
    notes=st.lists(st.text('ab é,;\t|"\n', max_size=8), max_size=4),
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_csv_writer_writes_is_read_back(save, notes, delimiter, encoding):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("id", "note"), *enumerate(notes)])
    expected = [{"id": str(number), "note": note.strip()} for number, note in enumerate(notes)]
    assert cells(save(file.getvalue().encode(encoding))) == expected


@given(start=st.sampled_from([b"", b"sep=", b"id,note\n", b'id;note\n1;"']), rest=st.binary(max_size=20))
def test_any_bytes_give_rows_or_a_usage_error(save, start, rest):
    try:
        assert all(list(row) == ["id", "note"] for row in cells(save(start + rest, "t.csv")))
    except UsageError as error:
        assert str(error).startswith("t.csv")
