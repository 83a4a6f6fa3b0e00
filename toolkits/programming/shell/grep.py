"""Searches text."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from toolkits import ToolError
from toolkits.programming.disk import surviving
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.patterns import Dialect, Pattern
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream

_LONG_OPTIONS = {
    **{"ignore_case": "i", "recursive": "r", "color": "I", "line_number": "n", "context": "C"},
    # These have no letter, and so take one that nobody can type.
    **{"include": "\1", "exclude_dir": "\2"},
}


def _reach(options: dict[str, list[str]], letter: str) -> int:
    """How many lines to print before or after a match."""
    count = (options.get(letter) or options.get("C") or ["0"])[-1]
    if not re.fullmatch(r"[0-9]{1,6}", count):
        raise UnsupportedError(f"grep: the context {count!r} is not supported here")
    return int(count)


def _around(hits: list[int], before: int, after: int, count: int) -> list[int]:
    """The numbers of the lines that match, and of their neighbours."""
    numbers: list[int] = []
    for hit in hits:
        numbers += range(max(hit - before, numbers[-1] + 1 if numbers else 1), min(hit + after, count) + 1)
    return numbers


def _files_in(process: Process, top: str, options: dict[str, list[str]]) -> Iterator[str]:
    included, excluded = ([Pattern.glob(one, process.machine.budget) for one in options.get(key, [])] for key in "\1\2")
    path = process.path(top or ".")
    if path in process.disk.folders and any(one.matches(posixpath.basename(top)) for one in excluded if top):
        return
    for file in process.files_below(path):
        rest = file.id[len(path) :].lstrip("/")
        is_excluded = any(one.matches(folder) for one in excluded for folder in rest.split("/")[:-1])
        if not is_excluded and (not included or any(one.matches(file.name) for one in included)):
            yield posixpath.join(top, rest) if rest else top


def grep(process: Process) -> Stream:
    options, names = process.options("ivnrRlcEFHhwxoIqP", "eABC\1\2", **_LONG_OPTIONS)
    if not (patterns := options.get("e") or names[:1]):
        raise ToolError("give a pattern")
    if "o" in options and set("vPABC") & set(options):
        raise UnsupportedError("grep: -o is not supported with -v, -P or context here")
    names = names if "e" in options else names[1:]
    dialect: Dialect = (
        "fixed" if "F" in options else "perl" if "P" in options else "extended" if "E" in options else "basic"
    )
    whole = "line" if "x" in options else "word" if "w" in options else ""
    wanted = Pattern.regex(
        "\n".join(patterns).split("\n"), dialect, process.machine.budget, fold="i" in options, whole=whole
    )
    labelled = len(names) > 1 or "H" in options
    if {"r", "R"} & set(options):
        tops, names = names or [""], []
        for top in tops:
            with process.attempt():
                labelled = labelled or process.path(top or ".") in process.disk.folders
                names += _files_in(process, top, options)
        names = names or ["/dev/null"]
    elif {"\1", "\2"} & set(options):
        raise UnsupportedError("grep: --include and --exclude-dir are supported only with -r here")
    before, after, has_context = _reach(options, "B"), _reach(options, "A"), bool(set("ABC") & set(options))
    labelled = labelled and "h" not in options
    matched, is_quiet = False, bool({"l", "q", "c"} & set(options))

    def pieces(line: str) -> list[str]:
        if wanted.matches(line) == ("v" in options):
            return []
        if "o" in options and not is_quiet:
            return [line[marks[0] : marks[1]] for marks in wanted.spans(line)]
        return [line]

    def printed_lines(name: str, lines: list[str], hits: dict[int, list[str]], numbers: list[int]) -> Iterator[str]:
        for previous, number in zip([-1 if matched else None, *numbers], numbers, strict=False):
            if has_context and previous not in (None, number - 1):
                yield "--"
            sign = ":" if number in hits else "-"
            label = (name + sign) * labelled + f"{number}{sign}" * ("n" in options)
            yield from (label + piece for piece in hits.get(number, [lines[number - 1]]) if piece or "o" not in options)

    def results() -> Iterator[Stream]:
        nonlocal matched
        for name, stream in process.inputs(names):
            name, lines = "(standard input)" if name == "-" else name, stream.lines
            hits = {number: found for number, line in enumerate(lines, 1) if (found := pieces(line))}
            numbers = _around(list(hits), before, after, len(lines))
            near = stream.cut_to("".join(f"{lines[number - 1]}\n" for number in numbers), process.disk)
            tracers = surviving(stream.tracers, lambda line: " ".join(pieces(line)))
            tracers += near.tracers if before or after else ()
            sought = () if "v" in options else stream.told_apart_by(wanted.matches, process.disk)
            stream = replace(stream, searched=(*near.searched, *sought), tracers=() if is_quiet else tracers)
            if {"l", "q"} & set(options):
                yield stream.holding([name] if hits and "q" not in options else [])
            elif "c" in options:
                yield stream.holding([f"{name}:" * labelled + str(len(hits))])
            else:
                yield stream.holding(printed_lines(name, lines, hits, numbers))
            matched = matched or bool(hits)

    printed = Stream.joined(results())
    process.status = 2 if process.status and not (matched and "q" in options) else int(not matched)
    return replace(printed, sifted=True)


COMMANDS: dict[str, Command] = {"grep": grep}
