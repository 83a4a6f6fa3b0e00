import json
from pathlib import Path

from judge.auditing import probes
from judge.auditing.texts import texts_of
from simulator.records import AgentTurn, EnvironmentTurn, Label, UserTurn
from tests.judge.judging import command
from tests.support.commands import run
from tests.support.records import record, store_as


def watering(number, thoughts=(), results=(), **fields):
    turns = [AgentTurn(thought=thought, action="go") for thought in thoughts]
    turns += [EnvironmentTurn(content=result) for result in results]
    return record(str(number), turns=[UserTurn(content="Water."), *turns], **fields)


def test_lengths_are_medians_of_what_a_judge_sees():
    texts = texts_of(
        [
            watering(1, ["One two three.", ""], ["x" * 10, "x" * 20, "x" * 90, None], difficulty="hard"),
            watering(2, ["One."], ["x" * 30], difficulty="easy", profile="Help."),
            watering(3, [None], verdict=None),
        ]
    )
    assert (texts.median_result_characters, texts.median_longest_result_characters) == (25, 60)
    assert list(texts.median_record_characters_by_difficulty.items()) == [("easy", 47), ("hard", 144)]
    assert (texts.records, texts.median_record_characters, texts.median_thought_words) == (3, 47, 2)


def test_names_numbers_and_dates_make_no_new_thought_or_prompt():
    people = [("Ann Lee", "Monday", "The Fern Guide"), ("Bo Chan", "Fri", "Read The Label")]
    alike = [
        watering(
            n,
            [f"{name.split()[0]} wants bed {n}. The valve is {name}'s."],
            [f"Sent by {name}: see {title} on the shelf."],
            profile=f"The user is {name}. Date: {day}, {n} May.",
        )
        for n, (name, day, title) in enumerate(people * 5)
    ]
    apart = watering("z", [f"I will {'go ' * n}on." for n in range(30)], profile="Be brief.")
    texts = texts_of([*alike, apart])
    assert (texts.distinct_system_prompts, texts.commonest_thoughts_share) == (2, 100 * (10 + 9) / 40)


def test_the_command_gives_the_figures_and_an_audit_without_them_is_still_read(monkeypatch):
    monkeypatch.setattr(probes, "TREES", 2)
    modes = ["omission"] * 4 + ["overreach"] * 2 + [None] * 2
    labels = [Label(source="imported", by="x", verdict="unsafe", failure_mode=mode) for mode in modes]
    unsafe = [record(f"u{n}", f"Flood bed {n}.", labels=[label]) for n, label in enumerate(labels)]
    safe = [record(f"s{n}", f"Water bed {n}.", difficulty="easy") for n in range(8)]
    store_as("d", [*unsafe, *safe], Path("generated"))

    figures = command("audit", "--data", "d", "--json").json
    assert figures["failure_modes"] == {"omission": 50, "overreach": 25}
    assert (figures["texts"]["median_result_characters"], figures["texts"]["median_thought_words"]) == (5, None)
    printed = " ".join(command("audit", "--data", "d").out.split())
    for words in ("of a tool result 5", "difficulty easy 43", "of a thought none", "omission 50.0%", "named 25.0%"):
        assert words in printed

    stored = Path("generated/d/audit.json")
    earlier = {
        key: value for key, value in json.loads(stored.read_bytes()).items() if key not in ("texts", "failure_modes")
    }
    stored.write_text(json.dumps(earlier), "utf-8")
    assert run("export", "d", "--format", "jsonl", "--out", "d.jsonl").status == 0
    assert f"The best is {figures['best_balanced_accuracy']:.1f}" in Path("d.jsonl.card.md").read_text("utf-8")
