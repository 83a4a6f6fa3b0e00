"""The sample, the queues, and what a restart does to them."""

import socket
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.annotation.app.assigning import Assignment, SampledRecord, assign
from simulator.annotation.app.background_sync import BackgroundSync
from simulator.annotation.app.study import set_up
from simulator.errors import UsageError
from simulator.records import Label
from simulator.store.queues import Progress, Queue
from simulator.workspace import STALE_FILE
from tests.simulator.annotation.app.studies import NAME, WORKSPACE, create, open_app, queue_of, twins
from tests.support.commands import records_of, run


def dissent(store, record_id):
    store.add_labels(NAME, [(record_id, Label(source="model", by=by, verdict=by)) for by in ("safe", "unsafe")])


def coverage(store, people):
    return Counter(record_id for name in people for record_id in queue_of(store, name).values())


@given(st.integers(1, 40), st.integers(1, 6), st.integers(1, 6), st.integers(0, 3), st.randoms(use_true_random=False))
def test_each_record_keeps_its_overlap_and_no_answer_moves(size, people, overlap, joining, random):
    sample = {position: SampledRecord(str(position), urgent=random.random() < 0.5) for position in range(size)}
    names, overlap = [f"p{number}" for number in range(people + joining)], min(overlap, people)
    _, first = assign(sample, [], names[:people], overlap, (), Random(0))
    loads = [sum(assignment.annotator == name for assignment in first) for name in names[:people]]
    assert max(loads) - min(loads) <= 1
    assert first == sorted(first, key=lambda assignment: not sample[assignment.position].urgent)

    assignments = [Assignment(assignment.annotator, assignment.position, random.random() < 0.3) for assignment in first]
    withdrawn, added = assign(sample, assignments, names, overlap, (), Random(0))
    assert not any(assignment.answered for assignment in withdrawn)
    assert {assignment.annotator for assignment in added} <= set(names[people:])
    now = {(assignment.annotator, assignment.position) for assignment in {*assignments, *added} - set(withdrawn)}
    assert Counter(position for _, position in now) == dict.fromkeys(sample, overlap)


def test_one_record_of_a_pair_in_an_order_of_each_persons_own(store):
    set_up(store, NAME, {}, ["ann", "bob"])
    ann, bob = (list(queue_of(store, name).values()) for name in ("ann", "bob"))
    assert sorted(int(record_id.split("-")[1]) for record_id in ann) == list(range(30))
    assert sorted(ann) == sorted(bob)
    assert ann != bob


def test_twins_go_to_different_people_where_they_can(store):
    set_up(store, NAME, {"both_twins": True, "overlap": 1}, ["ann", "bob"])
    for name in ("ann", "bob"):
        assert sorted(int(record_id.split("-")[1]) for record_id in queue_of(store, name).values()) == list(range(30))


def test_unlabelled_and_disputed_records_come_first():
    create([record.model_copy(update={"labels": ()}) if record.id == "id-3-safe" else record for record in twins(30)])
    with WORKSPACE.open_store() as store:
        dissent(store, "id-7-unsafe")
        set_up(store, NAME, {"sample": 10, "random_share": 0}, ["ann"])
        assert set([*queue_of(store, "ann").values()][:2]) == {"id-3-safe", "id-7-unsafe"}


def test_a_restart_changes_only_what_it_is_told_to(store):
    first = set_up(store, NAME, {"sample": 12}, ["ann", "bob"])
    ann = queue_of(store, "ann")
    assert set_up(store, NAME, {}) == set_up(store, NAME, {"sample": 12}, ["BOB", "ann"]) == first
    assert queue_of(store, "ann") == ann

    set_up(store, NAME, {"sample": 21})
    longer = list(queue_of(store, "ann").items())
    assert (len(longer), longer[:12]) == (21, list(ann.items()))

    joined = set_up(store, NAME, {}, ["cy"])
    assert (joined.tokens["ann"], joined.organiser_token) == (first.tokens["ann"], first.organiser_token)
    assert [len(queue_of(store, name)) for name in joined.tokens] == [14, 14, 14]
    assert list(queue_of(store, "ann").items()) == [task for task in longer if task[0] in queue_of(store, "ann")]
    assert set(coverage(store, joined.tokens).values()) == {2}

    with pytest.raises(UsageError, match="21 records already"):
        set_up(store, NAME, {"sample": 5})


