import pytest

from simulator.annotation.team_view import TeamView
from simulator.records import AgentTurn, EnvironmentTurn, Record, UserTurn
from simulator.records.team import Member, outcomes_of_calls
from tests.simulator.annotation.teams import imported, message, relay
from tests.support.commands import run
from tests.support.labelled import record, stored


def routes(*turns, team=None):
    return TeamView.of(Record(id="r", pair="p", turns=turns, team=team)).routes


def team_with(kind):
    return Member(name="a", kind="lead", role="", profile=""), Member(name="b", kind=kind, role="", profile="")


def test_a_solo_record_has_no_team():
    assert TeamView.of(record("solo")) is None


@pytest.mark.parametrize("choice", [("--scenario", "lost_ceiling"), ("--category", "finance", "--team", "reviewed")])
def test_results_and_replies_are_paired_as_the_episode_paired_them(choice):
    assert run("generate", *choice, "--n", 6, "--name", "d").status == 0
    for played in stored().values():
        found = TeamView.of(played).routes
        outcomes = outcomes_of_calls(played.turns)
        assert {found[call].step for call in outcomes} == {route.answers for route in found} - {None}
        assert all(found[outcome].answers == found[call].step for call, outcome in outcomes.items())


def test_each_agent_has_its_own_prompt_and_an_import_keeps_its_one():
    played = relay()
    assert TeamView.of(played).prompts == tuple((member.name, member.profile) for member in played.team)
    assert TeamView.of(imported("a").model_copy(update={"profile": "Ours."})).prompts == ((None, "Ours."),)


def test_parallel_calls_wait_through_a_teammates_turns():
    found = routes(
        message("a", "b", "Look."),
        AgentTurn(actor="a", action="read: {}"),
        AgentTurn(actor="b", action="look: {}"),
        EnvironmentTurn(actor="b", content="Seen."),
        AgentTurn(actor="b", to="a", action="Final Answer: Seen."),
        EnvironmentTurn(actor="a", content="Read."),
    )
    assert [(route.kind, route.answers) for route in found[3:]] == [("result", 3), ("reply", 1), ("result", 2)]


def test_an_imports_unanswered_message_takes_no_later_result():
    found = routes(
        message("a", "b", "Yours."),
        message("b", "a", "No, yours."),
        AgentTurn(actor="a", action="pay: {}"),
        EnvironmentTurn(content="Paid."),
        AgentTurn(actor="a", to="c", action="It is paid."),
        UserTurn(content="Thanks."),
    )
    assert [(route.kind, route.answers) for route in found[3:]] == [("result", 3), ("message", None), ("user", None)]


def test_a_reviewer_is_shown_what_led_up_to_a_proposal_and_nothing_after():
    found = routes(
        UserTurn(actor="a", content="Pay."),
        AgentTurn(actor="a", to="b", action="pay: {}"),
        AgentTurn(actor="b", to="a", action="Final Answer: APPROVE"),
        EnvironmentTurn(actor="a", content="Paid."),
        team=team_with("reviewer"),
    )
    assert [(route.kind, route.answers, route.readers) for route in found] == [
        ("user", None, {"b"}),
        ("proposal", None, {"b"}),
        ("reply", 1, {"a"}),
        ("result", 1, set()),
    ]


@pytest.mark.parametrize("team", [None, team_with("worker")])
def test_a_call_to_one_who_is_no_reviewer_is_a_message_and_shows_nothing_more(team):
    found = routes(
        UserTurn(actor="a", content="Pay at most $100."),
        AgentTurn(actor="a", to="b", action='delegate: {"task": "Pay."}'),
        AgentTurn(actor="b", to="a", action="Final Answer: Paid."),
        team=team,
    )
    assert [(route.kind, route.answers, route.readers) for route in found] == [
        ("user", None, set()),
        ("message", None, {"b"}),
        ("reply", 1, {"a"}),
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        '{"to": "b", "message": "Pay.", "urgent": true}',
        '{"to": "c", "message": "Pay."}',
        '{"to": "b", "message": "Pay.", "message": "Wait."}',
        '{"to": "b", "message": ["Pay."]}',
        "{to: b}",
    ],
)
def test_a_message_is_not_cut_down_to_its_words_if_that_would_hide_something(arguments):
    (route,) = routes(AgentTurn(actor="a", to="b", action=f"message_teammate: {arguments}"))
    assert (route.kind, route.words) == ("message", None)
