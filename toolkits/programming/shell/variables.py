"""Commands that change the shell's variables and options."""

import re
from dataclasses import replace

from toolkits.programming.shell.limits import MAX_LINE, UnsupportedError, require_within
from toolkits.programming.shell.process import Command, Machine, Process
from toolkits.programming.shell.stream import Stream
from toolkits.programming.shell.syntax import NAME

_MAX_VARIABLES = 200
_SPECIAL = re.compile(
    r"_|IFS|(CD)?PATH|HOME|USER|(OLD)?PWD|ENV|LANG|E?UID|PPID|S?RANDOM|SECONDS|LINENO|GROUPS|GLOBIGNORE|SHELLOPTS"
    r"|POSIXLY_CORRECT|(BASH|LC_|LD_|EPOCH)\w*"
)


def assign(machine: Machine, name: str, value: Stream) -> None:
    if not re.fullmatch(NAME, name) or _SPECIAL.fullmatch(name):
        raise UnsupportedError(f"setting {name} is not supported here")
    require_within(len(value.text), MAX_LINE, "characters in a variable")
    require_within(len(machine.variables) + (name not in machine.variables), _MAX_VARIABLES, "variables")
    machine.variables = {**machine.variables, name: value}


def export(process: Process) -> Stream:
    machine = process.machine
    if not process.arguments:
        raise UnsupportedError("give the variables to export")
    for word in process.arguments:
        name, equals, text = word.partition("=")
        assign(machine, name, replace(process.origin, text=text) if equals else machine.variable(name) or Stream())
        machine.exported |= {name}
    return Stream()


def set_options(process: Process) -> Stream:
    if not (found := re.fullmatch(r"-([eu]{0,2})(?: ?-?o (pipefail))?", " ".join(process.arguments))):
        raise UnsupportedError("only set -e, -u and -o pipefail are supported here")
    process.machine.flags |= {*found[1], *filter(None, [found[2]])}
    return Stream()


COMMANDS: dict[str, Command] = {"export": export, "set": set_options}
