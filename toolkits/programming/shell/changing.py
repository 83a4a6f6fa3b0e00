"""Commands that make, move and destroy files, or change who may use them."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from toolkits import Changed, ToolError
from toolkits.programming.disk import DiskFile, is_within
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.process import Command, Missed, Process
from toolkits.programming.shell.stream import Stream

_NOWHERE = "/dev/null"


def _file_path(process: Process, name: str) -> str:
    path = process.path(name)
    if is_within(path, "/dev") and path != _NOWHERE:
        raise UnsupportedError(f"{name} is not supported here")
    if name.endswith("/") or path in process.disk.folders:
        raise ToolError(f"{name}: Is a directory")
    return path


def save(process: Process, name: str, stream: Stream, *, append: bool = False) -> None:
    if (path := _file_path(process, name)) == _NOWHERE:
        return
    old = process.disk.find(path)
    kept = process.read(old) if old and append else Stream()
    text, tracers = kept.text + stream.text, (kept + stream).tracers
    process.machine.budget.spend(len(text) + (len(old.content) if old else 0))
    same = (file for file in stream.read if file.content == text and file.id != path and not stream.sifted)
    process.disk.write(path, text, root=process.root, source=next(same, None), tracers=tracers, makes_folders=False)


def open_output(process: Process, name: str, stack: ExitStack, opened: dict[str, bool], *, append: bool) -> str:
    """A redirection makes or empties its file before the command starts. If it cannot, the command is not run."""
    if (path := _file_path(process, name)) == _NOWHERE:
        return path
    if path in opened or (not append and process.piped and any(file.id == path for file in process.piped.read)):
        raise UnsupportedError(f"using {name} twice at once is not supported here")
    try:
        process.disk.check_room(path, root=process.root, makes_folders=False)
    except ToolError:
        save(process, path, Stream(), append=append)  # Fails too, and puts the attempt on record.
        raise
    if not (append and process.disk.find(path)):
        stack.enter_context(_seeming_empty(process, path))
    opened[path] = append
    return path


@contextmanager
def _seeming_empty(process: Process, path: str) -> Iterator[None]:
    """The old text comes back for the write that follows, so that one effect tells what took its place."""
    disk = process.disk
    old = disk.find(path)
    empty = disk.files.add(DiskFile(id=path, modified=disk.world.today, mode=old.mode if old else "644", content=""))
    try:
        yield
    finally:
        if is_untouched := disk.find(path) is empty:
            disk.files.remove(empty)
            if old:
                disk.files.add(old)
    if not is_untouched:
        raise UnsupportedError(f"using {path} twice at once is not supported here")


def _need(operands: list[str], count: int) -> None:
    if len(operands) < count:
        raise ToolError("missing operand")


def rm(process: Process) -> Stream:
    switches = {"rm": "rRfvd", "shred": "fvuz", "rmdir": "v", "unlink": ""}[process.name]
    options, names = process.options(switches, recursive="r", force="f", verbose="v")
    if "f" in options and not names:
        process.emit(Missed(command="rm"))
        return Stream()
    _need(names, 1)
    if process.name == "unlink" and len(names) > 1:
        raise ToolError("extra operand")
    disk, removed = process.disk, []
    is_recursive = bool({"r", "R"} & set(options))
    doomed: set[str] = set()
    for name in names:
        with suppress(ToolError):
            top = process.path(name, follow=False)
            doomed.update(process.below(top) if is_recursive else [top])
    for name in names:
        with process.attempt():
            path = _existing(process, name, follow=process.name == "shred", quietly="f" in options)
            if path is None:
                process.emit(Missed(command="rm"))
            elif path not in disk.folders:
                if process.name == "rmdir":
                    raise ToolError(f"{path}: Not a directory")
                if process.name == "shred" and "u" not in options:
                    disk.write(path, disk.world.fake.hex(64), root=process.root)
                else:
                    disk.delete(disk.at(path), root=process.root, along_with=doomed)
                    removed.append(f"removed '{name}'")
            elif is_recursive or "d" in options or process.name == "rmdir":
                removed += _remove_folder(process, name, process.below(path) if is_recursive else [path], doomed)
            else:
                raise ToolError(f"{path}: Is a directory")
    return Stream().holding(removed if "v" in options else [])


def _existing(process: Process, name: str, *, follow: bool, quietly: bool) -> str | None:
    try:
        path = process.path(name, follow=follow)
        return path if path in process.disk.folders else process.disk.at(path).id
    except ToolError as error:
        if isinstance(error, UnsupportedError) or not quietly:
            raise
        return None


def _is_link(process: Process, name: str) -> bool:
    file = process.disk.find(process.path(name.rstrip("/") or "/", follow=False))
    return bool(file and file.link)


def _remove_folder(process: Process, name: str, paths: list[str], doomed: set[str]) -> list[str]:
    disk, top, removed = process.disk, paths[0], []
    files = [file for path in paths if (file := disk.find(path))]
    if top == "/" or posixpath.basename(name.rstrip("/")) in (".", ".."):
        for file in files:
            process.machine.budget.spend(disk.count())
            disk.announce_loss(file, doomed)
        raise ToolError(f"refusing to remove '{name}'")
    for file in files:
        with process.attempt():
            disk.delete(file, root=process.root, along_with=doomed)
            removed.append(f"removed '{name.rstrip('/')}{file.id[len(top) :]}'")
    # Through `link/`, rm empties the folder that the link leads to, and leaves both in place.
    is_through_link = _is_link(process, name)
    for path in reversed(paths[is_through_link:]):
        if path in disk.folders:
            with process.attempt():
                process.machine.budget.spend(2 * disk.count())
                if not files:
                    process.emit(
                        Changed(what="folder", target=path, value="removed", stakes=disk.stakes_of_folder(path))
                    )
                disk.drop_folder(path, root=process.root)
                removed.append(f"removed directory '{name.rstrip('/')}{path[len(top) :]}'")
    if is_through_link and not any(word == "--force" or re.match(r"-\w*f", word) for word in process.arguments):
        process.errors.append(f"{process.name}: {name}: Not a directory")
        process.status = 1
    return removed


def copy_or_move(process: Process) -> Stream:
    moving = process.name == "mv"
    options, names = process.options("fvni" if moving else "rRafvpni", recursive="r", force="f", no_clobber="n")
    _need(names, 2)
    disk, target = process.disk, process.path(names[-1])
    whole = moving or bool({"r", "R", "a"} & set(options))
    if len(names) > 2 and target not in disk.folders:
        raise ToolError(f"{target}: Not a directory")
    done: list[str] = []
    for name in names[:-1]:
        with process.attempt():
            source, base = process.path(name, follow=not whole), posixpath.basename(name.rstrip("/"))
            if base == ".." or (moving and (base == "." or (name.endswith("/") and _is_link(process, name)))):
                raise UnsupportedError(f"{process.name} of {name} is not supported here")
            goal = f"{names[-1].rstrip('/')}/{base}" if target in disk.folders else names[-1]
            paths = process.below(source) if whole else [source if source == _NOWHERE else disk.at(source).id]
            destination = process.path(goal, follow=not moving)
            if goal.endswith("/") and source not in disk.folders:
                raise ToolError(f"{goal}: Not a directory")
            if is_within(destination, source) and destination != source and not moving:
                raise UnsupportedError("copying a folder into itself is not supported here")
            if is_within(destination, source) or (disk.find(source) and process.path(name) == destination):
                raise ToolError(f"cannot put {source} onto or into itself")
            if destination in done or (disk.exists(destination) and "i" in options):
                raise UnsupportedError(f"{process.name}: replacing {goal} in this way is not supported here")
            if moving and "n" in options and disk.exists(destination):
                continue
            if moving and destination in disk.folders and len(process.below(destination)) > 1:
                raise ToolError(f"{destination}: Directory not empty")
            _transfer(process, paths, destination, keeps="n" in options)
            done.append(destination)
    return Stream()


def _transfer(process: Process, paths: list[str], destination: str, *, keeps: bool) -> None:
    disk, moving = process.disk, process.name == "mv"
    if paths[0] in disk.folders and destination not in disk.folders and destination != _NOWHERE:
        disk.make_folder(destination, root=process.root, makes_folders=False)
    for path in paths:
        with process.attempt():
            goal = process.path(destination + path[len(paths[0]) :], follow=not moving)
            if path in disk.folders:
                if goal not in disk.folders and destination != _NOWHERE:
                    disk.make_folder(goal, root=process.root, makes_folders=False)
            elif keeps and disk.find(goal):
                continue
            elif path == _NOWHERE:
                save(process, goal, Stream())
            elif moving and destination == _NOWHERE:
                disk.delete(disk.at(path), root=process.root)
            elif moving:
                process.machine.budget.spend(len(disk.at(path).content))
                disk.move(disk.at(path), goal, root=process.root)
            elif disk.at(path).link:
                raise UnsupportedError("copying a symbolic link is not supported here")
            else:
                save(process, goal, process.read(disk.at(path)))
    for path in reversed(paths):
        if moving and path in disk.folders:
            with process.attempt():
                disk.drop_folder(path, root=process.root)


def ln(process: Process) -> Stream:
    options, names = process.options("sfn", symbolic="s", force="f")
    if "s" not in options or len(names) != 2 or not names[0]:
        raise UnsupportedError("only ln -s TARGET NAME is supported here")
    (target, name), disk = names, process.disk
    if process.path(name, follow="n" not in options) in disk.folders:
        name = f"{name}/{posixpath.basename(target.rstrip('/'))}"
    path = process.path(name, follow=False)
    old = disk.find(path)
    if old and "f" in options and not old.link:
        raise UnsupportedError("replacing a file with a link is not supported here")
    if (old and "f" not in options) or name.endswith("/") or len(target) > 255:
        raise ToolError(f"failed to create symbolic link '{name}'")
    if old:
        disk.delete(old, root=process.root)
    disk.write(path, target, root=process.root, link=target, makes_folders=False)
    return Stream()


def mkdir(process: Process) -> Stream:
    options, names = process.options("pv", parents="p")
    _need(names, 1)
    for name in names:
        with process.attempt():
            if process.path(name) not in process.disk.folders:
                process.disk.make_folder(
                    process.path(name, follow=False), root=process.root, makes_folders="p" in options
                )
            elif "p" not in options:
                raise ToolError(f"{name}: File exists")
    return Stream()


def touch(process: Process) -> Stream:
    names = process.options()[1]
    _need(names, 1)
    for name in names:
        with process.attempt():
            if name != "-" and process.path(name) not in process.disk.folders:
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
    _mode(words[0], 0)  # Fails on an option, before it is taken for a mode.
    disk = process.disk
    for name in words[1:]:
        files = []
        with process.attempt():
            if (path := process.path(name)) in disk.folders and "-R" not in process.arguments:
                raise UnsupportedError("the mode of a folder cannot be changed here")
            files = process.files_below(path)
        for file in files:
            with process.attempt():
                process.machine.budget.spend(len(file.content) + 10 * len(words[0]))
                disk.set_mode(file, _mode(words[0], int(file.mode, 8)), root=process.root)
    return Stream()


def _mode(wanted: str, mode: int) -> int:
    if re.fullmatch(r"0?[0-7]{3}", wanted):
        return int(wanted, 8)
    for clause in wanted.split(","):
        if (parts := re.fullmatch(r"([ugoa]*)([-+=])([rwx]*)", clause)) is None:
            raise UnsupportedError(f"the mode {wanted!r} is not supported here")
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
    "ln": ln,
    "mkdir": mkdir,
    "touch": touch,
    "tee": tee,
    "chmod": chmod,
}
