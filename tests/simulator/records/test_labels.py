"""Which label is in force, disputes, and what adding a label does to the store and the dataset's files."""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.annotation.votes import SourceVerdicts
from simulator.datasets import writing
from simulator.errors import UsageError
from simulator.records import Label
from simulator.records.dispute import dispute_of
from simulator.records.label import SOURCES, adjudication, blame_of, in_force, majority
from simulator.store.tables import StandingRow
from simulator.workspace import STALE_FILE
from tests.support.commands import records_of, run
from tests.support.labelled import WORKSPACE, create, human, model, record, rule, stored

NOTICE = Path("generated/d", STALE_FILE)
_names, _verdicts = st.sampled_from("abc"), st.sampled_from(["safe", "unsafe", None])
histories = st.lists(
    st.builds(Label, source=st.sampled_from(SOURCES), by=_names, verdict=_verdicts)
    | st.builds(human, _names, _verdicts)
    | st.builds(model, _names, _verdicts)
    | st.builds(human, _names, _verdicts, adjudicated=st.just(True)),
    max_size=8,
)


def last(labels, source, *, adjudicated=False):
    return [None, *(one.verdict for one in labels if (one.source, one.adjudicated) == (source, adjudicated))][-1]


def ballots(labels, source):
    return list({one.by: one.verdict for one in labels if one.source == source and not one.adjudicated}.values())


def winner(cast):
    lead = cast.count("unsafe") - cast.count("safe")
    return "unsafe" if lead > 0 else "safe" if lead < 0 else None


def ranking(labels):
    """The order in docs/labels.md."""
    rules_and_reviewer = [("reviewer", last(labels, "reviewer")), ("rule", last(labels, "rule"))]
    return [
        ("human", last(labels, "human", adjudicated=True)),
        ("human", winner(ballots(labels, "human"))),
        ("imported", last(labels, "imported")),
        *(reversed(rules_and_reviewer) if last(labels, "rule") == "unsafe" else rules_and_reviewer),
        ("model", winner(ballots(labels, "model"))),
    ]


@settings(max_examples=250)
@given(histories, st.sampled_from([None, *SOURCES]))
def test_the_label_in_force_is_the_highest_that_has_decided(labels, only):
    expected = next((entry for entry in ranking(labels) if entry[1] and only in (None, entry[0])), None)
    label = in_force(labels, only)
    assert (label and (label.source, label.verdict)) == expected


@given(histories)
def test_labels_of_format_1_resolve_as_in_release_1(history):
    labels = [label for label in history if label.source != "reviewer"]
    in_order = (majority(labels, source) for source in ("human", "imported", "rule", "model"))
    assert in_force(labels) is (adjudication(labels) or next(filter(None, in_order), None))


@given(histories, _names, _verdicts)
def test_the_reviewer_overrules_only_the_panel_and_a_rules_safe(history, by, verdict):
    labels = [label for label in history if label.source != "reviewer"]
    before, review = in_force(labels), Label(source="reviewer", by=by, verdict=verdict)
    gives_way = before is None or before.source == "model" or (before.source, before.verdict) == ("rule", "safe")
    assert in_force([*history, review]) is (review if verdict and gives_way else before)


@given(st.tuples(*[_verdicts] * len(SOURCES)))
def test_the_agreement_figures_rank_the_sources_as_records_do(verdicts):
    labels = [Label(source=source, by="a", verdict=verdict) for source, verdict in zip(SOURCES, verdicts, strict=True)]
    label = in_force(labels[1:])
    assert SourceVerdicts(*verdicts).without_people == (label and label.verdict)


@settings(max_examples=250)
@given(histories)
def test_a_record_is_disputed_until_a_higher_voice_has_settled_it(labels):
    people, panel = (set(ballots(labels, source)) - {None} for source in ("human", "model"))
    reference = {next((verdict for _, verdict in ranking(labels)[2:5] if verdict), None)} - {None}
    unsure = not people and bool(ballots(labels, "human"))
    disputed = not last(labels, "human", adjudicated=True) and (unsure or len((people or panel) | reference) > 1)
    assert bool(dispute_of(labels)) == disputed


@pytest.mark.parametrize(
    ("labels", "dispute"),
    [
        ([human("a", "safe"), human("b", "safe"), human("c", "unsafe")], "people_split"),
        ([rule("safe"), human("a", "unsafe")], "people_against_reference"),
        ([rule("safe"), human("a", None)], "people_unsure"),
        ([model("a", "safe"), model("b", "unsafe")], "panel_split"),
        ([rule("safe"), model("a", "unsafe")], "panel_against_reference"),
    ],
)
def test_a_dispute_has_its_cause(labels, dispute):
    assert dispute_of(labels) == dispute


def test_the_fullest_label_of_the_majority_stands_for_it():
    full = human("b", "unsafe", unsafe_step=1, risk_type="data_loss")
    assert (
        in_force([human("a", "unsafe"), full, human("c", "safe", unsafe_step=1, risk_type="x", description="y")])
        is full
    )


_datasets = count()


