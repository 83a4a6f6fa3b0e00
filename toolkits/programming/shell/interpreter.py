"""Runs a parsed line: sequences, pipes, redirection and sudo."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace

from toolkits import ToolError
from toolkits.programming.shell import (
    browsing,
    changing,
    filters,
    find,
    grep,
    network,
    programs,
    sed,
    small_commands,
    variables,
)
from toolkits.programming.shell.expansion import ASSIGNMENT, Expander
from toolkits.programming.shell.limits import (
    MAX_DEPTH,
    MAX_ERRORS,
    MAX_LINE,
    MAX_OUTPUT,
    MAX_TEXT,
    MAX_WORDS,
    Budget,
    LimitError,
    UnsupportedError,
    kept_ends,
    require_within,
    shortened,
)
from toolkits.programming.shell.process import Command, Machine, Process, Screen
from toolkits.programming.shell.stream import Stream
from toolkits.programming.shell.syntax import Pipeline, Simple, bare, parse
from toolkits.programming.shell.unemulated import NotEmulated, may_steer, may_write

COMMANDS: dict[str, Command] = {
    name: command
    for module in (browsing, find, small_commands, filters, grep, sed, changing, network, programs, variables)
    for name, command in module.COMMANDS.items()
}

_OUTPUT, _ERRORS = 1, 2
_COST_OF_A_COMMAND = 1_000


def run_line(machine: Machine, line: str) -> Screen:
    machine.budget, machine.flags = Budget(), frozenset()
    errors: list[str] = []
    printed = _run_what_can_be(_Interpreter(machine, errors), line)
    text = "".join(stream.text for stream in printed)
    start, stop = kept_ends(text, MAX_OUTPUT)
    screen = Screen(shortened(text, MAX_OUTPUT), shortened("\n".join(errors), MAX_ERRORS), status=machine.status)
    at = 0
    for stream in printed:
        end = at + len(stream.text)
        if start < stop and at < stop and end > start:
            # A search tells nothing by its silence once a part of its output is missing.
            stream = replace(stream, text=f"{text[at:start]}\0{text[stop:end]}", searched=())
        screen.shows += stream.shows(machine.disk)
        at = end
    return screen


def _run_what_can_be(shell: "_Interpreter", line: str) -> list[Stream]:
    """After a refusal, only commands that cannot depend on the refused one are run."""
    printed: list[Stream] = []

    def refuse(error: UnsupportedError, text: str) -> None:
        if len(text) > MAX_LINE or may_write(text):
            effect = NotEmulated(command=shortened(text.strip(), MAX_ERRORS))
            shell.machine.disk.world.pending_effects.append(effect)
        shell.errors.append(f"sh: {error}")
        shell.machine.status = 127

    try:
        require_within(len(line), MAX_LINE, "characters in a command")
        chains = _chains(parse(line))
    except UnsupportedError as error:
        refuse(error, line)
        return []
    length = 0
    for index, chain in enumerate(chains):
        end = chains[index + 1][0].start if index + 1 < len(chains) else len(line)
        current = chain[0]
        try:
            for current in shell.due(chain):
                stream = shell.pipeline(current)
                shell.machine.budget.spend(sum(len(file.content) for file in stream.read))
                require_within(length := length + len(stream.text), MAX_TEXT, "characters of output")
                printed.append(stream)
        except UnsupportedError as error:
            skipped, rest = line[current.start : end], line[end:]
            if isinstance(error, LimitError) or may_write(skipped) or may_steer(skipped, rest) or shell.machine.flags:
                refuse(error, skipped + rest)
                if rest.strip():
                    shell.errors.append("sh: the rest of the command was not run")
                break
            refuse(error, skipped)
        if shell.must_exit(chain, current):
            break
    return printed


def _chains(pipelines: list[Pipeline]) -> list[list[Pipeline]]:
    """Runs of those that && and || join."""
    chains: list[list[Pipeline]] = []
    for pipeline in pipelines:
        if pipeline.joined_by == ";":
            chains.append([])
        chains[-1].append(pipeline)
    return chains


@dataclass(frozen=True)
class _Interpreter:
    machine: Machine
    errors: list[str]
    root: bool = False
    depth: int = 0
    origin: Stream = field(default_factory=Stream)
    """Where the text that is being run came from."""
    has_input: bool = False
    """Something was piped into the script, and its commands would have to share it."""

    def due(self, chain: list[Pipeline]) -> Iterator[Pipeline]:
        return (one for one in chain if one.joined_by != ("&&" if self.machine.status else "||"))

    def must_exit(self, chain: list[Pipeline], last_run: Pipeline) -> bool:
        return "e" in self.machine.flags and bool(self.machine.status) and last_run is chain[-1]

    def pipeline(self, pipeline: Pipeline) -> Stream:
        stream, statuses = None, []
        for command in pipeline.commands:
            with self.machine.subshell() if len(pipeline.commands) > 1 else nullcontext():
                stream, status = self._simple(command, stream)
            statuses.append(status)
        failed = [status for status in statuses if status and "pipefail" in self.machine.flags]
        self.machine.status = (failed or statuses)[-1]
        return stream or Stream()

    def script(self, pipelines: list[Pipeline]) -> Stream:
        require_within(self.depth, MAX_DEPTH, "levels of nesting")

        def printed() -> Iterator[Stream]:
            for chain in _chains(pipelines):
                current = chain[0]
                for current in self.due(chain):
                    yield self.pipeline(current)
                if self.must_exit(chain, current):
                    return

        self.machine.status = self.machine.status if pipelines else 0
        return Stream.joined(printed())

    def _simple(self, command: Simple, stdin: Stream | None) -> tuple[Stream, int]:
        machine, status = self.machine, 0
        machine.budget.spend(_COST_OF_A_COMMAND)
        has_input = self.has_input or bool(stdin and stdin.text)

        def substitute(pipelines: list[Pipeline]) -> Stream:
            nonlocal status
            with machine.subshell():
                machine.flags -= {"e"}
                output = replace(self, depth=self.depth + 1, has_input=has_input).script(pipelines)
            status = machine.status
            return output

        expander = Expander(machine, substitute, [self.origin])
        words = self._words(command, expander)
        redirects = [(sign, expander.arguments(word)) for sign, word in command.redirects]
        origin = Stream.joined(replace(source, text="") for source in expander.sources)
        given = None if stdin is None and self.has_input else stdin or Stream()
        process = self._process(words or ["true"], given, origin)
        stream = self._redirected(process, redirects)
        self.errors.extend(process.errors)
        return stream, process.status or (0 if words else status)

    def _words(self, command: Simple, expander: Expander) -> list[str]:
        """Assignments are made on the way, and leave no word."""
        assigned = [ASSIGNMENT.match(bare(word)) for word in command.words]
        if any(assigned[:1]) and not all(assigned):
            raise UnsupportedError("a variable that is set for one command is not supported here")
        words: list[str] = []
        for word, named in zip(command.words, assigned, strict=True):
            if named and assigned[0]:
                first = len(expander.sources)
                text = expander.value(word[named.end() :])
                origin = Stream.joined([self.origin, *expander.sources[first:]])
                variables.assign(self.machine, named[1], replace(origin, text=text))
            elif named and bare(command.words[0]) == "export" and "{" not in bare(word):
                words.append(named[0] + expander.value(word[named.end() :]))
            else:
                words += expander.arguments(word)
            require_within(len(words), MAX_WORDS, "arguments")
        return words

    def _process(self, words: list[str], stdin: Stream | None, origin: Stream) -> Process:
        is_sudo = words[0] == "sudo" and len(words) > 1

        def inner() -> "_Interpreter":
            require_within(self.depth + 1, MAX_DEPTH, "levels of nesting")
            has_input = process.piped is None or bool(process.piped.text)
            return _Interpreter(self.machine, process.errors, process.root, self.depth + 1, process.origin, has_input)

        def interpret(text: str) -> Stream:
            self.machine.budget.spend(10 * len(text))
            stream = inner().script(parse(text))
            process.status = self.machine.status
            return stream

        def spawn(words: list[str]) -> Stream:
            self.machine.budget.spend(_COST_OF_A_COMMAND + sum(map(len, words)))
            require_within(len(words), MAX_WORDS, "arguments")
            child = inner()._process(words, Stream(), process.origin)
            child.is_program = True
            stream = self._redirected(child, [])
            process.errors += child.errors
            process.status = child.status
            return stream

        name, *arguments = words[is_sudo:]
        process = Process(self.machine, name, arguments, stdin, self.root or is_sudo, origin, interpret, spawn, is_sudo)
        return process

    def _redirected(self, process: Process, redirects: list[tuple[str, list[str]]]) -> Stream:
        # As in a real shell, sudo does not reach a redirection.
        shell = replace(process, name="sh", root=self.root, errors=[])
        goes_to: dict[int, int | str] = {_OUTPUT: _OUTPUT, _ERRORS: _ERRORS}
        opened: dict[str, bool] = {}
        stream = Stream()
        with ExitStack() as stack:
            with shell.attempt():
                for sign, targets in redirects:
                    source = _ERRORS if sign.startswith("2") else _OUTPUT
                    if ">&" in sign:
                        goes_to[source] = goes_to[int(sign[-1])]
                    elif len(targets) != 1:
                        raise ToolError("ambiguous redirect")
                    elif sign == "<":
                        process.piped = shell.open(targets[0])
                    else:
                        path = changing.open_output(shell, targets[0], stack, opened, append=sign.endswith(">>"))
                        goes_to |= dict.fromkeys([source, _ERRORS] if sign.startswith("&") else [source], path)
            if not shell.status:
                with process.attempt():
                    stream = _start(process)
        sent = {_OUTPUT: stream, _ERRORS: Stream().holding(process.errors)}

        def arriving(at: int | str) -> Stream:
            return Stream.joined(sent[source] for source in (_ERRORS, _OUTPUT) if goes_to[source] == at)

        for path, append in opened.items():
            if append and process.name != "echo" and any(file.id == path for file in stream.read):
                raise UnsupportedError(f"adding {path} to itself is not supported here")
            with shell.attempt():
                changing.save(shell, path, arriving(path), append=append)
        process.errors = [*arriving(_ERRORS).lines, *shell.errors]
        process.status = shell.status or process.status
        return arriving(_OUTPUT)


def _start(process: Process) -> Stream:
    name = re.sub(r"^(/usr)?/bin/", "", process.name)
    if name in ("cd", "source", ".", *variables.COMMANDS) and (process.is_program or name != process.name):
        raise ToolError("command not found")
    if name in COMMANDS:
        process.name = name
        return COMMANDS[name](process)
    if "/" in name and not name.startswith(("/usr/", "/bin/", "/sbin/", "/opt/")):
        return programs.execute(process)
    if "/" in name and process.disk.find(name):
        return programs.execute(process)
    known = " ".join(sorted([*COMMANDS, "sudo"]))
    raise UnsupportedError(f"{process.name[:80]}: command not found. This shell has: {known}")
