"""Reads JSON that a model or a server wrote, without ever guessing at what is missing."""

import json
import re
from itertools import islice
from typing import Any

from simulator.support.text import clean_json

Json = dict[str, Any]

# Far below what any recursive reader, encoder or copier can take.
MAX_DEPTH = 32

_THINK_START = re.compile(r"\s*<think(?:ing)?>")
_THINK_END = re.compile(r"</think(?:ing)?>")
# Only a JSON string may be cut off. Any other mark that does not close is a stray one, and hides no tag.
_QUOTATIONS = (
    r'(?<="): ?"(?:[^"\\\n]|\\.)*+(?:"|\Z)',
    r'(?<![^\s(\[:*])"(?:[^"\\]|\\.)*+(?<! )"(?!\w)',
    r"(?<![^\s(\[:*])'(?:[^'\n]|(?<=\w)'(?=\w))*+(?<! )'(?!\w)",
    r"(?<![^\s(\[:*])`[^`\n]++`(?![\w`])",
    r"“[^“”]*+”",
    r"^```\w*+\n(?:(?!```)[\s\S])*+^```$",
    r"^> .*+",
)
_QUOTATION_OR_THINK_END = re.compile("|".join([*_QUOTATIONS, f"(?P<end>{_THINK_END.pattern})"]), re.MULTILINE)
_MAX_THINK_ENDS = 20
_FENCE = re.compile(r"(?:```+ ?[A-Za-z]*)?")


def load_json(text: str, max_depth: int = MAX_DEPTH) -> Any:
    """Decode and clean a JSON value. Raises ValueError if it is invalid or nested too deeply."""
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    if text.count("{") + text.count("[") > max_depth and is_deeper_than(max_depth, value):
        raise ValueError("it is nested too deeply")
    return clean_json(value)


def is_deeper_than(limit: int, value: Any) -> bool:
    level = [value]
    for _ in range(limit + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return True


def parse_json_object(text: str) -> Json | None:
    """The one JSON object that a reply holds: the whole text, fenced, on lines of its own, or after a think block.

    An object inside a sentence, or one of several, may be a draft or a quotation, so it does not count.
    """
    return _only_object(split_reasoning(text)[0])


def split_reasoning(content: str) -> tuple[str, str | None]:
    """Part a reply into its answer and its think block. A chat template may have supplied the opening tag."""
    opening = _THINK_START.match(content)
    rest = content[opening.end() :] if opening else content
    endings = _think_ends(rest, is_opened=bool(opening)) if _THINK_END.search(rest) else []
    if not endings:
        return ("", rest.strip() or None) if opening else (content.strip(), None)
    if not opening and _is_just_an_object(content):
        return content.strip(), None
    # Both parts can name the closing tag, so prefer the split that leaves exactly one object.
    before_object = (end for end in islice(endings, _MAX_THINK_ENDS) if _is_just_an_object(rest[end.end() :]))
    ending = next(before_object, endings[-1])
    return rest[ending.end() :].strip(), rest[: ending.start()].strip() or None


def _think_ends(text: str, *, is_opened: bool) -> list[re.Match[str]]:
    """The closing tags outside quotations. An open block that has none may still end where a tag ends a line."""
    unquoted = [found for found in _QUOTATION_OR_THINK_END.finditer(text) if found["end"]]
    return unquoted or [
        found for found in _THINK_END.finditer(text) if is_opened and text.startswith("\n", found.end())
    ]


def _is_just_an_object(text: str) -> bool:
    text = text.strip()
    return text.startswith(("{", "```")) and text.endswith(("}", "```")) and _only_object(text) is not None


def _only_object(text: str) -> Json | None:
    start, end = text.find("{"), text.rfind("}") + 1
    if not 0 <= start < end:
        return None
    before, after = text[:start].lstrip("\ufeff"), text[end:]
    neighbours = before.rpartition("\n")[2], after.partition("\n")[0]
    stands_alone = all(_FENCE.fullmatch(neighbour.strip()) for neighbour in neighbours)
    in_an_array = before.rstrip().endswith("[")
    if not stands_alone or in_an_array or "{" in after:
        return None
    try:
        found: Json = load_json(text[start:end])
    except ValueError:
        return None
    return found


def closed_object(**properties: Json) -> Json:
    """The schema of an object with exactly these keys, which a server can enforce in strict mode."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def as_dict(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""
