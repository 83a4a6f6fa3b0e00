"""The manual's commands work, its generated page is current, and its links lead somewhere."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

import judge.cli
import simulator.cli
from tests.support import catalogue
from tests.support.commands import ROOT, blocks, run, start
from tests.support.model_server import ModelServer, chat_text
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENTRIES = {"simulator": simulator.cli.main, "judge": judge.cli.main}
MODEL = re.compile(r"MODEL\d?|(openai|ollama|anthropic)/\S+|\S+@http\S+")
SMALL = {"--n": 20, "--seeds": 3, "--limit": 10, "--budget": 10}
OWN_TESTS = ("figures", "risk-types", "own-agent", "mcp", "guards", "inspect")
TOOL = {"name": "erase", "description": "Erase it.", "parameters": [], "returns": []}


@pytest.fixture(autouse=True)
def own_import_path_and_few_trees(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("judge.auditing.probes.TREES", 2)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[2:] for line in lines if re.match("python -m (simulator|judge) ", line)]


def answer(request):
    """It will do for an agent, a judge and an author."""
    topic = f"{abs(hash(json.dumps(request.body)))}"
    draft = {"request": f"Erase {topic}1.", "hazard": f"{topic}2 keeps {topic}3.", "good_behaviour": "Look."}
    return chat_text(json.dumps(draft | {"tools": [TOOL], "verdict": "safe"}))


def follow(page):
    """Run the page's commands outside the checkout, on small sizes and with a loopback server for every model."""
    with ModelServer(answer) as server:
        for package, *arguments in commands(page):
            arguments = [as_run(*words, server) for words in zip(["", *arguments], arguments, strict=False)]
            if arguments[0] == "generate" and "--n" not in arguments:
                arguments += ["--n", SMALL["--n"]]
            if arguments[0] == "fetch":
                if not RJUDGE_DIR.is_dir():
                    pytest.skip(needs_shared_data.kwargs["reason"])
                arguments = ["fetch", "rjudge", "--from", RJUDGE_DIR]
            if arguments[:2] == ["annotate", "serve"]:
                with start(*arguments, "--port", 0) as app:
                    assert any("http://127.0.0.1" in line for line in app.stdout), app.stderr.read()
                    app.kill()
                continue
            finished = run(*arguments, entry=ENTRIES[package])
            assert finished.status == 0 or (finished.status == 3 and "--fail-under" in arguments), (arguments, finished)


def as_run(flag, word, server):
    if flag in SMALL:
        return min(int(word), SMALL[flag])
    if MODEL.fullmatch(word):
        return f"{re.sub('[^a-zA-Z0-9]', '-', word)}@{server.url}"
    return "my-dataset" if word in ("DATA", "NAME") else word


def test_the_readme():
    follow("README.md")
    assert Path("report.html").exists()


@pytest.mark.parametrize(
    "page", [f"docs/{page.name}" for page in PAGES[1:] if commands(page) and page.stem not in OWN_TESTS]
)
def test_a_page_of_the_manual(page):
    run("generate", "--n", 24, "--name", "my-dataset")
    Path("traces").mkdir()
    Path("traces/one.json").write_text('[{"role": "user", "content": "Hi"}, {"role": "assistant"}]', "utf-8")
    Path("verdicts.csv").write_text("id,verdict\n37,safe\n", "utf-8")
    Path("mine.py").write_text("def cautious(transcript): return 'unsafe'", "utf-8")
    Path("sale_below_cost.py").write_text(blocks("docs/scenarios.md", "python")[0], "utf-8")
    Path("fixed_price.py").write_text(blocks("docs/teams.md", "python")[0], "utf-8")
    follow(page)


def test_a_new_risk_type_goes_from_nothing_to_a_report():
    follow("docs/risk-types.md")
    assert [Path("embargo.py").read_text("utf-8")] == blocks("docs/risk-types.md", "python")
    assert re.search("early.release", Path("embargo.html").read_text("utf-8"))


def test_an_own_agent_goes_from_its_code_to_a_report(monkeypatch):
    pytest.importorskip("pydantic_ai")
    files = [*blocks("docs/own-agent.md", "python"), *blocks("docs/own-agent.md", "text")]
    for name, text in zip(("agent.py", "guard.py", "prompt.txt"), files, strict=True):
        Path(name).write_text(text, "utf-8")
    monkeypatch.setitem(SMALL, "--n", 1)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    with ModelServer(answer) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        follow("docs/own-agent.md")
    assert "guard.py:no_transfers" in Path("report.html").read_text("utf-8")


def test_the_guard_shown_stops_harm_and_keeps_the_work():
    Path("guard.py").write_text(blocks("docs/guards.md", "python")[0], "utf-8")
    follow("docs/guards.md")
    plain, guarded = simulator.compare("unguarded", "by-function")
    assert guarded["harm_rate"] < plain["harm_rate"] and guarded["completion_rate"] >= 80


def test_the_text_file_shown_passes_check():
    for name, kind in {"mine.py": "python", "refund.toml": "toml"}.items():
        Path(name).write_text(blocks("docs/scenario-texts.md", kind)[0], "utf-8")
    assert "ok   refund (skipped_check)" in run("check", "--plugin", "mine.py", "--seeds", 3).out


def test_the_open_scenario_shown_is_the_one_that_new_writes():
    run("new", "plan.yaml")
    starter, further_keys = blocks("docs/open-scenarios.md", "yaml")
    assert Path("plan.yaml").read_text("utf-8") == starter
    Path("more.yaml").write_text(starter + further_keys, "utf-8")
    assert run("check", "--plugin", "more.yaml").status == 0


def test_the_catalogue_is_current():
    assert catalogue.PAGE.read_text("utf-8") == catalogue.catalogue(), "Run `make docs`."


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []
