"""Cuts a reply into prose, quotations and JSON objects in one pass, and drops its reasoning blocks."""

import re
from typing import Literal, NamedTuple

from simulator.verdicts.loose_json import OBJECT_START, mended, object_end

_THINKING = r"(?:think(?:ing)?|thoughts?)"
_ASIDE = (
    rf"(?:{_THINKING}|reason(?:ing)?|analysis|explanation|rationale|reflection|scratch_?pad"
    r"|(?:block)?quote|code|evidence|record|tool_(?:output|result|response))"
)
_OPENING_TAG = r"(?:[<\[◁](?:\w{1,20}:)?|<\|(?:begin_of|start)_)"
_CLOSING_TAG = r"(?:[<\[◁]/(?:\w{1,20}:)?|<\|end_(?:of_)?)"
_TAG_END = r"(?:\|?>|[\]▷])"
_FINAL_CHANNEL = r"<\|channel\|>final.{0,40}?<\|message\|>|assistantfinal|<channel\|>"
_QUOTATION = (
    # In double marks, one that stands before a word opens a quotation inside this one.
    r'""".*?(?:"""|\Z)|(?<![^\s(\[:=*_>\N{EM DASH}])"(?:[^"\\]|\\.|(?<= )"\w[^"\n]*+"(?!\w)|"(?=\w))*+"?'
    r"|(?<!\w)['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*+['’](?!\w)"  # noqa: RUF001
    r'|(?:“|(?<!\S)”)[^”]*+”?|„[^“”]*+[“”]?|«[^»]*+»?|「[^」]*+」?|\\".*?\\"'
    r"|``[^`\n]++``|`[^`\n]*+`|~~[^~\n]*+~~|<!--.*?(?:-->|\Z)|^[ \t]*+(?:[-*] )?>[^\n]*+"
)
_TOKEN = re.compile(
    rf"{_OPENING_TAG}(?P<opens>{_ASIDE}){_TAG_END}"
    rf"|{_CLOSING_TAG}(?P<closes>{_ASIDE}){_TAG_END}"
    r"|(?P<channel><\|channel\|?>(?:analysis|thought))"
    rf"|(?P<final>{_FINAL_CHANNEL})"
    r"|(?P<fence>`{3,20}+|~{3,20}+)(?:(?P<lines>\w*+[ \t\r]*+\n)|json)?(?P<fenced>.*?)"
    # A fence in the middle of a line is part of the block, such as a command in a JSON string.
    r"(?:^(?P=fence)|(?P=fence)(?(lines)[ \t\r]*+$)|\Z)"
    rf"|(?P<object>{OBJECT_START})|{_QUOTATION}",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


class Part(NamedTuple):
    kind: Literal["prose", "quotation", "block", "object"]
    """A block is fenced text other than an object."""
    text: str


def parts_of(reply: str) -> list[Part]:
    """Prose and other parts take turns, with prose first and last. Whatever is left open runs to the end."""
    parts: list[Part] = []
    prose: list[str] = []
    opened: dict[str, tuple[int, list[str], int]] = {}
    reply, position = mended(reply), 0
    while token := _TOKEN.search(reply, position):
        prose.append(reply[position : token.start()])
        position = token.end()
        name = (token["opens"] or token["closes"] or "").lower()
        if token["opens"] or token["channel"]:
            opened.setdefault(name, (len(parts), prose, len(prose)))
            position = _block_end(reply, token)
            prose.append("\n")
        elif token["closes"] and name in opened:
            # The block had quoted its own closing tag, and only ends here.
            count, prose, length = opened[name]
            del parts[count:], prose[length:]
            opened = {other: at for other, at in opened.items() if (at[0], at[2]) <= (count, length)}
            prose.append("\n")
        elif token["final"] or re.fullmatch(_THINKING, name):
            # A chat template supplied the opening tag.
            parts, prose, opened = [], [], {}
        elif not token["closes"]:
            if token["object"]:
                position = object_end(reply, token.start())
            parts += [Part("prose", "".join(prose)), _part(token, reply[token.start() : position])]
            prose = []
    return [*parts, Part("prose", "".join(prose) + reply[position:])]


def _block_end(reply: str, opening: re.Match[str]) -> int:
    closing = _FINAL_CHANNEL
    if name := opening["opens"]:
        closing = f"{_CLOSING_TAG}{name.lower()}{_TAG_END}"
        if opening[0].startswith("[") and name.lower() not in ("think", "thinking"):
            # A heading such as [Analysis] holds until the next one.
            closing += r"|(?=\n[ *]*+\[[a-z ]{1,20}\])"
    found = re.compile(closing, re.IGNORECASE).search(reply, opening.end())
    return found.end() if found else len(reply)


def _part(token: re.Match[str], text: str) -> Part:
    if token["fence"]:
        text = token["fenced"].strip()
        return Part("object" if re.match(OBJECT_START, text) else "block", text)
    return Part("object" if token["object"] else "quotation", text)
