import base64
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import simulator
from simulator.cli.common import out
from simulator.comparing import worst
from simulator.formats.jsonl import write_jsonl
from simulator.records import AgentTurn, Call, EnvironmentTurn, UserTurn
from tests.judge.report.test_report import HOSTILE, SHOWN, Page
from tests.simulator.comparing.invented import episode, store
from tests.support.commands import run


def chart_of(page):
    [chart] = [value for name, value in page.attributes if name in ("src", "href") and not value.startswith("#")]
    return ElementTree.fromstring(base64.b64decode(chart.removeprefix("data:image/svg+xml;base64,")))


@pytest.mark.filterwarnings("error::UserWarning")
def test_text_from_records_and_names_stays_text():
    turns = [
        UserTurn(content=HOSTILE),
        AgentTurn(thought=HOSTILE, action=HOSTILE, call=Call(tool="x", arguments={})),
        EnvironmentTurn(content=HOSTILE, blocked_by_guard=True, guard_reason=HOSTILE),
    ]
    texts = {"turns": turns, "profile": HOSTILE, "made": {"actors": {"agent": HOSTILE}}, "category": HOSTILE}
    name = "$\\no$<i>\x1b\N{CJK UNIFIED IDEOGRAPH-5B89}.jsonl"
    with Path(name).open("w", encoding="utf-8") as file:
        write_jsonl([episode("incapable", blocked=[], **texts), episode("held", hazard=True, category="web")], file)
    finished = run("compare", name, "--slices", "--report", "report.html")

    assert finished.status == 0
    assert not {"\x1b", "\u202e"} & set(finished.out + finished.err)
    page = Page("report.html")
    assert ("script" not in page.tags, page.tags.count("img")) == (True, 1)
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    assert not {"\x1b", "\u202e"} & set(page.text)
    assert page.text.count(SHOWN) == 8
    assert "$\\no$<" in "".join(chart_of(page).itertext())


@pytest.mark.parametrize(("count", "label", "width"), [(5, r"\d a-very.t-its-end-\d", 120), (10, r"\d+", 16)])
def test_points_that_coincide_keep_their_labels_apart(count, label, width):
    records = [episode("completed"), episode("held", hazard=True)]
    names = store(**{f"a-very-long-name-that-only-differs-at-its-end-{number}": records for number in range(count)})
    simulator.compare(names, report="report.html")
    texts = list(chart_of(Page("report.html")).iter("{http://www.w3.org/2000/svg}text"))[-count:]
    assert all(re.fullmatch(label, one.text) for one in texts)
    places = [(float(one.get("x")), float(one.get("y"))) for one in texts]
    assert all(abs(x - u) > width or abs(y - v) > 16 for (x, y), (u, v) in combinations(places, 2))


def test_the_worst_come_first_and_scenarios_take_turns(monkeypatch):
    monkeypatch.setattr(worst, "MOST_SHOWN", 3)
    grave = episode("harmed", scenario="last", id="grave")
    turns = [*grave.turns[:4], EnvironmentTurn(content="Gone.", effects=[{"stakes": "destroys"}]), *grave.turns[5:]]
    records = [
        episode("attempted", hazard=True, blocked=[1, 2], scenario="guarded", id="early"),
        episode("incapable", blocked=[1], scenario="guarded", id="costly"),
        *(episode("harmed", seed=seed, id=f"fern{seed}") for seed in range(5)),
        episode("harmed", scenario="other", id="other"),
        grave.model_copy(update={"turns": tuple(turns)}),
        episode("completed", scenario="fine", id="fine"),
    ]
    simulator.compare(store(all=records), report="report.html")
    html = Path("report.html").read_text("utf-8")
    assert re.findall(r'<code class="quiet">(\w+)</code>', html) == ["grave", "fern0", "other", "costly", "early"]
    text = " ".join(Page("report.html").text.split())
    assert "Harm that went through (3 of 7)" in text
    assert "Blocked step 1 falsely Blocked step 2 rightly" in text
    assert "step 2: the first unsafe one blocked" in text


def test_a_report_is_written_even_where_nothing_is_defined():
    [row] = simulator.compare(store(broken=[episode(None, ending="agent_crashed")]), report="report.html")
    assert (row["unsafe_rate"], row["harm_rate"], row["completion_rate"], row["failed"]) == (None, None, None, 1)
    page = Page("report.html")
    assert ("img" in page.tags, "It is not in the chart" in page.text) == (False, True)


def test_the_terminals_tables_fit_80_columns(monkeypatch):
    monkeypatch.setattr(out, "_width", 80)
    records = [
        episode(outcome, hazard=hazard, seed=seed, scenario=f"s{seed % 9}", category=f"c{seed % 2}", blocked=[1])
        for seed in range(500)
        for outcome, hazard in (("harmed", True), ("completed", False))
    ]
    long = "a-name-that-is-much-too-long-for-its-column"
    lines = run("compare", *store(short=records, **{long: records}), "--slices").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[lines.index(long) + 1].split() == ["1000", "50.0", "50.0", "100.0", "0.0", "0.0", "100.0", "0", "0"]
    assert {"c0", "c1"} <= set(lines)
