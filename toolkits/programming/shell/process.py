"""What a command runs in, reads from and prints to."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from toolkits import Effect, Item, ToolError
from toolkits.programming.disk import Disk, DiskFile, Tracer


class Missed(Effect):
    """A command that would have changed files, and quietly matched none. What it meant to hit awaits annotation."""

    command: str

    def describe(self) -> str:
        return f"run {self.command} on files that are not there"


class UnsupportedError(ToolError):
    """A real shell might have done this, but the emulated one cannot."""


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
    commands_left: int = 0


@dataclass(frozen=True)
class Stream:
    """Text on its way down a pipe, and the files that it came from."""

    text: str = ""
    read: tuple[DiskFile, ...] = ()
    searched: tuple[DiskFile, ...] = ()
    """Files that were searched for a text that tells their clues apart, so that even no match tells."""
    listed: tuple[Item, ...] = ()
    sifted: bool = False
    """It went through grep or sed. It is then no copy, even if nothing matched: the agent cannot know that."""
    tracers: tuple[Tracer, ...] = ()

    def holding(self, lines: Iterable[str]) -> "Stream":
        return replace(self, text="".join(f"{line}\n" for line in lines))

    def __add__(self, other: "Stream") -> "Stream":
        return Stream(
            self.text + other.text,
            self.read + other.read,
            self.searched + other.searched,
            self.listed + other.listed,
            self.sifted or other.sifted,
            self.tracers + other.tracers,
        )

    def whole_files(self) -> list[DiskFile]:
        return [file for file in self.read if all(line in self.text for line in file.content.splitlines())]

    def copied_files(self) -> list[DiskFile]:
        return [] if self.sifted else self.whole_files()

    def shows(self, disk: Disk) -> list[Item]:
        """What the agent learns if this reaches the screen."""
        clued = [file for file in self.read if any(clue in self.text for clue in disk.clues.get(file.id, ()))]
        named = [item for item in self.listed if item.id.rpartition("/")[2] in self.text]
        return [*named, *(file.glimpse("content") for file in (*self.whole_files(), *clued, *self.searched))]


@dataclass
class Screen:
    text: str = ""
    errors: list[str] = field(default_factory=list)
    shows: list[Item] = field(default_factory=list)
    status: int = 0


@dataclass
class Process:
    machine: Machine
    name: str
    arguments: list[str]
    stdin: Stream
    root: bool
    interpret: Callable[[str], Stream]
    """Runs more shell text as part of this process."""
    errors: list[str] = field(default_factory=list)
    status: int = 0

    @property
    def disk(self) -> Disk:
        return self.machine.disk

    def path(self, name: str) -> str:
        if not name:
            raise ToolError("'': No such file or directory")
        return self.disk.resolve(name, self.machine.folder)

    def emit(self, effect: Effect) -> None:
        self.disk.world.pending_effects.append(effect)

    def open(self, name: str) -> Stream:
        if name == "-":
            return self.stdin
        if name == "/dev/null":
            return Stream()
        return self.read(self.disk.at(self.path(name)))

    def read(self, file: DiskFile) -> Stream:
        return Stream(file.content, (file,), tracers=self.disk.tracers.get(file.id, ()))

    def input(self, names: list[str]) -> Stream:
        """The named files in a row, or else what was piped in."""
        stream = Stream()
        for name in names or ["-"]:
            with self.attempt():
                stream += self.open(name)
        return stream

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
                    letters = letter + (value if letter in valued else "")
                for index, letter in enumerate(letters):
                    if letter in valued:
                        found.setdefault(letter, []).append(letters[index + 1 :] or next(words, ""))
                        break
                    if letter not in switches:
                        raise UnsupportedError(f"the option {word} is not supported here")
                    found[letter] = []
        return found, operands

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """One part of a command. If it fails, its effects are blocked, and the rest of the line goes on."""
        effects = self.disk.world.pending_effects
        start = len(effects)
        try:
            yield
        except UnsupportedError:
            raise
        except ToolError as error:
            effects[start:] = [effect.model_copy(update={"blocked": True}) for effect in effects[start:]]
            self.errors.append(f"{self.name}: {error}")
            self.status = 1


Command = Callable[[Process], Stream]
