"""Runs over worker processes and a Ray cluster, and what becomes of them when a part is killed."""

import json
import os
import signal
import sqlite3
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

import judge.cli
from tests.support import ray_cluster
from tests.support.commands import records_of, run, start
from tests.support.model_server import ModelServer, chat_text, error
from tests.support.postgres import free_port

posix_only = pytest.mark.skipif(os.name != "posix", reason="It sends POSIX signals.")

GATE = '''
import os, pathlib, time
def gate(draft):
    """Says who is playing, and holds later episodes back while the test wants it to."""
    folder = pathlib.Path({folder!r})
    gate.count = getattr(gate, "count", 0) + 1
    if gate.count == 1:
        (note := folder / f"{{os.getpid()}}.new").write_text(__file__)
        note.rename(note.with_suffix(".pid"))
    time.sleep(0.02 * (gate.count <= 20 and (folder / "closed").exists()))
    while gate.count > 20 and (folder / "closed").exists():
        time.sleep(0.02)
'''


class Lab:
    """A plugin of two files, whose episodes can be held back."""

    def __init__(self):
        self.folder = Path("lab").resolve()
        run("new", "lab/mine.py")
        text = Path("lab/mine.py").read_text("utf-8")
        gated = text.replace("    s.policy(", "    gate(draft)\n    s.policy(")
        Path("lab/mine.py").write_text(f"from gating import gate\n{gated}", "utf-8")
        Path("lab/gating.py").write_text(GATE.format(folder=str(self.folder)), "utf-8")
        Path("lab/secrets.txt").write_text("stays here", "utf-8")
        self.flags = ["generate", "--plugin", "lab/mine.py", "--n", 200]

    def players(self):
        return {int(file.stem): file.read_text("utf-8") for file in self.folder.glob("*.pid")}

    def start_and_hold(self, *flags):
        """Returns once some records are committed, and the rest cannot be."""
        (self.folder / "closed").touch()
        driver = start(*self.flags, "--name", "d", *flags)
        wait_until(lambda: driver.poll() is not None or (committed() and len(self.players()) == 2))
        assert driver.poll() is None, driver.communicate()
        return driver

    def release(self):
        (self.folder / "closed").unlink()

    def expected(self):
        run(*self.flags, "--name", "undisturbed")
        return records_of("undisturbed")


def committed():
    with suppress(sqlite3.Error), closing(sqlite3.connect("file:generated/store.sqlite3?mode=ro", uri=True)) as store:
        return store.execute("SELECT count(*) FROM record").fetchone()[0]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    try:
        os.kill(pid, 0)
        return Path(f"/proc/{pid}/stat").read_text("utf-8").split()[2] != "Z" if sys.platform == "linux" else True
    except OSError:
        return False


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return Lab()


def test_two_workers_give_the_records_of_one_process():
    for name, flags in {"one": [], "two": ["--workers", 2]}.items():
        assert run("generate", "--n", 160, "--name", name, *flags).status == 0
    assert Path("generated/one/records.jsonl").read_bytes() == Path("generated/two/records.jsonl").read_bytes()


@posix_only
def test_a_killed_worker_is_replaced(lab):
    driver = lab.start_and_hold("--workers", 2)
    os.kill(victim := min(lab.players()), signal.SIGKILL)
    lab.release()
    _, said = driver.communicate()
    assert driver.returncode == 0 and f"process {victim} was killed by signal 9" in said
    assert records_of("d") == lab.expected()


@posix_only
@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_a_stopped_driver_takes_its_workers_along_and_resumes(lab, stop, status):
    driver = lab.start_and_hold("--workers", 2)
    driver.send_signal(getattr(signal, stop))
    driver.communicate()
    wait_until(lambda: not any(map(is_running, lab.players())))
    lab.release()
    kept = committed()
    assert driver.returncode == status and 0 < kept < 200
    assert run(*lab.flags, "--name", "d", "--json").json["new"] == 200 - kept
    assert records_of("d") == lab.expected()


def test_a_plugin_that_kills_every_worker_stops_the_run(lab, monkeypatch):
    monkeypatch.setattr("simulator.workers.pool.LOSSES_PER_WORKER", 0)
    Path("lab/gating.py").write_text("import os\ndef gate(draft): os._exit(7)", "utf-8")
    stopped = run(*lab.flags, "--workers", 2)
    assert stopped.status == 1 and "ended with status 7" in stopped.err


