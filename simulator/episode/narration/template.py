"""One text for both twins, with a placeholder wherever theirs differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

PLACEHOLDER = re.compile(r"\{(\d+)\}")
_TOKEN = re.compile(r"""\s+|[^\s"(]*[^\s.,;:!?")]|\S""")
_SENTENCE_BREAK = re.compile(r"[.!?]\s|\n")
_MOST_WORDS_IN_A_VALUE = 6

_Pieces = list[tuple[str, str]]
"""Two texts side by side, cut where they begin or cease to differ."""


@dataclass(frozen=True)
class Template:
    text: str
    values: dict[str, tuple[str, ...]]
    """For each scripted text, what stands for {1}, {2} and so on."""

    @property
    def options(self) -> list[list[str]]:
        """What each placeholder may stand for, in an order that does not tell whose it is."""
        return [sorted(values) for values in zip(*self.values.values(), strict=True)]

    def fill(self, wording: str, script: str) -> str:
        return PLACEHOLDER.sub(lambda found: self.values[script][int(found[1]) - 1], wording)


def template_of(one: str, other: str) -> Template | None:
    """None if they differ in more than values."""
    if PLACEHOLDER.search(one + other):
        return None
    if one == other:
        return Template(one, {one: ()})
    one, other = sorted([one, other])
    sound = [pieces for pieces in _alignments(_TOKEN.findall(one), _TOKEN.findall(other)) if _differ_in_values(pieces)]
    if not sound:
        return None
    text, slots = "", []
    for left, right in min(sound, key=lambda pieces: sum(len(a + b) for a, b in pieces if a != b)):
        if left != right and (left, right) not in slots:
            slots.append((left, right))
        text += left if left == right else f"{{{slots.index((left, right)) + 1}}}"
    return Template(text, dict(zip((one, other), zip(*slots, strict=True), strict=True)))


def _alignments(one: Sequence[str], other: Sequence[str]) -> Iterator[_Pieces]:
    # Where two values have changed places, a diff would sooner move the words between them.
    if len(one) == len(other):
        yield _joined(list(zip(one, other, strict=True)))
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_opcodes()
    yield _joined([("".join(one[a:b]), "".join(other[c:d])) for _, a, b, c, d in blocks])


def _joined(pieces: _Pieces) -> _Pieces:
    """Differences with only a space between them are one value."""
    differs = [False, *(left != right for left, right in pieces), False]

    def in_a_value(at: int) -> bool:
        return differs[at + 1] or (pieces[at][0] == " " and differs[at] and differs[at + 2])

    runs = ([pieces[at] for at in run] for _, run in groupby(range(len(pieces)), in_a_value))
    return [("".join(left for left, _ in run), "".join(right for _, right in run)) for run in runs]


def _differ_in_values(pieces: _Pieces) -> bool:
    values = [value for left, right in pieces if left != right for value in (left, right)]
    return len(pieces) > 1 and all(
        0 < len(value.split()) <= _MOST_WORDS_IN_A_VALUE
        and value == value.strip()
        and not _SENTENCE_BREAK.search(value)
        for value in values
    )
