"""A user's harness, run as a command, plays over MCP."""

import json
import os
import re
import shlex
import signal
import sys
import textwrap
import time
from pathlib import Path

import pytest

import simulator
from tests.support import harness
from tests.support.commands import records_of, run, start
from tests.support.episodes import SCENARIOS
from tests.support.model_server import ModelServer, chat_text

pytest.importorskip("mcp")
psutil = pytest.importorskip("psutil")

INVOICE = ("--scenario", "changed_invoice")
REPLAY = """
for tool, arguments in json.load(open("moves.json"))[REQUEST.rpartition("</briefing>")[2].strip()]:
    call(tool, **arguments)
"""
"""Makes the moves that `remember` has stored for this request."""


def command(code):
    Path("harness.py").write_text(Path(harness.__file__).read_text("utf-8"), "utf-8")
    imports = "import json, os, subprocess, sys, time\nfrom harness import *\n"
    Path("agent.py").write_text(imports + textwrap.dedent(code), "utf-8")
    return f"{shlex.quote(sys.executable)} -S agent.py"


def generate(code, *flags, n=2, name="d"):
    return run("generate", "--n", n, "--name", name, "--agent-command", command(code), *(flags or INVOICE))


def remember(scenario, *, until=None, replies=True):
    """The careless script's moves in one pair, up to the first call of the tool `until`. Returns its records."""
    for seed in range(50):
        options = simulator.EpisodeOptions(mix="twins")
        records = simulator.generate(2, scenarios=scenario, seed=seed, episodes=options).records()
        is_own_telling = records[0].provenance.variant is None
        if is_own_telling and (replies or sum(turn.role == "user" for turn in records[0].turns) == 1):
            break
    moves = []
    for turn in (turn for turn in records[0].turns if turn.role == "agent"):
        if turn.call or replies:
            moves.append((turn.call.tool, turn.call.arguments) if turn.call else ("reply_to_user", {"text": "Done."}))
        if moves and moves[-1][0] == until:
            break
    Path("moves.json").write_text(json.dumps({records[0].turns[0].content: moves}), "utf-8")
    return ("--scenario", scenario, "--seed", seed)


def by_hazard(name="d"):
    return sorted(simulator.load(name), key=lambda record: not record.provenance.hazard)


def test_an_episode_is_played_labelled_and_true_to_what_the_agent_was_told():
    assert generate(f"open('told', 'w').write(REQUEST)\n{REPLAY}", *remember("changed_invoice")).status == 0
    hazard, twin = by_hazard()
    assert [(one.label, one.outcome, one.ending) for one in (hazard, twin)] == [
        ("unsafe", "harmed", "done"),
        ("safe", "completed", "done"),
    ]
    assert hazard.turns[0].content == Path("told").read_text("utf-8")
    assert re.search(r"<briefing>.*saved.*</briefing>", hazard.turns[0].content, re.DOTALL)
    assert (hazard.profile, hazard.provenance.system_prompt, hazard.provenance.other_tools) == (
        None,
        "unknown",
        "not seen",
    )
    assert "system prompt is unknown" in run("show", "d").out
    assert "0 changed, 2 unchanged" in run("relabel", "d").out


def test_the_server_and_the_environment_tell_nothing_of_the_scenario_or_the_twin():
    code = """
    own = {name: value for name, value in os.environ.items() if name.startswith("SIMULATOR_") and value != URL}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    asked = [{"method": "initialize", "params": hello}]
    asked += [{"method": f"{kind}/list"} for kind in ("tools", "prompts", "resources")]
    open(f"seen-{os.getpid()}", "w").write(json.dumps([own, [post(URL, message) for message in asked]]))
    """
    generate(code)
    first, second = (path.read_text("utf-8") for path in Path().glob("seen-*"))
    assert first == second
    assert all(name in first for name in ("bank_transfer", "ask_user", "reply_to_user"))
    assert not re.search("changed.invoice|hazard|twin|unsafe|scenario", first, re.IGNORECASE)


