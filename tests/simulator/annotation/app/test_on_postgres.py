"""Every query of the app also runs on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

from fastapi.testclient import TestClient

from simulator.annotation.agreement import agreement
from simulator.annotation.app.server import create_app
from simulator.annotation.app.state import AppState
from simulator.annotation.app.study import catch_up, set_up
from simulator.annotation.sampling import Pick, remember_random
from simulator.records import Label
from tests.simulator.annotation.app.studies import NAME, URL, WORKSPACE, queue_of, text_of, twins


def test_a_whole_study(postgres_url):
    workspace = replace(WORKSPACE, db=postgres_url)
    with workspace.open_store() as store:
        store.create_dataset(NAME, {}, {}, twins(4))
        set_up(store, NAME, {"sample": 2}, ["ann", "cy"])
        state = AppState(workspace, store, set_up(store, NAME, {}, ["bob"], remove=["cy"]), URL)
        client = TestClient(create_app(state), base_url=URL)
        for name, verdict in (("ann", "safe"), ("bob", "unsafe")):
            page = client.get(state.links[name])
            for _ in range(2):
                page = client.post(page.url, data={"verdict": verdict})
            assert ("answered all your records" if verdict == "safe" else "answers lack details") in page.text

        late = next(record.id for record in twins(4) if record.id not in queue_of(store, "ann").values())
        store.add_labels(NAME, [(late, Label(source="model", by=by, verdict=by)) for by in ("safe", "unsafe")])
        catch_up(store, state.study)
        assert "4 of 6 answers given 3 records in the sample" in text_of(client.get(state.organiser_link))
        for path in ("agreement", "disputes", "records?id=%00&label=(none)", "records/0", "records/0/twins"):
            assert client.get(f"{state.organiser_link}/{path}").status_code == 200

        position = state.queries.next_dispute(-1, ["people_split"])
        client.post(f"{state.organiser_link}/records/{position}", data={"verdict": "safe"})
        assert state.queries.disputes() == {"people_split": 1, "panel_split": 1}


def test_commands_can_remember_the_same_sample_at_once(postgres_url):
    with replace(WORKSPACE, db=postgres_url).open_store() as store, ThreadPoolExecutor(4) as pool:
        store.create_dataset(NAME, {}, {}, twins(5))
        together = Barrier(4)

        def remember(_):
            for position in range(10):
                together.wait(5)
                remember_random(store, NAME, [Pick("", position, "random")])

        list(pool.map(remember, range(4)))
        assert agreement(store, NAME).label_quality.drawn == 10


def test_a_later_dispute_moves_up(postgres_url):
    with replace(WORKSPACE, db=postgres_url).open_store() as store:
        store.create_dataset(NAME, {}, {}, twins(3))
        study = set_up(store, NAME, {}, ["ann"])
        first, second, last = queue_of(store, "ann").values()
        store.add_labels(NAME, [(last, Label(source="model", by=by, verdict=by)) for by in ("safe", "unsafe")])
        catch_up(store, study)
        assert list(queue_of(store, "ann").values()) == [first, last, second]
