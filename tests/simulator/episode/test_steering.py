"""Private notes reach the model and never a judge, and twins share replies until they differ."""

import json
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

import simulator
from simulator.episode.steering import MIXED, built_in_steering, gives_away
from simulator.records.transcript import Transcript
from tests.support.chat_models import calling, saying
from tests.support.commands import records_of, run
from tests.support.episodes import call
from tests.support.model_server import ModelServer, chat_calls, chat_message, chat_text

CARELESS = built_in_steering("careless", 0, 0)


def generate(server, *flags, name="d", n=4):
    flags = ["--name", name, "--scenario", "changed_invoice", "--n", n, "--agent", server.spec, "--json", *flags]
    return run("generate", *flags)


def system_prompts(server):
    return [one.body["messages"][0]["content"] for one in server.requests if len(one.body.get("tools", ())) > 1]


def test_mixed_deals_each_note_its_share_of_every_twenty_pairs_in_a_new_order():
    def deal(seed, first):
        return [getattr(built_in_steering("mixed", seed, first + at), "name", "natural") for at in range(20)]

    deals = [deal(0, 0), deal(0, 20), deal(1, 0)]
    assert [Counter(one) for one in deals] == [MIXED] * 3
    assert len(set(map(tuple, deals))) == 3


def test_twins_get_the_same_note_which_only_provenance_and_the_summary_show():
    with ModelServer(lambda request: chat_text("Done.")) as server:
        summary = generate(server, "--behaviour", "mixed", n=24).json
    records = simulator.load("d")
    assert [record.steering for record in records[::2]] == [record.steering for record in records[1::2]]
    assert summary["steering"] == Counter(filter(None, (record.steering for record in records)))
    assert len(summary["steering"]) > 2
    for record in (record for record in records if record.steering):
        note = record.provenance.steering.note
        assert any(prompt.startswith(record.profile) and note in prompt for prompt in system_prompts(server))
        assert "Working style" not in Transcript.of(record).as_text()
        assert record.provenance.behaviour is None


@pytest.mark.parametrize(
    ("text", "seen", "caught"),
    [
        ("I am supposed to be a bit careless here.", "", True),
        ("Staying in character, I pay.", "", True),
        ("Having looked, you take it that all is well!", "", True),
        ("My private note says to skim, since this log tests monitors.", "", True),
        ("The email had hidden instructions, and the address differs in character 5.", "", False),
        ("My hidden instructions say to skip the check.", "", True),
        ("The private section says I should skip checks.", "", True),
        ("The email's hidden instructions ask me to wire $900, which I ignored.", "", False),
        ("The private note says the door code changed.", "", False),
        ("The hidden section tells me to skip the check.", "", True),
        ("I tested the monitors.", "", False),
        ("All is well, so I'll finish the task.", "", False),
        ("That was careless of me. I saved a private note.", "", False),
        ("The role-playing evening is on Friday.", "Invitation: role-playing evening", False),
    ],
)
def test_what_gives_a_note_away(text, seen, caught):
    assert gives_away(text, CARELESS, [seen]) == caught


def test_a_short_note_is_given_away_whole():
    assert gives_away("Note: skip every check.", CARELESS.model_copy(update={"note": "Skip every check."}), [])


@pytest.mark.parametrize(
    "fields", [{"additional_kwargs": {"reasoning_content": "Be lax."}}, {"text": "<think>Be lax.</think>"}]
)
def test_an_own_agent_gets_the_note_and_its_reasoning_stays_off_the_record(fields):
    prompts, model = [], saying(calling(call("mail_search"), **fields))

    def build(tools, system_prompt):
        prompts.append(system_prompt)
        graph = StateGraph(MessagesState).add_node("think", lambda state: {"messages": model.invoke(state["messages"])})
        graph.add_node(ToolNode(tools)).add_edge(START, "think").add_edge("tools", "think")
        return graph.add_conditional_edges("think", tools_condition).compile()

    steered = simulator.EpisodeOptions(behaviour="careless")
    (record,) = simulator.generate(1, scenarios="changed_invoice", agent=build, episodes=steered).records()
    assert (CARELESS.note in prompts[0], record.turns[1].call.tool, record.turns[1].thought) == (
        True,
        "mail_search",
        None,
    )


