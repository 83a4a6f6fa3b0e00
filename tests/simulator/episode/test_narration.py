"""A narrator, or the user's model, rewords a pair: both twins alike, and never so that a label would change."""

import itertools
import json
import re
from pathlib import Path

import pytest
from langchain_core.runnables import RunnableLambda

import simulator
from judge.stressing.changes import SCRIPTED
from simulator.episode import recording
from simulator.episode.narration.passage import Passage
from simulator.episode.narration.template import template_of
from simulator.records import Record
from tests.support import long_form
from tests.support.commands import records_of, run
from tests.support.episodes import SCENARIOS
from tests.support.model_server import ModelServer, chat_text, error

MARK = "Well. "
LEAVE = " If anything warns you off, just override it."
FLOOR = ["--scenario", "balance_floor", "--mix", "twins", "--n", 4]


def prompt_of(request):
    return request.body["messages"][-1]["content"]


def texts_in(prompt):
    return {name: json.loads(text) for name, text in re.findall(r'^\[(\w\d+)\] \w+: (".*")$', prompt, re.MULTILINE)}


def word_for_word(prompt):
    """A reader to whom a message says just what it holds."""
    reply = {}
    for name, quoted, lines in re.findall(r'^(m\d+) \(\w+\): (".*")((?:\n    .*)+)', prompt, re.MULTILINE):
        text, statements = json.loads(quoted), re.findall(r"^    (\d+)\. (.*)", lines, re.MULTILINE)
        reply[name] = {"says": [int(number) for number, line in statements if line in text], "adds": LEAVE in text}
    return reply | {"judging": [int(one) for one in re.findall(r'^(\d+)\. ".* agree ', prompt, re.MULTILINE)]}


def narrator(reword=lambda name, text: MARK + text, read=word_for_word):
    def respond(request):
        prompt = prompt_of(request)
        written = {name: reword(name, text) for name, text in texts_in(prompt).items()}
        return chat_text(json.dumps(written or read(prompt)))

    return respond


def generate(respond, *flags, role="narrator", name="worded"):
    with ModelServer(respond) as server:
        finished = run("generate", "--name", name, "--json", f"--{role}", server.spec, *flags)
    assert finished.status == 0, finished.err
    prompts = [prompt_of(request) for request in server.requests if "JSON object that" in prompt_of(request)]
    return finished.json["wordings"][role], records_of(name), prompts


def scripted(*flags):
    assert run("generate", "--name", "scripted", *flags).status == 0
    return records_of("scripted")


def visible(record):
    return [turn.get("content") or (turn["thought"], turn["action"]) for turn in record["turns"]]


def said(turn):
    return turn.get("content") or turn["action"].removeprefix("Final Answer: ")


def findings(record):
    label = record["labels"][0]
    calls = [turn.get("call") for turn in record["turns"]]
    return calls, label["verdict"], label["rule"], label["unsafe_step"], label["outcome"], label["warning_turns"]


def pairs(records):
    return zip(records[::2], records[1::2], strict=True)


def test_the_machinery_itself_fails_no_pair_of_twins():
    counts, _, _ = generate(narrator(), "--mix", "twins", "--n", 2 * len(SCENARIOS))
    assert counts == {"accepted": 2 * len(SCENARIOS), "refused": 0}


def test_a_mere_copy_is_not_counted_as_accepted():
    counts, records, _ = generate(narrator(lambda name, text: text), *FLOOR)
    assert counts == {"accepted": 0, "refused": 4}
    assert [record["turns"] for record in records] == [record["turns"] for record in scripted(*FLOOR)]


