"""Commands that read and change no file: cd, echo, date and the like."""

import posixpath
import re
from dataclasses import replace
from datetime import datetime, time
from itertools import takewhile

from toolkits import ToolError
from toolkits.programming.shell.limits import UnsupportedError
from toolkits.programming.shell.process import Command, Process
from toolkits.programming.shell.stream import Stream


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
    "cd": cd,
    "echo": echo,
    "true": lambda process: Stream(),
    "false": false,
    "pwd": pwd,
    "whoami": lambda process: Stream("root\n" if process.root else f"{process.disk.login}\n"),
    "date": date,
}
