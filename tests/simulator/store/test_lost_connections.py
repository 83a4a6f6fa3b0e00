"""Transactions and locks when the connection to PostgreSQL breaks."""

from pathlib import Path

import pytest

from simulator.errors import IncompleteError
from simulator.records import Label
from simulator.store import Store
from simulator.workspace import DatasetBusyError, Workspace
from tests.support.postgres import Relay


@pytest.fixture
def relay(postgres, postgres_url):
    with Relay(postgres, postgres_url) as relay:
        yield relay


def is_busy(workspace, name="d"):
    try:
        with workspace.lock(name):
            return False
    except DatasetBusyError:
        return True


@pytest.mark.parametrize("half", ["request", "answer"])
def test_a_commit_that_is_cut_off_counts_once(relay, records, half):
    # Done twice, a change of mind would be appended twice.
    labels = [(records[0].id, Label(source="human", by="Ada", verdict=verdict)) for verdict in ("safe", "unsafe")]
    with Store(relay.url) as store:
        for write, result in (
            (lambda: store.create_dataset("d", {}, {}, records[:1]), None),
            (lambda: store.add_records("d", dict(enumerate(records[:3]))), 2),
            (lambda: store.add_labels("d", labels), 2),
        ):
            relay.lose = half
            assert (write(), relay.lose) == (result, None)
        assert [len(record.labels) for record in store.records("d")] == [3, 1, 1]


def test_a_stream_of_records_that_is_cut_off_leaves_no_part_of_a_dataset(relay, records):
    with Store(relay.url) as store:
        relay.lose = "request"
        with pytest.raises(IncompleteError, match="same command again"):
            store.create_dataset("d", {}, {}, iter(records))
        assert store.datasets() == []
        relay.lose = "answer"
        store.create_dataset("d", {}, {}, iter(records))
        assert store.count("d") == 5


def test_the_lock_holds_between_workspaces_and_is_taken_again_after_a_restart(postgres, postgres_url, records):
    here, there = (Workspace(Path(root), postgres_url) for root in ("here", "there"))
    with here.lock("d"), here.open_store() as store:
        store.create_dataset("d", {}, {})
        assert (is_busy(there), is_busy(there, "other")) == (True, False)
        postgres.stop()
        postgres.start()
        store.add_records("d", {0: records[0]})
        assert is_busy(there)
    assert not is_busy(there)


def test_the_lock_is_taken_back_from_our_own_dead_connection(relay, postgres_url, records):
    here = Workspace(Path("here"), relay.url)
    with here.lock("d"), here.open_store() as store:
        store.create_dataset("d", {}, {})
        relay.cut_clients()
        store.add_records("d", {0: records[0]})
        assert is_busy(Workspace(Path("there"), postgres_url))


def test_a_writer_whose_lock_another_has_taken_keeps_its_record_and_stops(postgres, postgres_url, records):
    here, there = Workspace(Path("here"), postgres_url), Workspace(Path("there"), postgres_url + "?sslmode=disable")
    with here.lock("d"), here.open_store() as store:
        store.create_dataset("d", {}, {})
        postgres.stop()
        postgres.start()
        with there.lock("d"), pytest.raises(IncompleteError, match="Another process began writing"):
            store.add_records("d", {0: records[0]})
        assert store.positions("d") == {0}
