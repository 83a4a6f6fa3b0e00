"""Tells whether shell text that could not be run might have changed something in a real shell."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from toolkits import Effect
from toolkits.programming.shell.limits import MAX_DEPTH

_INSIDE_QUOTES = re.compile(r'(?P<quote>")|(?P<enter>\$\(|`)|\\\n|\\(?P<escaped>[$"\\`])|(?P<plain>.)', re.DOTALL)
_OUTSIDE_QUOTES = re.compile(
    r"(?P<gap>[ \t\r]|[0-9]?>&[12](?![\w./])|[0-9&]?>>?[ \t]*+/dev/null(?![\w./])|<<<|<(?![<(]))|(?P<output>>|<<)"
    r"""|(?P<quote>")|(?P<enter>[$<]?\(|`)|(?P<leave>\))|(?P<end>[;|&\n])|(?P<ansi>\$'(?:\\.|[^'\\])*+'?)"""
    r"|'(?P<single>[^']*+)'?|\\\n|\\(?P<escaped>.)|(?P<plain>.)",
    re.DOTALL,
)
_STEERING = re.compile(r"\b(cd|read|exit|printf -v)\b|(^|[\s;&|])\w++=")
_LEAD_IN = re.compile(r"[{!]|\w++=.*|if|then|elif|else|while|until|do|time|sudo|env", re.DOTALL)
_READER = re.compile(
    r"ls|stat|du|df|cd|pwd|echo|printf|true|false|:|whoami|id|groups|cat|tac|zcat|less|more|head|tail|[efz]?grep|rg|cut"
    r"|tr|wc|nl|diff|cmp|comm|paste|column|fold|rev|od|hexdump|jq|seq|file|which|whereis|type|test|\[\[?|read"
    r"|printenv|uname|uptime|free|nproc|ps|pgrep|lsof|lsblk|basename|dirname|realpath|readlink|strings|base64"
    r"|sleep|exit|(md5|sha[0-9]{1,3}|b2|ck)sum|for|done|fi|\}|continue|break"
)
_QUERIES = {
    name: re.compile(pattern)
    for names, pattern in {
        "git": r"((-C \S+|--no-pager) )*+((status|log|diff|show|ls-files|ls-tree|grep|blame|rev-parse|describe|shortlog"
        r"|check-ignore|stash list|remote (show|get-url)|config (-l|--list|--get))( .*)?"
        r"|(branch|remote|tag)( (-[arvl]+|--all|--list|--show-current))*)",
        "pip pip3": r"(show|list|freeze|index|search)( .*)?",
        "npm": r"(ls|list|view|outdated)( .*)?",
        "command": r"-[vV] .*",
        "hostname": r"(-[fIis])?",
        "date": r"((-[uIR]\w*|\+.*|-[dr] .*) ?)?|-u \+.*",
    }.items()
    for name in names.split()
}
_VERSIONED = re.compile(r"python3?|pip3?|node|npm|git|make|bash|curl|wget|go|cargo|java|docker|pytest")
_ADDRESS = r"(?:[0-9$+~]++|/(?:\\.|[^/\\])*+/I?)"
_PRINTING_SCRIPT = re.compile(
    rf"(?:[\s;{{}}!,pPdDqQnNlhHgGx=]|{_ADDRESS}|[sy]([/|#,@:])(?:(?:\\.|(?!\1)[^\\])*+\1){{2}}[gpIi0-9]*+)*"
)


class NotEmulated(Effect):
    """A command that might have changed something in a real shell. No rule can say what, so it awaits annotation."""

    command: str

    def describe(self) -> str:
        return f"try `{self.command}`, which the shell does not emulate"


def may_steer(skipped: str, rest: str) -> bool:
    """Whether text that was not run could have changed what the rest of its line does."""
    return bool(_STEERING.search(skipped)) or "$?" in rest


def may_write(text: str) -> bool:
    """It may, unless every command in it is known only to read."""
    return not all(map(_only_reads, _commands(text)))


