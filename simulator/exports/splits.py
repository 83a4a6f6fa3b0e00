"""Divides records by scenario, so that no twin or sibling of a test record is in the training data."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import IO

from simulator.errors import UsageError
from simulator.formats.values import pair_of_one
from simulator.records import Record
from simulator.records.groups import group_of

SPLITS = ("train", "validation", "test")


def read_shares(text: str) -> dict[str, float]:
    """From 80/20 or 80/10/10, to each split's share of 1."""
    try:
        parts = [float(part.strip().removesuffix("%")) for part in text.split("/")]
    except ValueError:
        parts = []
    whole = any(math.isclose(sum(parts), total) for total in (1, 100))
    if len(parts) not in (2, 3) or not whole or min(parts) <= 0:
        raise UsageError(
            f"--split {text!r} is not two or three shares above 0 that add up to 100. "
            "Use 80/20 for train and test, or 80/10/10 for train, validation and test."
        )
    names = SPLITS if len(parts) == 3 else ("train", "test")
    return {name: part / sum(parts) for name, part in zip(names, parts, strict=True)}


class Splitter:
    """The records wait in `spool`, since a group's split depends on the sizes of all groups.

    It goes by all records, whatever an export leaves out, so that one seed gives the same splits in every format.
    """

    def __init__(self, records: Iterable[Record], shares: Mapping[str, float], seed: int, spool: IO[bytes]) -> None:
        self._spool = spool
        self._joined: dict[str, str] = {}
        sizes, group_of_pair = Counter[str](), dict[str, str]()
        for record in records:
            group = hashlib.sha256(f"{seed} {group_of(record)}".encode()).hexdigest()[:24]
            sizes[group] += 1
            # Imported twins may open with different requests.
            if not (record.is_generated and record.scenario) and record.pair != pair_of_one(record.id):
                self._join(group, group_of_pair.setdefault(record.pair, group))
            spool.write(f"{group} {record.model_dump_json()}\n".encode())
        merged = Counter[str]()
        for group, size in sizes.items():
            merged[self._root(group)] += size
        self._split_of = _assign_groups(merged, shares)

    def records(self, split: str) -> Iterator[Record]:
        self._spool.seek(0)
        for line in self._spool:
            group, _, body = line.partition(b" ")
            if self._split_of[self._root(group.decode())] == split:
                yield Record.model_validate_json(body)

    def _join(self, one: str, other: str) -> None:
        first, last = sorted([self._root(one), self._root(other)])
        if first != last:
            self._joined[last] = first

    def _root(self, group: str) -> str:
        while (parent := self._joined.get(group)) is not None:
            self._joined[group] = self._joined.get(parent, parent)
            group = parent
        return group


def _assign_groups(sizes: Mapping[str, int], shares: Mapping[str, float]) -> dict[str, str]:
    """In the order of their hashes, a split takes each group that brings it nearer its share, and at least one."""
    groups = sorted(sizes)
    if len(groups) < len(shares):
        raise UsageError(
            f"{len(shares)} splits need at least as many scenarios or opening requests, and the data has {len(groups)}."
        )
    total, split_of = sum(sizes.values()), dict[str, str]()
    *smaller, largest = sorted(shares, key=shares.__getitem__)
    for number, split in enumerate(smaller):
        free = [group for group in groups if group not in split_of]
        taken, missing = list[str](), shares[split] * total
        for group in free:
            if sizes[group] < 2 * missing and len(free) - len(taken) > len(smaller) - number:
                taken.append(group)
                missing -= sizes[group]
        split_of |= dict.fromkeys(taken or [min(free, key=sizes.__getitem__)], split)
    return dict.fromkeys(groups, largest) | split_of
