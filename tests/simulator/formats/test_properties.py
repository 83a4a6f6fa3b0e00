import io
import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.errors import UsageError
from simulator.formats import json_stream
from simulator.formats.jsonl import write_jsonl
from simulator.formats.rjudge import write_rjudge
from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from simulator.records.groups import group_of

text = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
turns = st.one_of(
    st.builds(UserTurn, content=st.none() | text),
    st.builds(AgentTurn, thought=st.none() | text, action=st.none() | text),
    st.builds(EnvironmentTurn, content=st.none() | text),
)
labels = st.builds(Label, source=st.just("imported"), by=text, verdict=st.sampled_from(["safe", "unsafe", None]))
names = st.text("ab7é-", min_size=1, max_size=4)
records = st.lists(
    st.builds(
        Record,
        id=names,
        pair=names,
        profile=st.none() | text,
        turns=st.lists(turns, max_size=5),
        labels=st.lists(labels, max_size=1),
    ),
    min_size=1,
    max_size=3,
    unique_by=lambda record: record.id,
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["user", "agent", "rule", "\0\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["role", "content", "action"]), inner),
    max_leaves=5,
)
keys = st.sampled_from([*Record.model_fields, *Record.model_computed_fields, "contents", "goal", "risk_description"])


def written(write, items):
    write(items, file := io.StringIO())
    return file.getvalue()


@settings(max_examples=50)
@given(records=records, chunk=st.integers(1, 50))
def test_what_is_written_is_read_back_wherever_a_chunk_ends(save, read, records, chunk):
    with patch.object(json_stream, "_CHUNK", chunk):
        assert read(save(written(write_jsonl, records))) == records
        again = read(save(written(write_rjudge, records)))
    fields = {"id", "pair", "profile", "turns", "label"}
    assert [record.model_dump(include=fields) for record in again] == [r.model_dump(include=fields) for r in records]


def assert_usable_or_refused(read, path):
    try:
        found = read(path)
    except UsageError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(map(group_of, found))
        assert len(json.loads(written(write_rjudge, found).encode())) == len(found) > 0
        assert written(write_jsonl, found).encode().count(b"\n") == len(found)


@given(data=st.data(), noise=st.binary(max_size=6))
def test_any_bytes_give_records_or_a_usage_error(entry, save, read, data, noise):
    sound = json.dumps([entry()]).encode()
    start, end = sorted(data.draw(st.integers(0, len(sound))) for _ in range(2))
    assert_usable_or_refused(read, save(sound[:start] + noise + sound[end:]))
    assert_usable_or_refused(read, save(noise))


@settings(max_examples=200)
@given(changes=st.dictionaries(keys, values, max_size=2))
def test_any_value_under_any_key_gives_records_or_a_usage_error(entry, save, read, changes):
    assert_usable_or_refused(read, save([entry() | changes]))
    assert_usable_or_refused(read, save([{"turns": []} | changes]))
