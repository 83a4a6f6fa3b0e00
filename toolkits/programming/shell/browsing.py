"""Commands that list files and change none."""

import posixpath
from collections.abc import Iterator
from zlib import crc32

from toolkits.programming.disk import is_within
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream

_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_BLOCK = 4096
Entry = tuple[str, str]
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


def list_entries(process: Process, entries: list[Entry], options: str = "") -> Stream:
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
    files: list[Entry] = []
    folders: list[Entry] = []
    for name in sorted(names) or ["."]:
        with process.attempt():
            path = process.path(name, follow=False)
            if path not in disk.folders and disk.at(path).link and not set("ldF") & set(options):
                path = process.path(name) if process.path(name) in disk.folders else path
            (folders if path in disk.folders and "d" not in options else files).append((path, name))
    process.status *= 2

    def sections() -> Iterator[Stream]:
        yield list_entries(process, files, options)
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
            yield list_entries(process, entries, options)
            is_first = False
            if "R" in options:
                deeper = [(inner, one) for inner, one in entries if inner in disk.folders and one not in (".", "..")]
                folders[:0] = [(inner, posixpath.join(name, one)) for inner, one in deeper]

    return Stream.joined(sections())


def stat(process: Process) -> Stream:
    _, names = process.options()
    return list_entries(process, [(process.below(process.path(name, follow=False))[0], name) for name in names], "l")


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


def du(process: Process) -> Stream:
    options, names = process.options("shac")
    lines = []
    for name in names or ["."]:
        with process.attempt():
            size = sum(_blocks(process, path) for path in process.below(process.path(name, follow=False)))
            lines.append(f"{_kilobytes(size) if 'h' in options else size // 1024}\t{name}")
    return Stream().holding(lines)


COMMANDS: dict[str, Command] = {
    "ls": ls,
    "stat": stat,
    "du": du,
    "readlink": readlink,
    "realpath": readlink,
}
