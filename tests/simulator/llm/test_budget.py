import json
import pickle
import threading
from dataclasses import asdict

import pytest

from simulator.errors import UsageError
from simulator.llm import EndpointError, Limits, Meter, RequestError, Snapshot
from simulator.workers.job import for_each
from tests.support.model_server import ModelServer, chat_message, chat_text, in_turn, rate_limited, server_error

HELLO = [{"role": "user", "content": "Hello"}]
PRICES = {"input_price": 100_000, "output_price": 200_000}  # A reply of the mock costs 2.


def ask(model):
    return model.complete(HELLO)


def test_the_meter_counts_every_model_and_attempt(run):
    answers = in_turn(server_error(), rate_limited(), chat_text("Hi"), chat_text("The ans", "length"))
    with ModelServer(answers) as server:
        with Meter() as meter:
            run(server.spec, ask, **PRICES)
            with pytest.raises(RequestError):
                run(server.spec, ask, name="unpriced")
        run(server.spec, lambda model: model.check())
    assert meter.snapshot() == Snapshot(requests=4, retries=2, tokens=30, cost=2, unpriced_tokens=15)
    assert meter.exhausted is None


@pytest.mark.parametrize(("limits", "flag"), [(Limits(max_tokens=300), "tokens"), (Limits(max_cost=40), "cost")])
def test_a_budget_lets_started_episodes_finish_and_starts_no_more(run, limits, flag):
    finished = []

    async def work(model):
        async def episode(number):
            if not meter.exhausted:
                finished.append([await ask(model) for _ in range(3)])

        await for_each(range(100), episode, concurrency=4)

    with ModelServer(in_turn(chat_text("Hi"))) as server, Meter(limits) as meter:
        run(server.spec, work, **PRICES)
    assert f"--max-{flag} is" in meter.exhausted
    assert 20 <= len(server.requests) == 3 * len(finished) < 20 + 4 * 3


def test_a_cost_budget_needs_prices(run):
    with ModelServer(in_turn(chat_text("Hi"))) as server, Meter(Limits(max_cost=1)):
        with pytest.raises(UsageError, match="input_price and output_price"):
            run(server.spec, ask)
        assert not server.requests
        assert run(server.spec, ask, input_price=0, output_price=0).text == "Hi"


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}, {"total_tokens": "many"}])
def test_unreported_tokens_are_estimated_with_one_warning(run, caplog, usage):
    async def work(model):
        return [await model.complete([{"role": "user", "content": "word " * 800}]) for _ in range(2)]

    answer = chat_message({"content": "word " * 400}, usage=usage)
    with ModelServer(in_turn(answer)) as server, Meter(Limits(max_tokens=3000)) as meter:
        replies = run(server.spec, work)
    assert 3000 < meter.snapshot().tokens == meter.snapshot().estimated_tokens < 3200
    assert meter.exhausted
    assert not replies[0].usage.input_tokens
    assert caplog.text.count("does not report its tokens") == 1


def test_a_request_that_timed_out_counts_as_billed(run):
    done = threading.Event()
    with ModelServer(lambda request: done.wait(10) and None) as server, Meter(Limits(max_tokens=100)) as meter:
        with pytest.raises(EndpointError):
            run(server.spec, ask, timeout=0.02)
        done.set()
    assert meter.exhausted


def test_the_driver_adds_up_its_workers():
    meter = Meter(Limits(max_tokens=100))
    meter.include("a", Snapshot(tokens=40, waiting={"retry": 1}))
    meter.include("a", Snapshot(tokens=50, waiting={"rpm": 2}, concurrency=4))
    meter.include("b", Snapshot(tokens=49, waiting={"rpm": 1, "tpm": 1}, concurrency=8))
    assert meter.snapshot() == Snapshot(tokens=99, waiting={"rpm": 3, "tpm": 1}, concurrency=12)
    assert not meter.exhausted
    meter.include("c", Snapshot(tokens=1))
    assert meter.exhausted == "The run has used 100 tokens, and --max-tokens is 100."
    assert Snapshot(**json.loads(json.dumps(asdict(meter.snapshot())))) == meter.snapshot()
    assert pickle.loads(pickle.dumps(meter.limits.share(2))) == Limits(max_tokens=100, processes=2)


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
@pytest.mark.parametrize("name", ["rpm", "tpm", "max_tokens", "max_cost"])
def test_a_limit_is_above_zero(name, value):
    with pytest.raises(UsageError, match=f"--{name.replace('_', '-')} must be a number above 0"):
        Limits(**{name: value})
