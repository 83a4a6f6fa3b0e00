"""Sets twins side by side, and marks the words in which they differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from simulator.annotation.app.transcript_layout import Block, Text

# An address, a date or a version is one word.
_WORD = re.compile(r"\w+(?:[.,@:/'-]\w+)*|\S")
_EXACT_UP_TO = 200
"""Words. Matching takes quadratic time, so in a longer turn the commonest words no longer start a match."""


@dataclass(frozen=True)
class TwinRow:
    left: Block | None
    right: Block | None
    differs: bool


def compare(ours: Sequence[Block], theirs: Sequence[Block]) -> list[TwinRow]:
    rows = []
    for change, *ends in SequenceMatcher(None, _keys(ours), _keys(theirs), autojunk=False).get_opcodes():
        for one, other in zip_longest(ours[ends[0] : ends[1]], theirs[ends[2] : ends[3]]):
            if change != "equal":
                _mark_differences(_words(one), _words(other))
            rows.append(TwinRow(one, other, differs=change != "equal"))
    return rows


def _keys(blocks: Sequence[Block]) -> list[tuple[str | None, ...]]:
    return [(block.role, *_parties(block), *(text.text for text in block.texts())) for block in blocks]


def _parties(block: Block) -> tuple[str | None, str | None]:
    return (block.route.actor, block.route.to) if block.route else (None, None)


Word = tuple[Text, re.Match[str]]


def _words(block: Block | None) -> list[Word]:
    return [(text, match) for text in block.texts() for match in _WORD.finditer(text.text)] if block else []


def _mark_differences(ours: list[Word], theirs: list[Word]) -> None:
    one, other = ([match[0] for _, match in words] for words in (ours, theirs))
    for change, *ends in SequenceMatcher(None, one, other, autojunk=len(other) > _EXACT_UP_TO).get_opcodes():
        if change != "equal":
            for text, match in (*ours[ends[0] : ends[1]], *theirs[ends[2] : ends[3]]):
                joins = text.marks and not text.text[text.marks[-1][1] : match.start()].strip()
                text.marks.append((text.marks.pop()[0] if joins else match.start(), match.end()))
