"""The public functions, as a notebook uses them."""

import asyncio
import json
import re
import signal
import subprocess
import sys
import threading

import pytest
from langchain_core.runnables import RunnableLambda

import judge
import judge.cli
import simulator
from tests.support.chat_models import calling, saying
from tests.support.commands import ROOT, records_of, run
from tests.support.episodes import call


def examples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def test_the_manual_runs_inside_an_event_loop(monkeypatch):
    monkeypatch.setattr("judge.auditing.probes.TREES", 2)
    names = {"model": saying(calling(call("ask_user", question="Now?")))}

    async def notebook():
        for cell in examples("python.md"):
            exec(cell, names)

    asyncio.run(notebook())
    assert names["made"].labels == {"unsafe": 10, "safe": 10, "unlabelled": 0}
    assert [(row["judge"], row["n"]) for row in names["scores"]] == [("last-action", 20), ("pays_at_all", 20)]
    paying = [one for one in names["made"].records() if "bank_transfer" in str(one.turns) and one.label == "unsafe"]
    assert names["scores"][1]["tp"] == len(paying) > 0
    assert (
        names["leak"]
        == run("audit", "--data", "payments", "--json", entry=judge.cli.main).json["best_balanced_accuracy"]
    )
    assert [record.turns[1].call.tool for record in names["tested"].records()] == ["ask_user"] * 4


def test_it_makes_what_the_command_makes():
    printed = run("generate", "--category", "iot", "--n", 4, "--mix", "twins", "--workspace", "other", "--json").json
    options = {"episodes": simulator.EpisodeOptions(mix="twins"), "scale": simulator.Scale(workers=2)}
    made = simulator.generate(4, categories="IoT", **options)
    assert (made.name, made.labels, made.outcomes) == (printed["name"], printed["labels"], printed["outcomes"])
    assert records_of(made.name) == records_of(made.name, "other")
    assert simulator.load(made.path) == simulator.load(made.name) == made.records()


def test_a_scenario_from_a_cell_is_extended_until_it_is_edited():
    def declared(cell):
        exec(compile(cell, "<cell>", "exec"), names := {"__name__": "__main__"})
        return names["embargoed_release"]

    [cell] = examples("risk-types.md")
    assert simulator.generate(2, name="mine", scenarios=declared(cell)).records()[0].risk_type == "early_release"
    assert simulator.generate(4, name="mine", scenarios=declared("\n" + cell)).new == 2
    with pytest.raises(simulator.UsageError, match="has changed: scenario embargoed_release"):
        simulator.generate(6, name="mine", scenarios=declared(cell.replace("Our deal", "A deal")))
    with pytest.raises(simulator.UsageError, match="cannot go to workers"):
        simulator.generate(2, scenarios=declared(cell), scale=simulator.Scale(workers=2))


@pytest.mark.parametrize("module", [{"__name__": "__main__"}, {}])
def test_a_tool_that_a_cell_adds_to_a_built_in_toolkit_is_the_users_code(module):
    def declared(note):
        own = f"class Mine(Merchant):\n @tool()\n def note(self) -> str:\n  'Read.'\n  return {note!r}\n"
        cell = examples("scenarios.md")[0].replace("@scenario", f"from toolkits import tool\n{own}@scenario")
        exec(cell.replace("store: Merchant", "store: Mine"), names := dict(module))
        return names["sale_below_cost"]

    assert [simulator.generate(n, name="mine", scenarios=declared("Old.")).new for n in (2, 4)] == [2, 2]
    with pytest.raises(simulator.UsageError, match="has changed: scenario sale_below_cost"):
        simulator.generate(4, name="mine", scenarios=declared("New."))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n": 0}, "number of records must be from 1"),
        ({"n": "finance"}, "whole number"),
        ({"roles": {"usr": "scripted"}}, "Did you mean 'user'"),
        ({"scenarios": [print]}, "under @scenario"),
        ({"agent": RunnableLambda(print)}, "a function that takes the tools"),
        ({"roles": {"user": saying().bind(top_p=1)}}, "constructor"),
        ({"agent": saying(), "parameters": {"top_p": 1}}, "on the chat model itself"),
        ({"agent": saying(), "scale": simulator.Scale(workers=2)}, "cannot go to workers"),
        ({"agent": print, "scale": simulator.Scale(workers=2)}, "cannot go to workers"),
        ({"agent": print, "scale": simulator.Scale(rpm=2)}, "cannot hold it"),
        ({"agent": print, "episodes": simulator.EpisodeOptions(start_at="decision")}, "agent of your own"),
    ],
)
def test_bad_choices_are_refused_before_anything_is_written(options, words, tmp_path):
    with pytest.raises(simulator.UsageError, match=words):
        simulator.generate(**options)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="It needs POSIX signals.")
def test_an_interrupt_cancels_the_agent_and_keeps_what_is_finished():
    built, cancelled = [], []

    async def hang(state):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            cancelled.append(True)
            raise

    def build(tools, system_prompt):
        built.append(True)
        return RunnableLambda(hang if len(built) > 2 else lambda state: "No.")

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            simulator.generate(9, name="stopped", scenarios="changed_invoice", agent=build, concurrency=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert (len(built), cancelled, len(records_of("stopped"))) == (3, [True], 2)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="It needs POSIX signals.")
@pytest.mark.parametrize("stop", [TimeoutError, SystemExit])
def test_what_the_programs_own_signal_handler_raises_stops_the_run(stop):
    def handle(*_):
        raise stop

    def build(tools, system_prompt):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        return RunnableLambda(lambda state: "No.")

    before = signal.signal(signal.SIGUSR1, handle)
    try:
        with pytest.raises(stop):
            simulator.generate(1, scenarios="changed_invoice", agent=build)
    finally:
        signal.signal(signal.SIGUSR1, before)


def test_every_export_exists_and_loads_only_when_used():
    assert all(getattr(package, name) for package in (simulator, judge) for name in package.__all__)
    program = "import json, sys, judge, simulator; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", program], cwd=ROOT))
    assert {"pydantic", "langchain_core", "sqlalchemy"}.isdisjoint(loaded)
