import asyncio
import threading
import time
from contextvars import copy_context
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.errors import UsageError
from simulator.llm import Endpoint, Limits, Meter, Model, UnavailableError, resolve_model
from simulator.llm.pacing.concurrency import ConcurrencyLimit, ResizableSemaphore
from simulator.llm.pacing.rate_limiter import LeakyBucket
from simulator.llm.settings import Settings, load_settings
from simulator.llm.wire.codec import HttpResponse
from simulator.llm.wire.http_transport import HttpTransport
from tests.support.model_server import ModelServer, chat_message, chat_text, error, in_turn, rate_limited

HELLO = [{"role": "user", "content": "Hello"}]
MODEL = Endpoint(spec="m", name="m", url="http://127.0.0.1/v1")


class SkippingLoop(asyncio.SelectorEventLoop):
    """Its clock jumps over every wait."""

    def __init__(self):
        super().__init__()
        self.now = 0.0
        select = self._selector.select

        def skip(timeout):
            self.now += (timeout or 0) + 1e-6
            return select(0)

        self._selector.select = skip

    def time(self):
        return self.now


@pytest.fixture
def send(monkeypatch):
    """Send `count` requests from each endpoint on a false clock, with no socket. Gives the times of sending."""

    def send(limits, *endpoints, count=20, tokens=100, messages=HELLO, watch=lambda meter: None):
        times = []

        async def post(self, path, content, timeout):
            times.append(time.monotonic())
            watch(meter)
            await asyncio.sleep(0.01)
            usage = {"prompt_tokens": tokens - 1, "completion_tokens": 1}
            return HttpResponse(200, {}, chat_message({"content": "Hi"}, usage=usage).body)

        async def is_alive(self, timeout):
            pytest.fail("A server that we keep waiting was suspected of hanging.")

        async def role(endpoint):
            async with Model(endpoint) as model:
                await asyncio.gather(*(model.complete(messages) for _ in range(count)))

        async def roles():
            await asyncio.gather(*map(role, endpoints))

        with asyncio.Runner(loop_factory=SkippingLoop) as runner, monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", runner.get_loop().time)
            patch.setattr(HttpTransport, "post", post)
            patch.setattr(HttpTransport, "is_alive", is_alive)
            with Meter(limits) as meter:
                runner.run(roles(), context=copy_context())
        return times

    return send


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


@pytest.mark.parametrize(
    ("limits", "endpoints", "gap"),
    [
        (Limits(rpm=6), [MODEL], 10),
        (Limits(rpm=60), [MODEL, replace(MODEL, name="other")], 1),
        (Limits(), [replace(MODEL, rpm=30), replace(MODEL, spec="another role", rpm=60)], 2),
        (Limits(rpm=60), [replace(MODEL, rpm=20)], 3),
        (Limits(rpm=60).share(4), [MODEL], 4),
        (Limits().share(2), [replace(MODEL, rpm=60)], 2),
    ],
    ids=["one model", "all models together", "two roles", "the lower holds", "a worker", "a worker's profile"],
)
def test_requests_are_spread_evenly(send, limits, endpoints, gap):
    assert gaps(send(limits, *endpoints)) == pytest.approx([gap] * (20 * len(endpoints) - 1), abs=0.07)


def test_a_profiles_rate_does_not_hold_up_another_model(send):
    times = send(Limits(), replace(MODEL, rpm=6), replace(MODEL, name="other"))
    assert sum(at < 1 for at in times) == 21


@pytest.mark.parametrize("tokens", [50, 3000], ids=["overestimated", "underestimated"])
@pytest.mark.parametrize("in_profile", [False, True])
def test_the_token_rate_follows_what_the_server_reports(send, tokens, in_profile):
    limits, endpoint = (Limits(), replace(MODEL, tpm=6000)) if in_profile else (Limits(tpm=6000), MODEL)
    assert gaps(send(limits, endpoint, tokens=tokens)) == pytest.approx([tokens / 100] * 19, abs=0.08)


def test_a_request_above_a_minutes_tokens_gets_its_turn(send):
    times = send(Limits(tpm=1000), MODEL, count=3, tokens=3000, messages=[{"role": "user", "content": "word " * 2400}])
    assert times == pytest.approx([0, 180, 360], abs=0.5)


@pytest.mark.parametrize("rate", ["rpm", "tpm"])
def test_the_snapshot_says_what_requests_wait_for(send, rate):
    seen = []

    def watch(meter):
        asyncio.get_running_loop().call_later(0.005, lambda: seen.append(meter.snapshot()))

    send(Limits(**{rate: 60}), MODEL, count=3, watch=watch)
    assert [snapshot.waiting for snapshot in seen] == [{rate: 2}, {rate: 1}, {}]
    assert {(snapshot.in_flight, snapshot.concurrency) for snapshot in seen} == {(1, 8)}