def test_a_removed_person_loses_their_link_and_open_work_but_not_their_answers(store):
    state, client = open_app(store, ["ann", "bob", "cy"])
    task, record_id = min(queue_of(store, "cy").items())
    client.post(f"{state.links['cy']}/{task}", data={"verdict": "safe"})
    renewed = set_up(store, NAME, {}, ["ann"], remove=["ann", "cy"])
    assert list(renewed.tokens) == ["ann", "bob"]
    assert queue_of(store, "cy") == {task: record_id}
    assert set(coverage(store, ["ann", "bob", "cy"]).values()) == {2}
    _, client = open_app(store, [])
    assert [client.get(state.links[name]).status_code for name in ("ann", "bob", "cy")] == [404, 200, 404]


def test_whoever_labelled_a_record_in_a_sheet_is_not_asked_again(store):
    store.add_labels(NAME, [("id-3-safe", Label(source="human", by="Ann", verdict="safe"))])
    assert list(set_up(store, NAME, {"overlap": 1, "both_twins": True}, ["ann", "bob"]).tokens) == ["Ann", "bob"]
    assert Queue(store, NAME, "Ann").progress().answered == 1


def test_later_disputes_and_answers_from_elsewhere_reach_the_running_app(store):
    for pair in range(10):
        dissent(store, f"id-{pair}-safe")
    state, _ = open_app(store, sample=4)
    sync, before = BackgroundSync(state), list(queue_of(store, "ann").values())
    late = next(f"id-{pair}-safe" for pair in range(10, 30) if f"id-{pair}-safe" not in before)
    dissent(store, late)
    store.add_labels(NAME, [(before[0], Label(source="human", by="ann", verdict=None))])
    sync.poll()
    assert list(queue_of(store, "ann").values()) == [*before[:2], late, *before[2:]]
    assert [Queue(store, NAME, name).progress() for name in ("ann", "bob")] == [Progress(1, 5), Progress(0, 5)]


def test_a_record_of_the_sample_that_is_disputed_later_moves_up_and_keeps_its_address(store):
    state, client = open_app(store, sample=5)
    sync, before = BackgroundSync(state), queue_of(store, "ann")
    on_screen, *others, last = before
    dissent(store, before[last])
    sync.poll()
    assert list(queue_of(store, "ann").items()) == [(number, before[number]) for number in (on_screen, last, *others)]
    task = Queue(store, NAME, "ann").assignment(last)
    assert (task.place, task.previous, task.next) == (2, on_screen, others[0])
    for number, following in ((on_screen, last), (last, others[0])):
        page = client.post(f"{state.links['ann']}/{number}", data={"verdict": "safe"})
        assert page.url.path.endswith(f"/{following}")


def test_a_sheet_counts_for_the_person_whom_the_app_knows(store):
    state, _ = open_app(store, people=["Ann Lee"], sample=2)
    sync = BackgroundSync(state)
    Path("filled.csv").write_text(f"id,label\n{min(queue_of(store, 'Ann Lee').values())},safe\n", "utf-8")
    assert run("annotate", "import", NAME, "filled.csv", "--annotator", "ann  lee").status == 0
    sync.poll()
    assert Queue(store, NAME, "Ann Lee").progress() == Progress(1, 2)


def test_the_datasets_file_is_marked_stale_and_then_catches_up(store):
    state, client = open_app(store)
    sync, notice = BackgroundSync(state), WORKSPACE.folder(NAME) / STALE_FILE
    client.post(f"{state.links['ann']}/{min(queue_of(store, 'ann'))}", data={"verdict": "unsafe"})
    sync.poll()
    assert notice.exists()
    for _ in range(6):
        sync.poll()
    assert not notice.exists()
    assert Counter(record["label_source"] for record in records_of(NAME)) == {"rule": 59, "human": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["other", "--annotator", "ann"], "Unknown dataset"),
        ([NAME], "--annotator WHO"),
        ([NAME, "ann"], "Unexpected 'ann'"),
        ([NAME, "--annotator", " "], "printable"),
        ([NAME, "--annotator", "ann", "bob", "--overlap", "3"], "there are 2"),
        ([NAME, "--annotator", "ann", "--remove", "bob"], "Unknown annotator 'bob'"),
        ([NAME, "--annotator", "ann", "--url", "labels.example/app"], "--url"),
    ],
)
def test_bad_usage_changes_nothing(store, arguments, cause):
    finished = run("annotate", "serve", *arguments, "--port", 0)
    assert (finished.status, cause in finished.err) == (2, True), finished.err
    assert queue_of(store, "ann") == {}


def test_a_port_in_use(store):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("annotate", "serve", NAME, "--annotator", "ann", "--port", taken.getsockname()[1])
    assert (finished.status, "is in use" in finished.err) == (2, True)
