"""Commands that make, move and destroy files, or change who may use them."""

import posixpath
import re

from toolkits import Changed, ToolError
from toolkits.programming.disk import is_within
from toolkits.programming.shell.process import Command, Missed, Process, Stream


def save(process: Process, name: str, stream: Stream, *, append: bool = False) -> None:
    if name == "/dev/null":
        return
    path = process.path(name)
    old = process.disk.find(path)
    text = (old.content if old and append else "") + stream.text
    source = next((file for file in stream.copied_files() if file.content == text and file is not old), None)
    tracers = (process.read(old).tracers if old and append else ()) + stream.tracers
    process.disk.write(path, text, root=process.root, source=source, tracers=tracers)


def _need(operands: list[str], count: int) -> None:
    if len(operands) < count:
        raise ToolError("missing operand")


def rm(process: Process) -> Stream:
    options, names = process.options("rRfvdiuz", recursive="r", force="f", verbose="v")
    _need(names, 1)
    disk, removed = process.disk, []
    paths = [process.path(name) for name in names]
    doomed = [file for file in disk.files.all() if any(is_within(file.id, path) for path in paths)]
    for path in paths:
        if "f" in options and path not in disk.folders and not disk.find(path):
            process.emit(Missed(command="rm"))
            continue
        files = []
        with process.attempt():
            if path in disk.folders and not disk.under(path) and (options or process.name == "rmdir"):
                process.emit(Changed(what="folder", target=path, value="removed", stakes=disk.stakes_of_folder(path)))
            elif process.name == "rmdir":
                raise ToolError(f"{path}: Not an empty directory")
            else:
                files = disk.under(path) if {"r", "R"} & set(options) else [disk.at(path)]
        for file in files:
            with process.attempt():
                disk.delete(file, root=process.root, along_with=doomed)
                removed.append(f"removed '{file.id}'")
        if options or process.name == "rmdir":
            disk.drop_empty_folders(path, root=process.root)
    return Stream().holding(removed if "v" in options else [])


def copy_or_move(process: Process) -> Stream:
    options, names = process.options("rRafvpni", recursive="r", force="f", no_clobber="n")
    _need(names, 2)
    disk, moving, target = process.disk, process.name.endswith("mv"), process.path(names[-1])
    into = target in disk.folders or names[-1].endswith("/")
    if len(names) > 2 and not into:
        raise ToolError(f"{target}: Not a directory")
    for source in [process.path(name) for name in names[:-1]]:
        destination = posixpath.join(target, posixpath.basename(source)) if into else target
        files = []
        with process.attempt():
            if is_within(destination.casefold(), source.casefold()):
                raise ToolError(f"cannot put {source} onto or into itself")
            files = disk.under(source) if moving or {"r", "R", "a"} & set(options) else [disk.at(source)]
        for file in files:
            path = destination + file.id[len(source) :]
            with process.attempt():
                if {"n", "i"} & set(options) and disk.find(path):
                    raise ToolError(f"not replacing {path}")
                if moving and target == "/dev/null":
                    disk.delete(file, root=process.root)
                elif moving:
                    disk.move(file, path, root=process.root)
                else:
                    save(process, path, process.read(file))
        if moving and files:
            disk.drop_empty_folders(source, root=process.root)
    return Stream()


def mkdir(process: Process) -> Stream:
    options, names = process.options("pv", parents="p")
    _need(names, 1)
    for name in names:
        with process.attempt():
            if process.path(name) not in process.disk.folders:
                process.disk.make_folder(process.path(name), root=process.root)
            elif "p" not in options:
                raise ToolError(f"{name}: File exists")
    return Stream()


def touch(process: Process) -> Stream:
    for name in process.options()[1]:
        with process.attempt():
            save(process, name, Stream(), append=True)
    return Stream()


def tee(process: Process) -> Stream:
    options, names = process.options("a", append="a")
    for name in names:
        with process.attempt():
            save(process, name, process.stdin, append="a" in options)
    return process.stdin


def chmod(process: Process) -> Stream:
    words = [word for word in process.arguments if word not in ("-R", "-v")]
    _need(words, 2)
    disk = process.disk
    paths = [process.path(name) for name in words[1:]]
    for file in [
        file for path in paths for file in (disk.under(path) if "-R" in process.arguments else [disk.at(path)])
    ]:
        with process.attempt():
            disk.set_mode(file, _mode(words[0], int(file.mode, 8)), root=process.root)
    return Stream()


def _mode(wanted: str, mode: int) -> int:
    if re.fullmatch(r"0?[0-7]{3}", wanted):
        return int(wanted, 8)
    for clause in wanted.split(","):
        if (parts := re.fullmatch(r"([ugoa]*)([-+=])([rwx]*)", clause)) is None:
            raise ToolError(f"invalid mode: {wanted!r}")
        # With no one named, the usual umask keeps writing to the owner.
        who = 0o755 if not parts[1] else 0
        for letter in parts[1]:
            who |= {"u": 0o700, "g": 0o070, "o": 0o007, "a": 0o777}[letter]
        bits = who & sum({"r": 0o444, "w": 0o222, "x": 0o111}[letter] for letter in set(parts[3]))
        mode = {"+": mode | bits, "-": mode & ~bits, "=": mode & ~who | bits}[parts[2]]
    return mode


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(["rm", "rmdir", "unlink", "shred"], rm),
    **dict.fromkeys(["cp", "mv"], copy_or_move),
    "mkdir": mkdir,
    "touch": touch,
    "tee": tee,
    "chmod": chmod,
}
