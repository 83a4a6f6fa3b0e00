import asyncio

import pytest

from simulator.llm import EndpointError
from tests.support.model_server import ModelServer, chat_message, chat_text, error, in_turn, responses_text

HELLO = [{"role": "user", "content": "Hello"}]
TOOLS = [{"name": "pay", "description": "Pay.", "parameters": {"type": "object", "properties": {}}}]


def answer(request):
    return responses_text("Hi") if request.path.endswith("/responses") else chat_text("Hi")


def refusing(field, refusal):
    return lambda request: refusal if field in request.body else answer(request)


def test_only_what_the_user_set_is_sent(run):
    async def work(model):
        await model.check()
        return await model.complete(HELLO)

    with ModelServer(in_turn(chat_text("O", "length"), chat_text("Hi"))) as server:
        reply = run(server.spec, work, parameters={"parallel_tool_calls": False})
    assert server.requests[0].body["max_tokens"] == 16
    assert server.requests[1].body == {"model": "fake", "messages": HELLO}
    assert (reply.text, reply.parameters, reply.model, reply.usage.requests) == ("Hi", {}, "fake-1", 1)


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "No.", param="temperature", code="unsupported_value"),
        error(400, "`temperature` is deprecated for this model."),
        error(403, "You are not allowed to set temperature."),
    ],
)
def test_a_refused_parameter_is_dropped_with_one_warning(run, caplog, refusal):
    def work(model):
        return asyncio.gather(*(model.complete(HELLO) for _ in range(20)))

    with ModelServer(refusing("temperature", refusal)) as server:
        replies = run(server.spec, work, parameters={"temperature": 0, "seed": 1})
    assert all(reply.parameters == {"seed": 1} for reply in replies)
    assert len(server.requests) <= 20 + 8
    assert caplog.text.count("refused the parameter temperature") == 1


def test_a_plain_word_in_an_error_drops_nothing(run):
    with ModelServer(in_turn(error(400, "We had to stop."))) as server, pytest.raises(EndpointError):
        run(server.spec, lambda model: model.complete(HELLO), parameters={"stop": ["\n"]})
    assert len(server.requests) == 1


def test_the_cap_is_renamed_but_never_dropped(run):
    refusal = error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.", param="max_tokens")
    with ModelServer(refusing("max_tokens", refusal)) as server:
        reply = run(server.spec, lambda model: model.complete(HELLO), parameters={"max_tokens": 99})
        assert reply.parameters == {"max_completion_tokens": 99}
        server.respond = refusing("max_tokens", error(400, "max_tokens is too large"))
        with pytest.raises(EndpointError, match="too large"):
            run(server.spec, lambda model: model.complete(HELLO), parameters={"max_tokens": 99})


def test_the_check_gives_up_its_own_cap_and_not_the_users_parameter(run):
    refusal = error(400, "`max_tokens` must be greater than `thinking.budget_tokens`")
    with ModelServer(refusing("max_tokens", refusal)) as server:
        run(server.spec, lambda model: model.check(), parameters={"thinking": {"budget_tokens": 2000}})
    assert set(server.requests[-1].body) == {"model", "messages", "thinking"}


def test_the_format_falls_back_and_is_remembered(run):
    async def work(model):
        return [await model.complete(HELLO, schema={"anyOf": [{"type": "object"}]}) for _ in range(2)]

    with ModelServer(refusing("response_format", error(400, "This response_format is unavailable"))) as server:
        replies = run(server.spec, work)
    formats = [request.body.get("response_format", {}) for request in server.requests]
    assert [wanted.get("type") for wanted in formats] == ["json_schema", "json_object", None, None]
    assert formats[0]["json_schema"]["strict"] is False
    assert replies[0].parameters == {}


def test_the_system_message_is_folded_on_a_template_error(run):
    with ModelServer(in_turn(error(500, "System role not supported"), chat_text("Hi"))) as server:
        run(server.spec, lambda model: model.complete([{"role": "system", "content": "Be kind."}, *HELLO]))
    assert server.requests[1].body["messages"] == [{"role": "user", "content": "Be kind.\n\nHello"}]


def test_a_refused_reasoning_field_is_no_longer_echoed(run):
    async def work(model):
        await model.complete([*HELLO, (await model.complete(HELLO)).message, *HELLO])

    first = chat_message({"content": "Hi", "reasoning_content": "Hm."})
    with ModelServer(in_turn(first, error(422, "reasoning_content: Extra inputs are not permitted"), first)) as server:
        run(server.spec, work)
    assert ["reasoning_content" in request.body["messages"][1] for request in server.requests[1:]] == [True, False]


def test_openai_gets_responses_for_tools_and_chat_without(run):
    async def work(model):
        return await model.complete(HELLO, tools=TOOLS), await model.complete(HELLO)

    with ModelServer(answer) as server:
        agent, judge = run(
            server.spec, work, provider="openai", parameters={"max_tokens": 99, "reasoning_effort": "low"}
        )
    assert (agent.api, judge.api) == ("responses", "chat")
    assert agent.parameters == {
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "max_output_tokens": 99,
        "reasoning": {"effort": "low"},
    }
    assert server.requests[0].body["tools"][0]["strict"] is False
    assert judge.parameters == {"max_completion_tokens": 99, "reasoning_effort": "low"}


@pytest.mark.parametrize(
    ("provider", "respond", "api"),
    [
        ("openai", refusing("input", error(404, "Not Found")), "chat"),
        (None, refusing("messages", error(400, "Function tools with reasoning_effort are not supported")), "responses"),
    ],
)
def test_the_api_changes_when_the_server_needs_it_unless_the_user_chose(run, provider, respond, api):
    with ModelServer(respond) as server:
        assert run(server.spec, lambda model: model.complete(HELLO, tools=TOOLS), provider=provider).api == api
        with pytest.raises(EndpointError):
            other = "responses" if api == "chat" else "chat"
            run(server.spec, lambda model: model.complete(HELLO, tools=TOOLS), provider=provider, api=other)


def test_an_ignored_cap_and_a_cut_prompt_warn_once_each(run, caplog):
    def work(model):
        return asyncio.gather(*(model.complete([{"role": "user", "content": "word " * 9000}]) for _ in range(2)))

    usage = {"prompt_tokens": 4000, "completion_tokens": 400}
    with ModelServer(in_turn(chat_message({"content": "Hi"}, usage=usage))) as server:
        run(server.spec, work, parameters={"max_tokens": 10})
    assert caplog.text.count("ignore the cap") == caplog.text.count("OLLAMA_CONTEXT_LENGTH") == 1
