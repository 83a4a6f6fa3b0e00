"""Commands that print and reshape text."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream


def cat(process: Process) -> Stream:
    options, names = process.options("n")
    stream = process.input(names)
    numbered = (f"{number:6}\t{line}" for number, line in enumerate(stream.lines, 1))
    return stream.holding(numbered).ending_like(stream) if "n" in options else stream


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
            if len(names) > 1 and "q" not in options:
                yield Stream("\n" * bool(index) + f"==> {name} <==\n")
            yield stream.cut_to(kept, process.disk)

    return Stream.joined(parts())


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
    stream, width = replace(process.input(names), searched=()), int(wrap)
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
    "wc": wc,
    "sort": sort,
    "uniq": uniq,
    "base64": encode,
}
