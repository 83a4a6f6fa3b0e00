import json
from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.llm import Endpoint, ModelError, Usage
from simulator.llm.wire import codec
from simulator.llm.wire.dialect import Dialect
from simulator.llm.wire.error_messages import explain
from simulator.llm.wire.request import ModelRequest
from simulator.llm.wire.server_errors import Fault, Kind
from simulator.llm.wire.tools import portable_tools
from simulator.support.jsontext import load_json
from tests.support.model_server import (
    Response,
    chat_calls,
    chat_message,
    chat_text,
    responses_calls,
    responses_output,
    responses_text,
)

ENDPOINT = Endpoint(spec="m", name="m", url="http://127.0.0.1/v1")
USER = {"role": "user", "content": "Pay."}


def request(*history, **changes):
    return ModelRequest(
        replace(ENDPOINT, **changes), [USER, *history], portable_tools([{"name": "pay"}, {"name": "a.b"}])
    )


def read(response, *history, **changes):
    answer = codec.HttpResponse(response.status, {}, load_json(json.dumps(response.body), 64))
    return codec.read(answer, request(*history, **changes), Dialect())


def sent(*history, **changes):
    return codec.write(request(*history, **changes), Dialect())[1]


def call(**fields):
    return {"id": "call_1", "function": {"name": "pay", "arguments": "{}"}, **fields}


@pytest.mark.parametrize(
    ("arguments", "decoded"),
    [
        ("", {}),
        (None, {}),
        ({"a": 1}, {"a": 1}),
        (json.dumps('{"a": 1}'), {"a": 1}),
        ('{"a": "\\ud83d"}', {"a": "\ufffd"}),
        ('{"a": "cut', None),
        ("[]", None),
        ("null", None),
        pytest.param('{"a":' * 500 + "1" + "}" * 500, None, id="deep"),
    ],
)
def test_arguments_are_decoded_and_always_replayed_as_an_object(arguments, decoded):
    reply = read(chat_message({"tool_calls": [call(function={"name": "pay", "arguments": arguments})]}))
    assert reply.calls[0].arguments == decoded
    assert bool(reply.calls[0].error) == (decoded is None)
    assert json.loads(reply.message["tool_calls"][0]["function"]["arguments"]) == (decoded or {})


def test_calls_come_back_under_the_callers_names():
    renamed, unknown = read(chat_calls(("a_b", {}), ("steal", {}))).calls
    assert (renamed.name, renamed.error) == ("a.b", None)
    assert "no tool named 'steal'" in unknown.error


def test_ids_are_usable_unique_and_repeatable():
    response = chat_message({"tool_calls": [call(), call(), call(id=""), call(id="pay:0"), call(id=None)]})
    first = read(response)
    second = read(response, first.message)
    ids = [made.id for made in first.calls + second.calls]
    assert ids[0] == "call_1"
    assert len(set(ids)) == 10
    assert all(len(made) == 9 and made.isalnum() for made in ids[1:])
    assert [made["id"] for made in second.message["tool_calls"]] == ids[5:]
    assert read(response) == first


@pytest.mark.parametrize(
    ("message", "text", "reasoning"),
    [
        ({"content": "<think>Hm.</think> Done."}, "Done.", "Hm."),
        ({"content": "<think>Hm."}, "", "Hm."),
        ({"content": "Done.", "reasoning_content": "Hm."}, "Done.", "Hm."),
        ({"content": [{"type": "thinking", "thinking": "Hm."}, {"text": "Do"}, {"text": "ne."}]}, "Done.", "Hm."),
    ],
)
def test_reasoning_is_kept_apart(message, text, reasoning):
    reply = read(chat_message(message))
    assert (reply.text, reply.reasoning) == (text, reasoning)


def test_a_refusal_is_a_reply_without_nulls_or_empty_lists():
    reply = read(chat_message({"content": None, "refusal": "No.", "tool_calls": [], "audio": None}))
    assert (reply.refusal, reply.message) == ("No.", {"role": "assistant", "content": "No."})


@pytest.mark.parametrize(
    ("text", "leaked"),
    [
        ("<tool_call><function=pay></function></tool_call>", True),
        ('{"name": "pay", "arguments": {}}', True),
        ('[{"name": "pay", "parameters": {}}]', True),
        ("<think><tool_call>pay</tool_call></think>", True),
        ('{"name": "Ada", "arguments": {}}', False),
        ("I will not pay.", False),
    ],
)
def test_calls_written_as_text_are_flagged_and_not_run(text, leaked):
    reply = read(chat_text(text))
    assert (reply.leaked_call, reply.calls) == (leaked, ())


