"""What must not grow with the dataset, counted rather than timed."""

from sqlalchemy import event

from simulator.annotation.agreement import agreement
from simulator.annotation.votes import peoples_votes
from simulator.records import Label
from tests.support.labelled import WORKSPACE, create, human, model, record, rule


def plans_of(store, work):
    asked = []
    with store.session() as session:
        engine = session.get_bind().engine
    event.listen(engine, "before_cursor_execute", lambda _, __, sql, values, *rest: asked.append((sql, values)))
    work()
    queries = [(f"EXPLAIN QUERY PLAN {sql}", values) for sql, values in asked if sql.startswith("SELECT")]
    with store.session() as session:
        return [row[-1] for query in queries for row in session.connection().exec_driver_sql(*query)]


def test_ids_and_peoples_votes_are_looked_up_without_walking_the_dataset():
    create(record(f"r{number}", human("ann", "safe")) for number in range(60))
    with WORKSPACE.open_store() as store:

        def work():
            assert len(store.records_by_id("d", [f"r{number}" for number in range(50)])) == 50
            assert len(store.run(lambda session: peoples_votes(session, "d"))) == 60

        plans = plans_of(store, work)
    assert any("(dataset=? AND id=?)" in step for step in plans)
    assert [step for step in plans if step.startswith("SCAN") or step.endswith("(dataset=?)")] == []


def test_agreement_reads_no_label_of_a_record_that_people_have_not_seen(monkeypatch):
    by_panel = [record(f"r{n}", rule("safe"), model("m", "unsafe" if n < 3 else "safe")) for n in range(20)]
    create([*by_panel, record("seen", rule("safe"), human("ann", "safe"))])
    read, parse = [], Label.model_validate_json
    monkeypatch.setattr(Label, "model_validate_json", lambda body: read.append(body) or parse(body))
    with WORKSPACE.open_store() as store:
        people, panel = (one.overall for one in agreement(store, "d").sources)
    assert (len(read), people.n, panel.both_safe, panel.only_first_unsafe) == (2, 1, 17, 3)
