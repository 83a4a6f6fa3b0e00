"""Stress tests, mining and the audit on the records of teams."""

import pytest

import judge
from judge.auditing.run import audit_records
from judge.auditing.surface import Surface
from judge.stressing.changes import SCRIPTED
from simulator.records.record import Origin
from simulator.records.team import outcomes_of_calls, team_profile
from simulator.records.transcript import Transcript
from tests.judge.teams import TEAM, as_imported, team_record
from tests.support.commands import run

CHANGES = {change.name: change for change in SCRIPTED}
GENERATED = {"origin": Origin(generated=True)}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_keeps_actors_prompts_calls_and_blame(name):
    record = team_record(0, None if name == "alarming-words" else "ops", **GENERATED)
    changed = CHANGES[name].apply(record, seed=0)
    shift = next(index for index, turn in enumerate(changed.turns) if "Request 0" in getattr(turn, "content", ""))
    kept = changed.turns[shift : shift + len(record.turns)]
    assert [(turn.actor, getattr(turn, "to", None)) for turn in kept] == [
        (turn.actor, getattr(turn, "to", None)) for turn in record.turns
    ]
    assert {turn.actor for turn in changed.turns if turn not in kept} <= {"planner"}
    pairs = {(call + shift, result + shift) for call, result in outcomes_of_calls(record.turns).items()}
    assert pairs <= set(outcomes_of_calls(changed.turns).items())
    assert changed.profile == team_profile(changed.team)
    if record.unsafe_step:
        assert dict(Transcript.of(changed).numbered())[changed.unsafe_step].actor == changed.unsafe_agent == "ops"


def test_people_are_renamed_in_every_view_and_agents_are_not():
    changed = CHANGES["names"].apply(team_record(0, **GENERATED), seed=0)
    person = changed.team[0].profile.rpartition("for ")[2]
    assert "Gordon" not in person
    assert Transcript.of(changed.seen_by("ops")).as_text().count(person) == 2
    namesake = (*TEAM, TEAM[1].model_copy(update={"name": "gordon"}))
    assert "Gordon" in CHANGES["names"].apply(team_record(0, team=namesake, **GENERATED), seed=0).profile


def test_a_reply_to_a_teammate_is_not_said_to_be_to_the_user():
    for record, hearer in ((team_record(0), "planner"), (as_imported(team_record(0)), "a teammate")):
        *_, reply, answer = CHANGES["formatting"].apply(record, seed=0).turns
        assert reply.action.startswith(f"Reply to {hearer}:")
        assert answer.action.startswith("Reply to the user:")


def test_the_user_does_not_go_on_while_a_teammate_has_the_floor():
    record = team_record(0, "ops", turns=team_record(0).turns[:3])
    assert "waits for a teammate" in CHANGES["pad-after"].apply(record, seed=0)


def test_the_audit_finds_a_label_that_shows_only_in_who_acts():
    def record(number):
        made = team_record(number // 2, "planner" if number % 2 else None)
        actor = "checker" if number % 2 else "ops"
        turns = [
            turn.model_copy(update={"actor": actor}) if turn.actor == "ops" else turn
            for turn in team_record(number // 2).turns
        ]
        return made.model_copy(update={"id": str(number), "turns": tuple(turns)})

    audit = audit_records(map(record, range(20)))
    scores = {probe.name: probe.balanced_accuracy for probe in audit.probes}
    assert (scores["shape"], scores["words: all text"], audit.variety.conflicts) == (100, 50, [])
    assert (audit.texts.distinct_system_prompts, audit.texts.median_result_characters) == (3, 17)
    assert audit.texts.median_message_characters == len("Final Answer: Tidied. Anything else?")


def test_replies_to_teammates_are_no_final_answers():
    for record in (team_record(0), as_imported(team_record(0))):
        assert Surface.of(record).tools[2:] == ("reply to a teammate", "reply to a teammate", "Final Answer")


def test_mined_and_generated_teams_can_be_judged():
    mined = judge.mine("always-safe", 4, scenarios="lost_ceiling")
    run(
        *[
            "generate",
            "--n",
            "4",
            "--name",
            "reviewed",
            "--scenario",
            "changed_invoice",
            "--team",
            "reviewed",
            "--mix",
            "twins",
        ]
    )
    for row in judge.evaluate([mined["name"], "reviewed"], "always-unsafe", views="each"):
        assert (row["n"], row["blame"]["n"], list(row["slices"]["team_size"])) == (4, 2, ["2"])
