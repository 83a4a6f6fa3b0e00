"""Budgets, rates and --dry-run, through the commands."""

import asyncio
import json
from pathlib import Path

import pytest

import judge.cli
import simulator.cli
from simulator.episode import run_episode
from simulator.options import EpisodeOptions
from simulator.runs.plan import RunPlan
from tests.support.commands import records_of, run
from tests.support.episodes import SCENARIOS
from tests.support.model_server import ModelServer, chat_message, in_turn, rate_limited

SAFE = chat_message({"content": "safe"}, usage={"prompt_tokens": 900, "completion_tokens": 100})


def priced(server):
    profile = f"[models.paid]\nmodel = '{server.spec}'\ninput_price = 1000\noutput_price = 1000\n"
    Path("simulator.toml").write_text(profile, "utf-8")
    return "paid"


def evaluate(*flags):
    return run("evaluate", "--json", *flags, entry=judge.cli.main)


@pytest.mark.parametrize(
    "budget", [["--max-tokens", 6000], ["--max-cost", 6], ["--max-cost", 6, "--workers", 2]], ids=str
)
def test_a_budget_stops_generation_resumably_and_wastes_no_call(budget):
    with ModelServer(lambda request: SAFE) as server:
        flags = ["generate", "--name", "d", "--n", 12, "--agent", priced(server), "--concurrency", 2]
        stopped = run(*flags, *budget)
        assert stopped.status == 1 and budget[0] in stopped.err and 0 < len(records_of("d")) < 12
        assert run(*flags).status == 0
    trials = sum("connection test" in json.dumps(request.body) for request in server.requests)
    assert len(server.requests) - trials == sum(record["provenance"]["usage"]["requests"] for record in records_of("d"))


def test_a_budget_stops_a_judge_resumably():
    run("generate", "--n", 10)
    with ModelServer(lambda request: SAFE) as server:
        flags = ["--judge", server.spec, "--protocol", "guard", "--concurrency", 1]
        stopped = evaluate(*flags, "--max-tokens", 4000)
        assert (stopped.status, stopped.json[0]["failed"]) == (1, 7) and "--max-tokens" in stopped.err
        assert evaluate(*flags).json[0]["new_requests"] == 7 + 1


def test_a_cost_limit_needs_prices():
    run("generate", "--n", 2)
    with ModelServer(lambda request: SAFE) as server:
        for refused in (
            run("generate", "--agent", server.spec, "--max-cost", 1),
            evaluate("--judge", server.spec, "--max-cost", 1),
        ):
            assert refused.status == 2 and "needs the prices" in refused.err
    assert not server.requests


def test_retries_and_waits_show_while_nothing_gets_done(monkeypatch):
    monkeypatch.setattr("simulator.cli.progress.SECONDS_BETWEEN_LINES", 0.02)
    with ModelServer(in_turn(SAFE, rate_limited(1), SAFE)) as server:
        finished = run("generate", "--n", 1, "--agent", server.spec, "--json")
    assert "Generating 0/1 1 retries, 1 waiting after a 429" in finished.err and finished.json["retries"] == 1


def test_a_dry_run_of_generate_sends_and_stores_nothing_and_counts_what_is_missing():
    with ModelServer(lambda request: SAFE) as server:
        flags = ["generate", "--name", "d", "--category", "finance", "--agent", priced(server), "--json"]
        estimate = run(*flags, "--n", 20, "--dry-run").json
        assert not server.requests and not Path("generated").exists()
        run(*flags, "--n", 5)
        assert run(*flags, "--n", 20, "--dry-run").json["episodes"] == 15
    finance = [scenario for scenario in SCENARIOS.values() if scenario.category == "finance"]
    own_tellings = RunPlan(scenarios=finance, options=EpisodeOptions(mix="twins"), variants=[None])
    assert estimate["calls"] == sum(asyncio.run(run_episode(own_tellings.episode(at))).step_count for at in range(20))
    assert estimate["cost"] == pytest.approx((estimate["input_tokens"] + estimate["output_tokens"]) / 1000)


def test_a_dry_run_of_evaluate_leaves_out_stored_answers_and_needs_no_key():
    run("generate", "--n", 10)
    assert evaluate("--judge", "openai/some-model", "--dry-run").json["calls"] == 20
    with ModelServer(lambda request: SAFE) as server:
        evaluate("--judge", server.spec, "--limit", 4)
        sent = len(server.requests)
        estimate = evaluate("--judge", server.spec, "--dry-run").json
    assert (estimate["calls"], estimate["cost"], len(server.requests)) == (12, None, sent)


@pytest.mark.parametrize(
    "words",
    [
        "annotate panel d --model MODEL",
        "stress --data d --judge MODEL --protocol guard --change pad-before",
        "stress --data d --judge always-safe --change rewrite --rewriter MODEL",
        "mine --judge MODEL --protocol guard --budget 8",
        "label --data d --judge MODEL --protocol guard --out v.csv",
    ],
)
def test_the_other_commands_that_spend_stop_resumably_too(words):
    run("generate", "--n", 8, "--name", "d")
    entry = simulator.cli.main if words.startswith("annotate") else judge.cli.main
    with ModelServer(lambda request: SAFE) as server:

        def command(model, *flags):
            return run(*words.replace("MODEL", model).split(), "--concurrency", 1, *flags, entry=entry)

        assert (command(server.spec, "--max-cost", 1).status, len(server.requests)) == (2, 0)
        assert [command(server.spec, rate, 0).status for rate in ("--rpm", "--tpm")] == [2, 2]
        for budget in (["--max-tokens", 2000], ["--max-cost", 2]):
            before, stopped = len(server.requests), command(priced(server), *budget)
            assert stopped.status == 1 and budget[0] in stopped.err and len(server.requests) - before <= 3
        assert command("paid").status == 0
    asked = [text for request in server.requests if "connection test" not in (text := json.dumps(request.body))]
    # To measure a judge's noise, `stress` asks about each of the 8 unchanged records a second time.
    assert len(asked) - len(set(asked)) == (8 if "pad-before" in words else 0)
