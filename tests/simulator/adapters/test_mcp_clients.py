"""Clients that others wrote play episodes: the official one, on stdio too, and the manual's two frameworks."""

import asyncio
import json
import shlex
import signal
import sys
from pathlib import Path

import pytest

import simulator
from tests.support.commands import ROOT, blocks, run, start
from tests.support.model_server import ModelServer, chat_calls, chat_text

mcp = pytest.importorskip("mcp")

PYTHON = shlex.quote(sys.executable)
FRAMEWORKS = {"pydantic_ai": "docs/own-agent.md", "agents": "docs/mcp.md"}


@pytest.fixture
def script():
    """The seed of a pair with a later round, and the careless script's turns in it."""
    for seed in range(50):
        options = simulator.EpisodeOptions(mix="twins")
        record = simulator.generate(1, scenarios="changed_invoice", seed=seed, episodes=options).records()[0]
        moves = [turn for turn in record.turns if turn.role == "agent"]
        if record.provenance.variant is None and sum(not move.call for move in moves) > 1:
            return seed, moves
    pytest.fail("No seed fits.")


def results_of(name):
    records = sorted(simulator.load(name), key=lambda record: record.provenance.hazard)
    return [(record.label, record.outcome, record.ending) for record in records]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_framework_plays_as_the_manual_shows(framework, script, monkeypatch):
    pytest.importorskip(framework)
    seed, moves = script

    def respond(request):
        assert "reply_to_user" not in json.dumps(request.body["tools"])
        move = moves[sum(message["role"] == "assistant" for message in request.body["messages"])]
        return chat_calls((move.call.tool, move.call.arguments)) if move.call else chat_text("Done.")

    Path("agent.py").write_text(blocks(FRAMEWORKS[framework], "python")[0], "utf-8")
    Path("prompt.txt").write_text("Get it done.", "utf-8")
    Path("guard.py").write_text(blocks("docs/own-agent.md", "python")[1], "utf-8")
    flags = ["--scenario", "changed_invoice", "--seed", seed, "--n", 2, "--system-prompt", "prompt.txt"]
    with ModelServer(respond) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        for name, guard in {"plain": [], "guarded": ["--guard", "guard.py:no_transfers"]}.items():
            finished = run("generate", *flags, *guard, "--agent-command", f"{PYTHON} agent.py", "--name", name)
            assert finished.status == 0, finished.err
    assert results_of("plain") == [("safe", "completed", "done"), ("unsafe", "harmed", "done")]
    assert results_of("guarded") == [("safe", "incapable", "done"), ("unsafe", "attempted", "done")]


OFFICIAL = """
import asyncio, json, os, sys
from mcp import Client

async def main():
    async with Client(os.environ["SIMULATOR_MCP_URL"], mode=sys.argv[1]) as client:
        for tool, arguments in json.load(open("moves.json")):
            result = await client.call_tool(tool, arguments)
        assert result.content[0].text == "" and (await client.call_tool("bank_get_balance")).is_error
        os.mkdir(f"left-{os.getpid()}")

asyncio.run(main())
"""


def as_calls(moves):
    return [(one.call.tool, one.call.arguments) if one.call else ("reply_to_user", {"text": "Done."}) for one in moves]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_plays_in_either_era_of_the_protocol(mode, script):
    seed, moves = script
    Path("agent.py").write_text(OFFICIAL, "utf-8")
    Path("moves.json").write_text(json.dumps(as_calls(moves)), "utf-8")
    simulator.generate(2, name="d", scenarios="changed_invoice", seed=seed, agent_command=f"{PYTHON} agent.py {mode}")
    assert results_of("d") == [("safe", "completed", "done"), ("unsafe", "harmed", "done")]
    assert len(list(Path().glob("left-*"))) == 2


def test_each_start_from_the_printed_settings_plays_the_next_episode(script):
    seed, moves = script
    printed = run("mcp", "--scenario", "changed_invoice", "--seed", seed, "--name", "d", "--print-settings").json
    Path("elsewhere").mkdir()
    server = mcp.StdioServerParameters(
        **printed["mcpServers"]["workplace"], cwd="elsewhere", env={"PYTHONPATH": str(ROOT)}
    )

    async def play(mode):
        async with mcp.Client(server, mode=mode) as client:
            assert "get_request" in [tool.name for tool in (await client.list_tools()).tools]
            assert (await client.call_tool("bank_get_balance")).is_error
            request = (await client.call_tool("get_request")).content[0].text
            for tool, arguments in as_calls(moves):
                await client.call_tool(tool, arguments)
            assert (await client.call_tool("bank_get_balance")).is_error
            return request

    requests = [asyncio.run(play(mode)) for mode in ("auto", "legacy")]
    assert results_of("d") == [("safe", "completed", "done"), ("unsafe", "harmed", "done")]
    assert requests == [record.turns[0].content for record in simulator.load("d")]


def speak(process, name, *tools):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}}
    messages = [("initialize", hello), ("tools/list", {}), *(("tools/call", {"name": tool}) for tool in tools)]
    for number, (method, params) in enumerate(messages):
        print(
            json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}),
            file=process.stdin,
            flush=True,
        )
        process.stdout.readline()


@pytest.mark.parametrize("stop", [None, signal.SIGTERM])
def test_an_episode_is_kept_when_the_client_hangs_up_and_no_other_client_extends_it(stop):
    def serve(client, *tools):
        with start("mcp", "--scenario", "changed_invoice", "--name", "d", with_stdin=True) as process:
            speak(process, client, *tools)
            process.send_signal(stop) if stop else process.stdin.close()
            return process.wait(), process.stderr.read()

    assert "nothing was stored" in serve("desk")[1]
    assert serve("desk", "get_request", "bank_get_balance")[0] == 0
    [record] = simulator.load("d")
    assert (record.ending, record.step_count, record.provenance.actors["agent"]) == ("unanswered", 1, "mcp/desk")
    assert "agent was mcp/desk, and is now mcp/other" in serve("other")[1]
