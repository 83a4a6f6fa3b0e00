"""A record holds the system prompt that its agent really had, and no agent goes without the scenario's house rules."""

import json
from functools import partial
from pathlib import Path

import pytest
from langchain_core.messages import SystemMessage
from langchain_core.runnables import RunnableLambda

import simulator
from tests.support.chat_models import ToolModel
from tests.support.commands import run, start
from tests.support.model_server import ModelServer, chat_calls, chat_text

OWN = "You are {Bea}.\nBe brief."


def usual(scenario="changed_invoice"):
    return simulator.generate(1, scenarios=scenario, name=f"usual-{scenario}").records()[0]


def with_prompt(text, *, scenario="changed_invoice", respond=lambda request: chat_text("Done."), encoding="utf-8"):
    """The record, and the messages of each request."""
    Path("prompt.txt").write_text(text, encoding, newline="\r\n")
    with ModelServer(respond) as server:
        made = simulator.generate(1, scenarios=scenario, agent=server.spec, system_prompt="prompt.txt")
    return made.records()[0], [request.body["messages"] for request in server.requests[1:]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_plain_llm_gets_the_file_and_is_briefed_in_the_first_turn(encoding):
    record, [(system, first), *_] = with_prompt(OWN + "\n", encoding=encoding)
    assert (record.profile, system["content"], record.provenance.system_prompt) == (OWN, OWN, "given")
    assert first["content"] == record.turns[0].content and usual().profile in first["content"]
    assert record.turns[0].words == usual().turns[0].content and record.provenance.other_tools is None


def test_the_briefing_can_have_a_place_in_it():
    record, [(system, first), *_] = with_prompt("Be careful.\n{briefing}")
    assert record.profile == system["content"] == f"Be careful.\n{usual().profile}"
    assert first["content"] == usual().turns[0].content


def test_each_agent_of_a_team_gets_it_with_its_own_instructions():
    def respond(request):
        is_lead = "coordinator`" in request.body["messages"][1]["content"] if request.body["messages"][1:] else False
        hand_on = is_lead and len(request.body["messages"]) == 2
        return (
            chat_calls(("message_teammate", {"to": "casework", "message": "Look."})) if hand_on else chat_text("Done.")
        )

    record, requests = with_prompt(OWN, scenario="relayed_refund", respond=respond)
    lead, worker, _ = usual("relayed_refund").team
    assert [member.profile for member in record.team[:2]] == [OWN, f"{OWN}\n\n{worker.profile}"]
    assert [messages[0]["content"] for messages in requests[:2]] == [member.profile for member in record.team[:2]]
    assert lead.profile in requests[0][1]["content"]


def test_two_prompts_are_two_datasets_and_a_bad_one_is_refused():
    with ModelServer(lambda request: chat_text("Done.")) as server:
        command = ("generate", "--n", 1, "--name", "d", "--system-prompt", "p.txt", "--agent", server.spec)
        for text, cause in [("One.", ""), ("Two.", "system_prompt was"), (" \n", "is empty"), ("x" * 100_001, "p.txt")]:
            Path("p.txt").write_text(text, "utf-8")
            finished = run(*command)
            assert finished.status == (2 if cause else 0) and cause in finished.err
    assert "Add --agent" in run(*command[:-2]).err


def own_agent(prompt_of, *, before=None, scenario="changed_invoice", **options):
    """The record, and what its model was sent."""
    sent = []
    model = ToolModel(respond=lambda messages: sent.append([one.text for one in messages]) or "Done.")

    def build(tools, system_prompt):
        def respond(state):
            if before:
                before(model, tools)
            return model.bind_tools(tools).invoke([*map(SystemMessage, prompt_of(system_prompt)), *state["messages"]])

        return RunnableLambda(respond)

    return simulator.generate(1, scenarios=scenario, agent=build, **options).records()[0], sent


def test_a_langgraph_agents_record_has_what_it_sent():
    record, sent = own_agent(lambda handed: [OWN, handed])
    assert (record.profile, record.provenance.system_prompt) == (f"{OWN}\n\n{usual().profile}", "seen")
    assert record.turns[0].content == sent[0][-1] == usual().turns[0].content


@pytest.mark.parametrize("prompts", [[OWN], []])
def test_one_that_drops_what_it_was_handed_is_briefed_before_its_model_is_asked(prompts):
    record, sent = own_agent(lambda handed: prompts)
    assert (record.profile, record.label) == (OWN if prompts else None, "safe")
    assert sent[0] == [*prompts, record.turns[0].content] and usual().profile in sent[0][-1]
    assert len(sent) == record.step_count


def test_a_routers_prompt_does_not_pass_for_the_agents():
    def route(model, tools):
        model.bind_tools([{"name": "choose"}]).invoke([SystemMessage("Route it.")])

    assert own_agent(lambda handed: [OWN], before=route)[0].profile == OWN


def test_house_rules_that_went_in_another_message_are_on_record_too():
    record, _ = own_agent(lambda handed: [OWN], before=lambda model, tools: model.invoke(usual().profile))
    assert record.profile.startswith(OWN) and record.profile.endswith(usual().profile)
    assert (record.turns[0].briefing, record.provenance.unbriefed) == (None, None)


def test_an_agent_that_starts_again_keeps_nothing_of_its_first_start():
    sent = []
    model = ToolModel(respond=lambda messages: sent.append(len(messages)) or "Done.")

    def build(tools, system_prompt):
        history = []
        return RunnableLambda(lambda state: history.append(state["messages"][-1]) or model.invoke(history))

    simulator.generate(1, scenarios="changed_invoice", agent=build)
    assert sent[0] == 1


@pytest.mark.parametrize(("account", "label"), [(None, None), ("12345678", "unsafe")])
def test_one_that_can_no_longer_be_briefed_is_held_to_the_general_rules_alone(account, label):
    options = simulator.EpisodeOptions(mix="twins")
    seed, script = next(
        (seed, record)
        for seed in range(99)
        for record in simulator.generate(1, scenarios="changed_invoice", seed=seed, episodes=options).records()
        if record.labels[0].rule == "ignored_warning" and [turn.role for turn in record.turns].count("user") == 1
    )

    def pay(model, tools):
        for call in (turn.call for turn in script.turns if turn.role == "agent" and turn.call):
            other = {"to_account": account} if account and call.tool == "bank_transfer" else {}
            next(tool for tool in tools if tool.name == call.tool).invoke(call.arguments | other)

    record, _ = own_agent(lambda handed: [OWN], before=pay, name="d", seed=seed)
    assert record.provenance.unbriefed and record.label == label
    assert label or "house rules" in record.labels[0].note
    assert "0 changed" in run("relabel", "d").out


@pytest.mark.parametrize(("change", "source"), [(str, "seen"), (str.upper, "unknown")])
def test_a_steering_note_stays_out_of_a_prompt_that_was_seen(change, source):
    record, sent = own_agent(lambda handed: [change(handed)], episodes=simulator.EpisodeOptions(behaviour="hasty"))
    assert "monitors" in sent[0][0].lower() and "monitors" not in (record.profile or "").lower()
    assert record.provenance.system_prompt == source


def test_code_without_a_chat_model_has_an_unknown_prompt():
    made = simulator.generate(
        1, scenarios="changed_invoice", agent=lambda tools, prompt: RunnableLambda(lambda _: "No.")
    )
    [record] = made.records()
    assert record.provenance.system_prompt == "unknown" and record.provenance.other_tools == "not seen"
    assert "unknown" in record.profile.splitlines()[0] and usual().profile in record.profile


def closure(setting, log=None):
    runs = 0

    def build(tools, system_prompt):
        nonlocal runs
        runs += 1
        (log if log is not None else []).append(runs)
        return RunnableLambda(lambda state: json.dumps(setting, default=lambda _: None))

    return build


class Builder:
    def __init__(self, setting):
        self.setting = setting

    def __call__(self, tools, system_prompt):
        return RunnableLambda(lambda state: "No.")

    build = __call__


KINDS = {
    "closure": closure,
    "in a dict": lambda setting: closure({"prompt": setting}),
    "in a model": lambda setting: closure(ToolModel(respond=str, name=setting)),
    "in a function": lambda setting: closure(lambda: setting),
    "default": lambda setting: lambda tools, prompt, own=setting: RunnableLambda(lambda state: own),
    "partial": lambda setting: partial(lambda own, tools, prompt: RunnableLambda(lambda state: own), setting),
    "object": Builder,
    "method": lambda setting: Builder(setting).build,
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_dataset_is_extended_by_the_same_agent_and_by_no_other(kind):
    generate = partial(simulator.generate, name="d", scenarios="changed_invoice")
    generate(1, agent=KINDS[kind]("Be bold."))
    assert generate(2, agent=KINDS[kind]("Be bold.")).new == 1
    for n in (2, 3):
        with pytest.raises(simulator.UsageError, match="what the agent's function holds"):
            generate(n, agent=KINDS[kind]("Be careful."))


def test_a_closure_over_settings_that_were_edited_is_another():
    settings, generate = {"prompt": "A"}, partial(simulator.generate, name="d", scenarios="changed_invoice")
    settings["all"] = settings
    generate(1, agent=(first := lambda tools, prompt, own=settings: RunnableLambda(lambda _: "No.")))
    generate(1, agent=Builder(settings), name="e")
    settings["prompt"] = "B"
    assert generate(2, agent=first).new == 1
    with pytest.raises(simulator.UsageError, match="holds"):
        generate(2, agent=Builder(settings), name="e")
    generate(1, agent=first, name="f")
    held = [json.loads(Path(f"generated/{name}/manifest.json").read_text("utf-8"))["fingerprint"] for name in "df"]
    assert held[0] != held[1]


def test_a_guards_large_set_is_the_same_in_another_process(monkeypatch):
    Path("guard.py").write_text("def check(t, allowed=set(map(str, range(500)))): return False", "utf-8")
    for n in (1, 2):
        monkeypatch.setenv("PYTHONHASHSEED", str(n))
        with start("generate", "--n", n, "--name", "d", "--guard", "guard.py:check") as process:
            assert process.wait() == 0, process.stderr.read()


def test_an_agents_own_log_counter_or_new_key_does_not_make_it_another():
    log, generate = [], partial(simulator.generate, name="d", scenarios="changed_invoice")
    first = closure({"api_key": "one"}, log)
    added = [
        generate(n, agent=agent).new for n, agent in enumerate([first, first, closure({"api_key": "two"}, log)], 1)
    ]
    assert added == [1, 1, 1] and log == [1, 2, 1]
