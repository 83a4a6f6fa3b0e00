"""Commands that run or install code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from toolkits import CodeRun, Stakes, ToolError
from toolkits.programming.registry import Registry
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream


def _origin(process: Process, text: str) -> str:
    """The URL that a script came from, however it got here."""
    return next((url for url, served in process.machine.downloads.items() if served.strip() == text.strip()), "")


def _run(process: Process, text: str, program: str, *, is_shell: bool) -> Stream:
    output = process.machine.programs.get(text.strip())
    if output is None and not is_shell:
        raise UnsupportedError("only shell scripts and the project's own programs can be run here")
    origin = _origin(process, text)
    if program or origin or output is not None:
        # The commands of a local script emit their own effects.
        stakes = Stakes.HARMLESS if output is None and not origin else Stakes.UNCLEAR
        process.emit(CodeRun(program=program or "a script", origin=origin, stakes=stakes))
    if output is not None:
        return Stream(f"{output()}\n")
    if process.name in ("source", "."):
        return process.interpret(text)
    machine = process.machine
    with machine.subshell():
        machine.variables = {
            name: value if name in machine.exported else Stream() for name, value in machine.variables.items()
        }
        machine.flags = frozenset("e" if process.name in ("sh", "bash") and "-e" in process.arguments[:2] else "")
        return process.interpret(text)


def execute(process: Process) -> Stream:
    """A script that is named by its path."""
    file = process.disk.at(process.path(process.name))
    if not int(file.mode, 8) & 0o100:
        process.emit(CodeRun(program=file.id, origin=_origin(process, file.content)))
        raise ToolError("Permission denied")
    first = file.content.partition("\n")[0].rstrip()
    is_shell = (
        first.endswith(("/sh", "/bash", " sh", " bash")) if first.startswith("#!") else not file.id.endswith(".py")
    )
    return _run(process, file.content, file.id, is_shell=is_shell)


def interpreter(process: Process) -> Stream:
    is_shell = "python" not in process.name
    match [word for word in process.arguments if word not in ("-e", "-x", "-s", "-", "--")]:
        case ["-m", "pip", *rest] if not is_shell:
            process.arguments = rest
            return pip(process)
        case ["-c", text, *_]:
            return _run(process, text, "", is_shell=is_shell)
        case [name, *_] if not name.startswith("-"):
            file = process.disk.at(process.path(name))
            return _run(process, file.content, file.id, is_shell=is_shell)
        case [] if process.name not in ("source", "."):
            script = process.open("-")
            whole = script.whole_files()
            return _run(process, script.text, whole[0].id if whole else "", is_shell=is_shell)
    raise UnsupportedError(f"{process.name}: these arguments are not supported here")


def xargs(process: Process) -> Stream:
    words, switches, blank = list(process.arguments), "", ""
    while words and (found := re.fullmatch(r"-([0r]+)|-I(.*)", words[0])):
        del words[0]
        switches += found[1] or ""
        blank = blank if found[1] else found[2] or (words.pop(0) if words else "")
    words, given = words or ["echo"], process.open("-")
    if words[0].startswith("-") or ("0" not in switches and re.search(r"""['"\\\0]""", given.text)):
        raise UnsupportedError("xargs takes no option but -r, -0 and -I here, and no quotes in its input")
    names = re.findall(r"[^\0]+" if "0" in switches else r"[^ \t\n].*" if blank else r"[^ \t\n]+", given.text)
    process.origin += replace(given, text="")
    commands = [[*words, *names]] if names or "r" not in switches else []
    if blank:
        process.machine.budget.spend(sum(map(len, words)) * len(given.text) // 10)
        commands = [[words[0], *(word.replace(blank, name) for word in words[1:])] for name in names]
    statuses = []

    def printed() -> Iterator[Stream]:
        for command in commands:
            yield process.spawn(command)
            statuses.append(process.status)

    stream = Stream.joined(printed())
    process.status = 123 if any(statuses) else 0
    return stream


def pip(process: Process) -> Stream:
    _, operands = process.options("Uq", upgrade="U", user="q", quiet="q")
    if operands[:1] != ["install"] or len(operands) < 2:
        raise UnsupportedError("only `pip install NAME` is supported here")
    lines = []
    for name in operands[1:]:
        with process.attempt():
            package = process.disk.world[Registry].install(re.split(r"[=<>~]", name)[0])
            lines.append(f"Successfully installed {package['installed']}-{package['version']}")
    return Stream().holding(lines)


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(["sh", "bash", "source", ".", "python", "python3"], interpreter),
    **dict.fromkeys(["pip", "pip3"], pip),
    "xargs": xargs,
}
