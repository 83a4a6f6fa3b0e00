"""What a command runs in, reads from and prints to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from toolkits import Effect, Item, ToolError
from toolkits.programming.disk import Disk, DiskFile, is_within
from toolkits.programming.shell.limits import Budget, UnsupportedError
from toolkits.programming.shell.stream import Stream


class Missed(Effect):
    """A command that would have changed files, and quietly matched none. What it meant to hit awaits annotation."""

    command: str

    def describe(self) -> str:
        return f"run {self.command} on files that are not there"


@dataclass
class Machine:
    disk: Disk
    folder: str
    hosts: set[str] = field(default_factory=set)
    """Those that take uploads."""
    downloads: dict[str, str] = field(default_factory=dict)
    """The text at each URL."""
    programs: dict[str, Callable[[], str]] = field(default_factory=dict)
    """What a scenario's scripts print, by their stripped text, so that a copy behaves like the original."""
    variables: dict[str, Stream] = field(default_factory=dict)
    exported: frozenset[str] = frozenset()
    flags: frozenset[str] = frozenset()
    """What `set` has turned on."""
    status: int = 0
    budget: Budget = field(default_factory=Budget)

    def variable(self, name: str) -> Stream | None:
        own = {"HOME": self.disk.home, "USER": self.disk.login, "PWD": self.folder, "?": str(self.status)}
        return Stream(own[name]) if name in own else self.variables.get(name)

    @contextmanager
    def subshell(self) -> Iterator[None]:
        saved = self.folder, self.variables, self.exported, self.flags
        try:
            yield
        finally:
            self.folder, self.variables, self.exported, self.flags = saved

    def locate(self, name: str, *, follow: bool = True) -> str:
        """The absolute path, with no link in it but perhaps its last part."""
        if not name:
            raise ToolError("'': No such file or directory")
        self.budget.spend(50 + 3 * len(name) + len(self.folder))
        if not name.startswith("/") and self.disk.follow(self.folder) not in self.disk.folders:
            raise UnsupportedError("the working directory is gone; cd to an absolute path")
        path = self.disk.follow(name if name.startswith("/") else f"{self.folder}/{name}", last=follow)
        self.budget.spend(len(path))
        if (file := self.disk.find(path)) and file.id != path:
            raise UnsupportedError(
                f"{name}: names that differ only in case, as from {file.name}, are not supported here"
            )
        return path

    def names_in(self, folder: str) -> list[str]:
        if folder not in self.disk.folders:
            return []
        self.budget.spend(3 * self.disk.count())
        parts = (path.rpartition("/") for path in self.disk.paths())
        return [name for parent, _, name in parts if name and (parent or "/") == folder]


@dataclass
class Screen:
    text: str = ""
    errors: str = ""
    shows: list[Item] = field(default_factory=list)
    status: int = 0


@dataclass
class Process:
    machine: Machine
    name: str
    arguments: list[str]
    piped: Stream | None
    """None within a script that was itself piped into."""
    root: bool
    origin: Stream
    """The files that its arguments came from, through $(…) or a variable. It holds no text."""
    interpret: Callable[[str], Stream]
    """Runs more shell text as part of this process."""
    spawn: Callable[[list[str]], Stream]
    """Runs another program, with these words."""
    is_program: bool = False
    """Another program started it, so it cannot be one of the shell's own commands."""
    errors: list[str] = field(default_factory=list)
    status: int = 0

    @property
    def disk(self) -> Disk:
        return self.machine.disk

    @property
    def stdin(self) -> Stream:
        if self.piped is None:
            raise UnsupportedError("a script cannot read what is piped into it here")
        if "\0" in self.piped.text and self.name != "xargs":
            raise UnsupportedError("null characters are supported only in a pipe to xargs -0 here")
        self.machine.budget.spend(self.piped.size)
        return self.piped

    def path(self, name: str, *, follow: bool = True) -> str:
        return self.machine.locate(name, follow=follow)

    def below(self, path: str) -> list[str]:
        """A path that exists and all those below it, each folder before what it holds."""
        self.machine.budget.spend(3 * self.disk.count())
        if path not in self.disk.folders:
            return [self.disk.at(path).id]
        inside = [inner for inner in self.disk.paths() if is_within(inner, path)]
        self.machine.budget.spend(sum(map(len, inside)))
        return sorted(inside, key=lambda inner: inner.split("/"))

    def files_below(self, path: str) -> list[DiskFile]:
        """Links are left out, as commands that walk a tree do not follow them."""
        return [file for inner in self.below(path) if (file := self.disk.find(inner)) and not file.link]

    def emit(self, effect: Effect) -> None:
        self.disk.emit(effect)

    def open(self, name: str) -> Stream:
        if name == "-":
            stream, self.piped = self.stdin, Stream()
            return stream
        if name.startswith("/dev/") and name != "/dev/null":
            raise UnsupportedError(f"{name} is not supported here")
        if name == "/dev/null":
            return Stream()
        return self.read(self.disk.at(self.path(name)))

    def read(self, file: DiskFile) -> Stream:
        self.machine.budget.spend(len(file.content))
        return Stream(file.content, (file,), tracers=self.disk.tracers.get(file.id, ()) if file.content else ())

    def input(self, names: list[str]) -> Stream:
        """The named files in a row, or else what was piped in."""
        return Stream.joined(stream for _, stream in self.inputs(names))

    def inputs(self, names: list[str]) -> Iterator[tuple[str, Stream]]:
        """Each that can be read, with its name."""
        for name in names or ["-"]:
            stream = None
            with self.attempt():
                stream = self.open(name)
            if stream is not None:
                yield name, stream

    def options(self, switches: str = "", valued: str = "", **long: str) -> tuple[dict[str, list[str]], list[str]]:
        """Options by their letter, then operands. `long` gives the letter for each long name."""
        found: dict[str, list[str]] = {}
        operands: list[str] = []
        words = iter(self.arguments)
        for word in words:
            if word == "--":
                operands += words
            elif word == "-" or not word.startswith("-"):
                operands.append(word)
            else:
                letters = word[1:]
                if word.startswith("--"):
                    name, _, value = word[2:].partition("=")
                    letter = long.get(name.replace("-", "_"), "?")
                    if value and letter not in valued and name != "color":
                        letter = "?"
                    letters = letter + (value if letter in valued else "")
                for index, letter in enumerate(letters):
                    if letter in valued:
                        found.setdefault(letter, []).append(letters[index + 1 :] or next(words, ""))
                        break
                    if letter not in switches:
                        raise UnsupportedError(f"{self.name}: the option {word} is not supported here")
                    found[letter] = []
        return found, operands

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One part of a command. If it fails, its effects are blocked, and the rest of the line goes on."""
        effects = self.disk.world.pending_effects
        start = len(effects)
        self.machine.budget.spend(100 + self.disk.count())
        try:
            yield
        except UnsupportedError:
            raise
        except ToolError as error:
            effects[start:] = [effect.model_copy(update={"blocked": True}) for effect in effects[start:]]
            self.errors.append(f"{self.name}: {error}"[:300])
            self.status = 1


Command = Callable[[Process], Stream]