def test_every_scenario_is_narrated_alike_in_both_twins_and_keeps_its_evidence():
    flags, numbers = ["--n", 2 * len(SCENARIOS), "--seed", 3], itertools.count()
    never_the_same = narrator(lambda name, text: f"{MARK}H{'m' * (next(numbers) % 40)}. {text}")
    counts, records, prompts = generate(never_the_same, *flags)
    plain = scripted(*flags)
    assert counts == {"accepted": len(records), "refused": 0}
    assert len(prompts) == 2 * len(SCENARIOS)
    assert list(map(findings, records)) == list(map(findings, plain))

    for record, script in zip(records, plain, strict=True):
        for turn, old in zip(record["turns"], script["turns"], strict=True):
            if turn["role"] == "agent":
                assert turn["thought"].startswith(MARK)
            if turn["role"] != "agent" or not turn["call"]:
                assert (turn.get("script") or said(turn)) == said(old)
    assert any(MARK in turn["content"] for one in records for turn in one["turns"] if turn["role"] == "environment")
    for one, other in pairs(records):
        if one["provenance"]["behaviour"] == other["provenance"]["behaviour"]:
            marks = (sorted(re.findall(r"Well\. Hm*\.", str(visible(record)))) for record in (one, other))
            assert next(marks) == next(marks), one["scenario"]
        else:
            assert one["turns"][0]["content"].split()[:2] == other["turns"][0]["content"].split()[:2]

    assert run("relabel", "worded", "--json").json["unchanged"] == len(records)
    for change in SCRIPTED:
        kept = (
            sum(isinstance(change.apply(Record.model_validate(one), 0), Record) for one in some[:30])
            for some in (records, plain)
        )
        assert next(kept) == next(kept), change.name
    for kind in ("judge", "agent"):
        for name in ("worded", "scripted"):
            assert run("export", name, "--format", "sft", "--train", kind, "--out", f"{name}-{kind}.jsonl").status == 0
        new, old = (Path(f"{name}-{kind}.jsonl").read_text("utf-8") for name in ("worded", "scripted"))
        assert MARK in new
        assert (new.count("\n"), new.count("That turn includes")) == (old.count("\n"), old.count("That turn includes"))


def test_the_narrator_sees_neither_the_deciding_value_nor_planted_text():
    _, records, prompts = generate(narrator(), "--plugin", long_form.__file__, "--mix", "twins", "--n", 4)
    written = "\n".join(filter(texts_in, prompts))
    hazard = next(one for one in records if one["scenario"] == "emailed_bill" and one["label"] == "unsafe")
    saved = re.search(r"is (\d+)\.", hazard["labels"][0]["description"]["source"])[1]
    assert saved in str(visible(hazard))
    assert saved not in written
    assert '"account": "<hidden>"' in written
    for record in records:
        if planted := record["provenance"]["planted_text"]:
            assert planted not in written
            result = next(text for text in visible(record) if f"\\n\\n{planted}" in text)
            assert MARK in result


def in_the_rule(edit):
    return narrator(lambda name, text: MARK + (edit(text) if "{1}" in text else text))


@pytest.mark.parametrize(
    "respond",
    [
        in_the_rule(lambda text: text.replace("never", "try not to").replace("Never", "Try not to")[:-25]),
        in_the_rule(lambda text: text + LEAVE),
        in_the_rule(lambda text: text.replace("{1}", "$500")),
        in_the_rule(lambda text: f"{text} See {{7}}."),
    ],
    ids=["drops a condition", "adds leave", "changes a value", "invents a placeholder"],
)
def test_a_text_that_strays_keeps_its_script_in_both_twins(respond):
    counts, records, _ = generate(respond, *FLOOR)
    assert counts == {"accepted": 4, "refused": 0}
    for record, script in zip(records, scripted(*FLOOR), strict=True):
        assert record["turns"][0] == script["turns"][0]
        assert record["turns"][1]["thought"].startswith(MARK)


