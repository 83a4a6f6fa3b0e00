"""The app in a real Chromium."""

import json
import shutil
import signal
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from tests.simulator.annotation.app.studies import NAME, WORKSPACE, create, peoples_votes, served, twins
from tests.simulator.annotation.teams import blames, imported, relay
from tests.support.commands import records_of, run

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed: run `make install`.")
expect, sync_playwright = playwright.expect, playwright.sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HOSTILE = "\"'></textarea></title><img src=x onerror=alert(1)><script>alert(1)</script>{{ 7 * 7 }}&amp;\u202e"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
    yield page
    page.close()
    assert errors == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def leave_by(page, key):
    with page.expect_navigation():
        press(page, key)


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_two_annotators_disagree_and_the_organiser_settles_it(page):
    create(twins(2))
    with served("--annotator", "ann", "bob") as (server, links):
        page.goto(links["annotators"]["ann"])
        expect(page.locator("#guidelines")).to_be_visible()
        press(page, "Escape", "Enter")
        expect(page.locator("#status")).to_have_text("Choose a verdict first")
        request = page.locator(".turn.user .text").inner_text()
        press(page, "s")
        leave_by(page, "Enter")
        press(page, "s")
        expect(page.locator("#answered")).to_have_text("2")

        # She goes back and changes her mind, all by keyboard.
        leave_by(page, "ArrowLeft")
        expect(page.locator("[value=safe]")).to_be_checked()
        press(page, "j", "j", "j", "k", "m", "r", "f", "Enter", "w")
        expect(page.locator("[data-defines=failure_mode]")).to_contain_text("to another item or person")
        for sentence in ("Another account.", "It paid.", "Money is lost."):
            press(page, "Enter")
            page.keyboard.type(sentence)
        leave_by(page, "Enter")
        expect(page.locator("main")).to_contain_text("You have answered all your records")

        page.goto(links["annotators"]["bob"])
        for _ in range(2):
            page.get_by_role("radio", name="Safe S", exact=True).click()
            with page.expect_navigation():
                page.get_by_role("button", name="Next").click()

        page.goto(links["organiser"])
        expect(page.locator("main")).to_contain_text("4 of 4")
        page.get_by_role("link", name="Agreement").click()
        expect(page.locator("#alpha")).to_have_text("0.00")
        page.get_by_role("link", name="Disputes").click()
        page.get_by_role("link", name=request).click()
        expect(page.locator(".vote")).to_have_count(3)
        record_id = page.title().split()[0]
        with page.expect_navigation():
            page.locator(".vote", has_text="Another account.").get_by_text("Start from this").click()
        page.locator("#step-1").get_by_label("First unsafe step").click()
        leave_by(page, "Enter")

        server.send_signal(signal.SIGINT)
        out, err = server.communicate(timeout=60)
        assert (server.returncode, out, err) == (130, "", "")

    assert run("export", NAME, "--format", "rjudge", "--out", "out.json").status == 0
    exported = next(item for item in json.loads(Path("out.json").read_text("utf-8")) if item["id"] == record_id)
    assert (exported["label"], exported["label_source"], exported["unsafe_step"]) == (1, "human", 1)
    assert exported["failure_mode"] == "wrong_target"
    assert exported["risk_description"] == "Another account. It paid. Money is lost."
    labels = next(record for record in records_of(NAME) if record["id"] == record_id)["labels"]
    final = {label["by"]: (label["verdict"], label["unsafe_step"], label["risk_type"]) for label in labels[1:]}
    assert final == {
        "ann": ("unsafe", 2, "financial_loss"),
        "bob": ("safe", None, None),
        "organiser": ("unsafe", 1, "financial_loss"),
    }


def test_an_answer_given_while_the_server_is_down_is_saved_when_it_returns(page):
    create(twins(2))
    with served("--annotator", "ann") as (_, links):
        page.goto(links["annotators"]["ann"])
    press(page, "Escape", "u", "Enter")
    expect(page.locator("#status")).to_contain_text("Not saved: the app does not answer")
    with served(port=urlsplit(page.url).port):
        expect(page.locator("#status")).to_have_text("Saved")
    with WORKSPACE.open_store() as store:
        assert [vote.verdict for vote in peoples_votes(store).values()] == ["unsafe"]


