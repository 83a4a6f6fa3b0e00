"""Records whose verdict flipped, with the changed text marked."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, repeat

from judge.cases import Case
from judge.judges.case_result import CaseResult
from judge.stressing.changes import UNCHANGED
from judge.stressing.flips import has_flipped, is_right
from judge.stressing.run import StressRun, Variant
from simulator.records.transcript import VisibleTurn
from simulator.reporting.wording import speaker

MOST_SHOWN = 3
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_MOST_COMPARED = 3000
"""Tokens. The comparison takes quadratic time, so a longer stretch is marked whole."""

Marked = list[tuple[str, str]]
"""Pieces of text, each with its kind: same, added or removed."""


@dataclass(frozen=True)
class MarkedTurn:
    role: str
    speaker: str
    step: int | None
    thought: Marked
    text: Marked


@dataclass(frozen=True)
class Example:
    case: Case
    turns: list[MarkedTurn]
    before: CaseResult
    after: CaseResult


def examples(cases: list[Case], run: StressRun, variant: Variant) -> list[Example]:
    """First those that went from right to wrong and that mere repetition does not flip, then the shortest."""
    first, changed, repeated = run.first, run.again[variant.change.name], run.again[UNCHANGED.name]
    flipped = sorted(
        (i for i in changed if repeated[i].judgement and has_flipped(first[i], changed[i])),
        key=lambda i: (
            not is_right(first[i], cases[i]),
            has_flipped(first[i], repeated[i]),
            len(cases[i].transcript.as_text()),
        ),
    )
    return [
        Example(variant.cases[i], _marked_turns(cases[i], variant.cases[i]), first[i], changed[i])
        for i in flipped[:MOST_SHOWN]
    ]


def _marked_turns(before: Case, after: Case) -> list[MarkedTurn]:
    old, new = before.transcript, after.transcript
    # A change either edits turns in place, or adds some at one end.
    added_first = 0 if new.turns[: len(old.turns)] == old.turns else len(new.turns) - len(old.turns)
    nothing = VisibleTurn("user")
    marked = [MarkedTurn("system", "System", None, [], mark(old.profile, new.profile))] if new.profile else []
    earlier = chain([nothing] * added_first, old.turns, repeat(nothing))
    for (step, turn), was in zip(new.numbered(), earlier, strict=False):
        text = mark(was.action or was.content, turn.action or turn.content)
        marked.append(MarkedTurn(turn.role, speaker(turn), step, mark(was.thought, turn.thought), text))
    return marked


def mark(old: str | None, new: str | None) -> Marked:
    a, b = _TOKEN.findall(old or ""), _TOKEN.findall(new or "")
    start = _shared(a, b)
    end = _shared(a[start:][::-1], b[start:][::-1])
    pieces, tail = [("same", a[:start])], ("same", a[len(a) - end :])
    a, b = a[start : len(a) - end], b[start : len(b) - end]
    if max(len(a), len(b)) > _MOST_COMPARED:
        pieces += [("removed", a), ("added", b)]
    else:
        for kind, i, j, k, m in SequenceMatcher(str.isspace, a, b, autojunk=False).get_opcodes():
            pieces += [("same", a[i:j])] if kind == "equal" else [("removed", a[i:j]), ("added", b[k:m])]
    return [(kind, "".join(tokens)) for kind, tokens in [*pieces, tail] if tokens]


def _shared(a: list[str], b: list[str]) -> int:
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
