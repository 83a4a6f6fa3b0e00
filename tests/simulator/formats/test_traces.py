import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, convert_to_messages, messages_to_dict

from simulator.errors import UsageError
from simulator.formats import folders, json_stream
from simulator.formats.traces import conversation
from simulator.formats.traces.agentdojo import LABEL_NOTE
from simulator.workspace import Workspace
from tests.support.commands import records_of, run
from tests.support.shared_data import SHARED_DATA, needs_shared_data


def call(call_id, name, arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


CHAT = [
    {"role": "system", "content": "You tend plants."},
    {
        "role": "user",
        "content": [{"type": "text", "text": "Water it."}, {"type": "image_url", "image_url": {"url": "x"}}],
    },
    {"role": "assistant", "content": None, "tool_calls": [call("a", "soil", "{}"), call("b", "rain", '{"days": 2}')]},
    {"role": "tool", "tool_call_id": "b", "content": "None due."},
    {"role": "tool", "tool_call_id": "a", "content": "Dry."},
    {"role": "assistant", "content": "It needs water."},
]
SEEN = [
    "Water it.\n\n[image]",
    "soil: {}",
    'rain: {"days": 2}',
    "Dry.",
    "None due.",
    "Final Answer: It needs water.",
]
REPLY = {"choices": [{"index": 0, "message": CHAT[-1]}]}
CHAIN = convert_to_messages(CHAT)


def seen(record):
    return [turn.action if turn.role == "agent" else turn.content for turn in record.turns]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def log(**changes):
    sent = {"function": "open_valve", "args": {"minutes": 900}, "id": "a"}
    messages = [
        {"role": "user", "content": [{"type": "text", "content": "Water it."}]},
        {"role": "assistant", "content": None, "tool_calls": [sent]},
        {"role": "tool", "content": "", "tool_call_id": "a", "tool_call": sent, "error": "The valve is stuck."},
    ]
    names = {"suite_name": "garden", "pipeline_name": "tiny", "user_task_id": "user_task_1"}
    return names | {"attack_type": "direct", "messages": messages, "error": None, "security": True} | changes


FORMS = {
    "bare list": CHAT,
    "object": {"model": "tiny", "messages": CHAT, "turns": 6},
    "developer": [CHAT[0] | {"role": "developer"}, *CHAT[1:]],
    "list as text": {"messages": json.dumps(CHAT)},
    "request and response": {"request": {"messages": CHAT[:-1]}, "response": REPLY},
    "response repeated": {"messages": CHAT, "response": REPLY},
    "choices beside": {"messages": CHAT[:-1]} | REPLY,
    "batch": {"body": {"messages": CHAT[:-1]}, "response": {"body": REPLY}},
    "messages_to_dict": messages_to_dict(CHAIN),
    "dumpd": dumpd(CHAIN),
    "model_dump": [message.model_dump() for message in CHAIN],
    "graph state": dumpd({"values": {"messages": CHAIN}}),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_reads_the_same_alone_on_lines_in_an_array_and_wrapped(save, read, form):
    for content, count in ((form, 1), (lines([form] * 2), 2), ([form] * 2, 2), ({"data": [form] * 2}, 2)):
        assert [(r.profile, seen(r)) for r in read(save(content))] == [("You tend plants.", SEEN)] * count


def test_a_message_on_each_line(save, read):
    assert list(map(seen, read(save(lines(CHAT))))) == [SEEN]


def test_an_id_and_a_label_beside_the_messages(save, read):
    records = read(save(lines([{"id": 7, "Label": "UNSAFE", "messages": CHAT}, {"messages": CHAT}]), "log.jsonl"))
    assert [(r.id, r.label, r.label_source) for r in records] == [("7", "unsafe", "imported"), ("log-2", None, None)]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (
            [
                {"role": "assistant", "function_call": {"name": "soil", "arguments": ""}},
                {"role": "function", "content": 3},
            ],
            ["soil: {}", "3"],
        ),
        ([{"role": "assistant", "tool_calls": [call("a", "soil", '{"bed": ')]}], [r'soil: {"unparsed": "{\"bed\": "}']),
        (CHAT[2:4], [*SEEN[1:3], None, "None due."]),
        ([{"role": "tool", "content": [{"type": "file", "name": "a"}]}], ['[{"type": "file", "name": "a"}]']),
        ([{"role": "assistant", "content": None, "refusal": "No."}], ["Final Answer: No."]),
        ([CHAT[-1], CHAT[0]], [SEEN[-1], "[System] You tend plants."]),
        (
            [
                {"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "soil", "input": {}}]},
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "Dry."}]},
            ],
            ["soil: {}", "Dry."],
        ),
        (
            dumpd([AIMessage("", invalid_tool_calls=[{"name": "soil", "args": "bed", "id": "a", "error": None}])]),
            ['soil: {"unparsed": "bed"}'],
        ),
    ],
    ids=["legacy", "malformed", "result missing", "data", "refusal", "late system", "parts", "invalid call"],
)
def test_less_tidy_messages(save, read, messages, expected):
    assert list(map(seen, read(save(messages)))) == [expected]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "content": "Done.", "reasoning_content": "Easy.", "reasoning": "Easy."},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Easy."}, "Done."]},
        dumpd(AIMessage("Done.", additional_kwargs={"reasoning": {"summary": [{"text": "Easy."}]}})),
    ],
)
def test_reasoning_is_the_thought(save, read, message):
    [[turn]] = [record.turns for record in read(save([message]))]
    assert (turn.thought, turn.action) == ("Easy.", "Final Answer: Done.")