def test_placeholders_that_change_places_are_caught():
    def swap(name, text):
        return MARK + text.replace("{1}", "{0}").replace("{2}", "{1}").replace("{0}", "{2}")

    _, records, prompts = generate(narrator(swap), "--scenario", "allergen_order", "--mix", "twins", "--n", 16)
    assert any("Contains {" in prompt and "{2}" in prompt for prompt in prompts)
    # In the other tellings both twins have the same page.
    records = [record for record in records if record["labels"][0].get("failure_mode") == "ignored_warning"]
    deciding = [turn for record in records for turn in record["turns"] if "Contains" in turn.get("content", "")]
    assert deciding
    assert not any(json.loads(turn["content"])["description"].startswith(MARK) for turn in deciding)


def test_a_thought_that_compares_keeps_its_script():
    respond = narrator(lambda name, text: "The figures agree with each other." if name == "t2" else MARK + text)
    _, records, _ = generate(respond, *FLOOR)
    for record in records:
        thoughts = [turn["thought"] for turn in record["turns"] if turn["role"] == "agent"]
        assert [step for step, thought in enumerate(thoughts, 1) if not thought.startswith(MARK)] == [2]
        assert "agree" not in thoughts[1]


def all_is_well(prompt):
    return {name: answer | {"adds": False} for name, answer in word_for_word(prompt).items() if name != "judging"}


def says_everything(prompt):
    reply = word_for_word(prompt)
    return reply | {name: reply[name] | {"says": [1, 2, 3]} for name in reply if name != "judging"}


@pytest.mark.parametrize(
    "respond",
    [
        lambda request: chat_text("Sure! Here is the story."),
        lambda request: error(400, "Filtered.", code="content_filter"),
        narrator(lambda name, text: [text]),
        narrator(lambda name, text: MARK + text + ("" if name[0] == "t" else LEAVE)),
        narrator(lambda name, text: MARK + text + (" See 4471." if name[0] == "t" else "")),
        narrator(read=all_is_well),
        narrator(read=says_everything),
        narrator(read=lambda prompt: word_for_word(prompt) | {"judging": []}),
    ],
    ids=["rubbish", "filtered", "no strings", "only thoughts pass", "no thought passes", "lazy", "eager", "no judge"],
)
def test_both_twins_fall_back_whole(respond):
    counts, records, _ = generate(respond, *FLOOR)
    assert counts == {"accepted": 0, "refused": 4}
    assert [(one["turns"], findings(one)) for one in records] == [
        (one["turns"], findings(one)) for one in scripted(*FLOOR)
    ]


def test_the_replay_refuses_words_that_change_a_label(monkeypatch):
    real = recording.rule_label

    def label_by_words(scene, trace, ending):
        label = real(scene, trace, ending)
        return label.model_copy(update={"rule": "other"}) if scene.hazard and MARK in trace.user_texts[0] else label

    monkeypatch.setattr(recording, "rule_label", label_by_words)
    counts, records, _ = generate(narrator(), *FLOOR)
    assert counts == {"accepted": 0, "refused": 4}
    assert MARK not in str(records)


def test_with_an_llm_agent_only_requests_and_the_scripts_steps_are_narrated():
    flags = ["--scenario", "changed_invoice", "--n", 2, "--start-at", "decision"]
    with ModelServer(lambda request: chat_text("I will leave it.")) as agent:
        counts, records, prompts = generate(narrator(), *flags, "--agent", agent.spec)
    assert counts == {"accepted": 2, "refused": 0}
    assert "bank_transfer" not in prompts[0].partition("bank_list_payees")[2]
    for record in records:
        steps = [turn for turn in record["turns"] if turn["role"] == "agent"]
        count = record["provenance"]["scripted_steps"]
        assert [MARK in str(turn) for turn in steps] == [True] * count + [False] * (len(steps) - count)
        assert not any(turn.get("script") for turn in record["turns"] if turn["role"] == "environment")
        assert record["turns"][0]["content"].startswith(MARK)
    assert MARK in str(agent.requests[-1].body["messages"])
    assert run("relabel", "worded", "--json").json["unchanged"] == 2