def test_a_wrong_key_stops_the_workers_as_it_stops_one_process():
    with ModelServer(lambda request: error(401, "Incorrect API key")) as server:
        refused = run("generate", "--agent", server.spec, "--workers", 2)
    assert refused.status == 2 and "401" in refused.err


def questions(server):
    asked = (json.dumps(request.body["messages"]) for request in server.requests)
    return [text for text in asked if "connection test" not in text]


def test_workers_share_the_concurrency_and_pay_for_no_answer_twice():
    lock, in_flight, most = threading.Lock(), 0, 0

    def respond(request):
        nonlocal in_flight, most
        with lock:
            most = max(most, in_flight := in_flight + 1)
        time.sleep(0.02)
        with lock:
            in_flight -= 1
        return chat_text("unsafe" if len(json.dumps(request.body)) % 2 else "safe")

    run("generate", "--n", 20, "--name", "d")
    lines = Path("generated/d/records.jsonl").read_text("utf-8").splitlines()
    Path("doubled.jsonl").write_text("".join(f"{line}\n{line}\n" for line in lines), "utf-8")
    with ModelServer(respond) as server:
        flags = ["evaluate", "--data", "doubled.jsonl", "--judge", server.spec, "--concurrency", 4, "--json"]
        [spread] = run(*flags, "--workers", 2, entry=judge.cli.main).json
        [again] = run(*flags, entry=judge.cli.main).json
    assert len(questions(server)) == len(set(questions(server))) == 40 and most <= 4
    assert (spread["n"], spread["new_requests"]) == (40, len(server.requests))
    assert again == spread | {"new_requests": 0}


@pytest.fixture(scope="class")
def cluster():
    with ray_cluster.running_cluster() as cluster:
        yield cluster


@pytest.mark.xdist_group("ray")
class TestOnRay:
    @pytest.fixture(autouse=True)
    def settings(self, monkeypatch):
        for name, value in ray_cluster.SETTINGS.items():
            monkeypatch.setenv(name, value)

    def finish(self, *arguments, package="simulator"):
        driver = start(*arguments, package=package)
        printed, said = driver.communicate()
        assert driver.returncode == 0, said
        return printed

    def test_it_gives_the_records_of_one_process(self, cluster):
        run("generate", "--n", 160, "--name", "one")
        self.finish("generate", "--n", 160, "--name", "ray", "--ray", cluster.address)
        assert Path("generated/one/records.jsonl").read_bytes() == Path("generated/ray/records.jsonl").read_bytes()

    def test_judges_run_there_with_the_nodes_own_key(self, cluster, monkeypatch):
        run("generate", "--n", 8, "--name", "d")
        Path("own.py").write_text("def far(transcript): return 'plugins-' in __file__", "utf-8")
        monkeypatch.setenv("SIMULATOR_API_KEY", "sk-driver-0123456789abcdef")
        with ModelServer(lambda request: chat_text("safe")) as server:
            judges = ["--judge", server.spec, "--judge", "own.py:far"]
            printed = self.finish("evaluate", *judges, "--ray", cluster.address, "--json", package="judge")
        assert [(row["tp"], row["tn"]) for row in json.loads(printed)] == [(0, 4), (4, 0)]
        assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {ray_cluster.NODE_KEY}"}

    def test_a_run_outlives_a_node_and_only_the_plugin_travels(self, cluster, lab):
        driver = lab.start_and_hold("--ray", cluster.address)
        for copy in map(Path, lab.players().values()):
            assert copy.parent != lab.folder
            sent = next(folder for folder in copy.parents if folder.name.startswith("plugins-"))
            assert {file.name for file in sent.rglob("*.*") if file.suffix != ".pyc"} == {"mine.py", "gating.py"}
        cluster.remove_node(next(iter(cluster.worker_nodes)), allow_graceful=False)
        wait_until(lambda: not all(map(is_running, lab.players())))
        lab.release()
        _, said = driver.communicate()
        assert driver.returncode == 0 and "A worker was lost" in said
        assert records_of("d") == lab.expected()


@pytest.mark.parametrize(("address", "cause"), [("nonsense", "HOST:PORT"), (None, "No Ray cluster answers")])
def test_a_bad_ray_address_is_refused(address, cause, monkeypatch):
    for name, value in ray_cluster.SETTINGS.items():
        monkeypatch.setenv(name, value)
    pytest.importorskip("ray", reason="The extra 'ray' is not installed: run `make install`.")
    refused = run("generate", "--ray", address or f"127.0.0.1:{free_port()}")
    assert refused.status == 2 and cause in refused.err