@given(st.lists(st.tuples(st.integers(1, 5000), st.floats(0, 100)), min_size=1, max_size=40))
def test_no_stretch_of_time_gets_more_than_its_share_and_one_request(requests):
    bucket, now, sent = LeakyBucket(1000), 0.0, []
    for tokens, idle in requests:
        now += idle
        now += bucket.wait(now)
        bucket.charge(tokens, now)
        sent.append((now, tokens))
    for first, (start, _) in enumerate(sent):
        assert sum(tokens for _, tokens in sent[first:-1]) <= (now - start) / 60 * 1000 + 1.001


def test_a_burst_of_refusals_is_one_cut():
    limit = ConcurrencyLimit()
    limit.allow(64)
    for _ in range(50):
        limit.refused(0)
    assert limit.current == 32
    for _ in range(20):
        limit.refused(limit.cuts)
    assert limit.current == 1


def test_a_cancelled_request_gives_up_its_place():
    async def work():
        semaphore = ResizableSemaphore(1)
        async with semaphore:
            early, late, last = (asyncio.create_task(semaphore.__aenter__()) for _ in range(3))
            await asyncio.sleep(0)
            early.cancel()
        late.cancel()  # Its turn has come, but it has not yet woken.
        await asyncio.wait_for(last, 10)
        return semaphore.holders, semaphore.queued

    assert asyncio.run(work()) == (1, 0)


def few_at_once(most):
    room = threading.Semaphore(most)

    def respond(request):
        if not room.acquire(blocking=False):
            return error(429, "Too many requests at once.")
        time.sleep(0.03)
        room.release()
        return chat_text("Hi")

    return respond


def few_in_a_period(most, period=0.1):
    lock, times = threading.Lock(), []

    def respond(request):
        with lock:
            now = time.monotonic()
            if len(times) >= most and (left := times[-most] + period - now) > 0:
                return rate_limited(round(left + 0.001, 3))
            times.append(now)
        return chat_text("Hi")

    return respond


@pytest.mark.parametrize("limited", [few_at_once(5), few_in_a_period(12)], ids=["in flight", "in a period"])
def test_the_concurrency_backs_off_and_comes_back(limited):
    async def work():
        async with Model(resolve_model(server.spec, Settings()), concurrency=16) as model, asyncio.timeout(60):
            replies = await asyncio.gather(*(model.complete(HELLO) for _ in range(150)))
            pushed_back = meter.snapshot()
            server.respond = in_turn(chat_text("Hi"))
            await asyncio.gather(*(model.complete(HELLO) for _ in range(300)))
            return replies, pushed_back, meter.snapshot()

    def respond(request):
        limits_seen.append(meter.snapshot().concurrency)
        return limited(request)

    limits_seen = []
    with Meter() as meter, ModelServer(respond) as server:
        replies, pushed_back, recovered = asyncio.run(work())
    assert [reply.text for reply in replies] == ["Hi"] * 150
    assert 0 < pushed_back.retries == pushed_back.requests - 150 < 75
    assert min(limits_seen) < recovered.concurrency == recovered.max_concurrency == 16


def test_a_request_that_alone_is_always_refused_is_given_up(run):
    async def work(model):
        refused = asyncio.create_task(model.complete(HELLO))
        while not refused.done():
            await model.complete([{"role": "user", "content": "Another"}])
        await refused

    def respond(request):
        return rate_limited(0.001) if request.body["messages"] == HELLO else chat_text("Hi")

    with ModelServer(respond) as server, pytest.raises(UnavailableError):
        run(server.spec, work, max_attempts=3)
    assert 3 < sum(request.body["messages"] == HELLO for request in server.requests) <= 9


def test_rates_come_from_a_profile(tmp_path):
    path = tmp_path / "simulator.toml"
    path.write_text('[models.m]\nmodel = "m@http://127.0.0.1/v1"\nrpm = 0.5\ntpm = 30_000\n', encoding="utf-8")
    endpoint = resolve_model("m", load_settings(path))
    assert (endpoint.rpm, endpoint.tpm) == (0.5, 30_000)
    path.write_text('[models.m]\nmodel = "m@http://127.0.0.1/v1"\nrpm = 0\n', encoding="utf-8")
    with pytest.raises(UsageError, match=r"models\.m\.rpm: input should be greater than 0"):
        load_settings(path)


def test_a_wide_run_keeps_its_connections():
    together = threading.Barrier(40, timeout=20)

    def respond(request):
        together.wait()
        threads.add(threading.current_thread())  # The mock has one for each connection.
        return chat_text("Hi")

    async def work():
        async with Model(resolve_model(server.spec, Settings()), concurrency=40) as model:
            await asyncio.gather(*(model.complete(HELLO) for _ in range(120)))

    threads = set()
    with ModelServer(respond) as server:
        asyncio.run(work())
    assert (len(server.requests), len(threads)) == (120, 40)