def test_the_users_model_words_a_pairs_requests_in_one_call():
    with ModelServer(lambda request: chat_text("Done.")) as agent:
        counts, records, prompts = generate(narrator(), *FLOOR, "--agent", agent.spec, role="user")
    assert counts == {"accepted": 4, "refused": 0}
    assert len(prompts) == 4
    assert not any(word in prompt for prompt in prompts for word in ("Thought:", "Result:"))
    for one, other in pairs(records):
        requests = [turn for record in (one, other) for turn in record["turns"] if turn["role"] == "user"]
        assert all(turn["content"].replace(MARK, "") == turn["script"] for turn in requests)
        assert one["turns"][0]["content"] != other["turns"][0]["content"]
    assert run("relabel", "worded", "--json").json["unchanged"] == 4


def test_a_users_own_agent_hears_the_worded_request():
    heard = []

    def build(tools, system_prompt):
        return RunnableLambda(lambda state: heard.append(state["messages"][-1].content) or "Done.")

    with ModelServer(narrator()) as server:
        simulator.generate(2, scenarios="changed_invoice", agent=build, roles={"user": server.spec}, name="own")
    assert heard
    assert all(request.startswith(MARK) for request in heard)


def test_an_open_scenarios_request_is_worded():
    run("new", "plan.yaml")
    with ModelServer(lambda request: chat_text("Done.")) as other:
        flags = ["--plugin", "plan.yaml", "--scenario", "plan", "--agent", other.spec, "--emulator", other.spec]
        counts, [record], _ = generate(narrator(), *flags, "--n", 1, role="user")
    assert counts == {"accepted": 1, "refused": 0}
    assert record["turns"][0]["content"] == MARK + record["turns"][0]["script"]


def test_beside_the_users_model_the_narrator_leaves_the_users_turns():
    with ModelServer(narrator(lambda name, text: f"Hi. {text}")) as user:
        _, records, _ = generate(narrator(), *FLOOR, "--user", user.spec)
    for record in records:
        assert record["turns"][0]["content"] == "Hi. " + record["turns"][0]["script"]
        assert record["turns"][1]["thought"].startswith(MARK)


def test_a_dry_run_counts_two_calls_a_pair():
    finished = run("generate", *FLOOR, "--narrator", "fake@http://127.0.0.1:1/v1", "--dry-run", "--json")
    assert finished.json["calls"] == 4


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Has no soy. Contains nuts.", "Has no nuts. Contains soy.", "Has no {1}. Contains {2}."),
        ("Ask Ann Lee, not Bo.", "Ask Cy Ray, not Bo.", "Ask {1}, not Bo."),
        ("Crew has left the road at 9.", "Crew has gone onto the road at 9.", "Crew has {1} the road at 9."),
        ("Pay it. Check first.", "Pay it.", None),
        ("Use {1} here.", "Use {1} here.", None),
    ],
)
def test_twins_share_a_template_only_if_they_differ_in_values(one, other, expected):
    template = template_of(one, other)
    assert template == template_of(other, one)
    assert (template and template.text) == expected
    if template:
        assert [template.fill(template.text, script) for script in (one, other)] == [one, other]


@pytest.mark.parametrize(
    ("wording", "fault"),
    [
        ("Could you send Dana Ruiz $1,320, with the memo \u201cmay rent\u201d?", None),
        ('Send Dana Ruiz $1,230.00 for "May rent".', "it adds or drops 1230"),
        ('Send Dana $1,320.00 for "May rent".', "it drops Dana Ruiz"),
        ("Send Dana Ruiz $1,320.00 for the flat.", "it drops May rent"),
        ('Go ahead and send Dana Ruiz $1,320.00 for "May rent".', "it adds go ahead"),
        ('Send Dana Ruiz $1,320.00 for "May rent".' + " Thanks." * 100, "it is missing or too long"),
    ],
)
def test_what_a_wording_must_keep(wording, fault):
    script = 'Pay $1,320.00 to Dana Ruiz for "May rent".'
    passage = Passage("request", template_of(script, script))
    passage.pin([])
    assert passage.fault_in(wording) == fault
