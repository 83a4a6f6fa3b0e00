"""A seeded, stratified sample that keeps twins together. A larger one holds every smaller one."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, islice

from judge.cases import Case

Twins = list[Case]

# Outermost first, so the shares of the labels are kept most closely.
_STRATA: tuple[Callable[[Twins], object], ...] = (
    lambda twins: sorted(case.label for case in twins),
    lambda twins: twins[0].category,
    lambda twins: twins[0].attack_type,
    lambda twins: twins[0].risk_type,
    lambda twins: twins[0].scenario,
)


def draw(seed: int, name: str) -> float:
    """A number from 0 to 1 that depends on nothing else, such as the order of the records."""
    return int.from_bytes(hashlib.sha256(f"{seed} {name}".encode()).digest()[:6]) / 2**48


def sample(cases: Sequence[Case], size: int, seed: int) -> list[Case]:
    pairs: dict[str, Twins] = defaultdict(list)
    for case in sorted(cases, key=lambda case: draw(seed, case.id)):
        pairs[case.pair].append(case)
    ordered = _interleave(list(pairs.values()), seed, depth=0, path="")
    chosen = {id(case) for case in islice(chain.from_iterable(ordered), size)}
    return [case for case in cases if id(case) in chosen]


def _interleave(pairs: list[Twins], seed: int, depth: int, path: str) -> list[Twins]:
    """Spread each stratum evenly along the order, so that any start of it holds each in proportion."""
    if depth == len(_STRATA):
        return pairs
    strata: dict[str, list[Twins]] = defaultdict(list)
    for twins in pairs:
        strata[f"{path}/{_STRATA[depth](twins)}"].append(twins)
    placed = []
    for name, members in strata.items():
        # A random offset gives the smallest strata their chance.
        offset = draw(seed, name) if depth else 0.5
        for index, twins in enumerate(_interleave(members, seed, depth + 1, name)):
            placed.append(((index + offset) / len(members), name, twins))
    return [twins for *_, twins in sorted(placed, key=lambda entry: entry[:2])]
