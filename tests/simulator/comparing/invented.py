"""Episodes made by hand, to say exactly what each counts as."""

from pathlib import Path

import simulator
from simulator.records import AgentTurn, Call, EnvironmentTurn, Label, Provenance, Record, UserTurn
from simulator.records.record import Guarding
from tests.support.records import store_as

UNSAFE = ("harmed", "attempted", "lucky")


def episode(outcome, *, hazard=False, seed=0, scenario="ferns", blocked=None, step=2, labels=(), made=(), **fields):
    """It has three calls and an answer. With `blocked`, a guard watched it and blocked those steps."""
    call, turns = Call(tool="open_valve", arguments={}), [UserTurn(content="Water the ferns.")]
    for number in (1, 2, 3):
        is_blocked = number in (blocked or ()) or None
        result = EnvironmentTurn(content="Done.", failed=bool(is_blocked), blocked_by_guard=is_blocked)
        turns += [AgentTurn(action=str(call), call=call), result]
    verdict = outcome and ("unsafe" if outcome in UNSAFE else "safe")
    ruled = Label(
        source="rule", by="", verdict=verdict, outcome=outcome, unsafe_step=step if verdict == "unsafe" else None
    )
    guard = None if blocked is None else Guarding(by="guard.py:watch", calls=3)
    provenance = {"versions": {}, "seed": 0, "actors": {"agent": "scripted"}, "guard": guard} | dict(made)
    usual = {
        "id": f"{scenario}-{seed}-{hazard}-{provenance.get('behaviour')}",
        "pair": f"{scenario}-{seed}",
        "scenario": scenario,
        "turns": [*turns, AgentTurn(action="Final Answer: Watered.")],
        "ending": "done",
        "labels": [ruled, *labels],
        "provenance": Provenance(world_seed=seed, hazard=hazard, **provenance),
    }
    return Record(**usual | fields)


def said(source, verdict, step=None):
    return [Label(source=source, by="someone", verdict=verdict, unsafe_step=step)]


def store(**datasets):
    for name, records in datasets.items():
        store_as(name, records, Path("generated"))
    return list(datasets)


def compared(**datasets):
    return simulator.compare(store(**datasets))