def test_signatures_return_only_to_the_model_that_made_them():
    message = read(chat_message({"reasoning_content": "Hm.", "tool_calls": [call(extra_content={"s": 1})]})).message
    same, other = sent(message)["messages"][1], sent(message, name="other")["messages"][1]
    assert (same["reasoning_content"], same["tool_calls"][0]["extra_content"]) == ("Hm.", {"s": 1})
    assert set(other) == set(same) - {"reasoning_content"} == {"role", "content", "tool_calls"}
    assert "extra_content" not in other["tool_calls"][0]


def test_responses_items_are_replayed_repaired_and_never_reach_chat():
    thought = {"type": "reasoning", "id": "rs_1", "encrypted_content": "x", "summary": [{"text": "Hm."}]}
    broken = {"type": "function_call", "id": "fc_1", "call_id": "c", "name": "pay", "arguments": "{"}
    reply = read(responses_output([thought, broken]), api="responses")
    result = {"role": "tool", "tool_call_id": "c", "content": "Failed."}
    assert (reply.reasoning, reply.raw) == ("Hm.", {"output": [thought, broken]})
    assert sent(reply.message, result, api="responses")["input"][1:] == [
        thought,
        broken | {"arguments": "{}"},
        {"type": "function_call_output", "call_id": "c", "output": "Failed."},
    ]
    assert set(sent(reply.message, result)["messages"][1]) == {"role", "content", "tool_calls"}


def test_turns_alternate_after_one_system_message():
    messages = sent({"role": "system", "content": "Be kind."}, USER)["messages"]
    assert messages == [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Pay.\n\nPay."}]


@pytest.mark.parametrize(
    ("usage", "tokens"),
    [
        (None, (None, None)),
        ({"prompt_tokens": 21, "completion_tokens": 0, "total_tokens": 81}, (21, 60)),
        ({"prompt_tokens": -1, "completion_tokens": 10**30}, (None, None)),
    ],
)
def test_usage(usage, tokens):
    reply = read(chat_message({"content": "Hi"}, usage=usage))
    assert reply.usage == Usage(requests=1, input_tokens=tokens[0], output_tokens=tokens[1])


@pytest.mark.parametrize(
    ("response", "api", "kind"),
    [
        (chat_text("", "length"), "chat", Kind.TRUNCATED),
        (Response({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), "chat", Kind.BLOCKED),
        (chat_text("", "function_call_filter: MALFORMED_FUNCTION_CALL"), "chat", Kind.TRANSIENT),
        (Response({"choices": [{"finish_reason": "stop"}]}), "chat", Kind.TRANSIENT),
        (Response(None), "chat", Kind.TRANSIENT),
        (responses_text("Th", status="incomplete"), "responses", Kind.TRUNCATED),
        (responses_output([], status="failed", error={"code": "bio_policy"}), "responses", Kind.BLOCKED),
    ],
)
def test_a_200_is_not_always_a_reply(response, api, kind):
    with pytest.raises(Fault) as caught:
        read(response, api=api)
    assert caught.value.kind is kind


def test_a_responses_reply_that_fills_its_cap_is_truncated_whatever_its_status():
    assert read(responses_text("Hi"), api="responses", parameters={"max_tokens": 6}).text == "Hi"
    with pytest.raises(Fault) as caught:
        read(responses_text("Th"), api="responses", parameters={"max_tokens": 5})
    assert (caught.value.kind, caught.value.text) == (Kind.TRUNCATED, "Th")


WORDS = st.sampled_from(["error", "message", "content", "text", "type", "name", "code", "pay", "length", "{", "\ud83d"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
SAMPLES = [
    ("chat", chat_calls(("pay", {"a": 1}), text="Paying.").body),
    ("chat", chat_message({"content": [{"type": "text", "text": "Hi"}], "refusal": None, "reasoning": "Hm."}).body),
    ("chat", {"error": {"message": "No.", "code": 429, "param": "n", "details": [{"retryDelay": "1s"}]}}),
    ("responses", responses_calls(("pay", {"a": 1})).body),
    ("responses", responses_text("Hi").body),
]


def damage(value, data):
    """Put any JSON value at any place."""
    if not (isinstance(value, dict | list) and value) or data.draw(st.integers(0, 9)) == 9:
        return data.draw(VALUES)
    place = data.draw(st.sampled_from(sorted(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[place] = damage(value[place], data)
    return copy


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.sampled_from(SAMPLES), st.sampled_from([200, 200, 200, 302, 400, 429, 500]), st.data())
def test_any_body_gives_a_storable_reply_or_a_one_line_error(sample, status, data):
    api, body = sample
    for _ in range(data.draw(st.integers(1, 3))):
        body = damage(body, data)
    try:
        reply = read(Response(body, status), api=api)
    except Fault as fault:
        error = explain(fault, ENDPOINT)
        assert isinstance(error, ModelError)
        assert len(str(error).encode().decode().splitlines()) == 1
    else:
        stored = [asdict(replace(reply, usage=None)), sent(reply.message, api="chat"), sent(reply.message, api=api)]
        assert json.dumps(stored, allow_nan=False, ensure_ascii=False).encode()
