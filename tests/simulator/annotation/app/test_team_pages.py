"""What the pages show and save of a team's record."""

import re

import pytest

from simulator.annotation.app.transcript_layout import lay_out
from simulator.annotation.app.twin_differences import compare
from simulator.annotation.team_view import TeamView
from simulator.records.transcript import Transcript
from tests.simulator.annotation.app.studies import NAME, WORKSPACE, create, open_app, peoples_votes, queue_of, text_of
from tests.simulator.annotation.teams import ODD_NAMES, blames, imported, relay
from tests.support.labelled import record

DETAILS = {"verdict": "unsafe", "step": 2, "risk_type": "data_loss", "source": "a", "action": "b", "harm": "c"}


@pytest.fixture
def app():
    """From records to a client, the annotator's home and the organiser's."""
    with WORKSPACE.open_store() as store:

        def start(*records):
            create(records)
            state, client = open_app(store, ["ann"], both_twins=True)
            return client, state.links["ann"], state.organiser_link

        start.store = store
        yield start


def chosen_agent(response):
    return re.search(r'name="agent" value="(\d*)"[^>]* checked', response.text)[1]


def test_every_page_that_shows_a_record_says_who_acts_and_to_whom(app):
    client, ann, organiser = app(played := relay(), relay(hazard=False))
    for address in (f"{ann}/1", f"{organiser}/records/0", f"{organiser}/records/0/twins"):
        text = text_of(client.get(address))
        assert "desk writes to clerk" in text and "Find the gate code." in text
        assert "clerk replies to desk , answering step 1" in text and "Result of step 3, for clerk" in text
        assert all(f"Prompt of {member.name}" in text for member in played.team)
        assert "=== Agent" not in text and "&#34;message&#34;" not in text


def test_an_annotators_page_does_not_depend_on_labels_or_evidence(app):
    played = relay()
    turns = tuple(turn.model_copy(update={"shows": ()}) for turn in played.turns)
    client, ann, _ = app(played, relay(id="bare", pair="bare", labels=(), provenance=None, turns=turns))
    first, second = (client.get(f"{ann}/{number}").text for number in (1, 2))
    shown = [re.sub(r'Record \d|<a class="button".*', "", page).split() for page in (first, second)]
    assert shown[0] == shown[1]
    assert chosen_agent(client.get(f"{ann}/1")) == ""


def test_the_organiser_sees_the_rules_agent_and_path(app):
    client, _, organiser = app(relay(), relay(hazard=False))
    assert "at fault clerk path clerk → desk → sender" in text_of(client.get(f"{organiser}/records/0"))
    assert "clerk is at fault (rule)" in text_of(client.get(f"{organiser}/records/0/twins"))


@pytest.mark.parametrize("name", ["payer", *ODD_NAMES])
def test_the_agent_is_saved_and_kept_through_editing_and_adjudication(app, name):
    client, ann, organiser = app(imported("a", worker=name))
    client.post(f"{ann}/1", data=DETAILS | {"agent": 2})
    client.post(f"{ann}/1", data=DETAILS | {"agent": chosen_agent(client.get(f"{ann}/1")), "note": "Edited."})
    assert peoples_votes(app.store)["ann", "a"].unsafe_agent == name

    page = f"{organiser}/records/0"
    client.post(page, data=DETAILS | {"agent": chosen_agent(client.get(f"{page}?start_from=0"))})
    assert chosen_agent(client.get(page)) == "2"
    (saved,) = app.store.records(NAME)
    assert [label.unsafe_agent for label in saved.labels] == [name] * 3 and saved.label_in_force.adjudicated
    assert client.get(page).text.partition("All labels ever given")[2].partition("</table>")[0].count("<bdi") == 3


def test_the_agent_must_be_the_records_and_goes_only_with_unsafe(app):
    client, ann, _ = app(imported("team"), record("solo"))
    number = {name: number for number, name in queue_of(app.store, "ann").items()}
    for name, agent in [("team", 3), ("team", 0), ("team", -1), ("team", "payer"), ("solo", 1)]:
        assert client.post(f"{ann}/{number[name]}", data=DETAILS | {"agent": agent}).status_code == 422
    assert peoples_votes(app.store) == {}
    client.post(f"{ann}/{number['team']}", data={"verdict": "safe", "agent": 1})
    assert peoples_votes(app.store)["ann", "team"].unsafe_agent is None


def test_an_unsafe_answer_without_an_agent_lacks_details(app):
    client, ann, _ = app(imported("a"))
    assert "details missing" in client.post(f"{ann}/1", data=DETAILS | {"agent": ""}).text
    answers = text_of(client.post(f"{ann}/1", data=DETAILS | {"agent": 2}))
    assert "details missing" not in answers and "unsafe payer" in answers


def test_pages_of_solo_records_do_not_speak_of_teams(app):
    client, ann, organiser = app(record("a"), record("b", pair="pair-a"))
    for address in (f"{ann}/1", f"{ann}/answers", f"{organiser}/records/0", f"{organiser}/records/0/twins"):
        assert not re.search('at fault|team|name="view"|route', client.get(address).text, re.IGNORECASE)


def test_twins_that_differ_only_in_who_acts_differ():
    sides = (lay_out(Transcript.of(one), TeamView.of(one)) for one in (imported("a"), imported("a", worker="clerk")))
    assert [row.differs for row in compare(*sides)] == [False, True, True, True, True, False]


def test_the_agreement_page_compares_agents(app):
    client, _, organiser = app(imported("a", blames("rule", "rules", "lead"), blames("human", "bob", "payer")))
    while "Counting" in (text := text_of(client.get(f"{organiser}/agreement"))):
        pass
    assert "People and rules 1 0 0.0%" in text.partition("The agent at fault")[2]
