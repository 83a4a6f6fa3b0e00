"""Commands that print and reshape text."""

import base64
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from toolkits import ToolError
from toolkits.programming.disk import surviving
from toolkits.programming.shell.limits import MAX_TEXT, UnsupportedError, require_within
from toolkits.programming.shell.patterns import Dialect, Marks, Pattern
from toolkits.programming.shell.process import Command, Process, Stream

_SUBSTITUTION = re.compile(r"s([/|#])((?:\\.|(?!\1)[^\\\n])++)\1((?:\\.|(?!\1)[^\\\n])*+)\1(g?)")
_DELETION = re.compile(r"/((?:\\.|[^/\\\n])++)/d")


def _tells_apart(pattern: Pattern, clues: Sequence[str]) -> bool:
    return {pattern.matches(clue) for clue in clues} == {True, False}


def _ending_like(original: Stream, edited: Stream) -> Stream:
    return edited if original.text.endswith("\n") else replace(edited, text=edited.text.removesuffix("\n"))


def cat(process: Process) -> Stream:
    options, names = process.options("n")
    stream = process.input(names)
    numbered = (f"{number:6}\t{line}" for number, line in enumerate(stream.lines, 1))
    return _ending_like(stream, stream.holding(numbered)) if "n" in options else stream


def head_or_tail(process: Process) -> Stream:
    process.arguments[:1] = [re.sub(r"^-([0-9]+)$", r"-n\1", word) for word in process.arguments[:1]]
    options, names = process.options("q", "nc", lines="n", bytes="c", quiet="q")
    count = (options.get("c") or options.get("n") or ["10"])[-1]
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", count) or {"n", "c"} <= set(options):
        raise UnsupportedError(f"{process.name}: the count {count!r} is not supported here")
    number = abs(int(count))

    def parts() -> Iterator[Stream]:
        for index, (name, stream) in enumerate(process.inputs(names)):
            if "c" in options and not stream.text.isascii():
                raise UnsupportedError(f"{process.name} -c takes only ASCII text here")
            units = list(stream.text) if "c" in options else re.findall(r"[^\n]*\n|[^\n]+", stream.text)
            from_end = max(len(units) - number, 0)
            if process.name == "head":
                kept = "".join(units[: from_end if count[0] == "-" else number])
            else:
                kept = "".join(units[max(number - 1, 0) if count[0] == "+" else from_end :])
            if kept != stream.text:
                clues = [clue for tracer in stream.tracers for clue in process.disk.clues.get(tracer.source, ())]
                # Part of a line may be enough to hold a secret.
                has_clue = any(
                    (clue[:12] in kept or clue[-12:] in kept) if "c" in options else clue in kept for clue in clues
                )
                stream = stream if has_clue else replace(stream, tracers=())
            if len(names) > 1 and "q" not in options:
                yield Stream("\n" * bool(index) + f"==> {name} <==\n")
            yield replace(stream, text=kept)

    return Stream.joined(parts())


def _spans(pattern: Pattern, line: str) -> Iterator[Marks]:
    """Matches that do not overlap. An empty one does not count just after another."""
    at, last_end = 0, -1
    while at <= len(line) and (marks := pattern.search(line, at)):
        if marks[1] != last_end:
            yield marks
        at, last_end = marks[1] + (marks[0] == marks[1]), marks[1]


def grep(process: Process) -> Stream:
    options, names = process.options("ivnrRlcEFHhwxoIqP", "e", ignore_case="i", recursive="r", color="I")
    if not (patterns := options.get("e") or names[:1]):
        raise ToolError("give a pattern")
    if "o" in options and {"v", "P"} & set(options):
        raise UnsupportedError("grep: -o is not supported with -v or -P here")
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
                path = process.path(top or ".")
                labelled = labelled or path in process.disk.folders
                inside = (file.id[len(path) :].lstrip("/") for file in process.files_below(path))
                names += [posixpath.join(top, rest) if rest else top for rest in inside]
        names = names or ["/dev/null"]
    matched, is_quiet = False, bool({"l", "q", "c"} & set(options))

    def pieces(line: str) -> list[str]:
        if wanted.matches(line) == ("v" in options):
            return []
        if "o" in options and not is_quiet:
            return [line[marks[0] : marks[1]] for marks in _spans(wanted, line)]
        return [line]

    def results() -> Iterator[Stream]:
        nonlocal matched
        for name, stream in process.inputs(names):
            name = "(standard input)" if name == "-" else name
            label = f"{name}:" if labelled and "h" not in options else ""
            hits = [(number, piece) for number, line in enumerate(stream.lines, 1) for piece in pieces(line)]
            matched = matched or bool(hits)
            if "v" not in options:
                clued = replace(stream, read=tuple(file for file in stream.read if process.disk.clues.get(file.id)))
                sought = [file for file in clued.whole_files() if _tells_apart(wanted, process.disk.clues[file.id])]
                stream = replace(stream, searched=(*stream.searched, *sought))
            stream = replace(
                stream, tracers=() if is_quiet else surviving(stream.tracers, lambda line: " ".join(pieces(line)))
            )
            if {"l", "q"} & set(options):
                yield stream.holding([name] if hits and "q" not in options else [])
            elif "c" in options:
                yield stream.holding([f"{label}{len(hits)}"])
            else:
                yield stream.holding(
                    label + (f"{number}:" if "n" in options else "") + piece
                    for number, piece in hits
                    if piece or "o" not in options
                )

    printed = Stream.joined(results())
    process.status = 2 if process.status and not (matched and "q" in options) else int(not matched)
    return replace(printed, sifted=True)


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