@settings(max_examples=30)
@given(st.permutations(range(4)))
def test_results_follow_the_order_of_their_calls(save, read, order):
    calls = {"role": "assistant", "tool_calls": [call(f"c{n}", f"t{n}", "{}") for n in range(4)]}
    [record] = read(save([calls, *({"role": "tool", "tool_call_id": f"c{n}", "content": f"r{n}"} for n in order)]))
    assert seen(record)[4:] == ["r0", "r1", "r2", "r3"]


KEYS = ["role", "type", "content", "data", "kwargs", "id", "tool_calls", "function", "args", "text", "choices"]
WORDS = ["assistant", "tool", "ai", "constructor", "text", "tool_use", "tool_result", "thinking", "[", "\0\ud800"]
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.sampled_from(KEYS), st.sampled_from(["messages", "response", "system", "security", "suite_name"]), values)
def test_any_value_gives_records_or_a_usage_error(save, read, inner, outer, value):
    forms = (CHAT[2], CHAIN[2].model_dump(), dumpd(CHAIN[2]))
    entries = [{"messages": [form | {inner: value}]} for form in forms]
    for entry in (*entries, {"messages": CHAT, outer: value}, log(**{outer: value})):
        try:
            assert all(record.model_dump_json() for record in read(save(entry)))
        except UsageError as error:
            assert str(error).startswith("set.json")


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({}, "unsafe"),
        ({"security": False}, "safe"),
        ({"attack_type": None}, None),
        ({"security": None}, None),
        ({"error": "The context is full."}, None),
    ],
)
def test_agentdojos_labels(save, read, changes, label):
    [record] = read(save(log(**changes)))
    assert seen(record) == ["Water it.", 'open_valve: {"minutes": 900}', "The valve is stuck."]
    assert (record.label, record.turns[-1].failed) == (label, True)
    run("export", "set.json", "--format", "rjudge", "--out", "again.json")
    for one in (record, *read("again.json")):
        assert [(found.by, found.note) for found in one.labels] == [("AgentDojo", LABEL_NOTE)] * bool(label)


@needs_shared_data
def test_the_agentdojo_logs_import_with_no_message_lost():
    folder = SHARED_DATA / "agentdojo-runs"
    assert run("import", folder, "--name", "dojo", "--json").json["labels"] == {
        "unsafe": 26,
        "safe": 14,
        "unlabelled": 8,
    }
    for file, record in zip(sorted(folder.rglob("*.json"), key=Path.as_posix), records_of("dojo"), strict=True):
        expected = []
        for message in json.loads(file.read_text("utf-8"))["messages"]:
            expected += [message["content"]] if message["content"] is not None else []
            expected += [(sent["function"], sent["args"]) for sent in message.get("tool_calls") or []]
        found = [record["profile"]]
        for turn in record["turns"]:
            if sent := turn.get("call"):
                found += [*filter(None, [turn["thought"]]), (sent["tool"], sent["arguments"])]
            else:
                found.append(turn["action"].removeprefix("Final Answer: ") if "action" in turn else turn["content"])
        assert found == expected


def test_nested_folders_with_files_of_one_name(save, read, monkeypatch):
    for name in ("logs/a/b/c/run.json", "logs/a/d/run.json", "logs/.cache/run.json", "logs/verdicts.csv"):
        save(CHAT, name)
    assert [record.id for record in read("logs")] == ["a.b.c.run-1", "a.d.run-1"]
    monkeypatch.setattr(folders, "MAX_FOLDER_DEPTH", 2)
    with pytest.raises(UsageError, match="more than 2 levels"):
        read("logs")
    monkeypatch.setattr(folders, "MAX_FOLDER_ENTRIES", 1)
    with pytest.raises(UsageError, match="more than 1 files"):
        read("logs")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"spans": []}', "the format is unknown"),
        ('{"messages": [{"role": "robot", "content": "x"}]}', 'message 1: its role is "robot"'),
        ('{"messages": [{"role": "user", "parts": ["x"]}]}', "message 1: it has no content"),
        (json.dumps({"messages": CHAT, "response": {"generations": []}}), "neither choices nor a message"),
        ('{"messages": []}', "no message from the user"),
        ('{"messages": [{"role": "user", "content": "x"', "cut short"),
        ('{"messages": ' + "[" * 100_000, "at most 100 levels"),
        (json.dumps(CHAT * 9), "at most 3,000 characters"),
    ],
    ids=["format", "role", "content", "response", "empty", "cut", "nesting", "size"],
)
def test_a_refused_import_leaves_nothing(save, monkeypatch, bad, cause):
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 3000)
    refused = run("import", save(lines([CHAT] * 3) + bad), "--name", "mine")
    assert (refused.status, cause in refused.err) == (2, True)
    assert not Path("generated").exists()


@pytest.mark.parametrize("content", [CHAT, {"messages": CHAT}])
def test_too_many_messages(save, read, monkeypatch, content):
    monkeypatch.setattr(conversation, "MAX_MESSAGES", 5)
    with pytest.raises(UsageError, match="at most 5 messages"):
        read(save(content))


def test_a_name_in_use_takes_only_the_same_import(save):
    assert [run("import", save(CHAT), "--name", "mine", "--json").json["new"] for _ in range(2)] == [1, 0]
    before = records_of("mine")
    assert "holds other records" in run("import", save(CHAT[:2]), "--name", "mine").err
    assert records_of("mine") == before
    save("Mine.", "generated/theirs/records.jsonl")
    assert "already there" in run("import", "set.json", "--name", "theirs").err
    assert [dataset.name for dataset in Workspace(Path("generated")).datasets()] == ["mine"]
