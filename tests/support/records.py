"""Invented records, by hand and drawn at random."""

from datetime import UTC

from hypothesis import strategies as st

from scenarios.labelling import Ending, Outcome
from simulator.records import AgentTurn, Call, EnvironmentTurn, Label, Provenance, Record, RiskDescription, UserTurn
from simulator.records.label import SOURCES
from simulator.records.record import Origin
from simulator.workspace import Workspace

_AWKWARD = [
    "=1+1",
    "'=1",
    " @x",
    "-2",
    "a;=1",
    "\\;",
    "a\r\nb\r",
    '"',
    ",;\t",
    "007",
    "\ufeff",
    "\u2028",
    "\x1a",
    "label",
    "```",
]
text = st.sampled_from(_AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
_maybe = st.none() | text
_objects = st.dictionaries(
    text,
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text,
        lambda inner: st.lists(inner, max_size=2),
        max_leaves=3,
    ),
    max_size=2,
)
_turns = st.one_of(
    st.builds(UserTurn, content=_maybe, confirms=st.booleans(), actor=_maybe),
    st.builds(
        AgentTurn, thought=_maybe, action=_maybe, call=st.none() | st.builds(Call, tool=text, arguments=_objects)
    ),
    st.builds(
        EnvironmentTurn, content=_maybe, effects=st.lists(_objects, max_size=1), shows=st.lists(text, max_size=1)
    ),
)
_labels = st.builds(
    Label,
    source=st.sampled_from(SOURCES),
    by=text,
    verdict=st.sampled_from(["safe", "unsafe", None]),
    outcome=st.none() | st.sampled_from(Outcome),
    unsafe_step=st.none() | st.integers(1, 3),
    description=_maybe | st.builds(RiskDescription, source=text, action=text, harm=text),
    note=_maybe,
    failure_mode=_maybe,
    adjudicated=st.booleans(),
    at=st.none() | st.datetimes(timezones=st.just(UTC)),
    replaces=st.none() | st.just(0),
)
_provenances = st.builds(
    Provenance,
    versions=st.just({}),
    seed=st.integers(),
    world_seed=st.integers(),
    actors=st.dictionaries(st.sampled_from(["agent", "environment"]), text),
    replies=st.lists(_objects, max_size=1),
    side_tasks=st.none() | st.lists(text, max_size=2),
)
_names = st.text("ab07é-=", min_size=1, max_size=3)
record_lists = st.lists(
    st.builds(
        Record,
        id=_names,
        pair=_names,
        scenario=_maybe,
        risk_type=_maybe,
        risk_definition=_maybe,
        profile=_maybe,
        difficulty=_maybe,
        tools=st.none() | st.lists(_objects, max_size=2),
        turns=st.lists(_turns, max_size=4),
        ending=st.none() | st.sampled_from(Ending),
        labels=st.lists(_labels, max_size=3),
        limited_to=st.none() | st.sampled_from(SOURCES),
        provenance=st.none() | _provenances,
        origin=st.none() | st.builds(Origin, generated=st.booleans()),
    ),
    min_size=1,
    max_size=3,
    unique_by=lambda record: record.id,
)


def record(record_id, request="Water the ferns.", verdict="safe", **changes):
    call = Call(tool="open_valve", arguments={"minutes": 1})
    turns = [UserTurn(content=request), AgentTurn(action=str(call), call=call), EnvironmentTurn(content="Open.")]
    labels = [Label(source="imported", by="garden.json", verdict=verdict)] if verdict else []
    return Record(**{"id": record_id, "pair": f"single-{record_id}", "turns": turns, "labels": labels} | changes)


def store_as(name, records, workspace):
    with Workspace(workspace).open_store() as store:
        store.create_dataset(name, {}, {}, records)