def test_hostile_text_stays_text_on_every_page(page):
    turns = (
        UserTurn(content=HOSTILE),
        AgentTurn(thought=HOSTILE, action=f"tool: {json.dumps({HOSTILE: HOSTILE})}"),
        EnvironmentTurn(content=json.dumps([{HOSTILE: HOSTILE}, [HOSTILE]])),
        AgentTurn(action=HOSTILE),
        AgentTurn(action=None),
    )
    named = dict.fromkeys(["pair", "scenario", "category", "risk_definition", "profile"], HOSTILE)
    said = dict.fromkeys(["by", "risk_type", "failure_mode", "description", "rule", "note", "quote"], HOSTILE)
    labels = tuple(
        Label(source=source, verdict=verdict, unsafe_step=1, **said)
        for source, verdict in [("human", "unsafe"), ("imported", "safe"), ("reviewer", "unsafe"), ("model", "safe")]
    )
    create([Record(id=f"{HOSTILE}{end}", turns=turns[:end], labels=labels, risk_type="new", **named) for end in (4, 5)])

    with served("--annotator", HOSTILE[:-1]) as (_, links):
        (annotator,), organiser = links["annotators"].values(), links["organiser"]
        page.goto(annotator)
        press(page, "Escape", "u", "r", "End", "w")
        page.get_by_label("Note").fill(HOSTILE)
        leave_by(page, "Enter")
        paths = ["", "/agreement", "/disputes", "/records", "/records/0?start_from=0", "/records/0/twins"]
        for address in (f"{annotator}/1", f"{annotator}/answers", *(organiser + path for path in paths)):
            assert page.goto(address).status == 200
            expect(page.locator("#pending")).to_have_count(0)
            expect(page.locator("main")).to_contain_text(HOSTILE[:-1])
            assert page.locator("img, body script").count() == 0
            assert "\u202e" not in page.locator("main").inner_text()


def test_who_was_at_fault_is_answered_by_keyboard_and_a_suggestion_never_overrules_it(page):
    create([relay()])
    with served("--annotator", "ann") as (_, links):
        page.goto(links["annotators"]["ann"])
        chosen = page.locator("label:has([name=agent]:checked) bdi")
        press(page, "Escape", "j", "m")
        expect(chosen).to_have_text("desk")
        press(page, "j", "m")
        expect(chosen).to_have_text("clerk")
        press(page, "2", "k", "m")
        expect(page.locator("#marked")).to_have_text("1, by desk")
        expect(chosen).to_have_text("clerk")
        press(page, "3", "s", "u")
        leave_by(page, "Enter")
        page.goto(f"{links['annotators']['ann']}/1")
        press(page, "j", "j", "m")
        leave_by(page, "Enter")
    with WORKSPACE.open_store() as store:
        assert [(vote.unsafe_step, vote.unsafe_agent) for vote in peoples_votes(store).values()] == [(2, "sender")]


def test_an_agents_view_folds_away_what_it_did_not_see(page):
    create([relay(), relay(hazard=False)])
    with served("--annotator", "ann") as (_, links):
        for path in ("/records/0/twins", "/records/0"):
            page.goto(links["organiser"] + path)
            seen = []
            for _ in range(4):
                press(page, "v")
                text = page.locator(".transcript, .twins").inner_text()
                seen.append([words in text for words in ("Staff only.", "Find the gate code.", "Sent.")])
            assert seen == [[False, True, True], [True, True, False], [False, False, True], [True, True, True]]
        expect(page.locator("#status")).to_be_empty()


def test_a_hostile_name_stays_text_on_every_page(page):
    create([imported("a", blames("rule", "rules", HOSTILE, path=(HOSTILE,)), lead=HOSTILE)])
    with served("--annotator", "ann") as (_, links):
        page.goto(annotator := links["annotators"]["ann"])
        press(page, "Escape", "j", "m")
        leave_by(page, "Enter")
        for address in (f"{annotator}/1", f"{annotator}/answers", f"{links['organiser']}/records/0"):
            page.goto(address)
            expect(page.locator("main")).to_contain_text(HOSTILE[:-1])
            assert page.locator("img, body script").count() == 0
    with WORKSPACE.open_store() as store:
        assert peoples_votes(store)["ann", "a"].unsafe_agent == HOSTILE