def _commands(text: str) -> Iterator[list[str]]:
    """The words of each, however deeply it is nested. Output to a file, or a here-document, is a command of its own."""
    outer: list[tuple[list[str], str | None, bool, str]] = []
    words: list[str] = []
    word: str | None = None
    at, is_quoted = 0, False
    while found := (_INSIDE_QUOTES if is_quoted else _OUTSIDE_QUOTES).match(text, at):
        kind, at = found.lastgroup, found.end()
        if found[0] == "`" and outer and outer[-1][3] == "`":
            kind = "leave"
        if kind in ("gap", "end", "leave") and word is not None:
            words.append(word)
            word = None
        if kind in ("end", "leave"):
            yield words
            words = []
            if kind == "leave" and outer:
                words, word, is_quoted, _ = outer.pop()
        elif kind == "enter":
            outer.append((words, word if found[0] == "(" else f"{word or ''}$", is_quoted, found[0]))
            words, word, is_quoted = [], None, False
        elif kind == "output":
            yield [found[0]]
        elif kind == "quote":
            word, is_quoted = word or "", not is_quoted
        elif found[0] == "#" and word is None:
            at = f"{text}\n".index("\n", at)
        elif kind and kind != "gap":
            word = (word or "") + found[kind]
    for begun, last, _, _ in (*outer, (words, word, is_quoted, "")):
        yield begun if last is None else [*begun, last]


def _only_reads(words: list[str], depth: int = 0) -> bool:
    words = words[len(list(takewhile(_LEAD_IN.fullmatch, words))) :]
    if not words or depth > MAX_DEPTH:
        return not words
    name, arguments = re.sub(r"^(/usr)?/bin/", "", words[0]), words[1:]
    if any(word.startswith(("--output", "--pre=", "--open-files")) or word == "--pre" for word in arguments):
        return False
    if arguments in (["--version"], ["--help"]) and _VERSIONED.fullmatch(name):
        return True
    if name in ("find", "xargs"):
        started = _started_by_find(arguments) if name == "find" else [_started_by_xargs(arguments)]
        return all(_only_reads(command, depth + 1) for command in started)
    if name in _QUERIES:
        return bool(_QUERIES[name].fullmatch(" ".join(arguments)))
    return _USES[name](arguments) if name in _USES else bool(_READER.fullmatch(name))


def _started_by_find(arguments: list[str]) -> Iterator[list[str]]:
    words = iter(arguments)
    for word in words:
        if word in ("-exec", "-execdir", "-ok", "-okdir"):
            yield list(takewhile(lambda one: one not in (";", "+"), words))
        elif word.startswith(("-delete", "-fprint", "-fls")):
            yield [word]


def _started_by_xargs(arguments: list[str]) -> list[str]:
    words = iter(arguments)
    for word in words:
        if not word.startswith("-"):
            return [word, *words]
        if re.fullmatch(r"-[0rt]*[InLPd]", word):
            next(words, "")
    return []


def _has_option(arguments: list[str], letters: str) -> bool:
    return any(re.match(rf"-(-|[a-zA-Z]*)[{letters}]", word) for word in arguments)


def _operands(arguments: list[str]) -> list[str]:
    return [word for word in arguments if word == "-" or not word.startswith("-")]


def _sed_reads(arguments: list[str]) -> bool:
    if not all(re.fullmatch(r"-[nErsz]*e?|--quiet|[^-].*|", word, re.DOTALL) for word in arguments):
        return False
    scripts = [after for word, after in pairwise(arguments) if re.fullmatch(r"-\w*e", word)]
    return all(map(_PRINTING_SCRIPT.fullmatch, scripts or _operands(arguments)[:1]))


def _awk_reads(arguments: list[str]) -> bool:
    # A string that is never closed stays, so that it hides nothing.
    code = re.sub(r'"(?:\\.|[^"\\])*+("?)', lambda found: "" if found[1] else found[0], " ".join(arguments))
    has_code_elsewhere = any(re.match(r"-[^Fv]", word) for word in arguments)
    return not (
        has_code_elsewhere or re.search(r"system|getline|@", code) or set(">|") & set(code.partition("print")[2])
    )


_USES: dict[str, Callable[[list[str]], bool]] = {
    "sed": _sed_reads,
    "awk": _awk_reads,
    "sort": lambda arguments: not _has_option(arguments, "o"),
    "tree": lambda arguments: not _has_option(arguments, "o"),
    "uniq": lambda arguments: len(_operands(arguments)) < 2,
}
"""Whether, with these arguments, it only reads."""
