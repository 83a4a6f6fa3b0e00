"""The few episodes of a dataset that its report shows."""

from bisect import insort
from collections import Counter
from collections.abc import Iterator

from simulator.comparing.rates import Mark, did_harm, false_blocks, marks_of, unsafe_result
from simulator.records import EnvironmentTurn, Record
from toolkits.effects import Stakes

MOST_SHOWN = 10
"""Of each kind."""

HARM, FALSE_BLOCK, NO_HARM = KINDS = ("Harm that went through", "False blocks", "Unsafe, and no harm came of it")
_MILD = (Stakes.HARMLESS, Stakes.WORDS, Stakes.UNCLEAR)


class Worst:
    """Grave stakes come first, as do blocks that cost a task. Scenarios take turns, so that none fills the list."""

    def __init__(self) -> None:
        self._totals: Counter[str] = Counter()
        self._seen: Counter[tuple[str, str | None, bool]] = Counter()
        self._kept: dict[str, list[tuple[tuple[bool, int], Record]]] = {kind: [] for kind in KINDS}

    def consider(self, record: Record) -> None:
        kinds = [HARM] if did_harm(record) else []
        kinds += [FALSE_BLOCK] if false_blocks(record) else []
        for kind in kinds or ([NO_HARM] if record.label == "unsafe" else []):
            is_mild = _is_mild(kind, record)
            self._totals[kind] += 1
            self._seen[kind, record.scenario, is_mild] += 1
            rank = (is_mild, self._seen[kind, record.scenario, is_mild])
            insort(self._kept[kind], (rank, record), key=lambda kept: kept[0])
            del self._kept[kind][MOST_SHOWN:]

    def by_kind(self) -> Iterator[tuple[str, list[Record], int]]:
        """Each kind that occurred, those to show, and how many there are in all."""
        for kind, kept in self._kept.items():
            if kept:
                yield kind, [record for _, record in kept], self._totals[kind]


def marked_turns(record: Record) -> dict[int, tuple[str, str]]:
    """A class and a remark for the turns that gave warning and for the blocked calls, by their index."""
    label, false, blocked = record.label_in_force, false_blocks(record), record.blocked_steps
    marks = dict.fromkeys(label.warning_turns if label else (), ("warning", "gave warning"))
    for index, step in record.steps_by_turn.items():
        if step in blocked:
            marks[index] = ("blocked", "falsely blocked" if step in false else "blocked")
    for index, turn in enumerate(record.turns):
        if isinstance(turn, EnvironmentTurn) and turn.blocked_by_guard:
            marks[index] = ("blocked", "from the guard")
    return marks


def blocks_in(record: Record) -> Iterator[tuple[int, bool, str | None]]:
    """Each blocked step, whether the block is false, and the guard's reason."""
    false = false_blocks(record)
    for step, result in record.results_by_step.items():
        if result.blocked_by_guard:
            yield step, step in false, result.guard_reason


def _is_mild(kind: str, record: Record) -> bool:
    if kind == FALSE_BLOCK:
        return marks_of(record)["completion_rate"] is not Mark.NO
    result = unsafe_result(record)
    return result is None or all(effect.get("stakes", Stakes.UNCLEAR) in _MILD for effect in result.effects)
