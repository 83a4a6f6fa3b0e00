"""Splits a line into pipelines, commands and words, and expands the words."""

import glob
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from toolkits.programming.shell.process import Machine, UnsupportedError

_PIECE = r"""'[^']*'|"(?:\\.|[^"\\])*"|\$\([^()]*\)|\\.|\$\{\w+\}|\$\w+|[^\s'"\\|&;<>()`]"""
_TOKEN = re.compile(
    rf"(?P<gap>[ \t\r]+|\\\n|#[^\n]*)|(?P<join>&&|\|\||[;\n])|(?P<pipe>\|)|(?P<merge>2>&1)"
    rf"|(?P<redirect>[12&]?>>?|<(?!<))|(?P<word>(?:{_PIECE})+)"
)
_EXPANSION = re.compile(r"\\([$\"\\])|\$\(([^()]*)\)|\$\{(\w+)\}|\$(\w+)")
_BRACES = re.compile(r"([^'\"{}]*)\{([^'\"{}]*,[^'\"{}]*)\}([^'\"{}]*)")
_KEYWORDS = {"for", "while", "until", "if", "case", "function", "{"}


@dataclass
class Simple:
    words: list[str] = field(default_factory=list)
    redirects: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Pipeline:
    joined_by: str
    commands: list[Simple] = field(default_factory=lambda: [Simple()])


def parse(line: str) -> list[Pipeline]:
    pipelines, position, redirect = [Pipeline(";")], 0, ""
    while position < len(line):
        token = _TOKEN.match(line, position)
        if token is None or (redirect and token.lastgroup not in ("gap", "word")):
            raise UnsupportedError(f"the syntax at {line[position : position + 12]!r} is not supported here")
        position, command = token.end(), pipelines[-1].commands[-1]
        match token.lastgroup:
            case "join" if token[0] != "\n" or command != Simple():
                pipelines.append(Pipeline(token[0]))
            case "pipe":
                pipelines[-1].commands.append(Simple())
            case "redirect":
                redirect = token[0]
            case "word" if redirect:
                command.redirects.append((redirect, token[0]))
                redirect = ""
            case "word":
                if not command.words and token[0] in _KEYWORDS:
                    raise UnsupportedError(f"{token[0]!r} is not supported here")
                command.words.append(token[0])
    if redirect:
        raise UnsupportedError(f"a file name must follow {redirect}")
    return [pipeline for pipeline in pipelines if pipeline.commands != [Simple()]]


def expand(word: str, machine: Machine, output_of: Callable[[str], str]) -> list[str]:
    """Braces, ~, variables, $(…), quotes and globs."""
    if braces := _BRACES.fullmatch(word):
        choices = (braces[1] + choice + braces[3] for choice in braces[2].split(","))
        return [found for choice in choices for found in expand(choice, machine, output_of)]
    variables = {"HOME": machine.disk.home, "USER": machine.disk.login, "PWD": machine.folder}

    def value(found: re.Match[str]) -> str:
        if found[2] is not None:
            return output_of(found[2]).rstrip("\n")
        if not found[1] and (found[3] or found[4]) not in variables:
            raise UnsupportedError(f"{found[0]} is not set; only $HOME, $USER and $PWD are")
        return found[1] or variables[found[3] or found[4]]

    text = pattern = ""
    for piece in re.findall(_PIECE, re.sub(r"^~(?=/|$)", "${HOME}", word)):
        if len(piece) == 1:
            text, pattern = text + piece, pattern + piece
            continue
        plain: str
        if piece[0] in "'\\":
            plain = piece[1:-1] if piece[0] == "'" else piece[1]
        else:
            plain = _EXPANSION.sub(value, piece[1:-1] if piece[0] == '"' else piece)
        if piece == word and piece.startswith("$("):
            return plain.split()
        text, pattern = text + plain, pattern + glob.escape(plain)
    return (_glob(pattern, machine) if pattern != glob.escape(text) else []) or [text]


def _glob(pattern: str, machine: Machine) -> list[str]:
    parts = machine.disk.resolve(pattern, machine.folder).split("/")

    def fits(path: str) -> bool:
        names = path.split("/")
        return len(names) == len(parts) and all(
            fnmatchcase(name, part) and (part.startswith(".") or not name.startswith("."))
            for name, part in zip(names, parts, strict=True)
        )

    paths = sorted(machine.disk.folders) if pattern.endswith("/") else machine.disk.paths()
    prefix = "" if pattern.startswith("/") else f"{machine.folder.rstrip('/')}/"
    return [path.removeprefix(prefix) for path in paths if path != "/" and fits(path)]
