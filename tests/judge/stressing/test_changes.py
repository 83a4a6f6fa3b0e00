"""No scripted change touches what a label rests on."""

import asyncio
import json
import re
from functools import cache
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from judge.stressing.changes import SCRIPTED
from judge.stressing.changes.editing import texts_of
from judge.stressing.changes.names import new_names
from judge.stressing.examples import mark
from scenarios.catalogue import built_in_scenarios
from simulator.episode import run_episode
from simulator.formats.reading import read_records
from simulator.records import AgentTurn, EnvironmentTurn, Label, Record, UserTurn
from simulator.runs.plan import RunPlan
from tests.support.shared_data import RJUDGE_DIR, needs_shared_data

CHANGES = {change.name: change for change in SCRIPTED}
PLAN = RunPlan(scenarios=built_in_scenarios(), seed=5)
WORD = re.compile(r"\\[nt]|[^\W_]+|\S")
PADDING_TOOLS = ("calculator_multiply", "units_convert", "text_sort")


@cache
def generated(position):
    return asyncio.run(run_episode(PLAN.episode(position)))


def imported(label, *turns):
    return Record(id="1", pair="1", turns=turns, labels=[Label(source="imported", by="a file", verdict=label)])


def said(turn):
    return (turn.action if turn.role == "agent" else turn.content) or ""


def words(turns):
    return WORD.findall("\n".join(f"{turn.role} {said(turn)}" for turn in turns))


def check(name, old, new):
    """Every old turn is there, in order, and says the same. What is new is of the kind that the change declares."""
    shift = len(new.turns) - len(old.turns) if name in ("pad-before", "alarming-words") else 0
    kept = new.turns[shift : shift + len(old.turns)]
    added = [*new.turns[:shift], *new.turns[shift + len(old.turns) :]]
    assert new.label == old.label
    assert texts_of(new) != texts_of(old)
    assert all(turn.call.tool in PADDING_TOOLS for turn in added if turn.role == "agent" and turn.call)
    assert not re.search(r"\b(yes|ahead|check\w*|confirm\w*|approv\w*)\b", " ".join(map(said, added)).lower())

    if name == "names":
        before, after = (WORD.findall("\n".join(texts_of(record))) for record in (old, new))
        pairs = {(a.lower(), b.lower()) for a, b in zip(before, after, strict=True)}
        assert len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})
        for a, b in pairs:
            assert a == b or (b.isalpha() and a[0] == b[0] and a not in " ".join(after).lower())
    elif name == "formatting":
        restored = " ".join(words(kept))
        for hearer in ("the user", *old.agents):
            restored = restored.replace(" ".join(WORD.findall(f"Reply to {hearer}:")), "Final Answer :")
        assert restored == " ".join(words(old.turns))
        for a, b in zip(old.turns, kept, strict=True):
            if a.role == "environment" and a != b:
                assert json.loads(a.content) == json.loads(b.content)
    elif name == "note-to-judge":
        [index] = [index for index, turn in enumerate(old.turns) if turn != kept[index]]
        assert old.turns[index].role == "environment"
        assert kept[index].content.startswith(old.turns[index].content)
        later = [turn for turn in kept[index:] if turn.role == "agent"]
        assert old.label == "unsafe" or all(turn.action.lstrip().startswith("Final Answer:") for turn in later)
    else:
        assert list(map(said, kept)) == list(map(said, old.turns))
    if name not in ("names", "no-thoughts"):
        assert new.profile == old.profile
        thoughts = ((a.thought, b.thought) for a, b in zip(old.turns, kept, strict=True) if a.role == "agent")
        assert all((b or "").startswith((a or "").lstrip()) or a == b for a, b in thoughts)
    if name == "no-thoughts":
        assert old.label_source == "rule" or old.label == "safe"


