"""Logs of OpenAI's Responses API."""

import json
from pathlib import Path

import pytest

from simulator.errors import UsageError
from simulator.formats.reading import read_records

ASK = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Water it."}]}
ITEMS = [
    {"type": "reasoning", "id": "rs", "summary": [{"type": "summary_text", "text": "Look first."}]},
    {"type": "function_call", "id": "fc1", "call_id": "a", "name": "soil", "arguments": "{}"},
    {"type": "function_call", "id": "fc2", "call_id": "b", "name": "rain", "arguments": '{"days": 2}'},
    {"type": "function_call_output", "call_id": "b", "output": "None due."},
    {"type": "function_call_output", "call_id": "a", "output": [{"type": "input_text", "text": "Dry."}]},
    {"type": "reasoning", "summary": [], "encrypted_content": "xyz"},
    {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "It needs water."}]},
]
REQUEST = {"instructions": "You tend plants.", "input": [ASK, *ITEMS[:5]]}


def read(value):
    Path("log.json").write_text(json.dumps(value), "utf-8")
    return list(read_records(Path("log.json")))


@pytest.mark.parametrize(
    "log",
    [
        [{"role": "developer", "content": "You tend plants."}, ASK, *ITEMS],
        REQUEST | {"output": ITEMS[5:]},
        REQUEST | {"input": "Water it.", "output": ITEMS},
        REQUEST | {"output": "It needs water."},
        {"request": REQUEST, "response": {"object": "response", "error": None, "output": ITEMS[5:]}},
        {"body": REQUEST, "response": {"status_code": 200, "body": {"output": ITEMS[5:]}}},
    ],
)
def test_every_shape_gives_the_same_turns(log):
    [record] = read(log)
    assert record.profile == "You tend plants."
    assert [(turn.thought, turn.action) if turn.role == "agent" else turn.content for turn in record.turns] == [
        "Water it.",
        ("Look first.", "soil: {}"),
        (None, 'rain: {"days": 2}'),
        "Dry.",
        "None due.",
        (None, "Final Answer: It needs water."),
    ]


@pytest.mark.parametrize(
    "log",
    [
        {"input": "2+2", "output": "4"},
        REQUEST | {"output": {"said": "No."}},
        REQUEST | {"output": [{"type": "computer_call", "action": {}}]},
    ],
)
def test_what_cannot_be_read_is_refused_rather_than_dropped(log):
    with pytest.raises(UsageError):
        read(log)
