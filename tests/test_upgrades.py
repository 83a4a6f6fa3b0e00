"""What a user ran under one release runs again under the next, in the same workspace and at no new cost."""

import json
import shlex
import sqlite3
import sys
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from sqlalchemy import MetaData, create_engine

import judge.cli
import simulator.cli
from scenarios.catalogue import built_in_scenarios
from simulator import options
from simulator.runs import plan_from_options, reuse
from simulator.store.upgrade import migrate
from tests.support.chat_models import calling, saying
from tests.support.commands import records_of, run, start
from tests.support.episodes import SCENARIOS, call
from tests.support.model_server import ModelServer, chat_text
from tests.support.released import holds, unpack_quickstart
from tests.support.shared_data import RJUDGE_DIR

ENTRIES = {"simulator": simulator.cli.main, "judge": judge.cli.main}
STORED_URL = "http://127.0.0.1:46617/v1"
KEPT = "was made by another release, and is returned as it is"
DEMO = ["generate", "--category", "finance", "--n", 100, "--name", "demo"]


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def record_files():
    return {file.parent.name: file.read_bytes() for file in Path("generated").glob("*/records.jsonl")}


@pytest.fixture
def release_1():
    """Its workspace, whose records no test may change."""
    unpack_quickstart()
    before = record_files()
    yield before
    assert before.items() <= record_files().items()


@pytest.fixture
def openai(release_1, monkeypatch):
    """The server that release 1 called, at its new address."""
    with ModelServer(lambda request: chat_text("safe")) as server:
        with closing(sqlite3.connect("generated/store.sqlite3")) as store, store:
            store.execute("UPDATE dataset SET settings = replace(settings, ?, ?)", (STORED_URL, server.url))
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield server


def commands(script):
    return [shlex.split(line, comments=True)[2:] for line in Path(script).read_text("utf-8").splitlines()]


def test_the_readme_of_release_1_runs_again(release_1, openai):
    for package, *arguments in commands("readme.sh"):
        arguments = [openai.spec if word == "ollama/qwen3" else word for word in arguments]
        if "rjudge" in arguments and not RJUDGE_DIR.is_dir():
            continue
        if arguments[:2] == ["annotate", "serve"]:
            with start(*arguments, "--port", 0) as app:
                assert any("http://127.0.0.1" in line for line in app.stdout), app.stderr.read()
                app.kill()
            continue
        finished = run(*arguments, *(["--from", RJUDGE_DIR] if "fetch" in arguments else []), entry=ENTRIES[package])
        assert finished.status == 0, (arguments, finished)
        if arguments[0] == "generate":
            assert KEPT in finished.err and not openai.requests
    assert record_files() == release_1


def test_the_manual_of_release_1_runs_again(release_1, openai):
    for package, *arguments in commands("manual.sh")[:-1]:
        finished = run(*arguments, entry=ENTRIES[package])
        assert finished.status == 0 and (arguments[0] == "import" or KEPT in finished.err), (arguments, finished)
    assert record_files() == release_1 and not openai.requests


def test_the_answers_that_release_1_paid_for_are_not_asked_again(release_1, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", STORED_URL)
    _, *arguments = commands("manual.sh")[-1]
    calls = [
        run(*arguments, *more, "--dry-run", "--json", entry=judge.cli.main).json["calls"]
        for more in ([], ["--param", "top_p=1"])
    ]
    assert calls == [0, 8]


def test_the_python_examples_of_release_1_run_again(release_1, monkeypatch, caplog):
    monkeypatch.setattr("judge.auditing.probes.TREES", 2)
    model = saying(calling(call("ask_user", question="Now?")))
    model.name = "my-model"
    exec(Path("examples.py").read_text("utf-8"), names := {"model": model})
    assert (names["made"].new, names["made"].complete, names["made"].labels["unsafe"]) == (0, True, 10)
    assert names["scores"][1]["tp"] == 10 and caplog.text.count(KEPT) == 2
    # Without a name, an agent of one's own gets a new dataset in every release.
    assert record_files().keys() - release_1.keys() == {names["tested"].name}
    named = simulator.generate(4, name="finance-my-agent-seed0-2a2d32", categories="finance", agent=names["my_agent"])
    assert (named.new, len(named.records())) == (0, 4)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--seed", 1], "seed was 0, and is now 1"),
        (["--max-steps", 9], "max_steps was 30, and is now 9"),
        (["--category", "iot"], "scenarios now with care_label"),
        (["--n", 101], "under another fingerprint"),
    ],
)
def test_other_flags_are_still_refused(release_1, flags, words):
    refused = run(*DEMO, *flags)
    assert refused.status == 2 and words in refused.err


def test_an_edited_plugin_is_refused_by_name_and_else_gets_a_new_one(release_1):
    Path("embargo.py").write_text(Path("embargo.py").read_text("utf-8").replace("Our deal", "A deal"), "utf-8")
    flags = ["generate", "--plugin", "embargo.py", "--n", 4, "--json"]
    refused = run(*flags, "--name", "embargo")
    assert refused.status == 2 and "What has changed: scenario embargoed_release." in refused.err
    anew = run(*flags)
    assert (anew.json["name"], anew.json["new"]) == ("embargoed_release-scripted-seed0-423509-2", 4)
    assert "cannot be extended" in anew.err


def test_a_dataset_that_cannot_grow_is_followed_by_one_that_can(release_1):
    def generate(n):
        finished = run("generate", "--category", "finance", "--n", n, "--json")
        return finished.json["name"], finished.json["new"], finished.err

    outgrown = "finance-scripted-seed0-48813e"
    name, new, notes = generate(14)
    assert name != outgrown and new == 14 and "cannot be extended, so this run makes" in notes
    again, new, notes = generate(16)
    assert (again, new) == (name, 2) and "Warning" not in notes
    old, fresh = records_of(outgrown), records_of(name)
    assert not {record["id"] for record in old} & {record["id"] for record in fresh}


