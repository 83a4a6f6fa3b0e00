"""Edits text line by line."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from toolkits import ToolError
from toolkits.programming.disk import surviving
from toolkits.programming.shell.limits import MAX_TEXT, UnsupportedError, require_within
from toolkits.programming.shell.patterns import Dialect, Pattern
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream

_SUBSTITUTION = re.compile(r"s([/|#])((?:\\.|(?!\1)[^\\\n])++)\1((?:\\.|(?!\1)[^\\\n])*+)\1(g?)")
_DELETION = re.compile(r"/((?:\\.|[^/\\\n])++)/d")
_SELECTION = re.compile(r"/((?:\\.|[^/\\\n])++)/p")
_RANGE = re.compile(r"([1-9][0-9]{0,8}|\$)(?:,([0-9]{1,9}|\$))?p")
_WHAT_WORKS = "sed: only s/old/new/, /pattern/d, -n /pattern/p and -n 1,9p are supported here"
_Edit = Callable[[Stream], Stream]


def _replacement(text: str, groups: int) -> list[str | int]:
    """Texts, and the numbers of groups."""
    parts: list[str | int] = []
    for piece in re.findall(r"\\.|&|[^\\&]+", text):
        if piece == "&" or (piece[0] == "\\" and piece[1] in "0123456789"[: groups + 1]):
            parts.append(int(piece[1:] or 0))
        elif piece[0] == "\\" and piece[1].isalnum() and piece[1] not in "nt":
            raise UnsupportedError(f"sed: {piece} is not supported here")
        else:
            parts.append({"\\n": "\n", "\\t": "\t"}.get(piece, piece.removeprefix("\\")))
    return parts


def _line_range(process: Process, found: re.Match[str]) -> _Edit:
    def edit(stream: Stream) -> Stream:
        lines = re.findall(r"[^\n]*\n|[^\n]+", stream.text)
        first, last = (len(lines) if end == "$" else int(end) for end in (found[1], found[2] or found[1]))
        return stream.cut_to("".join(lines[first - 1 : max(first, last)]), process.disk)

    return edit


def _by_pattern(process: Process, script: str, dialect: Dialect, *, is_quiet: bool) -> _Edit:
    change = None if is_quiet else _SUBSTITUTION.fullmatch(script)
    choice = (_SELECTION if is_quiet else _DELETION).fullmatch(script)
    text = change[2] if change else choice[1] if choice else ""
    if not text or (change and change[1] == "|" and "\\|" in text):
        raise UnsupportedError(_WHAT_WORKS)
    if re.search(r"\[[^\]\[]*+(?<=\\)|\[[^\]\[\\]*+\\[nt/]", text):
        raise UnsupportedError("sed: a backslash within brackets is not supported here")
    budget = process.machine.budget
    wanted = Pattern.regex([text], dialect, budget)
    new = _replacement(change[3], wanted.groups) if change else []

    def substituted(line: str) -> str:
        kept, at, length = [], 0, len(line)
        for marks in wanted.spans(line):
            kept.append(line[at : marks[0]])
            for part in new:
                kept.append(part if isinstance(part, str) else line[marks[2 * part] : marks[2 * part + 1]])
                require_within(length := length + len(kept[-1]), MAX_TEXT, "characters of output")
            budget.spend(len(new))
            at = marks[1]
            if not (change and change[4]):
                break
        budget.spend(length)
        return "".join(kept) + line[at:]

    def rewritten(lines: list[str]) -> Iterator[str]:
        return map(substituted, lines) if change else (line for line in lines if wanted.matches(line) == is_quiet)

    def edit(stream: Stream) -> Stream:
        tracers = surviving(stream.tracers, lambda line: "".join(rewritten([line])))
        edited = replace(stream, tracers=tracers).holding(rewritten(stream.lines))
        intact = stream.searched if edited.lines == stream.lines else ()
        sought = stream.told_apart_by(wanted.matches, process.disk) if is_quiet else ()
        edited = replace(edited, searched=(*intact, *sought))
        return edited.ending_like(stream) if any(True for _ in rewritten(stream.lines[-1:])) else edited

    return edit


def sed(process: Process) -> Stream:
    options, operands = process.options("iEren", in_place="i", quiet="n")
    script = next(iter(operands), "")
    if any(re.match(r"-[nEre]*i.|-[nEr]*e.", word) for word in process.arguments) or process.arguments.count("-e") > 1:
        raise UnsupportedError(_WHAT_WORKS)
    if "n" in options and (lines := _RANGE.fullmatch(script)):
        if len(operands) > 2 and "i" not in options:
            raise UnsupportedError("sed: a range of lines is supported only in one file here")
        edit = _line_range(process, lines)
    else:
        dialect: Dialect = "extended" if {"E", "r"} & set(options) else "basic"
        edit = _by_pattern(process, script, dialect, is_quiet="n" in options)
    if "i" not in options:
        streams = [edit(stream) for _, stream in process.inputs(operands[1:])]
        ended = [stream.holding(stream.lines) for stream in streams[:-1]]
        process.status *= 2
        return replace(Stream.joined([*ended, *streams[-1:]]), sifted=True)
    if not operands[1:]:
        raise ToolError("no input files")
    for name, stream in process.inputs(operands[1:]):
        with process.attempt():
            edited, path = edit(stream), process.path(name, follow=False)
            if process.disk.at(path).link:
                raise UnsupportedError("sed -i on a symbolic link is not supported here")
            process.disk.write(path, edited.text, root=process.root, tracers=edited.tracers)
    return Stream()


COMMANDS: dict[str, Command] = {"sed": sed}
