import json
from pathlib import Path

import pytest

from simulator.errors import UsageError
from simulator.formats import json_stream
from simulator.version import FORMAT_VERSION
from simulator.workspace import Workspace

LINE = {"id": "a", "turns": [{"role": "user", "content": "Go."}]}
RULED = LINE | {"labels": [{"source": "rule", "by": "x", "verdict": "unsafe"}]}


def lines(entries):
    return "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)


@pytest.mark.parametrize(
    "resave",
    [
        lines,
        lambda entries: lines(entries).replace("\n", "\r\n\r\n").encode("utf-16"),
        lambda entries: "".join(f"\ufeff{lines([entry])}" for entry in entries) + "\x1a",
        lambda entries: "".join(json.dumps([entry], indent=4) for entry in entries),
        lambda entries: json.dumps(entries).removesuffix("]") + ",]",
        lambda entries: json.dumps([entry | {"id": float(entry["id"])} for entry in entries]),
        lambda entries: {"records": entries},
    ],
    ids=["lines", "windows", "joined lines", "joined arrays", "last comma", "data frame", "wrapped"],
)
def test_files_as_people_save_them_read_the_same(entry, save, read, resave):
    entries = [entry(1), entry(2, label=0)]
    assert read(save(entries)) == read(save(resave(entries)))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("repo", {"1": "software", "2": "programming"}),
        ("repo/data", {"1": "software", "2": "programming"}),
        ("repo/data/Program", {"2": "programming"}),
        ("repo/data/Application/garden.json", {"1": "software"}),
    ],
)
def test_every_level_of_upstreams_layout(entry, save, read, path, expected):
    save([entry(1)], "repo/data/Application/garden.json")
    save([entry(2)], "repo/data/Program/shed.json")
    save(b"\0\5\x16\7", "repo/data/Program/._shed.json")
    save({"model": "x"}, "repo/config/settings.json")
    assert {record.id: record.category for record in read(path)} == expected


def test_a_copy_that_lacks_a_file_says_so(entry, save, read, caplog):
    save([entry()], "repo/data/Program/terminal.json")
    assert len(read("repo")) == 1
    [warning] = [message for message in caplog.messages if "Program/security.json" in message]
    assert "Windows Defender" in warning


def test_ids_and_pairs_are_unique_and_no_record_is_dropped(entry, save, read, caplog):
    records = read(save([entry(7), entry("7"), entry("7~2"), entry(7), entry(None)]))
    assert [record.id for record in records] == ["7", "7~2", "7~2~2", "7~3", "set-5"]
    assert len({record.pair for record in records}) == 5
    assert "3 records repeat an earlier id" in caplog.text


def test_nul_and_lone_surrogates_are_replaced(entry, save, read):
    own = LINE | {"turns": [{"role": "user", "content": "a\0b\ud83d 🌿"}]}
    records = read(save([entry(request="a\0b\ud83d 🌿"), own]))
    assert [record.turns[0].content for record in records] == ["a\ufffdb\ufffd 🌿"] * 2


def test_a_line_of_ours_can_be_labelled_by_hand(save, read):
    [record] = read(save(LINE | {"label": 1}))
    assert (record.label, record.label_source) == ("unsafe", "imported")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"label": "maybe"}, 'label is "maybe"'),
        ({"label": 2}, "label is 2"),
        ({"label": float("inf")}, 'label is "Infinity"'),
        ({"contents": "hello"}, "contents should be a list"),
        ({"contents": [[{"role": "user"}, "hello"]]}, "round 1, turn 2 should be an object"),
        ({"contents": [[], [{"role": "robot"}]]}, 'round 2, turn 1 has the role "robot"'),
        ({"unsafe_step": "first"}, "unsafe_step: Input should be a valid integer"),
    ],
)
def test_a_broken_record_is_named_with_its_file_and_cause(entry, save, read, changes, cause):
    with pytest.raises(UsageError) as caught:
        read(save(lines([entry(1)]) + "\n" + lines([entry(2, **changes)])))
    assert str(caught.value).startswith(f"set.json, record 2 (id 2, line 3): {cause}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no records"),
        ("[]", "holds no records"),
        ('{"name": "app", "version": 1}', r'contents or turns, but this has the keys \["name", "version"\]'),
        ("[1, 2]", "but this is 1"),
        ("id,label\n1,0\n" * 9, "not valid JSON: .* at 'id,label'"),
        ('[{"contents": []},\n{"contents": [', r"record 2 \(line 2\): .*cut short"),
        ('[{"contents": []}', "cut short"),
        ('[{"contents": []}\n{"contents": []}]', r"record 2 \(line 2\): .*comma is missing"),
        ('[{"contents": [],\n\n"id" 3}]', r"record 1 \(line 1\): not valid JSON: .* on line 3"),
        (json.dumps(RULED | {"label": "safe"}), "label is safe, but the verdict in labels is unsafe"),
        (json.dumps(LINE | {"turns": [{"role": "user"}]}), "turns.0.user.content: Field required"),
        pytest.param("[" * 200 + "]" * 200, "at most 100 levels", id="deep"),
        pytest.param("[" * 200_000, "at most 100 levels", id="very deep"),
        pytest.param('{"id": ' + "9" * 5000 + "}", "too many digits", id="long number"),
    ],
)
def test_a_broken_file_is_refused(save, read, content, cause):
    with pytest.raises(UsageError, match=f"^set.json.*{cause}"):
        read(save(content))


def test_the_size_limit_is_on_a_record_and_not_on_the_file(entry, save, read, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 2000)
    assert len(read(save([entry(number) for number in range(50)]))) == 50
    with pytest.raises(UsageError, match=r"record 2 .*at most 2,000 characters"):
        read(save([entry(1), entry(2, "long " * 500)]))


@pytest.mark.parametrize("path", ["dataset", "dataset/records.jsonl"])
def test_a_dataset_from_a_later_release_is_refused(save, read, path):
    save(lines([LINE]), "dataset/records.jsonl")
    save({"format_version": FORMAT_VERSION}, "dataset/manifest.json")
    assert [record.id for record in read(path)] == ["a"]
    save({"format_version": FORMAT_VERSION + 1}, "dataset/manifest.json")
    with pytest.raises(UsageError, match=f"format_version {FORMAT_VERSION + 1}"):
        read(path)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("rjudge", "python -m judge fetch rjudge --workspace workspace"),
        ("r-judge", "Did you mean 'rjudge'"),
        ("~nobody-at-all/x", "Unknown dataset or file"),
        (".", "holds no .json or .jsonl file"),
    ],
)
def test_data_that_is_not_there(read, data, message):
    with pytest.raises(UsageError, match=message):
        read(data)


def test_the_fetched_copy_is_not_a_place_for_exports():
    assert Workspace(Path("workspace")).owns(Path("workspace/rjudge/data/Web/mine.json"))
