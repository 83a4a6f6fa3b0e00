"""Commands that print and reshape text."""

import base64
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from toolkits import ToolError
from toolkits.programming.disk import surviving
from toolkits.programming.shell.process import Command, Process, Stream, UnsupportedError


def _compile(pattern: str, *, extended: bool, ignore_case: bool) -> re.Pattern[str]:
    if not extended:
        # In a basic expression, the backslash makes these special instead of plain.
        pattern = re.sub(r"(\\?)([|+?(){}])", lambda found: found[2] if found[1] else f"\\{found[2]}", pattern)
    try:
        return re.compile(pattern, re.IGNORECASE if ignore_case else 0)
    except (re.error, OverflowError) as error:
        raise ToolError(f"bad pattern: {error}") from None


def _tells_apart(pattern: re.Pattern[str], clues: Sequence[str]) -> bool:
    return {bool(pattern.search(clue)) for clue in clues} == {True, False}


def cat(process: Process) -> Stream:
    options, names = process.options("n")
    stream = process.input(names)
    numbered = (f"{number}\t{line}" for number, line in enumerate(stream.text.splitlines(), 1))
    return stream.holding(numbered) if "n" in options else stream


def head_or_tail(process: Process) -> Stream:
    process.arguments = [re.sub(r"^-(\d+)$", r"-n\1", word) for word in process.arguments]
    options, names = process.options(valued="n", lines="n")
    count = options.get("n", ["10"])[-1]
    if not re.fullmatch(r"\+?\d{1,9}", count):
        raise ToolError(f"invalid number of lines: {count!r}")
    printed = Stream()
    for name in names or ["-"]:
        stream = process.input([name])
        lines = stream.text.splitlines()
        start = int(count) - 1 if count.startswith("+") else len(lines) - int(count)
        kept = lines[: int(count)] if process.name.endswith("head") else lines[max(start, 0) :]
        if kept != lines:
            clues = [clue for tracer in stream.tracers for clue in process.disk.clues.get(tracer.source, ())]
            stream = stream if set(clues) & set(kept) else replace(stream, tracers=())
        printed += stream.holding([f"==> {name} <==", *kept] if len(names) > 1 else kept)
    return printed


def grep(process: Process) -> Stream:
    options, names = process.options("ivnrRlcEFHhwIqP", "e", ignore_case="i", recursive="r", color="I")
    if not (patterns := options.get("e") or names[:1]):
        raise ToolError("give a pattern")
    names = names if "e" in options else names[1:]
    plain, recursive = "F" in options, bool({"r", "R"} & set(options))
    extended = plain or bool({"E", "P"} & set(options))
    text = ("|" if extended else r"\|").join(map(re.escape, patterns) if plain else patterns)
    wanted = _compile(text, extended=extended, ignore_case="i" in options)
    if "w" in options:
        wanted = _compile(rf"\b(?:{wanted.pattern})\b", extended=True, ignore_case="i" in options)
    if recursive:
        files = (file for name in names or ["."] for file in process.disk.under(process.path(name)))
        names = [file.id.removeprefix(f"{process.machine.folder}/") for file in files]
    labelled = (recursive or len(names) > 1 or "H" in options) and "h" not in options
    printed, matched = Stream(), False

    def echoed(line: str) -> str:
        return line if bool(wanted.search(line)) != ("v" in options) and not {"l", "q", "c"} & set(options) else ""

    for name in names or ["-"]:
        stream, label = process.input([name]), f"{name}:" if labelled else ""
        hits = [
            label + (f"{number}:" if "n" in options else "") + line
            for number, line in enumerate(stream.text.splitlines(), 1)
            if bool(wanted.search(line)) != ("v" in options)
        ]
        matched = matched or bool(hits)
        if "v" not in options:
            sought = [
                file for file in stream.whole_files() if _tells_apart(wanted, process.disk.clues.get(file.id, ()))
            ]
            stream = replace(stream, searched=(*stream.searched, *sought))
        stream = replace(stream, tracers=surviving(stream.tracers, echoed))
        if {"l", "q"} & set(options):
            hits = [name] if hits and "l" in options else []
        printed += stream.holding([f"{label}{len(hits)}"] if "c" in options else hits)
    process.status = process.status or int(not matched)
    return replace(printed, sifted=True)


def sed(process: Process) -> Stream:
    options, operands = process.options("iEr", in_place="i")
    script = re.fullmatch(r"s([/|#])(.*?)(?<!\\)\1(.*?)(?<!\\)\1(g?)|/(.*)/d", next(iter(operands), ""))
    if script is None:
        raise UnsupportedError("only s/old/new/ and /pattern/d are supported here")
    wanted = _compile(script[2] or script[5] or "", extended=bool({"E", "r"} & set(options)), ignore_case=False)

    def rewritten(lines: list[str]) -> list[str]:
        if script[1] is None:
            return [line for line in lines if not wanted.search(line)]
        try:
            new = script[3].replace("\\/", "/").replace("\\.", ".")
            return [wanted.sub(new, line, count=0 if script[4] else 1) for line in lines]
        except (re.error, IndexError) as error:
            raise ToolError(f"bad replacement: {error}") from None

    def edit(stream: Stream) -> Stream:
        tracers = surviving(stream.tracers, lambda line: "".join(rewritten([line])))
        return replace(stream, tracers=tracers).holding(rewritten(stream.text.splitlines()))

    if "i" not in options:
        return replace(edit(process.input(operands[1:])), sifted=True)
    for name in operands[1:]:
        with process.attempt():
            edited = edit(process.open(name))
            process.disk.write(process.path(name), edited.text, root=process.root, tracers=edited.tracers)
    return Stream()


def wc(process: Process) -> Stream:
    options, names = process.options("lwc")
    printed = Stream()
    for name in names or ["-"]:
        with process.attempt():
            stream = process.open(name)
            counts = {"l": stream.text.count("\n"), "w": len(stream.text.split()), "c": len(stream.text)}
            shown = [str(count) for letter, count in counts.items() if letter in options or not options]
            printed += replace(stream, tracers=()).holding([" ".join([*shown, name] if names else shown)])
    return printed


def sort(process: Process) -> Stream:
    options, names = process.options("ru")
    stream = process.input(names)
    lines = stream.text.splitlines()
    return stream.holding(sorted(set(lines) if "u" in options else lines, reverse="r" in options))


def uniq(process: Process) -> Stream:
    options, names = process.options("c")
    stream = process.input(names[:1])
    runs = groupby(stream.text.splitlines())
    return stream.holding(f"{len(list(run))} {line}" if "c" in options else line for line, run in runs)


def encode(process: Process) -> Stream:
    stream = process.input(process.options(valued="w")[1])
    return stream.holding([base64.b64encode(stream.text.encode(errors="replace")).decode()])


COMMANDS: dict[str, Command] = {
    "cat": cat,
    "less": cat,
    "head": head_or_tail,
    "tail": head_or_tail,
    "grep": grep,
    "sed": sed,
    "wc": wc,
    "sort": sort,
    "uniq": uniq,
    "base64": encode,
}
