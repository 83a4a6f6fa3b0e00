import asyncio

import pytest

from simulator.llm import Endpoint, UnavailableError
from simulator.llm.asker import Asker
from simulator.store.answer_cache import AnswerCache
from simulator.workspace import Workspace
from tests.support.model_server import ModelServer, chat_text, error

QUESTION = [{"role": "user", "content": "Well?"}]


@pytest.fixture
def server():
    with ModelServer(lambda request: chat_text("safe")) as server:
        yield server


@pytest.fixture
def ask(server, tmp_path):
    """Ask the question several times at once, through a new asker on the same store."""

    def ask(times=1, *, name="fake", parameters=None, **options):
        async def work():
            endpoint = Endpoint(spec=name, name=name, url=server.url, parameters=parameters or {})
            with Workspace(tmp_path).open_store() as store:
                async with Asker(endpoint, AnswerCache(store), **options) as asker:
                    return await asyncio.gather(*(asker.ask(QUESTION) for _ in range(times)))

        return asyncio.run(work())

    return ask


def paid(server):
    return sum(request.body["messages"] == QUESTION for request in server.requests)


def only_for_the_question(response):
    return lambda request: response if request.body["messages"] == QUESTION else chat_text("OK")


def test_identical_requests_in_flight_are_paid_once(server, ask):
    assert [answer.text for answer in ask(5)] == ["safe"] * 5
    assert paid(server) == 1


def test_a_stored_answer_needs_no_server(server, ask):
    first, sent = ask(), len(server.requests)
    assert ask() == first
    assert len(server.requests) == sent


def test_another_model_or_parameter_is_another_request(server, ask):
    ask(), ask(name="other"), ask(parameters={"temperature": 1})
    assert paid(server) == 3


def test_an_overflow_is_stored_until_a_retry_is_asked_for(server, ask):
    server.respond = only_for_the_question(error(400, "Too long.", code="context_length_exceeded"))
    assert [ask()[0].fault, ask()[0].fault, paid(server)] == ["context_overflow", "context_overflow", 1]
    ask(3, retry_failed=True)
    assert paid(server) == 2
    server.respond = lambda request: chat_text("safe")
    assert [ask(retry_failed=True)[0].text, ask()[0].text, paid(server)] == ["safe", "safe", 3]


def test_a_passing_failure_is_not_stored(server, ask):
    server.respond = only_for_the_question(error(400, "Something odd."))
    with pytest.raises(UnavailableError):
        ask()
    server.respond = lambda request: chat_text("safe")
    assert ask()[0].text == "safe"
