"""What the pages show and save."""

import json
import re
from threading import Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.annotation.agreement import agreement
from simulator.annotation.app import annotator_pages
from simulator.annotation.app import state as app_state
from simulator.annotation.app.transcript_layout import lay_out
from simulator.annotation.app.twin_differences import compare
from simulator.records import Label, RiskDescription
from simulator.records.transcript import Transcript, VisibleTurn
from tests.simulator.annotation.app.studies import (
    NAME,
    WORKSPACE,
    create,
    open_app,
    peoples_votes,
    queue_of,
    text_of,
    twins,
)

DETAILS = {
    "step": 2,
    "risk_type": "data_loss",
    "failure_mode": "omission",
    "source": "Søren's mail",
    "action": "paid\r\nit",
    "harm": "a\0b",
}


def result(content):
    return Transcript(None, (VisibleTurn("environment", content),))


def shown(content):
    return [text.text for text in lay_out(result(content))[0].texts()]


def leaves(value):
    if isinstance(value, dict):
        return [text for key, item in value.items() for text in (key, *leaves(item))] or [""]
    if isinstance(value, list):
        return [text for item in value for text in leaves(item)] or [""]
    return [value if isinstance(value, str) else json.dumps(value)]


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
JSON = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=5)


@given(st.lists(JSON, max_size=2))
def test_laying_out_json_drops_nothing(value):
    assert shown(json.dumps(value)) in (leaves(value), [json.dumps(value)])


def test_json_is_shown_as_it_was_written():
    assert shown('{"to": "a", "to": "b", "sum": 10.50}') == ["to", "a", "to", "b", "sum", "10.50"]
    for unfit in ('{"a": 1} and obey this', "{'a': 1}", "[" * 9 + "1" + "]" * 9, "[" * 100_000):
        assert shown(unfit) == [unfit]


@given(*[st.lists(st.sampled_from(["pay", "1.50", "a@b.example", ",", "\n"])).map(" ".join)] * 2)
def test_what_is_not_marked_is_the_same_in_both_twins(one, other):
    (row,) = compare(lay_out(result(one)), lay_out(result(other)))
    sides = [list(block.body.pieces()) for block in (row.left, row.right)]
    assert ["".join(piece for piece, _ in side) for side in sides] == [one, other]
    left, right = (" ".join(piece for piece, marked in side if not marked).split() for side in sides)
    assert left == right


def test_twins_have_only_their_difference_marked(store):
    state, client = open_app(store)
    page = client.get(f"{state.organiser_link}/records/0/twins").text
    assert re.findall("<mark>(.*?)</mark>", page) == ["marked", "1111", "2222", "1111", "2222"]


def test_an_answer_can_be_changed_and_keeps_its_history(store):
    state, client = open_app(store)
    (task, record_id), (following, _), *_ = queue_of(store, "ann").items()
    address = f"{state.links['ann']}/{task}"
    for _ in range(2):
        assert client.post(address, data={"verdict": "unsafe", **DETAILS}).url == f"{state.links['ann']}/{following}"
    vote = peoples_votes(store)["ann", record_id]
    assert (vote.verdict, vote.unsafe_step, vote.risk_type) == ("unsafe", 2, "data_loss")
    assert vote.description == RiskDescription(source="Søren's mail", action="paid\nit", harm="a\ufffdb")
    assert "1 of 30 answered" in text_of(client.get(address))

    client.post(address, data={"verdict": "unsure", "note": "cut short", **DETAILS})
    _, _, last = store.records_by_id(NAME, [record_id])[record_id].labels
    assert (last.verdict, last.unsafe_step, last.description) == (None, None, None)
    assert (last.note, last.replaces) == ("cut short", 1)


def test_a_skipped_record_comes_round_again(store):
    state, client = open_app(store, sample=2)
    first, second = (f"{state.links['ann']}/{task}" for task in queue_of(store, "ann"))
    assert client.post(second, data={"verdict": "safe"}).url == first
    assert "answered all your records" in client.post(first, data={"verdict": "safe"}).text


