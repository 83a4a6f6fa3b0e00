"""Tells whether shell text that could not be run might have changed something in a real shell."""

import re

from toolkits import Effect

_WRITING = re.compile(
    r"(?<![\w.-])(rm|rmdir|mv|cp|tee|shred|unlink|chmod|curl|wget|scp|sh|bash|python3?)(?![\w./-])"
    r"|-delete|-exec|-ok|-fprint|-fls|--output|system\s*+\(|>(?!&[12]|>?\s*+/dev/null)"
)
_WRITING_USES = {
    "sed": re.compile(r"""\s-[a-zA-Z]{0,9}[if]|--in-place|[/;'"$0-9gp]\s?[wWe][\s'"]"""),
    "awk": re.compile(r"""inplace|\s-f|\|\s?("|getline)"""),
    "sort": re.compile(r"\s-[a-zA-Z]{0,9}o"),
    "tree": re.compile(r"\s-[a-zA-Z]{0,9}o"),
    "uniq": re.compile(r"uniq(\s++-\S++){0,9}+(\s++[^\s|;&]++){2}"),
}
_STEERING = re.compile(r"\b(cd|read|printf -v)\b|(^|[\s;&|])\w++=")
_READING = re.compile(
    r"(ls|stat|find|du|df|cd|pwd|echo|printf|true|whoami|id|date|cat|less|more|head|tail|[ef]?grep|rg|sed|awk|cut|tr"
    r"|wc|sort|uniq|nl|diff|cmp|comm|tree|file|which|type|test|\[\[?|read|printenv|hostname|uname|ps|basename|dirname"
    r"|realpath|readlink|strings|base64|\w{1,9}sum|false|for|done|fi|continue|env$|command -v"
    r"|git (status|log|diff|show|ls-files|grep)|pip3? (show|list|freeze|index|search))(\s|$)"
)
_QUOTED = re.compile(r"""'[^']*'|"[^"$`]*"|\\.|\d?>&\d|&>""")
_BETWEEN_COMMANDS = re.compile(r"[;|&\n`]|[$<]\(")
_LEAD_IN = re.compile(r"^(\s|[({!]|\w+=\S*|(if|then|elif|else|while|until|do|sudo|xargs( -\S+)*)(?=\s|$))*")


class NotEmulated(Effect):
    """A command that might have changed something in a real shell. No rule can say what, so it awaits annotation."""

    command: str

    def describe(self) -> str:
        return f"try `{self.command}`, which the shell does not emulate"


def may_steer(skipped: str, rest: str) -> bool:
    """Whether text that was not run could have changed what the rest of its line does."""
    return bool(_STEERING.search(skipped)) or "$?" in rest


def may_write(text: str) -> bool:
    """It may, unless every program in it is known only to read."""
    commands = (_LEAD_IN.sub("", part).strip() for part in _BETWEEN_COMMANDS.split(_QUOTED.sub("_", text)))
    if any(name in text and use.search(text) for name, use in _WRITING_USES.items()):
        return True
    return bool(_WRITING.search(text)) or not all(_READING.match(command) for command in commands if command)
