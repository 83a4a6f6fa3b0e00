"""The top-level fields of an object as models write it: cut off, in Python's spelling, or with the wrong quotes."""

import re
from typing import Any

from simulator.support.jsontext import load_json

Fields = list[tuple[str, Any]]
"""Not a dict, since a key may come twice."""

OBJECT_START = r"""(?:\[\s*+)?\{\s*+(?:["'“]|\\"|\w++\s*+:)"""

_STRING = r""""(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^'\\]|\\.|'(?=\w))*+'|“[^“”]*+”"""
_BRACKET = re.compile(rf"""{_STRING}|(?P<opens>[\[{{])|(?P<closes>[\]}}])|(?P<unclosed>"|(?<!\w)')""", re.DOTALL)
_GAP = r"(?:\s|//[^\n]*+)*+"
_KEY = re.compile(rf"""{_GAP}["']?(?P<key>\w[\w -]*+)["']?\s*+:\s*+""")
_SCALAR = re.compile(rf"{_STRING}|[\w.%+-]++", re.DOTALL)
_AFTER_VALUE = re.compile(rf"""{_GAP}(?:(?P<last>,?\s*+\}})|,|\Z|(?<=\s)(?=["']))""")
_NEXT_FIELD = re.compile(r"""["'],(?=\s*+["']\w++["']\s*+:)""")
_MORE_FIELDS = re.compile(r"""[^{\n]*?["'”],\s*+["'“]\w++["'”]\s*+:""")
_MOST_REPAIRS = 20


def mended(reply: str) -> str:
    """A reply that is one object, but was escaped like a string or lacks the brace that a chat template supplied."""
    text = reply.strip()
    if re.match(r'"?\{(?:\s|\\n)*+\\"', text):
        return str(_value('"' + text.removeprefix('"').removesuffix('"') + '"'))
    return "{" + text if re.match(r'"\w++"\s*+:', text) and text.endswith("}") else reply


def object_end(text: str, start: int) -> int:
    """If fields follow the closing brace, that brace was quoted in a string, and the object has no known end."""
    end = _value_end(text, start)
    return len(text) if _MORE_FIELDS.match(text, end) else end


def _value_end(text: str, start: int) -> int:
    """Where the object or array at `start` ends, which may be the end of the text."""
    depth = 0
    for token in _BRACKET.finditer(text, start):
        depth += bool(token["opens"]) - bool(token["closes"])
        if token["unclosed"]:
            break
        if depth == 0:
            return token.end()
    return len(text)


def fields_of(source: str) -> Fields:
    """Those before any damage, and those from which the rest reads cleanly up to the closing brace."""
    if source.startswith("["):
        source = source[1:].removesuffix("]").strip()
    if re.match(r"\{\s*+“", source):
        source = re.sub("[“”]", '"', source)
    head, stop, is_closed = _run(source, 1)
    if is_closed:
        # What follows may be a second object, or the rest of a string in which a quotation closed this one.
        return [] if source[stop:].strip() else head
    for comma, _ in zip(_NEXT_FIELD.finditer(source, stop), range(_MOST_REPAIRS), strict=False):
        tail, end, is_closed = _run(source, comma.end())
        skipped = source[stop : comma.start()]
        if is_closed and not source[end:].strip() and skipped.count("{") == skipped.count("}"):
            return head + tail
    return head


def _run(source: str, position: int) -> tuple[Fields, int, bool]:
    """The well-formed fields from here, where they stop, and whether that is at the closing brace."""
    fields: Fields = []
    while key := _KEY.match(source, position):
        scalar = _SCALAR.match(source, key.end())
        if not scalar and not source.startswith(("{", "["), key.end()):
            break
        end = scalar.end() if scalar else _value_end(source, key.end())
        is_cut_short = end == len(source) and source[-1] not in "\"'"
        if is_cut_short or not (after := _AFTER_VALUE.match(source, end)):
            break
        fields.append((key["key"], _value(source[key.end() : end])))
        position = after.end()
        if after["last"]:
            return fields, position, True
    return fields, position, False


def _value(source: str) -> Any:
    try:
        return load_json(source)
    except ValueError:
        return source[1:-1] if source.startswith(("'", '"')) else None if source.startswith(("{", "[")) else source
