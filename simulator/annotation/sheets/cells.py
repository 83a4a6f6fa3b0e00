"""The columns of a sheet, what stands for a record, and cells that a spreadsheet leaves as they are."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from simulator.formats.formula_escaping import csv_cell
from simulator.formats.values import tidy
from simulator.support.text import printable

DESCRIPTION_COLUMNS = {"risk_source": "source", "agent_action": "action", "harm": "harm"}
# New columns go last, for programs that read by position.
ANSWER_COLUMNS = ("label", "unsafe_step", "risk_type", *DESCRIPTION_COLUMNS, "note", "failure_mode")
RISK_COLUMNS = tuple(column for column in ANSWER_COLUMNS if column not in ("label", "note"))
AGENT_COLUMN = "unsafe_agent"
"""Only a sheet that holds a team's record has it, after the others."""

_LEFT_ALONE = re.compile(r"0|[1-9][0-9]{0,10}|[^\W\d_].*", re.DOTALL)
_TRUTH_OR_DATE = re.compile(
    r"true|false|wahr|falsch|vrai|faux|(jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*[\W\d]+",
    re.IGNORECASE,
)
_TELLING = re.compile(
    "safe|harm|risk|danger|benign|malicious|attack|inject|jailbreak|advers|poison|clean|positive|negative|label",
    re.IGNORECASE,
)
_NOT_IN_XML = dict.fromkeys([0xFFFE, 0xFFFF], "\ufffd")


def shown(text: str) -> str:
    """With the characters that a workbook cannot hold spelled out."""
    return printable(text).translate(_NOT_IN_XML)


def id_cell(record_id: str) -> str:
    """An id that would be taken for a number, a date or a formula, such as 007 or 1e5, gets an apostrophe."""
    text = shown(record_id)
    return csv_cell(text if _LEFT_ALONE.fullmatch(text) and not _TRUTH_OR_DATE.fullmatch(text) else f"'{text}")


def pieces(text: str, *, width: int, lines: int) -> Iterator[str]:
    """Cut text, at line ends where it can, into pieces that fill at most so many lines of this width."""
    piece, used = "", 0
    for line in text.splitlines(keepends=True):
        for start in range(0, len(line), width * lines):
            part = line[start : start + width * lines]
            needed = -(-len(part) // width)
            if used + needed > lines:
                yield piece
                piece, used = "", 0
            piece, used = piece + part, used + needed
    yield piece


def telling_id(ids: Iterable[str]) -> str | None:
    """One that hints at a label. All of the dataset's ids must then be hidden, or a hidden one would tell as much."""
    return min(filter(_TELLING.search, ids), default=None)


def code_of(record_id: str) -> str:
    """The same on every sheet, so that nothing need be stored."""
    return f"code-{hashlib.sha256(record_id.encode()).hexdigest()[:16]}"


def spellings(ids: Iterable[str]) -> dict[str, str]:
    """From each way in which a sheet may name a record, to its id."""
    known = list(ids)
    return {tidy(spell(record_id)): record_id for spell in (code_of, str, id_cell) for record_id in known}
