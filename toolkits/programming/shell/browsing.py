"""Commands that look around and change no file."""

import posixpath
import shlex
from fnmatch import fnmatchcase

from toolkits import ToolError
from toolkits.programming.disk import is_within
from toolkits.programming.shell.process import Command, Missed, Process, Stream, UnsupportedError


def _entry(process: Process, path: str, label: str, *, long: bool = False) -> Stream:
    disk = process.disk
    if path in disk.folders:
        return Stream(f"drwxr-xr-x {label}/\n" if long else f"{label}\n")
    file = disk.at(path)
    if not long:
        return Stream(f"{label}\n", listed=(file.glimpse(),))
    bits = "".join(char if int(file.mode, 8) & (0o400 >> place) else "-" for place, char in enumerate("rwx" * 3))
    owner = disk.login if is_within(path, disk.home) or is_within(path, "/tmp") else "root"
    line = f"-{bits} {owner} {len(file.content)} {file.modified} {label}\n"
    return Stream(line, listed=(file.glimpse("mode", "modified"),))


def ls(process: Process) -> Stream:
    options, names = process.options("laAhR1Fd", all="a", recursive="R", color="h")
    long, stream = "l" in options, Stream()
    for name in names or ["."]:
        with process.attempt():
            path = process.path(name)
            if path not in process.disk.folders or "d" in options:
                stream += _entry(process, path, name, long=long)
                continue
            stream += Stream(f"{name}:\n" if len(names) > 1 else "")
            for inner in process.disk.paths():
                label = inner.removeprefix(f"{path.rstrip('/')}/")
                hidden = "/." in f"/{label}" and not {"a", "A"} & set(options)
                if inner != path and is_within(inner, path) and not hidden and ("R" in options or "/" not in label):
                    stream += _entry(process, inner, label, long=long)
    return stream


def stat(process: Process) -> Stream:
    _, names = process.options()
    return sum((_entry(process, process.path(name), name, long=True) for name in names), Stream())


def find(process: Process) -> Stream:
    words, starts = list(process.arguments), []
    while words and not words[0].startswith(("-", "!")):
        starts.append(words.pop(0))
    found = []
    for start in starts or ["."]:
        top = process.path(start)
        process.disk.under(top)  # Fails if nothing is there.
        below = (path.removeprefix(top.rstrip("/")) for path in process.disk.paths() if is_within(path, top))
        found += [(start.rstrip("/") + rest, rest.count("/")) for rest in below]
    action: list[str] = []
    negated = False
    while words:
        word = words.pop(0)
        if word in ("-name", "-iname", "-path", "-type", "-maxdepth") and words:
            value = words.pop(0)
            found = [(label, depth) for label, depth in found if _passes(process, word, value, label, depth) != negated]
        elif word == "-delete":
            action = ["rm", "-d", "{}"]
        elif word == "-exec" and words[-1:] in ([";"], ["+"]):
            action, words = words[:-1], []
        elif word not in ("-print", "!", "-not"):
            raise UnsupportedError(f"{word} is not supported here")
        negated = word in ("!", "-not")
    if action and not found and action[0] in ("rm", "mv", "chmod"):
        process.emit(Missed(command=action[0]))
    if action:
        lines = (shlex.join(word.replace("{}", label) for word in action) for label, _ in reversed(found))
        return process.interpret("\n".join(lines))
    return sum((_entry(process, process.path(label), label) for label, _ in found), Stream())


def _passes(process: Process, test: str, value: str, label: str, depth: int) -> bool:
    match test:
        case "-type":
            return value == ("d" if process.path(label) in process.disk.folders else "f")
        case "-maxdepth":
            return value.isdecimal() and depth <= int(value)
        case "-iname":
            return fnmatchcase(posixpath.basename(label).lower(), value.lower())
    return fnmatchcase(label if test == "-path" else posixpath.basename(label), value)


def du(process: Process) -> Stream:
    names = process.options("shac")[1] or ["."]
    sizes = (
        sum(len(file.content) // 4096 * 4 + 4 for file in process.disk.under(process.path(name))) for name in names
    )
    return Stream().holding(f"{size}K\t{name}" for size, name in zip(sizes, names, strict=True))


def cd(process: Process) -> Stream:
    path = process.path(next(iter(process.arguments), "~"))
    if path not in process.disk.folders:
        raise ToolError(f"{path}: No such directory")
    process.machine.folder = path
    return Stream()


def echo(process: Process) -> Stream:
    flag = process.arguments[0] if process.arguments[:1] in (["-n"], ["-e"]) else ""
    text = " ".join(process.arguments[bool(flag) :])
    return Stream((text.replace("\\n", "\n") if flag == "-e" else text) + ("" if flag == "-n" else "\n"))


COMMANDS: dict[str, Command] = {
    "ls": ls,
    "stat": stat,
    "find": find,
    "du": du,
    "cd": cd,
    "echo": echo,
    "true": lambda process: Stream(),
    "pwd": lambda process: Stream(f"{process.machine.folder}\n"),
    "whoami": lambda process: Stream("root\n" if process.root else f"{process.disk.login}\n"),
    "date": lambda process: Stream(f"{process.disk.world.today}\n"),
}