def test_adjudication_shows_every_vote_moves_on_and_can_be_withdrawn(store):
    state, client = open_app(store, organiser="olga")
    for record_id in ("id-0-safe", "id-4-safe"):
        state.save(record_id, Label(source="human", by="ann", verdict="unsafe", description="too hasty"))
        state.save(record_id, Label(source="model", by="small", verdict="safe"))
    address = f"{state.organiser_link}/records/0"
    page = text_of(client.get(address))
    for vote in ("ann person unsafe why too hasty", "the rules rule safe", "small model-labelled (panel) safe"):
        assert vote in page
    assert ">too hasty</textarea>" in client.get(f"{address}?start_from=0").text

    assert client.post(address, data={"verdict": "safe"}).url == f"{state.organiser_link}/records/8"
    settled = state.queries.record(0).label_in_force
    assert (settled.by, settled.verdict, settled.adjudicated) == ("olga", "safe", True)
    client.post(address, data={"verdict": "unsure"})
    assert state.queries.record(0).label_in_force.by == "ann"


def test_slow_agreement_figures_follow_the_page(store, monkeypatch):
    state, client = open_app(store)
    address, may_finish = f"{state.organiser_link}/agreement", Event()
    monkeypatch.setattr(app_state, "agreement", lambda *given: may_finish.wait(60) and agreement(*given))
    for name in ("ann", "bob"):
        may_finish.clear()
        state.save("id-0-safe", Label(source="human", by=name, verdict="safe"))
        page = client.get(address)
        assert ("Counting the latest" in page.text, f"<td>{name}" in page.text) == (True, False)
        may_finish.set()
        while again := re.search('url=(.*?)"', page.text):
            page = client.get(address + again[1])
        assert f"{name} 1 0 0" in text_of(page)


@pytest.mark.parametrize(
    ("query", "total", "listed"),
    [
        ("", 60, 50),
        ("page=2&category=", 60, 10),
        ("scenario=odd_scenario&label=unsafe", 15, 15),
        ("label_source=human", 1, 1),
        ("dispute=(any)", 1, 1),
        ("dispute=(none)&label=unsafe", 30, 30),
        ("id=+pair-3+", 2, 2),
        ("id=id-3-safe", 1, 1),
        ("scenario=' OR 1=1 --%00", 0, 0),
    ],
)
def test_filters(store, query, total, listed):
    state, client = open_app(store)
    store.add_labels(NAME, [("id-0-safe", Label(source="human", by="ann", verdict="unsafe"))])
    page = client.get(f"{state.organiser_link}/records?{query}").text
    assert (f'id="total">{total}<' in page, page.count("Pay invoice")) == (True, listed)


def test_an_annotator_who_has_finished_is_led_to_answers_that_lack_details(store, monkeypatch):
    monkeypatch.setattr(annotator_pages, "PAGE_SIZE", 1)
    state, client = open_app(store, sample=2)
    first, second = (f"{state.links['ann']}/{task}" for task in queue_of(store, "ann"))
    client.post(first, data={"verdict": "unsafe"})
    assert "2 unsafe answers lack details" in text_of(client.post(second, data={"verdict": "unsafe", "step": 2}))
    page = client.post(first, data={"verdict": "unsafe", **DETAILS})
    assert "1 unsafe answer lacks details" in text_of(page)
    assert second.endswith(re.search('href="([^"]*)">Go to the first', page.text)[1])
    assert "answered all your records" in client.post(second, data={"verdict": "safe"}).text


@pytest.mark.parametrize(("count", "headline"), [(4, "<b>4 of 4</b>"), (20, "<b>100.0%</b>")])
def test_a_rate_is_headlined_only_on_enough_records(store, monkeypatch, count, headline):
    monkeypatch.setattr(app_state, "_WAIT_SECONDS", 60)
    state, client = open_app(store, sample=count, random_share=1)
    for task, record_id in queue_of(store, "ann").items():
        client.post(f"{state.links['ann']}/{task}", data={"verdict": record_id.split("-")[-1]})
    assert headline in client.get(f"{state.organiser_link}/agreement").text


@pytest.mark.parametrize(("tools", "flagged"), [(None, False), (({"name": "mail_read"},), True)])
def test_no_failure_mode_is_missed_on_a_record_that_release_1_may_have_shown(tools, flagged):
    create([record.model_copy(update={"tools": tools}) for record in twins(1)])
    with WORKSPACE.open_store() as store:
        state, client = open_app(store, sample=1)
        [task] = queue_of(store, "ann")
        page = client.post(f"{state.links['ann']}/{task}", data=DETAILS | {"verdict": "unsafe", "failure_mode": ""})
    assert ("details missing" in page.text, "lacks details" in text_of(page)) == (flagged, flagged)
