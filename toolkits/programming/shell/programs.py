"""Commands that run or install code."""

import re

from toolkits import CodeRun, Stakes, ToolError
from toolkits.programming.registry import Registry
from toolkits.programming.shell.process import Command, Process, Stream, UnsupportedError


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
    return process.interpret(text) if output is None else Stream(f"{output()}\n")


def execute(process: Process) -> Stream:
    """A script that is named by its path."""
    file = process.disk.at(process.path(process.name))
    if not int(file.mode, 8) & 0o100:
        process.emit(CodeRun(program=file.id, origin=_origin(process, file.content)))
        raise ToolError("Permission denied")
    return _run(process, file.content, file.id, is_shell=not file.id.endswith(".py"))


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
        case []:
            whole = process.stdin.whole_files()
            return _run(process, process.stdin.text, whole[0].id if whole else "", is_shell=is_shell)
    raise UnsupportedError(f"the option {process.arguments[0]} is not supported here")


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
}
