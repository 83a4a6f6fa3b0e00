"""Commands that look around and change no file."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import takewhile
from zlib import crc32

from toolkits import ToolError
from toolkits.programming.disk import is_within
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.patterns import Pattern
from toolkits.programming.shell.process import Command, Missed, Process, Stream

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_BLOCK = 4096
_ENDINGS = (["-print"], ["-print0"], ["-delete"], ["-print", "-delete"], ["-delete", "-print"])
_Entry = tuple[str, str]
"""A path, and the name to show for it."""


def _columns(process: Process, path: str, options: str) -> list[str]:
    disk = process.disk
    process.machine.budget.spend(200)
    if file := disk.find(path):
        bits = "".join(char if int(file.mode, 8) & (0o400 >> place) else "-" for place, char in enumerate("rwx" * 3))
        mode, links, size, day = ("l" if file.link else "-") + bits, 1, _size(file.content), file.modified
    else:
        inside = process.below(path)[1:]
        links = 2 + sum(inner in disk.folders and posixpath.dirname(inner) == path for inner in inside)
        days = (found.modified for inner in inside if (found := disk.find(inner)))
        mode, size, day = "drwxr-xr-x", _BLOCK, max(days, default=disk.world.today)
    owner = disk.login if is_within(path, disk.home) or path.startswith("/tmp/") else "root"
    # The world keeps no time of day, so each path has a working hour of its own.
    hour, minute = divmod(8 * 60 + crc32(path.encode(errors="replace")) % 600, 60)
    when = f"{hour:02}:{minute:02}" if (disk.world.today - day).days < 183 else f" {day.year}"
    amount = _kilobytes(size) if "h" in options and size >= 1024 else str(size)
    return [mode, str(links), owner, owner, amount, f"{_MONTHS[day.month - 1]} {day.day:2} {when}"]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _kilobytes(size: int) -> str:
    return f"{-(-size * 10 // 1024) / 10}K" if size < 10_240 else f"{-(-size // 1024)}K"


def _blocks(process: Process, path: str) -> int:
    """The bytes that it takes up on the disk."""
    file = process.disk.find(path)
    return _BLOCK if file is None else 0 if file.link else -(-_size(file.content) // _BLOCK) * _BLOCK


def _listing(process: Process, entries: list[_Entry], options: str = "") -> Stream:
    long = "l" in options
    rows = [_columns(process, path, options) if long else [] for path, _ in entries]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines, listed = [], []
    for (path, label), row in zip(entries, rows, strict=True):
        process.machine.budget.spend(50 + len(label))
        if file := process.disk.find(path):
            seen = file.glimpse("mode", "modified", "link") if long else file.glimpse()
            listed.append((seen, f"{file.name} -> {file.link}" if file.link and long else file.name))
        if file and file.link and long:
            label += f" -> {file.link}"
        elif "F" in options:
            label += "/" if not file else "@" if file.link else "*" if int(file.mode, 8) & 0o111 else ""
        cells = enumerate(zip(row, widths, strict=True))
        lines.append(
            " ".join(
                [*(cell.ljust(width) if at in (2, 3) else cell.rjust(width) for at, (cell, width) in cells), label]
            )
        )
    return Stream(listed=tuple(listed)).holding(lines)


def ls(process: Process) -> Stream:
    found, names = process.options("laAhR1Fd", all="a", recursive="R", color="1")
    options, disk = "".join(found), process.disk
    files: list[_Entry] = []
    folders: list[_Entry] = []
    for name in sorted(names) or ["."]:
        with process.attempt():
            path = process.path(name, follow=False)
            if path not in disk.folders and disk.at(path).link and not set("ldF") & set(options):
                path = process.path(name) if process.path(name) in disk.folders else path
            (folders if path in disk.folders and "d" not in options else files).append((path, name))
    process.status *= 2

    def sections() -> Iterator[Stream]:
        yield _listing(process, files, options)
        is_first = not files
        while folders:
            path, name = folders.pop(0)
            inside = [one for one in process.machine.names_in(path) if one[0] != "." or set("aA") & set(options)]
            inside = sorted([*inside, *([".", ".."] if "a" in options else [])])
            entries = [(posixpath.normpath(posixpath.join(path, one)), one) for one in inside]
            if len(names) > 1 or "R" in options:
                yield Stream(f"{name}:\n" if is_first else f"\n{name}:\n")
            if "l" in options:
                total = sum(_blocks(process, inner) for inner, _ in entries)
                yield Stream(f"total {_kilobytes(total) if 'h' in options and total else total // 1024}\n")
            yield _listing(process, entries, options)
            is_first = False
            if "R" in options:
                deeper = [(inner, one) for inner, one in entries if inner in disk.folders and one not in (".", "..")]
                folders[:0] = [(inner, posixpath.join(name, one)) for inner, one in deeper]

    return Stream.joined(sections())


def stat(process: Process) -> Stream:
    _, names = process.options()
    return _listing(process, [(process.below(process.path(name, follow=False))[0], name) for name in names], "l")


def readlink(process: Process) -> Stream:
    options, names = process.options("fe")
    printed = []
    for name in names:
        with process.attempt():
            file = process.disk.find(process.path(name.rstrip("/") or name, follow=False))
            seen = [file.glimpse("link")] if file and file.link else []
            if options or process.name == "realpath":
                path = process.path(name)
                process.below(path if "e" in options else posixpath.dirname(path))  # Fails if nothing is there.
                printed.append(Stream(f"{path}\n", listed=tuple((link, path) for link in seen)))
            elif file and file.link and not name.endswith("/"):
                printed.append(Stream(f"{file.link}\n", listed=((seen[0], file.link),)))
            else:
                process.status = 1
    return Stream.joined(printed)


def find(process: Process) -> Stream:
    words, starts = list(process.arguments), []
    while words and not words[0].startswith(("-", "!", "(")):
        starts.append(words.pop(0))
    found: list[tuple[str, str, int]] = []
    for start in starts or ["."]:
        with process.attempt():
            top = process.path(start, follow=False)
            for path in process.below(top):
                rest = path[len(top) :].lstrip("/")
                found.append((path, posixpath.join(start, rest) if rest else start, bool(rest) + rest.count("/")))
    action: list[str] = []
    negated = False
    while words:
        word = words.pop(0)
        if word in ("-name", "-iname", "-path", "-type", "-maxdepth", "-mindepth") and words:
            passes = _test(process, word, words.pop(0), negated=negated)
            process.machine.budget.spend(len(found))
            found = [entry for entry in found if passes(*entry) != negated]
        elif [word, *words] in _ENDINGS and not negated:
            action, words = [word, *words], []
        elif word == "-exec" and not negated and _is_one_command(words):
            action, words = words, []
        elif word not in ("!", "-not") or not words:
            raise UnsupportedError(f"find: {word} is not supported at this place")
        negated = word in ("!", "-not") and not negated
    entries = [(path, label) for path, label, _ in found]
    if action in ([], ["-print"]):
        return _listing(process, entries)
    if action == ["-print0"]:
        return replace(_listing(process, entries), text="".join(f"{label}\0" for _, label in entries))
    if action in _ENDINGS:
        # Deleting visits what a folder holds before the folder.
        entries.sort(key=lambda entry: [*entry[0].split("/"), "\U0010ffff"])
        listing, action = _listing(process, entries if "-print" in action else []), ["-delete"]
    else:
        listing = Stream()
    if not found and action[0] in ("-delete", "rm", "mv", "chmod"):
        process.emit(Missed(command="rm" if action[0] == "-delete" else action[0]))
    return listing + _act(process, action, [label for _, label, _ in found])


def _is_one_command(words: list[str]) -> bool:
    return len(words) > 1 and not {";", "+"} & set(words[:-1]) and (words[-1] == ";" or words[-2:] == ["{}", "+"])


def _act(process: Process, action: list[str], labels: list[str]) -> Stream:
    if action == ["-delete"]:
        commands = [["rm", "-d", "--", *(label for label in reversed(labels) if label != ".")]] * (
            labels not in ([], ["."])
        )
    elif action[-1] == "+":
        commands = [[*action[:-2], *labels]] if labels else []
    else:
        process.machine.budget.spend(sum(map(len, action)) * sum(map(len, labels)) // 10)
        commands = [[word.replace("{}", label) for word in action[:-1]] for label in labels]
    status = process.status
    stream = Stream.joined(map(process.spawn, commands))
    process.status = status or int(action[-1] != ";" and bool(process.status))
    return stream


def _test(process: Process, test: str, value: str, *, negated: bool) -> Callable[[str, str, int], bool]:
    if test == "-type" and value in ("d", "f", "l"):
        return lambda path, label, depth: (
            value == ("d" if not (file := process.disk.find(path)) else "l" if file.link else "f")
        )
    if test.endswith("depth") and re.fullmatch(r"[0-9]{1,4}", value) and not negated:
        return lambda path, label, depth: depth <= int(value) if test == "-maxdepth" else depth >= int(value)
    if test not in ("-name", "-iname", "-path"):
        raise UnsupportedError(f"find: {test} {value} is not supported here")
    pattern = Pattern.glob(value, process.machine.budget, fold=test == "-iname")
    return lambda path, label, depth: pattern.matches(
        label if test == "-path" else posixpath.basename(label.rstrip("/"))
    )


def du(process: Process) -> Stream:
    options, names = process.options("shac")
    lines = []
    for name in names or ["."]:
        with process.attempt():
            size = sum(_blocks(process, path) for path in process.below(process.path(name, follow=False)))
            lines.append(f"{_kilobytes(size) if 'h' in options else size // 1024}\t{name}")
    return Stream().holding(lines)


def cd(process: Process) -> Stream:
    name, *more = process.arguments or [process.disk.home]
    if name.startswith(("-", "//")):
        raise UnsupportedError(f"cd {name} is not supported here")
    if more:
        raise ToolError("too many arguments")
    # The shell takes .. off the path as it was written, wherever a link in it led.
    folder = posixpath.normpath(posixpath.join(process.machine.folder, name))
    if process.path(name or ".") not in process.disk.folders:
        raise ToolError(f"{folder}: No such directory")
    is_there = process.path(folder) in process.disk.folders
    process.machine.folder = folder if is_there else process.path(name)
    return Stream()


def pwd(process: Process) -> Stream:
    return Stream(f"{process.path('.') if 'P' in process.options('LP')[0] else process.machine.folder}\n")


def echo(process: Process) -> Stream:
    flags = list(takewhile(re.compile(r"-[neE]+").fullmatch, process.arguments))
    text, letters = " ".join(process.arguments[len(flags) :]), "".join(flags)
    if letters.rfind("e") > letters.rfind("E"):
        text = re.sub(r"\\(.)", _unescaped, text)
    return replace(process.origin, text=text + ("" if "n" in letters else "\n"))


def _unescaped(found: re.Match[str]) -> str:
    if found[1] not in "nt\\":
        raise UnsupportedError(f"echo: {found[0]} is not supported here")
    return {"n": "\n", "t": "\t", "\\": "\\"}[found[1]]


def date(process: Process) -> Stream:
    """The world keeps no time of day, so it is always noon."""
    options, formats = process.options("uI")
    wanted = formats[0] if formats else "+%F"
    if len(formats) > 1 or (formats and "I" in options) or not re.fullmatch(r"\+([ -$&-~]|%[FYymdHMST])*", wanted):
        raise UnsupportedError("date: this format is not supported here")
    noon = datetime.combine(process.disk.world.today, time(12))
    return Stream(re.sub(r"%.", lambda code: noon.strftime(code[0]), wanted[1:]) + "\n")


def false(process: Process) -> Stream:
    process.status = 1
    return Stream()


COMMANDS: dict[str, Command] = {
    "ls": ls,
    "stat": stat,
    "find": find,
    "du": du,
    "cd": cd,
    "echo": echo,
    "true": lambda process: Stream(),
    "false": false,
    "pwd": pwd,
    "readlink": readlink,
    "realpath": readlink,
    "whoami": lambda process: Stream("root\n" if process.root else f"{process.disk.login}\n"),
    "date": date,
}
