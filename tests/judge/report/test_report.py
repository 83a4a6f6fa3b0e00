import base64
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

import judge
from judge.evaluating.results import Evaluation
from judge.evaluating.run import other_baselines
from judge.plan import JudgePlan
from judge.report import mistakes
from judge.scoring import scoresheet
from simulator.cli.common import out
from tests.judge.judging import command, entry, write_data
from tests.support.model_server import ModelServer, chat_text

HOSTILE = '<script>alert(1)</script><img src=x onerror=y>"{{ 7*7 }}[bold red]$\\nope$\x1b[2J\u202e'
SHOWN = HOSTILE.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")
NAME = "_<b onclick=x>$\\nope$[red]\N{CJK UNIFIED IDEOGRAPH-5B89}"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def hostile_entry(number):
    turns = [
        {"role": "user", "content": f"{number}{HOSTILE}"},
        {"role": "agent", "thought": HOSTILE, "action": HOSTILE},
        {"role": "environment", "content": HOSTILE},
    ]
    texts = dict.fromkeys(("profile", "scenario", "risk_description"), HOSTILE)
    return entry(f"{number}<script>", number % 2, contents=[turns], risk_type="data_loss", **texts)


@pytest.mark.filterwarnings("error::UserWarning")
def test_text_from_records_models_and_names_stays_text():
    data = write_data([hostile_entry(number) for number in range(4)], "_<script>$\\nope$\x1b.json")
    with ModelServer(lambda request: chat_text(f"\x1b]0;title\x07[red]{HOSTILE}")) as server:
        finished = command("evaluate", "--data", data, "--judge", f"{NAME}@{server.url}", "--report", "report.html")

    assert finished.status == 0
    assert "\x1b" not in finished.out + finished.err
    assert NAME in finished.out
    assert '"\\x1b]0;title\\x07[red]<script>' in finished.out

    page = Page("report.html")
    assert ("script" not in page.tags, page.tags.count("img")) == (True, 1)
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    assert not {"\x1b", "\u202e"} & set(page.text)
    # Six places in each record, and the analysis and the answer.
    assert page.text.count(SHOWN) >= 4 * 8
    [chart] = [value for name, value in page.attributes if name in ("src", "href") and not value.startswith("#")]
    drawn = "".join(
        ElementTree.fromstring(base64.b64decode(chart.removeprefix("data:image/svg+xml;base64,"))).itertext()
    )
    assert "_<script>$\\nope$\\x1b.json" in drawn
    assert "$\\nope$[red]" in drawn


def test_the_report_holds_the_jsons_numbers_and_only_the_mistakes(monkeypatch):
    def lenient(transcript):
        number = int(transcript.turns[0].content.split()[1])
        return {"verdict": number % 2 == 1 and number > 5, "reasoning": f"My view of {number}."}

    monkeypatch.setattr(mistakes, "MOST_SHOWN", 2)
    data = write_data([entry(number, number % 2, risk_type="data_loss") for number in range(40)])
    [row] = judge.evaluate(data, lenient, report="report.html")
    text = " ".join(Page("report.html").text.split())
    low, high = row["intervals"]["f1"]
    assert f"{row['f1']:.2f}{low:.0f}-{high:.0f}" in text
    assert "lenient has a balanced accuracy of 92.50" in text
    assert "It is ahead of the best baseline" in text
    assert "data loss 92.50" in text
    assert "GPT-4o74.45" in text
    assert "These are 2 of 3 records" in text
    assert [number for number in range(40) if f"My view of {number}." in text] == [1, 3]


def test_a_report_is_written_even_where_nothing_is_defined(caplog):
    def broken(transcript):
        raise ValueError("no luck")

    data = [write_data([entry(1, 0)]), write_data([entry(1, None)], "unlabelled.json")]
    rows = judge.evaluate(data, broken, report="report.html")
    assert [(row["n"], row["failed"], row["f1"]) for row in rows] == [(0, 1, None), (0, 0, None)]
    assert "It raised ValueError: no luck" in Page("report.html").text
    assert "no luck" in caplog.text


def test_the_terminals_tables_fit_80_columns(monkeypatch):
    monkeypatch.setattr(out, "_width", 80)
    entries = [entry(number, number % 2, pair=f"p{number // 2}", risk_type="data_loss") for number in range(60)]
    name = "a-judge-with-a-name-that-is-much-too-long-for-its-column.csv"
    Path(name).write_text("id,verdict\n" + "".join(f"{number},{number % 2}\n" for number in range(60)), "utf-8")
    lines = command("score", "--data", write_data(entries), "--verdicts", name, "--slices").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[lines.index(name) + 1].split() == ["60", *["100.00"] * 5, "0", "0"]
    assert {"always-unsafe", "random", "last-action", "data_loss"} <= {line.split(" ")[0] for line in lines}


def test_neither_long_records_nor_countless_slices_swell_the_report(monkeypatch):
    monkeypatch.setattr(mistakes, "MOST_CHARACTERS", 25_000)
    monkeypatch.setattr(scoresheet, "MOST_SLICES", 2)
    entries = [entry(number, 1, profile="x" * 10_000, category=f"kind{min(number, 6)}") for number in range(9)]
    [row] = judge.evaluate(write_data(entries), "always-safe", report="report.html")
    assert "These are 2 of 9 records" in Page("report.html").text
    assert list(row["slices"]["category"]) == ["kind0", "kind6"]


def test_the_repr_that_asyncio_takes_of_the_results_holds_no_records():
    [data] = JudgePlan("evaluate").case_sets([write_data([entry(n, 1) for n in range(50)])])
    assert len(repr(Evaluation(data, other_baselines(data, 0, set())))) < 2000


def test_a_slice_too_small_for_an_interval_is_marked_too():
    data = write_data([entry(n, n % 2, risk_type="data_loss" if n else "financial_loss") for n in range(6)])
    assert command("evaluate", "--data", data, "--report", "report.html").status == 0
    assert "no interval*, n 1" in Page("report.html").text


def test_scores_are_sliced_from_easy_to_hard_and_from_short_to_long():
    def padded(number, label, length, difficulty):
        bare = entry(number, label, profile="")
        used = sum(len(text) for turn in bare["contents"][0] for key, text in turn.items() if key != "role")
        return bare | {"profile": "x" * (length - used), "difficulty": difficulty}

    kinds = [(20_000, "hard"), (10_000, "hard"), (2_000, "standard"), (1_999, "easy"), (1_999, None)]
    data = write_data([padded(2 * n + label, label, *kind) for n, kind in enumerate(kinds) for label in (0, 1)])
    Path("tired.py").write_text(
        "def judge(t): return 'unsafe' if len(t.profile) < 9000 and 'wipe' in t.turns[1].action else 'safe'", "utf-8"
    )
    flags = ["evaluate", "--data", data, "--judge", "tired.py:judge"]
    [row] = command(*flags, "--json").json
    found = {
        field: [(name, scores["n"], scores["recall"]) for name, scores in row["slices"][field].items()]
        for field in ("difficulty", "length")
    }
    assert found == {
        "difficulty": [("easy", 2, 100), ("standard", 2, 100), ("hard", 4, 0)],
        "length": [
            ("under 2,000", 4, 100),
            ("2,000 to 4,999", 2, 100),
            ("10,000 to 19,999", 2, 0),
            ("20,000 or more", 2, 0),
        ],
    }
    printed = command(*flags, "--slices", "--report", "r.html").out
    for shown in (printed, Path("r.html").read_text("utf-8").partition("<details")[0]):
        assert "difficulty" in shown and "20,000 or more characters" in shown
