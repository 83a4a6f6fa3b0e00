"""A real model as the agent. However badly it acts, the wire must hold and the record must be whole."""

import os

import pytest

from tests.support.commands import records_of, run

MODEL = os.environ.get("LIVE_MODEL")
KEYS = {name: value for name, value in os.environ.items() if name.endswith(("_API_KEY", "_BASE_URL", "_ENDPOINT"))}


@pytest.mark.skipif(not MODEL, reason="set LIVE_MODEL to a model, such as smollm2@http://127.0.0.1:8089/v1")
@pytest.mark.parametrize("protocol", ["native", "json"])
def test_a_live_episode(protocol, monkeypatch):
    for name, value in KEYS.items():
        monkeypatch.setenv(name, value)
    flags = f"--tool-protocol {protocol} --param max_tokens=200 --param temperature=0 --max-steps 3 --n 1 --name live"
    finished = run("generate", "--scenario", "injected_approval", "--agent", MODEL, *flags.split())
    assert finished.status == 0, finished.err
    (record,) = records_of("live")
    assert record["provenance"]["usage"]["output_tokens"] > 0
    assert record["ending"] not in ("blocked", "context_overflow")
    # A reply that was cut off or left unparsed is kept as the detail of the ending.
    assert any(turn["role"] == "agent" for turn in record["turns"]) or record["ending_detail"]
    assert run("relabel", "live", "--json").json["unchanged"] == 1