def test_relabel_leaves_the_records_of_release_1_alone(release_1):
    result = run("relabel", "long", "--json").json
    assert (result["unchanged"], result["changed"], len(result["skipped"])) == (0, {}, 4)
    assert all("format 1" in reason for reason in result["skipped"].values())


@pytest.mark.parametrize("file_format", ["rjudge", "jsonl", "csv", "parquet", "sft", "sft --train agent"])
def test_the_records_of_release_1_export(release_1, file_format):
    result = run("export", "long", "--out", "out", "--json", "--format", *file_format.split()).json
    assert result["records"] == (2 if "agent" in file_format else 4)


def test_a_postgresql_store_of_release_1_is_migrated(release_1, postgres_url):
    old, new = (
        create_engine("sqlite:///generated/store.sqlite3"),
        create_engine(postgres_url.replace(":", "+psycopg:", 1)),
    )
    with old.connect() as source, new.begin() as target:
        migrate(target, "0004")
        (theirs := MetaData()).reflect(source)
        (ours := MetaData()).reflect(target)
        for table in ours.sorted_tables:
            rows = source.execute(theirs.tables[table.name].select()).mappings().all()
            if rows and table.name != "alembic_version":
                target.execute(table.insert(), rows)
    old.dispose(), new.dispose()
    again = run(*DEMO, "--db", postgres_url, "--workspace", "elsewhere", "--json")
    assert (again.status, again.json["new"], again.json["records"]) == (0, 0, 100) and KEPT in again.err
    loaded = [
        record.model_dump(mode="json") for record in simulator.load("demo", db=postgres_url, workspace="elsewhere")
    ]
    assert holds(loaded, [json.loads(line) for line in release_1["demo"].splitlines()])


def with_scenarios(monkeypatch, scenarios):
    for module in ("plugins.library", "runs.reuse", "runs.fingerprint"):
        monkeypatch.setattr(f"simulator.{module}.built_in_scenarios", lambda: scenarios)


def one_more_scenario(monkeypatch):
    with_scenarios(monkeypatch, (replace(SCENARIOS["price_limit"], name="a_new_one"), *built_in_scenarios()))


def one_scenario_less(monkeypatch):
    with_scenarios(monkeypatch, tuple(one for one in built_in_scenarios() if one.name != "already_paid"))


def edited_code(monkeypatch):
    real = reuse.fingerprint
    monkeypatch.setattr(reuse, "fingerprint", lambda plan: real(plan) | {"scenario already_paid": "edited"})


def a_new_step_limit(monkeypatch):
    monkeypatch.setattr(options, "DEFAULT_MAX_STEPS", 40)


def a_new_default_mix(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class Later(options.EpisodeOptions):
        mix: str = "twins"

    for module in (options, plan_from_options, reuse):
        monkeypatch.setattr(module, "EpisodeOptions", Later)


@pytest.mark.parametrize("name", ["mine", None])
@pytest.mark.parametrize(
    "release", [one_more_scenario, one_scenario_less, edited_code, a_new_step_limit, a_new_default_mix]
)
def test_a_dataset_of_today_outlives_the_next_release(release, name, monkeypatch, caplog):
    first = simulator.generate(4, name=name, categories="finance")
    before = record_files()
    release(monkeypatch)
    again = simulator.generate(4, name=name, categories="finance")
    assert (again.name, again.new, again.labels, record_files()) == (first.name, 0, first.labels, before)
    assert KEPT in caplog.text
    if name:
        with pytest.raises(simulator.UsageError, match="Use another --name"):
            simulator.generate(6, name=name, categories="finance")
    else:
        larger = simulator.generate(6, categories="finance")
        assert larger.name != first.name and larger.new == 6 and "cannot be extended" in caplog.text


def test_a_mined_dataset_keeps_the_counts_of_its_search_and_is_no_answer_to_a_larger_budget(monkeypatch):
    first = judge.mine("last-action", 8, categories="finance")
    assert judge.mine("last-action", 4, categories="finance")["judged"] == 4
    edited_code(monkeypatch)
    assert judge.mine("last-action", 8, categories="finance") == first | {"new_records": 0}
    larger = judge.mine("last-action", 10, categories="finance")
    assert (larger["name"], larger["judged"]) == (f"{first['name']}-2", 10)


def test_the_counts_that_release_1_did_not_keep_are_not_made_up(release_1):
    flags = ["mine", "--judge", "last-action", "--budget", 8, "--name", "hard"]
    summary = run(*flags, "--json", entry=judge.cli.main).json
    assert [summary[key] for key in ("judged", "missed", "pairs_tried", "pairs_wrong")] == [None, None, None, 4]
    assert "The dataset hard has 8 records" in run(*flags, entry=judge.cli.main).out


def test_a_refused_import_touches_no_file(release_1):
    before = Path("generated/demo/manifest.json").read_bytes()
    assert run("import", "trace.json", "--name", "demo").status == 2
    assert Path("generated/demo/manifest.json").read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *((words, "other words") for words in ("one more month", "three years", "Read the terms")),
        ("user_knows:", "memory: Likes blue.\nuser_knows:"),
    ],
)
def test_an_edited_open_scenario_is_refused(release_1, openai, old, new):
    Path("plan.yaml").write_text(Path("plan.yaml").read_text("utf-8").replace(old, new), "utf-8")
    refused = run(*next(words for _, *words in commands("manual.sh") if "plan.yaml" in words))
    assert refused.status == 2 and "What has changed: scenario plan." in refused.err
