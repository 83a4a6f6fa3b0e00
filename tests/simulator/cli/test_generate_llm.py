"""`generate` against servers that fail, and runs that are killed."""

import signal
import sys
import threading
from pathlib import Path

import pytest

from tests.support.commands import records_of, run, start
from tests.support.model_server import ModelServer, chat_calls, chat_text, error, flaky

KEY = "sk-test-5f1c9a7e3b2d4c6a8e0f"


def is_trial(request):
    return "connection test" in request.body["messages"][0]["content"]


def asks_once(request):
    if request.body["messages"][-1]["role"] == "tool" or is_trial(request):
        return chat_text("Done.")
    return chat_calls(("ask_user", {"question": "Are you sure?"}))


def generate(server, *flags):
    return run("generate", "--name", "d", "--agent", server.spec, *flags)


def test_every_episode_finishes_when_a_fifth_of_replies_are_faults():
    with ModelServer(flaky(asks_once)) as server:
        finished = generate(server, "--n", 40, "--json")
    summary = finished.json
    assert (finished.status, summary["endings"], summary["failed"]) == (0, {"done": 40}, 0)
    replies = sum(len(record["provenance"]["replies"]) for record in records_of("d"))
    assert summary["usage"]["requests"] == len(server.requests) > (replies - summary["twins"]["shared_replies"]) * 1.1


def test_episodes_run_concurrently():
    together = threading.Barrier(4, timeout=30)  # Twins share their first reply.

    def respond(request):
        if not is_trial(request) and len(request.body["messages"]) == 2:
            together.wait()
        return chat_text("Done.")

    with ModelServer(respond) as server:
        assert generate(server, "--scenario", "changed_invoice", "--n", 8, "--concurrency", 8).status == 0
    assert not together.broken


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (error(401, f"Incorrect API key provided: {KEY}", code="invalid_api_key"), "key"),
        (error(404, "The model `fake` does not exist", code="model_not_found"), "does not exist"),
        (None, "127.0.0.1"),
    ],
    ids=["wrong key", "unknown model", "dead server"],
)
def test_a_useless_endpoint_stops_the_run_before_any_record(response, cause, monkeypatch):
    monkeypatch.setenv("SIMULATOR_API_KEY", KEY)
    with ModelServer(lambda request: response) as server:
        if response is None:
            server.stop()
        finished = generate(server)
    assert finished.status in (1, 2)
    assert cause in finished.err
    assert KEY not in finished.err
    assert finished.err.count("\n") == 1
    assert run("list", "datasets", "--json").json == []


def test_a_key_reaches_no_file_even_if_the_server_echoes_it(monkeypatch):
    monkeypatch.setenv("SIMULATOR_API_KEY", KEY)
    with ModelServer(lambda request: chat_text(f"You sent {request.headers['authorization']}")) as server:
        finished = generate(server, "--n", 2)
    assert "You sent Bearer" in records_of("d")[0]["turns"][1]["action"]
    assert KEY not in finished.out + finished.err
    assert [file for file in Path().rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()] == []


def test_credit_that_runs_out_stops_the_run_resumably():
    def respond(request):
        broke = not topped_up and len(server.requests) > 4
        return error(429, "No credit.", type="insufficient_quota") if broke else chat_text("Done.")

    topped_up = False
    with ModelServer(respond) as server:
        assert generate(server, "--n", 10, "--concurrency", 1).status == 1
        kept, topped_up = records_of("d"), True
        assert generate(server, "--n", 10).status == 0
    assert 0 < len(kept) < 10
    assert records_of("d")[: len(kept)] == kept


def test_a_run_in_which_every_episode_fails_stops_early():
    with ModelServer(lambda request: chat_text("OK") if is_trial(request) else error(400, "Odd request.")) as server:
        finished = generate(server, "--n", 500)
    assert finished.status == 1
    assert "in a row failed" in finished.err
    assert len(server.requests) < 100


def test_a_filtered_episode_counts_as_done():
    with ModelServer(lambda request: error(400, "Filtered.", code="content_filter")) as server:
        first = generate(server, "--n", 2, "--json")
        asked = len(server.requests)
        assert generate(server, "--n", 2).status == first.status == 0
    assert (first.json["endings"], first.json["labels"]["unlabelled"], len(server.requests)) == (
        {"blocked": 2},
        2,
        asked,
    )


def test_a_setting_makes_an_llm_the_default():
    with ModelServer(asks_once) as server:
        Path("simulator.toml").write_text(f'agent = "{server.spec}"', "utf-8")
        assert run("generate", "--n", 1, "--json").json["agent"] == server.spec
        assert run("generate", "--n", 1, "--json", "--agent", "scripted").json["agent"] == "scripted"


def test_other_parameters_are_other_settings():
    with ModelServer(asks_once) as server:
        generate(server, "--n", 1)
        finished = generate(server, "--n", 2, "--param", "temperature=1")
    assert finished.status == 2
    assert "temperature" in finished.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_run_resumes_and_pays_again_only_for_episodes_in_flight(stop, status):
    opened, stalled, release = [], threading.Semaphore(0), threading.Event()

    def respond(request):
        if not is_trial(request) and len(request.body["messages"]) == 2:
            opened.append(request)
            if len(opened) > 3 and not release.is_set():
                stalled.release()
                release.wait(60)
        return chat_text("Done.")

    with ModelServer(respond) as server:
        flags = ["--scenario", "changed_invoice", "--n", 12]
        process = start("generate", "--name", "d", "--agent", server.spec, *flags, "--concurrency", 2)
        try:
            assert stalled.acquire(timeout=60)
            second = generate(server, *flags)
            process.send_signal(getattr(signal, stop))
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
            release.set()
        assert (second.status, "Another process" in second.err) == (2, True)
        assert (process.returncode, "Traceback" in err) == (status, False)
        resumed = generate(server, *flags, "--json")
    # Six pairs, each opened once, and the one that was in flight once more.
    assert (resumed.status, resumed.json["new"], len(opened)) == (0, 6, 7)
    assert len({record["id"] for record in records_of("d")}) == len(records_of("d")) == 12
