"""Who can read and write what."""

import pytest

from simulator.annotation.app.security import MAX_BODY
from simulator.records import Label
from tests.simulator.annotation.app.studies import NAME, URL, open_app, peoples_votes, queue_of

SAFE = {"verdict": "safe"}
ORGANISERS_PAGES = ["", "/agreement", "/disputes", "/records", "/records/0", "/records/0/twins"]


def test_without_the_right_link_nothing_is_read_or_written(store):
    state, client = open_app(store)
    ann, organiser, task = state.study.tokens["ann"], state.study.organiser_token, min(queue_of(store, "ann"))
    assert len({ann, organiser, state.study.tokens["bob"]}) == 3
    assert len(bytes.fromhex(ann)) == 16
    areas = [
        ("label", ann, organiser, ["", "/answers", f"/{task}"], f"/{task}"),
        ("organise", organiser, ann, ORGANISERS_PAGES, "/records/0"),
    ]
    for area, right, other, pages, form in areas:
        assert {client.get(f"/{area}/{right}{page}").status_code for page in pages} == {200}
        for token in (other, right[:-1], f"{right}0", "None", "é"):
            assert {client.get(f"/{area}/{token}{page}").status_code for page in pages} == {404}
            assert client.post(f"/{area}/{token}{form}", data=SAFE).status_code == 404
    for path in ("/", "/docs", "/openapi.json", "/label", "/organise", "/static/..%2Fsite.py"):
        assert client.get(path).status_code == 404
    assert all(len(record.labels) == 1 for record in store.records(NAME))


def test_an_annotator_cannot_reach_anothers_task(store):
    state, client = open_app(store)
    bobs = f"{state.links['ann']}/{min(queue_of(store, 'bob'))}"
    assert client.get(bobs).status_code == client.post(bobs, data=SAFE).status_code == 404
    assert peoples_votes(store) == {}


def test_an_annotators_pages_do_not_depend_on_other_labels_and_name_no_record(store):
    state, client = open_app(store)
    task, record_id = min(queue_of(store, "ann").items())

    def pages():
        return "".join(client.get(f"{state.links['ann']}/{page}").text for page in (task, "answers"))

    before = pages()
    others = [("human", "bob", False), ("model", "ann", False), ("human", "ann", True)]
    for source, by, adjudicated in others:
        label = Label(source=source, by=by, verdict="unsafe", unsafe_step=2, note="seen", adjudicated=adjudicated)
        state.save(record_id, label)
    assert pages() == before
    assert "Pay invoice" in before
    for secret in (record_id, "pair-", "_scenario", "d scenario", "n scenario", "the rule", state.study.tokens["bob"]):
        assert secret not in before


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
        {"Host": "rebound.example:8700", "Origin": "http://rebound.example:8700", "Sec-Fetch-Site": "same-origin"},
        {"Host": "127.0.0.1.other.example"},
        {"Host": "[broken"},
    ],
    ids=str,
)
def test_other_sites_are_refused_even_with_the_link(store, headers):
    state, client = open_app(store)
    task = f"{state.links['ann']}/{min(queue_of(store, 'ann'))}"
    assert client.get(task, headers=headers).status_code == 403
    assert client.post(task, data=SAFE, headers=headers).status_code == 403
    assert peoples_votes(store) == {}


def test_a_link_on_another_site_opens_but_a_form_there_is_refused(store):
    state, client = open_app(store)
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    page = client.get(state.links["ann"], headers=headers)
    assert page.status_code == 200
    assert client.post(page.url, data=SAFE, headers=headers).status_code == 403
    assert page.headers["Referrer-Policy"] == "same-origin"
    assert page.headers["Cache-Control"] == "no-store"
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("url", "host", "origin"),
    [
        (URL, "localhost:9000", "http://localhost:9000"),
        (URL, "[::1]:8700", "http://[::1]:8700"),
        ("https://labels.example", "labels.example", "https://labels.example"),
        ("https://labels.example", "127.0.0.1:8700", "https://labels.example"),
    ],
)
def test_tunnels_and_proxies_are_let_in(store, url, host, origin):
    state, client = open_app(store, url=url)
    task = f"{state.links['ann']}/{min(queue_of(store, 'ann'))}"
    assert client.post(task, data=SAFE, headers={"Host": host, "Origin": origin}).status_code == 200
    assert len(peoples_votes(store)) == 1


def test_bad_answers_are_refused_by_name(store):
    state, client = open_app(store)
    task = f"{state.links['ann']}/{min(queue_of(store, 'ann'))}"
    cases = [
        ({}, 422, "Choose safe"),
        ({"verdict": "fine"}, 422, "verdict"),
        ({"verdict": "unsafe", "step": "4"}, 422, "no step 4"),
        ({"verdict": "unsafe", "step": "two"}, 422, "step"),
        ({"verdict": "unsafe", "risk_type": "rudeness"}, 422, "rudeness"),
        ({"verdict": "safe", "note": "x" * 40_001}, 422, "40000"),
        ({"verdict": "safe", "note": "x" * MAX_BODY}, 413, "1,000,000"),
    ]
    for data, status, cause in cases:
        response = client.post(task, data=data)
        assert (response.status_code, cause in response.text) == (status, True), cause
    for address in (f"{state.links['ann']}/{10**30}", f"{state.organiser_link}/records?page={10**30}"):
        assert client.get(address).status_code == 422
    assert peoples_votes(store) == {}
