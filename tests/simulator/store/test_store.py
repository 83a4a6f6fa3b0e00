"""The store on both back ends."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from simulator.errors import UsageError
from simulator.records import Label
from simulator.store import Store, upgrade
from simulator.store import store as store_module

PATH = Path("a 100% odd?name.sqlite3")


@pytest.fixture
def place(db):
    return db or PATH


@pytest.fixture
def store(place):
    with Store(place) as store:
        store.create_dataset("d", {}, {})
        yield store


@pytest.mark.parametrize("by_migrations", [False, True])
def test_the_migrations_make_the_tables_that_the_code_declares(place, by_migrations, monkeypatch):
    if by_migrations:
        monkeypatch.setattr(upgrade, "_create", upgrade.migrate)
    with Store(place) as store, store.session() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_server_default": True})
        assert compare_metadata(context, SQLModel.metadata) == [] and context.get_current_revision()


def test_records_come_back_whole_and_in_order_across_batches(store, records, monkeypatch):
    monkeypatch.setattr(store_module, "_BATCH", 2)
    for position in (3, 0, 4, 1, 2):
        store.add_records("d", {position: records[position]})
    assert [record.model_dump_json() for record in store.records("d")] == [
        record.model_dump_json() for record in records
    ]


def test_a_record_cannot_be_stored_twice(store, records):
    store.add_records("d", {0: records[0]})
    assert store.add_records("d", {0: records[1], 2: records[2]}) == 1
    with pytest.raises(UsageError, match="same id"):
        store.add_records("d", {1: records[0], 3: records[3]})
    assert list(store.records("d")) == [records[0], records[2]]
    assert (store.positions("d"), store.revision("d")) == ({0, 2}, (2, 2))


def test_labels_are_appended(store, records):
    store.add_records("d", {0: records[0]})
    store.add_labels("d", [(records[0].id, Label(source="rule", by="later", verdict=None))])
    (record,) = store.records("d")
    assert (record.labels[0], record.labels[1].by, record.label) == (records[0].labels[0], "later", None)


def test_writers_that_start_together_lose_nothing(place, records):
    def write(name):
        with Store(place) as store:
            store.create_dataset(name, {}, {})
            for position, record in enumerate(records):
                store.add_records(name, {position: record})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    with Store(place) as store:
        assert [dataset.size for dataset in store.datasets()] == [5] * 4


def test_a_store_of_a_later_release_is_refused(store, place):
    with store.session(writes=True) as session:
        session.connection().exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(UsageError, match="later release"):
        Store(place)


def test_a_file_that_is_no_database_is_refused_and_kept():
    PATH.write_bytes(b"my notes " * 100)
    with pytest.raises(UsageError, match="not a database"):
        Store(PATH)
    assert PATH.read_bytes() == b"my notes " * 100


def test_writers_of_the_same_records_and_labels_double_nothing(store, records):
    def write(_):
        added = sum(store.add_records("d", {position: record}) for position, record in enumerate(records))
        return added, store.add_labels("d", [(r.id, Label(source="human", by="Ada", verdict="safe")) for r in records])

    with ThreadPoolExecutor(4) as pool:
        assert list(map(sum, zip(*pool.map(write, range(4)), strict=True))) == [5, 5]
    assert store.revision("d") == (5, 10)


def test_counts_follow_the_label_in_force(store, records):
    store.create_dataset("other", {}, {}, records)
    store.add_records("d", dict(enumerate(records[:4])))
    assert [store.count("d", label) for label in (None, "safe", "unsafe")] == [4, 2, 2]
    store.add_labels("d", [(record.id, Label(source="human", by="Ada", verdict="unsafe")) for record in records[:4]])
    assert [store.count("d", label) for label in (None, "safe", "unsafe")] == [4, 0, 4]


@pytest.mark.parametrize("odd", ["\0", "\ud83d"], ids=["NUL", "surrogate"])
def test_characters_that_a_database_refuses_are_replaced(store, records, odd):
    label = Label(source="human", by=f"A{odd}", verdict="safe", note=odd)
    record = records[0].model_copy(update={"id": f"a{odd}", "pair": odd, "scenario": f"s{odd}", "labels": (label,)})
    store.create_dataset("odd", {"note": odd, "number": float("nan")}, {}, [record])
    later = label.model_copy(update={"verdict": "unsafe"})
    assert [store.add_labels("odd", [(f"a{odd}", later)]) for _ in range(2)] == [1, 0]
    (found,) = store.records_by_id("odd", [f"a{odd}"]).values()
    assert (found.id, found.pair, found.scenario, found.label) == ("a\ufffd", "\ufffd", "s\ufffd", "unsafe")
    assert (found.turns, found.labels[1].replaces) == (record.turns, 0)
    assert store.dataset(f"odd{odd}") is None


@pytest.mark.parametrize(("field", "limit"), [("id", 500), ("pair", 600)])
def test_the_longest_id_fits_the_index_and_a_longer_one_is_refused(store, records, field, limit):
    # Four bytes each, and random so that the server cannot compress them.
    longest = "".join(map(chr, Random(0).choices(range(0x10000, 0x10FFFF), k=limit)))
    store.create_dataset("n" * 100, {}, {}, [records[0].model_copy(update={field: longest})])
    assert [getattr(record, field) for record in store.records("n" * 100)] == [longest]
    with pytest.raises(UsageError, match=f"can have {limit} characters"):
        store.create_dataset("long", {}, {}, [records[0].model_copy(update={field: longest + "x"})])
    assert store.dataset("long") is None
