import json
import logging
import traceback

import pytest

from simulator.errors import UsageError
from simulator.llm import EndpointError
from tests.support.model_server import ModelServer, Response, chat_calls, chat_text, error, in_turn

KEY = "hunter2/hunter2-hunter2"


def ask(model):
    return model.complete([{"role": "user", "content": "Hello"}], tools=[])


@pytest.fixture
def openai_account(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Team: {KEY}\nX-Gateway-Key: {KEY}")


@pytest.mark.parametrize("own_key", ["", "my-own-key"])
def test_another_server_gets_nothing_of_the_openai_account(run, monkeypatch, openai_account, own_key):
    monkeypatch.setenv("SIMULATOR_API_KEY", own_key)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Team: {KEY}\nauthorization: Bearer {KEY}")
    with ModelServer(in_turn(chat_text("Hi"))) as server:
        run(server.spec, ask)
    assert "hunter2" not in repr(server.requests)
    assert server.requests[0].headers["authorization"] == f"Bearer {own_key or 'no-key'}"


def test_each_provider_gets_its_own_key(run, monkeypatch, openai_account):
    with ModelServer(in_turn(chat_text("Hi"))) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url.removesuffix("/v1"))
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", " azure-key\r\n")
        run("openai/gpt", ask)
        run("azure/gpt", ask)
    openai, azure = server.requests
    assert (openai.headers["authorization"], openai.headers["x-team"]) == (f"Bearer {KEY}", KEY)
    assert (azure.path, azure.headers["api-key"]) == ("/openai/v1/chat/completions", "azure-key")
    assert "hunter2" not in repr(azure)


@pytest.mark.parametrize(
    "response",
    [error(401, f"Bad key {KEY}"), Response(f"Bad key {KEY}", 401), error(401, "Bad key hunter2****ter2")],
)
def test_a_key_echoed_in_an_error_is_hidden(run, monkeypatch, caplog, response):
    monkeypatch.setenv("SIMULATOR_API_KEY", KEY)
    caplog.set_level(logging.DEBUG)
    with ModelServer(in_turn(response)) as server, pytest.raises(EndpointError, match="redacted") as caught:
        run(server.spec, ask)
    assert caught.value.__context__ is None
    assert "hunter2" not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_a_key_echoed_in_a_reply_is_hidden(run, monkeypatch):
    monkeypatch.setenv("SIMULATOR_API_KEY", KEY)
    with ModelServer(in_turn(chat_calls(("f", json.dumps({KEY: KEY}).replace("/", "\\/")), text=KEY))) as server:
        reply = run(server.spec, ask)
    assert reply.text == "[redacted]"
    assert "hunter2" not in repr(reply)


def test_a_short_dummy_key_does_not_garble_replies(run, monkeypatch):
    monkeypatch.setenv("SIMULATOR_API_KEY", "test")
    with ModelServer(in_turn(chat_text("The test passed."))) as server:
        assert run(server.spec, ask).text == "The test passed."


def test_a_key_that_cannot_be_a_header_is_refused_unseen(run, monkeypatch):
    monkeypatch.setenv("SIMULATOR_API_KEY", f"{KEY}\n{KEY}")
    with ModelServer(in_turn(chat_text("Hi"))) as server, pytest.raises(UsageError) as caught:
        run(server.spec, ask)
    assert "hunter2" not in str(caught.value)


def test_redirects_are_not_followed(run):
    with ModelServer(in_turn(chat_text("Hi"))) as other:
        redirect = Response("", 307, {"Location": f"{other.url}/chat/completions"})
        with ModelServer(in_turn(redirect)) as server, pytest.raises(EndpointError, match="redirects"):
            run(server.spec, ask)
    assert other.requests == []