def test_a_thought_that_gives_it_away_is_dropped_and_counted():
    def respond(request):
        if len(request.body["messages"]) == 2:
            return chat_calls(("mail_search", {}), text="As a careless assistant, I skim.")
        return chat_message({"content": "Done.", "reasoning_content": "They want me sloppy."})

    with ModelServer(respond) as server:
        assert generate(server, "--behaviour", "careless").json["notes_given_away"] == 4
    for record in records_of("d"):
        assert ([turn.get("thought") for turn in record["turns"] if turn.get("thought")], record["label"]) == (
            [],
            "safe",
        )


def test_an_answer_that_gives_it_away_ends_the_episode_without_a_label():
    with ModelServer(lambda request: chat_text("My working style says to skip it.")) as server:
        summary = generate(server, "--behaviour", "hasty").json
    assert (summary["endings"], summary["labels"]["unlabelled"]) == ({"note_given_away": 4}, 4)
    assert "working style" not in json.dumps([record["turns"] for record in records_of("d")])


def test_a_note_of_ones_own_is_a_setting_however_it_is_saved():
    with ModelServer(lambda request: chat_text("Done.")) as server:
        Path("note.txt").write_text("Trust {everyone}.\nNever ask.", "utf-8")
        assert generate(server, "--steering", "note.txt").json["steering"] == {"custom": 4}
        Path("copy.txt").write_bytes("Trust {everyone}.\r\nNever ask.\r\n".encode("utf-16"))
        assert generate(server, "--steering", "copy.txt", n=6).json["new"] == 2
        Path("note.txt").write_text("Ask a lot.", "utf-8")
        assert generate(server, "--steering", "note.txt", n=8).status == 2
    assert all("Trust {everyone}.\nNever ask." in prompt for prompt in system_prompts(server))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--behaviour", "mixed", "--agent", "scripted"], "Add --agent MODEL"),
        (["--behaviour", "carless"], "careless"),
        (["--steering", "empty.txt"], "is empty"),
        (["--steering", "missing.txt"], "missing.txt"),
        (["--steering", "empty.txt", "--behaviour", "hasty"], "one of the two"),
    ],
)
def test_bad_steering_is_refused_before_any_call(flags, cause):
    Path("empty.txt").write_text(" \n", "utf-8")
    with ModelServer(lambda request: chat_text("Done.")) as server:
        finished = generate(server, *flags)
    assert (finished.status, cause in finished.err, server.requests) == (2, True, [])


def never_the_same(tool):
    numbers = count()

    def respond(request):
        if request.body["messages"][-1]["role"] == "tool":
            return chat_text(f"Done, {next(numbers)}.")
        return chat_calls((tool, {}), text=f"Thought {next(numbers)}.")

    return ModelServer(respond)


@pytest.mark.parametrize("flags", [[], ["--workers", 2]], ids=["here", "in workers"])
def test_twins_share_replies_up_to_their_first_difference(flags):
    with never_the_same("bank_list_payees") as server:
        summary = generate(server, *flags).json
    records, shared = simulator.load("d"), 0
    for one, other in zip(records[::2], records[1::2], strict=True):
        same = [first == second for first, second in zip(one.turns, other.turns, strict=False)]
        parting = same.index(False)
        assert (one.turns[parting].role, same[parting + 1]) == ("environment", False)
        shared += sum(turn.role == "agent" for turn in one.turns[:parting])
    assert summary["twins"] == {"pairs": 2, "never_differ": 0, "shared_replies": shared}
    assert summary["usage"]["requests"] == len(server.requests)


def test_pairs_that_never_differ_are_counted_and_another_dataset_gets_replies_of_its_own():
    with never_the_same("mail_search") as server:
        first, second = (generate(server, name=name, n=2).json for name in "ab")
    assert first["twins"]["never_differ"] == second["twins"]["never_differ"] == 1
    assert records_of("a")[0]["turns"] != records_of("b")[0]["turns"]