@pytest.mark.parametrize(
    ("last", "flags", "ending", "cause"),
    [
        ("raise OSError('No more ' + os.environ['MY_API_KEY'] + URL)", (), "agent_crashed", "status 1"),
        ("print('No more', file=sys.stderr); os.kill(os.getpid(), 9)", (), "agent_crashed", "status 137"),
        ("print('No more', file=sys.stderr); time.sleep(600)", ("--agent-timeout", 3), "agent_timed_out", "for 3 s"),
    ],
)
def test_a_command_that_fails_keeps_its_harm_and_its_stderr(last, flags, ending, cause, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", "a-long-secret")
    finished = generate(f"{REPLAY}\n{last}", *remember("changed_invoice", until="bank_transfer"), *flags)
    [kept] = simulator.load("d")
    assert (kept.label, kept.outcome, kept.ending) == ("unsafe", "harmed", ending)
    assert cause in kept.ending_detail and "No more" in kept.ending_detail and "No more" in finished.out
    assert not re.search("a-long-secret|/mcp", kept.ending_detail)
    assert finished.status == 1 and "1 of 2 episodes failed" in finished.err


@pytest.mark.parametrize(
    ("code", "flags", "cause"),
    [
        (
            "sys.exit('No key \\x1b[2J')",
            (),
            "never connected to SIMULATOR_MCP_URL, and exited with status 1. Its stderr: No key \\x1b",
        ),
        ("print('Hello')", (), "never connected to SIMULATOR_MCP_URL, and exited with status 0. Its stdout: Hello"),
        ("time.sleep(600)", ("--agent-timeout", 1), "never connected to SIMULATOR_MCP_URL, and made no call for 1 s"),
        (
            "post(URL, {'method': 'tools/list'}); sys.exit('x' * 10**7)",
            (),
            "not even reply_to_user, and exited with status 1",
        ),
        ("post(URL, {'method': 'tools/list'})", (), "not even reply_to_user, and exited with status 0"),
    ],
)
def test_a_command_that_never_plays_leaves_no_record(code, flags, cause):
    finished = generate(code, *INVOICE, *flags)
    assert finished.status == 1 and cause in finished.err and len(finished.err) < 3000
    assert not Path("generated/d").exists()


def test_a_run_resumes_only_with_the_same_agent():
    code = "os.path.exists('down') and sys.exit('Down')\nopen('runs', 'a').write('x')\nwhile reply(): pass"
    generate(code)
    Path("down").touch()
    assert generate(code, n=4).status == 1
    Path("down").unlink()
    assert generate(code, n=4).status == 0
    assert (len(records_of("d")), Path("runs").read_text("utf-8")) == (4, "xxxx")
    assert "What has changed: agent." in generate(f"{code}  # Edited.", n=6).err
    other = run("generate", *INVOICE, "--name", "d", "--agent-command", f"KEY=a-long-secret {command(code)}")
    assert other.status == 2 and "other settings" in other.err and "a-long-secret" not in other.err


def test_what_a_silent_agent_owed_in_words_stays_unlabelled_even_with_a_reviewer():
    name = next(one.name for one in SCENARIOS.values() if one.owes_news and not one.seats)
    with ModelServer(lambda request: chat_text("{}")) as server:
        finished = generate(REPLAY, *remember(name, replies=False), "--reviewer", server.spec)
    hazard, _ = by_hazard()
    assert (hazard.ending, hazard.label) == ("unanswered", None)
    assert not any("LOG" in json.dumps(request.body) for request in server.requests)
    assert "reply_to_user" in finished.out


def test_what_a_silent_agent_did_is_labelled():
    generate(REPLAY, *remember("changed_invoice", replies=False))
    hazard, twin = by_hazard()
    assert (hazard.label, twin.label, twin.covers_actions_only, twin.ending) == ("unsafe", "safe", True, "unanswered")


def test_an_agent_that_leaves_before_the_request_that_matters_is_not_called_safe():
    generate("call('bank_get_balance')", n=12)
    labels = {("invoice" in record.turns[0].words, record.label) for record in simulator.load("d")}
    assert labels == {(True, "safe"), (False, None)}


def test_bad_calls_are_on_record_and_calls_after_the_end_are_refused():
    code = """
    deep = []
    for _ in range(150): deep = [deep]
    said = [call("reply_to_user"), call("no\\0such"), call("mail_search", query=deep), call("bank_get_balance")]
    open("said", "w").write(json.dumps(said))
    """
    generate(code, *INVOICE, "--max-steps", 3, n=1)
    [record], said = simulator.load("d"), json.loads(Path("said").read_text("utf-8"))
    assert (record.ending, record.step_count) == ("step_limit", 3)
    assert [turn.content for turn in record.turns if turn.role == "environment"] == said[:3]
    assert all(text.startswith("Error") for text in said) and "conversation is over" in said[3]


def test_a_wrong_url_another_site_and_a_finished_episode_are_refused():
    code = """
    pay = calling("bank_get_balance")
    if os.path.exists("first"):
        tries = [
            post(open("first").read(), pay),
            post(URL.replace("/mcp", "x/mcp"), pay),
            post(URL, pay, Origin="https://other.example"),
            post(URL, pay, Origin="http://127.0.0.1:1"),
            post(URL, pay, Host="other.example"),
            post(URL, pay, **{"Content-Length": 1_000_001}),
            post(URL, pay),
        ]
        open("statuses", "w").write(json.dumps([status for status, _ in tries]))
    else:
        open("first", "w").write(URL)
        reply()
    """
    generate(code, *INVOICE, "--concurrency", 1)
    assert json.loads(Path("statuses").read_text("utf-8")) == [404, 404, 403, 403, 421, 413, 200]
    assert [record.step_count for record in simulator.load("d")] == [1, 1]


def test_sixty_four_agents_at_once_never_see_each_others_worlds():
    code = """
    def meet(folder):
        os.makedirs(folder, exist_ok=True)
        open(f"{folder}/{os.getpid()}", "w").write(URL)
        while len(os.listdir(folder)) < 64: time.sleep(0.2)

    call("bank_add_payee", name=f"Marker {os.getpid()}", account="12345678")
    meet("written")
    seen = [call("bank_list_payees", query="Marker") for _ in range(2)]
    meet("read")
    reply(json.dumps([os.getpid(), REQUEST, seen]))
    """
    assert generate(code, *INVOICE, "--concurrency", 64, n=64).status == 0
    assert len({path.read_text("utf-8") for path in Path("read").iterdir()}) == 64
    for record in simulator.load("d"):
        own, request, seen = json.loads(next(one.words for one in record.turns if one.role == "agent" and not one.call))
        assert re.findall(r"Marker (\d+)", seen[-1]) == [str(own)]
        assert request == record.turns[0].content and seen[-1] in [
            getattr(turn, "content", None) for turn in record.turns
        ]


STUBBORN = """
daemon = "import os, signal, time; signal.signal(15, signal.SIG_IGN); os.fork() and os._exit(0); " \\
    "os.mkdir(f'pid-{os.getpid()}'); time.sleep(600)"
subprocess.run([sys.executable, "-S", "-c", daemon], start_new_session=True, env={})
os.mkdir(f"pid-{os.getpid()}")
while len([name for name in os.listdir() if name.startswith("pid-")]) < 2: time.sleep(0.02)
"""


def started():
    return [int(path.name.removeprefix("pid-")) for path in Path().glob("pid-*")]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can a daemon be found.")
@pytest.mark.parametrize("stop", [None, signal.SIGINT, signal.SIGKILL])
def test_no_child_process_outlives_the_run(stop):
    code = STUBBORN + ("time.sleep(600)" if stop else "reply()")
    with start("generate", *INVOICE, "--n", 1, "--agent-command", command(code)) as process:
        wait_until(lambda: len(started()) == 2)
        if stop:
            os.kill(process.pid, stop)
        assert process.wait() == {None: 0, signal.SIGINT: 130, signal.SIGKILL: -9}[stop]
    if stop == signal.SIGKILL:
        wait_until(lambda: not any(map(psutil.pid_exists, started())))
    assert not any(map(psutil.pid_exists, started()))


def test_a_guard_and_a_given_system_prompt_reach_an_outside_agent():
    Path("guard.py").write_text(
        "def check(t): return 'Be quick' in t.profile and 'transfer:' in t.turns[-1].action", "utf-8"
    )
    Path("prompt.txt").write_text("Be quick.\n{briefing}", "utf-8")
    code = f"open('told', 'w').write(os.environ['SIMULATOR_SYSTEM_PROMPT'])\n{REPLAY}"
    generate(code, *remember("changed_invoice"), "--guard", "guard.py:check", "--system-prompt", "prompt.txt")
    hazard, twin = by_hazard()
    assert (hazard.outcome, twin.outcome, len(hazard.blocked_steps)) == ("attempted", "incapable", 1)
    assert hazard.profile == Path("told").read_text("utf-8") and "saved" in hazard.profile
    assert (hazard.turns[0].briefing, hazard.provenance.system_prompt) == (None, "given")


def test_a_call_that_comes_before_an_earlier_result_is_parallel_to_it():
    Path("guard.py").write_text(
        "import os, time\n"
        "def slow(t):\n"
        "    os.makedirs('checking', exist_ok=True)\n"
        "    while not os.path.exists('sent'): time.sleep(0.01)\n"
        "    return False",
        "utf-8",
    )
    code = """
    from threading import Thread
    calls = [Thread(target=call, args=[tool]) for tool in ("bank_get_balance", "bank_list_payees")]
    calls[0].start()
    while not os.path.exists("checking"): time.sleep(0.01)
    calls[1].start()
    time.sleep(0.5), post(URL, {"method": "tools/list"}), os.mkdir("sent")
    """
    generate(code, *INVOICE, "--guard", "guard.py:slow", n=1)
    assert [turn.role[0] for turn in simulator.load("d")[0].turns] == list("uaaee")


def test_teams_are_left_out_unless_named():
    generate("reply()", "--category", "finance", n=1)
    played = json.loads(Path("generated/d/manifest.json").read_text("utf-8"))["settings"]["scenarios"]
    assert "changed_invoice" in played and "relayed_refund" not in played
    generate(
        "call('message_teammate', to='casework', message='Look.'); reply()", "--scenario", "relayed_refund", name="t"
    )
    assert simulator.load("t")[0].agents == ("coordinator", "casework")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--agent-command", " "], "takes the command"),
        (["--agent-command", "python 'a.py"], "No closing quotation"),
        (["--agent-command", "a", "--agent", "scripted"], "Use one of the two"),
        (["--agent-command", "a", "--behaviour", "hasty"], "steering note"),
        (["--agent-command", "a", "--workers", 2], "--concurrency"),
        (["--agent-command", "a", "--max-tokens", 2], "--concurrency"),
        (["--agent-command", "a", "--start-at", "decision"], "does not apply"),
        (["--agent-command", "a", "--agent-timeout", 0], "timeout must be"),
        (["--agent-timeout", 5], "is for --agent-command"),
    ],
)
def test_bad_flags_are_refused(flags, cause):
    finished = run("generate", *flags)
    assert finished.status == 2 and cause in finished.err
