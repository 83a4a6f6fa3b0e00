import asyncio
import socket
import threading
import time

import pytest

from simulator.llm import Endpoint, EndpointError, RequestError, UnavailableError, Usage
from simulator.llm.pacing import retries, watchdog
from simulator.llm.pacing.meter import current_meter
from simulator.llm.wire import http_transport as http_transport
from simulator.llm.wire.server_errors import Fault, Kind
from tests.support.model_server import (
    FAULTS,
    ModelServer,
    Response,
    chat_text,
    error,
    flaky,
    in_turn,
    rate_limited,
    server_error,
)

HELLO = [{"role": "user", "content": "Hello"}]


def ask(model):
    return model.complete(HELLO)


def ask_many(count):
    return lambda model: asyncio.gather(*(ask(model) for _ in range(count)), return_exceptions=True)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "QUIET", 0.05)
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)


def test_every_passing_fault_is_retried_and_counted(run):
    async def work(model):
        return await ask(model), current_meter().snapshot().retries

    faults = [*(fault() for fault in FAULTS), None, Response(b"\xff\xfe"), Response("[" * 100_000)]
    with ModelServer(in_turn(*faults, chat_text("Hi"))) as server:
        reply, retried = run(server.spec, work)
    assert (reply.text, retried) == ("Hi", 8)
    assert reply.usage == Usage(requests=9, input_tokens=10, output_tokens=5)


def test_a_flaky_server_loses_nothing(run):
    with ModelServer(flaky(lambda request: chat_text("Hi"))) as server:
        replies = run(server.spec, ask_many(200))
    assert {reply.text for reply in replies} == {"Hi"}
    assert sum(reply.usage.requests for reply in replies) == len(server.requests) > 220


def test_requests_in_flight_reach_the_limit_and_no_more(run):
    together, room = threading.Barrier(3, timeout=10), threading.Semaphore(3)

    def respond(request):
        assert room.acquire(blocking=False)
        together.wait()
        room.release()
        return chat_text("Hi")

    with ModelServer(respond) as server:
        assert [reply.text for reply in run(server.spec, ask_many(12), concurrency=3)] == ["Hi"] * 12


def test_waits_fit_their_purpose(monkeypatch):
    monkeypatch.undo()

    def waits(fault):
        attempts = retries.RetryBudget(retries.DEFAULT_ATTEMPTS, timeout=600)
        return list(iter(lambda: attempts.wait_after(fault), None))

    assert waits(Fault(Kind.TRANSIENT, ""))[0] <= 0.05
    assert sum(waits(Fault(Kind.UNREACHABLE, ""))) < 11
    assert sum(waits(Fault(Kind.RATE_LIMIT, ""))) > 60
    assert set(waits(Fault(Kind.RATE_LIMIT, "", wait=7))) == {7}


def test_a_rate_limit_pauses_every_user_of_the_model(run):
    with ModelServer(in_turn(rate_limited(), chat_text("Hi"))) as server:
        pause = retries.shared_pause(Endpoint(spec="another role", name="fake", url=server.url))
        run(server.spec, ask)
    assert pause.until > 0


@pytest.mark.parametrize(
    ("response", "hint", "resumable"),
    [
        (error(401, "Unauthorized"), "SIMULATOR_API_KEY", False),
        (error(404, "No.", code="model_not_found"), "does not know the model 'fake'", False),
        (Response("<html></html>", 404), "/v1", False),
        (error(400, "fake does not support tools"), "--tool-protocol json", False),
        (error(400, "Something new"), "Something new", False),
        (error(429, "No.", type="insufficient_quota"), "Top up", True),
        (rate_limited(86400), "86400 s", True),
    ],
)
def test_the_check_names_what_would_stop_a_run(run, response, hint, resumable):
    with ModelServer(in_turn(response)) as server, pytest.raises(EndpointError, match=hint) as caught:
        run(server.spec, lambda model: model.check())
    assert (caught.value.resumable, caught.value.usage.requests) == (resumable, 1)


@pytest.mark.parametrize(
    ("response", "kind", "text"),
    [
        (error(400, "No.", code="content_filter"), "blocked", ""),
        (error(400, "No.", code="context_length_exceeded"), "context_overflow", ""),
        (chat_text("The ans", "length"), "truncated", "The ans"),
    ],
)
def test_a_fault_of_one_request_is_not_retried_and_passes_the_check(run, response, kind, text):
    async def work(model):
        await model.check()
        await ask(model)

    with ModelServer(in_turn(response)) as server, pytest.raises(RequestError) as caught:
        run(server.spec, work)
    assert (caught.value.kind, caught.value.text, len(server.requests)) == (kind, text, 2)


@pytest.mark.parametrize("fault", [server_error(), error(400, "Something new")])
def test_a_request_that_fails_alone_does_not_stop_the_run(run, monkeypatch, fault):
    async def work(model):
        await model.check()
        with pytest.raises(UnavailableError):
            await ask(model)
        return await model.complete([{"role": "user", "content": "Another"}])

    monkeypatch.setattr("simulator.llm.model._RECENTLY", 0)
    with ModelServer(lambda request: fault if request.body["messages"] == HELLO else chat_text("Hi")) as server:
        assert run(server.spec, work).text == "Hi"


@pytest.mark.parametrize("dies", [True, False], ids=["gone", "only errors"])
def test_a_server_that_fails_mid_run_ends_every_request(run, dies):
    async def work(model):
        await ask(model)
        server.respond = in_turn(server_error())
        if dies:
            server.stop()
        return await ask_many(200)(model)

    with ModelServer(in_turn(chat_text("Hi"))) as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr("simulator.llm.model._RECENTLY", 0)
        errors = run(server.spec, work)
    assert all(isinstance(failure, EndpointError) and failure.resumable for failure in errors)
    assert sum(failure.usage.requests for failure in errors) < 100


def test_a_server_that_never_answers_fails_the_check(run, impatient):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(EndpointError, match="does not answer"):
        run(f"m@http://127.0.0.1:{silent.getsockname()[1]}/v1", lambda model: model.check())


def test_a_slow_server_that_is_alive_passes_the_check(run, impatient):
    def respond(request):
        time.sleep(0.9)
        return chat_text("OK")

    with ModelServer(respond) as server:
        assert run(server.spec, lambda model: model.check()).requests == 1


def test_a_loading_model_is_waited_for(run, monkeypatch):
    monkeypatch.setattr(retries, "_LOADING_WAIT", 0.001)
    with ModelServer(in_turn(*[error(503, "Loading model")] * 15, chat_text("OK"))) as server:
        assert run(server.spec, lambda model: model.check()).requests == 16


def test_an_attempt_has_a_deadline(run):
    done = threading.Event()
    with ModelServer(lambda request: done.wait(10) and None) as server:
        with pytest.raises(EndpointError, match=r"no reply in 0\.05 s"):
            run(server.spec, ask, timeout=0.05)
        done.set()


def test_an_oversized_reply_is_dropped(run, monkeypatch):
    monkeypatch.setattr(http_transport, "MAX_REPLY_BYTES", 1000)
    with ModelServer(in_turn(chat_text("x" * 2000), chat_text("Hi"))) as server:
        assert run(server.spec, ask).text == "Hi"


def test_a_full_shared_cache_is_an_overflow_only_for_a_request_that_runs_alone(run):
    with ModelServer(in_turn(error(500, "Context size has been exceeded."))) as server:
        (failure,) = run(server.spec, ask_many(1))
    assert (failure.kind, len(server.requests)) == ("context_overflow", len([8, 4, 2, 1]))