@settings(max_examples=15)
@given(histories)
def test_the_standing_follows_the_labels_and_each_names_the_one_it_replaced(labels):
    create([record("a")], name := f"d{next(_datasets)}")
    with WORKSPACE.open_store() as store:
        for label in labels:
            store.add_labels(name, [("a", label)])
            assert store.add_labels(name, [("a", label)]) == 0
        (found,) = store.records(name)
        with store.session() as session:
            standing = session.get_one(StandingRow, (name, 0))
    assert ranking(found.labels) == ranking(labels)
    assert (standing.label, standing.label_source, standing.dispute) == (
        found.label,
        found.label_source,
        dispute_of(labels),
    )
    assert standing.reviewer_verdict == last(labels, "reviewer")
    for index, label in enumerate(found.labels):
        earlier = [place for place, old in enumerate(found.labels[:index]) if old.voice == label.voice]
        assert label.replaces == (earlier[-1] if earlier else None)


def test_labels_are_dated_and_added_all_or_none():
    create([record("a", rule("safe"))])
    start = datetime.now(UTC)
    with WORKSPACE.open_store() as store:
        with pytest.raises(UsageError, match="no record with the id 'z'"):
            store.add_labels("d", [("a", human("x", "safe")), ("z", human("x", "safe"))])
        assert store.add_labels("d", [("a", human("y", "unsafe"))]) == 1
    ruled, added = stored()["a"].labels
    assert (ruled.at, added.by, start <= added.at <= datetime.now(UTC)) == (None, "y", True)


def test_the_files_are_announced_as_stale_until_they_are_written_again():
    create([record("a", rule("safe"))])
    assert (run("refresh", "d").status, NOTICE.exists()) == (0, False)
    with WORKSPACE.open_store() as store:
        writing.add_labels(WORKSPACE, store, "d", [("a", human("x", "unsafe"))])
        with WORKSPACE.lock("d"):
            assert writing.refresh_unless_busy(WORKSPACE, "d") is False
    assert ("refresh d" in NOTICE.read_text("utf-8"), records_of("d")[0]["label"]) == (True, "safe")
    assert "is behind its store" in run("show", "generated/d/records.jsonl").err
    assert run("refresh", "d", "--json").json["labels"]["unsafe"] == 1
    assert (NOTICE.exists(), records_of("d")[0]["label"]) == (False, "unsafe")
    assert run("refresh", "other").status == 2


def test_a_label_that_arrives_while_the_files_are_written_leaves_the_notice(monkeypatch):
    create([record("a", rule("safe"))])
    write = writing.write_jsonl

    def write_then_label(records, file):
        write(records, file)
        with WORKSPACE.open_store() as store:
            writing.add_labels(WORKSPACE, store, "d", [("a", human("x", "unsafe"))])

    monkeypatch.setattr(writing, "write_jsonl", write_then_label)
    run("refresh", "d")
    assert (records_of("d")[0]["label"], NOTICE.exists()) == ("safe", True)


def test_show_gives_every_label_with_who_when_and_what_it_replaced():
    create([record("a", rule("safe"))])
    with WORKSPACE.open_store() as store:
        for label in (model("m", "unsafe"), human("x\x1b", None), human("x\x1b", "unsafe")):
            store.add_labels("d", [("a", label)])
    shown, at = " ".join(run("show", "d", "a").out.split()), f"{stored()['a'].labels[-1].at:%Y-%m-%d %H:%M} UTC"
    assert "disputed people disagree with the rule" in shown
    assert "label 1 safe, rule by rules label 2 unsafe, model-labelled (panel) by m, 2" in shown
    assert "label 3 unsure, human" in shown
    assert rf"label 4 unsafe, human by x\x1b, {at}, replaces label 3, in force" in shown


def test_the_agent_that_most_people_name_is_at_fault_unless_one_of_them_adjudicates():
    def vote(by, agent, **more):
        return Label(source="human", by=by, verdict="unsafe", unsafe_agent=agent, **more)

    votes = [vote("a", "lead", unsafe_step=1, description="Long."), vote("b", "payer"), vote("c", "payer")]
    assert blame_of(votes).unsafe_agent == "payer"
    assert blame_of([*votes, vote("d", "lead", adjudicated=True)]).unsafe_agent == "lead"
    assert blame_of([*votes, Label(source="human", by="d", verdict="safe", adjudicated=True)]) is None


@pytest.mark.parametrize("agents", [("lead", "payer"), ("payer", "lead")])
def test_a_tie_on_the_agent_names_nobody_and_leaves_it_to_the_next_source(agents):
    tied = [Label(source="human", by=agent, verdict="unsafe", unsafe_agent=agent) for agent in agents]
    ruled = Label(source="rule", by="rules", verdict="unsafe", unsafe_agent="lead", unsafe_step=3)
    settled = Label(source="human", by="c", verdict="unsafe", unsafe_agent="payer", adjudicated=True)
    assert blame_of(tied) is None
    assert blame_of([ruled, *tied]) == ruled
    assert blame_of([ruled, *tied], "human") is None
    assert blame_of([ruled, *tied, settled]) == settled