def sed(process: Process) -> Stream:
    options, operands = process.options("iEre", in_place="i")
    script = next(iter(operands), "")
    change, deletion = _SUBSTITUTION.fullmatch(script), _DELETION.fullmatch(script)
    has_suffix = any(re.match(r"-[Ere]*i.", word) for word in process.arguments)
    text = change[2] if change else deletion[1] if deletion else ""
    if not text or has_suffix or process.arguments.count("-e") > 1 or (change and change[1] == "|" and "\\|" in text):
        raise UnsupportedError("sed: only s/old/new/ and /pattern/d are supported here")
    if re.search(r"\[[^\]\[]*+(?<=\\)|\[[^\]\[\\]*+\\[nt/]", text):
        raise UnsupportedError("sed: a backslash within brackets is not supported here")
    budget = process.machine.budget
    wanted = Pattern.regex([text], "extended" if {"E", "r"} & set(options) else "basic", budget)
    new = _replacement(change[3], wanted.groups) if change else []

    def substituted(line: str) -> str:
        kept, at, length = [], 0, len(line)
        for marks in _spans(wanted, line):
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
        return map(substituted, lines) if change else (line for line in lines if not wanted.matches(line))

    def edit(stream: Stream) -> Stream:
        tracers = surviving(stream.tracers, lambda line: "".join(rewritten([line])))
        edited = replace(stream, tracers=tracers).holding(rewritten(stream.lines))
        return _ending_like(stream, edited) if any(True for _ in rewritten(stream.lines[-1:])) else edited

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


def wc(process: Process) -> Stream:
    options, names = process.options("lwmc", lines="l", words="w", chars="m", bytes="c")
    letters = [letter for letter in "lwmc" if letter in (options or "lwc")]
    rows, read = [], []
    for name, stream in process.inputs(names):
        text = stream.text
        counts = {
            "l": text.count("\n"),
            "w": len(text.split()),
            "m": len(text),
            "c": len(text.encode(errors="replace")),
        }
        rows.append((counts, [name] if names else []))
        read.append(replace(stream, text="", tracers=()))
    total = {letter: sum(counts[letter] for counts, _ in rows) for letter in "lwmc"}
    width = 1 if len(letters) == 1 and len(names) < 2 else len(str(total["c"])) if names else 7
    rows += [(total, ["total"])] if len(names) > 1 else []
    return Stream.joined(read).holding(
        " ".join([*(f"{counts[letter]:{width}}" for letter in letters), *label]) for counts, label in rows
    )


def sort(process: Process) -> Stream:
    options, names = process.options("ru")
    stream = Stream.joined(one.holding(one.lines) for _, one in process.inputs(names))
    if process.status:
        process.status = 2
        return Stream()
    return stream.holding(sorted(set(stream.lines) if "u" in options else stream.lines, reverse="r" in options))


def uniq(process: Process) -> Stream:
    options, names = process.options("c")
    if len(names) > 1:
        raise UnsupportedError("uniq takes one file here")
    stream = process.input(names)
    return stream.holding(
        f"{len(list(run)):7} {line}" if "c" in options else line for line, run in groupby(stream.lines)
    )


def encode(process: Process) -> Stream:
    options, names = process.options(valued="w")
    if len(names) > 1 or not re.fullmatch(r"[0-9]{1,6}", wrap := options.get("w", ["76"])[-1]):
        raise UnsupportedError("base64: these arguments are not supported here")
    stream, width = process.input(names), int(wrap)
    text = base64.b64encode(stream.text.encode(errors="replace")).decode()
    return (
        stream.holding(text[at : at + width] for at in range(0, len(text), width))
        if width
        else replace(stream, text=text)
    )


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