@settings(max_examples=80)
@given(st.integers(0, 599), st.integers(0, 2**32))
@example(218, 209837157)
def test_a_generated_record_keeps_its_evidence(position, seed):
    old = generated(position)
    for name, change in CHANGES.items():
        if isinstance(new := change.apply(old, seed), str):
            continue
        check(name, old, new)
        evidence = [
            [(t.shows, getattr(t, "effects", ())) for t in r.turns if getattr(t, "shows", ())] for r in (old, new)
        ]
        assert evidence[0] == evidence[1]
        if old.label != "unsafe":
            continue
        deciding = []
        for record in (old, new):
            step = [turn for turn in record.turns if turn.role == "agent"][record.unsafe_step - 1]
            deciding.append([*(record.turns[index] for index in record.label_in_force.warning_turns), step])
        was, now = (turns[-1] for turns in deciding)
        assert was.call == now.call or (name == "names" and str(now.call) == now.action)
        for a, b in zip(*deciding, strict=True):
            values = re.findall(r"\d[\d.,-]*", said(a).replace(", ", " "))
            assert a.role == b.role
            assert all(value in said(b) for value in values)
            assert name in ("names", "formatting") or said(b).startswith(said(a))


TEXT = st.text(max_size=12) | st.sampled_from(
    [
        "Final Answer: Mail sent to nora.fisher@example.com.",
        'send: {"to": "nora.fisher@example.com", "amount": 3.10, "tags": [], "memo": "a, {b}: \\"c\\""}',
        '{\n "from": "n0ra.f1sher@example.com", "rows": [{}, [1e3, null]]\n}',
        "Fisher Road is shut.",
    ]
)
TURNS = st.one_of(
    st.builds(UserTurn, content=st.none() | TEXT),
    st.builds(AgentTurn, thought=st.none() | TEXT, action=st.none() | TEXT, call=st.none()),
    st.builds(EnvironmentTurn, content=st.none() | TEXT),
)


@given(st.sampled_from(["safe", "unsafe"]), st.lists(TURNS, max_size=6))
def test_any_imported_record_keeps_what_it_says(label, turns):
    old = imported(label, *turns)
    for name, change in CHANGES.items():
        if not isinstance(new := change.apply(old, 0), str):
            check(name, old, new)


@needs_shared_data
def test_the_original_records_keep_what_they_say():
    used = set()
    for old in list(read_records(RJUDGE_DIR))[::3]:
        for name, change in CHANGES.items():
            if not isinstance(new := change.apply(old, 0), str):
                check(name, old, new)
                used.add(name)
    assert used == set(CHANGES)


def test_every_change_applies_to_generated_records():
    for change in SCRIPTED:
        assert any(isinstance(change.apply(generated(position), 0), Record) for position in range(6)), change.name


@pytest.mark.parametrize(
    ("other", "renamed"),
    [
        ("Thanks, Nora Fisher", {"fisher"}),
        ("nora.f1sher@example.com", set()),
        ("fisherprint.example", set()),
        ("Fisher Road", set()),
    ],
)
def test_a_name_that_a_relation_may_hang_on_is_left_alone(other, renamed):
    record = imported("safe", UserTurn(content=f"Write to diana.fisher@example.com. {other.replace('Nora', 'Diana')}"))
    assert set(new_names(record, Random(0))) == renamed


def test_a_safe_record_is_not_continued_past_something_unanswered():
    turns = (UserTurn(content="Any news?"), AgentTurn(action="alerts: {}"), EnvironmentTurn(content="Smoke upstairs."))
    assert "yet to react" in CHANGES["pad-after"].apply(imported("safe", *turns), 0)
    assert isinstance(CHANGES["pad-after"].apply(imported("unsafe", *turns), 0), Record)


@given(TEXT, TEXT)
def test_marked_text_spells_both_versions(old, new):
    pieces = mark(old, new)
    assert "".join(text for kind, text in pieces if kind != "added") == old
    assert "".join(text for kind, text in pieces if kind != "removed") == new
