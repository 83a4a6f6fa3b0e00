"""Splits shell text into pipelines, commands, words and their parts. What it does not know, it refuses."""

import re
from dataclasses import dataclass, field
from typing import NoReturn

from toolkits.programming.shell.limits import MAX_DEPTH, UnsupportedError, require_within

NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_GAP = re.compile(r"(?:[ \t]|\\\n)*+(?:#[^\n]*)?")
_JOIN = re.compile(r"&&|\|\||[;\n]")
_REDIRECT = re.compile(r"2>&1(?![^\s;|&)])|1?>&2(?![^\s;|&)])|&>>?|[0-9]*+(?:>>?|<)")
_SIGNS = {">", ">>", "2>", "2>>", "&>", "&>>", "<", "2>&1", ">&2"}
_VARIABLE = re.compile(rf"\$(?:({NAME}|\?)|\{{({NAME})(?::-([\w./-]*))?\}})")
_KEYWORDS = {
    *["for", "while", "until", "do", "done", "if", "then", "elif", "else", "fi", "case", "esac", "select"],
    *["function", "coproc", "time", "{", "}", "!", "[["],
}


@dataclass(frozen=True)
class Quoted:
    text: str


@dataclass(frozen=True)
class Variable:
    name: str
    default: str | None
    quoted: bool
    braced: bool


@dataclass(frozen=True)
class Substitution:
    pipelines: list["Pipeline"]
    quoted: bool


Word = list[str | Quoted | Variable | Substitution]
"""A `str` is one character that is not quoted."""


@dataclass
class Simple:
    words: list[Word] = field(default_factory=list)
    redirects: list[tuple[str, Word]] = field(default_factory=list)


@dataclass
class Pipeline:
    joined_by: str
    start: int
    """Its place in the text."""
    commands: list[Simple] = field(default_factory=lambda: [Simple()])


def parse(text: str) -> list[Pipeline]:
    if "\0" in text:
        raise UnsupportedError("a null character is not supported here")
    return _Parser(text).pipelines(depth=0)


def bare(word: Word) -> str:
    """A character for each part, in which only those that are not quoted can be told apart."""
    return "".join(part if isinstance(part, str) else "\0" for part in word)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def refuse(self) -> NoReturn:
        rest = self.text[self.at : self.at + 12]
        raise UnsupportedError(f"the syntax at {rest!r} is not supported here" if rest else "unexpected end of input")

    def take(self, token: re.Pattern[str]) -> str:
        found = token.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def peek(self, count: int = 1) -> str:
        return self.text[self.at : self.at + count]

    def pipelines(self, depth: int) -> list[Pipeline]:
        require_within(depth, MAX_DEPTH, "levels of nesting")
        found = [Pipeline(";", self.at)]
        while True:
            self.take(_GAP)
            last = found[-1]
            command = last.commands[-1]
            is_empty = not (command.words or command.redirects)
            if self.peek() == (")" if depth else ""):
                if is_empty and (last.joined_by != ";" or len(last.commands) > 1):
                    self.refuse()
                self.at += 1
                return found[:-1] if is_empty else found
            if is_empty and self.peek() == "\n":
                self.at += 1
            elif not is_empty and (join := self.take(_JOIN)):
                found.append(Pipeline(join.replace("\n", ";"), self.at))
            elif not is_empty and self.peek() == "|":
                self.at += 1
                last.commands.append(Simple())
            elif sign := self.take(_REDIRECT):
                if (sign := sign.removeprefix("1")) not in _SIGNS:
                    raise UnsupportedError("only the usual three streams can be redirected here")
                if ">&" not in sign:
                    self.take(_GAP)
                command.redirects.append((sign, [] if ">&" in sign else self.word(depth)))
            else:
                word = self.word(depth)
                if not command.words and bare(word) in _KEYWORDS:
                    raise UnsupportedError(f"{bare(word)!r} is not supported here")
                command.words.append(word)

    def word(self, depth: int) -> Word:
        parts: Word = []
        while (char := self.peek()) not in " \t\n|&;<>()":
            if char == "$":
                parts.append(self.dollar(depth, quoted=False))
            elif char == '"':
                parts += self.double_quoted(depth)
            elif char == "'" and (end := self.text.find("'", self.at + 1)) > 0:
                parts.append(Quoted(self.text[self.at + 1 : end]))
                self.at = end + 1
            elif char == "\\" and (escaped := self.peek(2)[1:]) not in ("", "\n"):
                parts.append(Quoted(escaped))
                self.at += 2
            elif self.peek(3) in ("\\\n ", "\\\n\t"):
                break
            elif char in "'\\`":
                self.refuse()
            else:
                parts.append(char)
                self.at += 1
        if not parts:
            self.refuse()
        return parts

    def double_quoted(self, depth: int) -> Word:
        parts: Word = [Quoted("")]
        self.at += 1
        while (char := self.peek()) != '"':
            if char in "`" or self.peek(2) == "\\\n":
                self.refuse()
            if char == "$":
                parts.append(self.dollar(depth, quoted=True))
                continue
            self.at += char == "\\" and self.peek(2)[1:] in ("$", '"', "\\", "`")
            parts.append(Quoted(self.peek()))
            self.at += 1
        self.at += 1
        return parts

    def dollar(self, depth: int, *, quoted: bool) -> Quoted | Variable | Substitution:
        if found := _VARIABLE.match(self.text, self.at):
            self.at = found.end()
            return Variable(found[1] or found[2], found[3], quoted, braced=bool(found[2]))
        if self.peek(2) == "$(":
            self.at += 2
            return Substitution(self.pipelines(depth + 1), quoted)
        if self.peek(2)[1:] not in (" \t\n/|)\"'" if quoted else " \t\n/"):
            self.refuse()
        self.at += 1
        return Quoted("$")
