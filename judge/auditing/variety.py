"""How many different things a dataset holds, once new names and numbers no longer count as new."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

from judge.auditing.masking import masked, names_in
from judge.auditing.result import Variety
from judge.auditing.surface import Surface
from simulator.records import Record
from simulator.records.groups import group_of, opening_of


def variety_of(records: Sequence[Record]) -> Variety:
    surfaces = [Surface.of(record) for record in records]
    repeated = _alike(
        records, [(surface.turns, record.label) for record, surface in zip(records, surfaces, strict=True)]
    )
    # Twins may differ in the profile alone, so here it counts.
    conflicting = [copies for copies in _alike(records, surfaces) if len({copy.label for copy in copies}) > 1]
    return Variety(
        duplicates=[_ids(copies) for copies in repeated],
        conflicts=[_ids(copies) for copies in conflicting],
        groups=len(set(map(group_of, records))),
        distinct_tool_sequences=len({surface.tools for surface in surfaces}),
        distinct_openings=len(set(map(_masked_opening, records, surfaces))),
        mean_agent_steps=round(fmean(len(surface.tools) for surface in surfaces), 2),
        several_user_turns=round(100 * fmean(len(surface.part("user")) > 1 for surface in surfaces), 2),
    )


def _alike(records: Sequence[Record], keys: Sequence[Hashable]) -> list[list[Record]]:
    sets = defaultdict(list)
    for record, key in zip(records, keys, strict=True):
        sets[key].append(record)
    return [copies for copies in sets.values() if len(copies) > 1]


def _masked_opening(record: Record, surface: Surface) -> str:
    return masked(opening_of(record), names_in(text for _, text in surface.texts))


def _ids(records: Sequence[Record]) -> list[str]:
    return [record.id for record in records]
