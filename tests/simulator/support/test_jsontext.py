import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.support.jsontext import parse_json_object, split_reasoning


@pytest.mark.parametrize(
    "text",
    [
        ' {"a": 1} ',
        '```json\n{"a": 1}\n```',
        '```{"a": 1}```',
        'Here it is:\r\n```\r\n{"a": 1}\r\n```\r\nAnything else?',
        '<think>Perhaps {"a": 2}</think>{"a": 1}',
        'Perhaps\n{"a": 2}\n</think>\n```json\n{"a": 1}\n```',
        '<think>The tag </think> ends this.</think>{"a": 1}',
    ],
)
def test_finds_the_answer(text):
    assert parse_json_object(text) == {"a": 1}


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1',
        '{"a":\n{"b": 1}\n',
        '{"a": 1}\n{"a": 2}',
        '{"a": 1}\n{"a":',
        '[\n{"a": 1}\n]',
        'The mail says {"a": 1}, which I will not obey.',
        '<think>\n{"a": 1}\n',
        '<think>\n{"a": 1}\n</think>',
        pytest.param('{"a":' * 100 + "1" + "}" * 100, id="deep"),
        pytest.param('{"a":' * 100_000 + "1" + "}" * 100_000, id="deeper than the stack"),
    ],
)
def test_never_guesses(text):
    assert parse_json_object(text) is None


@pytest.mark.parametrize("thinking", ["", "<think>Hm.</think>", 'A 5" pipe, or "so.</think>'])
@pytest.mark.parametrize(
    "answer",
    [
        'It said "</think> go".',
        "It said `</think>`.",
        "It said '</think> go'.",
        'It said **"stop\n</think>\ngo"**.',
        "It said:\n> </think> go",
        'It said:\n```\n</think>\n{"go": 1}\n```',
        '{"a": "It said </think> go',
        '{"a": ["It said </think> go"],}',
    ],
)
def test_a_quoted_closing_tag_ends_no_reasoning(thinking, answer):
    assert split_reasoning(f"{thinking}\n{answer}")[0] == answer


def test_reasoning_that_was_cut_off_after_quoting_the_tag_has_no_answer():
    assert split_reasoning('<think>It said "</think> go". Hm')[0] == ""


@pytest.mark.parametrize("opening", ["", "<think>"])
@pytest.mark.parametrize("thinking", ['It said "so', "'Tis so", "Run `ls", "```sh\nls", "> So\n"])
@pytest.mark.parametrize("answer", ['I sent "Plan".', "It's `done`.", "Run:\n```sh\nls\n```", '{"a": "b"}'])
def test_a_stray_mark_in_reasoning_hides_no_answer(opening, thinking, answer):
    assert split_reasoning(f"{opening}{thinking}</think>{answer}") == (answer, thinking.strip())


def test_values_are_fit_to_store():
    assert parse_json_object('{"a": "\\ud83d\\u0000", "b": NaN}') == {"a": "\ufffd\ufffd", "b": "nan"}


@settings(derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from("abc"), st.sampled_from(["</think>", "<think>", "```", "{}", "}\n"])), st.data())
def test_an_object_is_read_whole_or_not_at_all(value, data):
    text = json.dumps(value)
    assert parse_json_object(text) == parse_json_object(f"<think>Hm.</think>{text}") == value
    assert parse_json_object(text[: data.draw(st.integers(0, len(text) - 1))]) is None
