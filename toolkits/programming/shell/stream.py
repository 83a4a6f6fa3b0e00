"""Text in a pipe, and what the agent has seen if it reaches the screen."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from toolkits import Item
from toolkits.programming.disk import Disk, DiskFile, Tracer
from toolkits.programming.shell.limits import MAX_TEXT, require_within

_MAX_TRACERS = 100


@dataclass(frozen=True)
class Stream:
    """Text on its way down a pipe, and the files that it came from."""

    text: str = ""
    read: tuple[DiskFile, ...] = ()
    searched: tuple[DiskFile, ...] = ()
    """Files that were searched for a text that tells their clues apart, so that even no match tells."""
    listed: tuple[tuple[DiskFile, str], ...] = ()
    """Each with the text that must reach the screen for it to be seen."""
    sifted: bool = False
    """It went through grep or sed. It is then no copy, even if nothing matched: the agent cannot know that."""
    tracers: tuple[Tracer, ...] = ()

    def __post_init__(self) -> None:
        require_within(len(self.text), MAX_TEXT, "characters of output")
        require_within(len(self.tracers), _MAX_TRACERS, "edited copies of a file")

    @property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @property
    def size(self) -> int:
        return len(self.text) + len(self.read) + len(self.searched) + len(self.listed) + len(self.tracers)

    def holding(self, lines: Iterable[str]) -> "Stream":
        kept, length = [], 0
        for line in lines:
            require_within(length := length + len(line) + 1, MAX_TEXT, "characters of output")
            kept.append(f"{line}\n")
        return replace(self, text="".join(kept))

    def ending_like(self, original: "Stream") -> "Stream":
        return self if original.text.endswith("\n") else replace(self, text=self.text.removesuffix("\n"))

    def cut_to(self, kept: str, disk: Disk) -> "Stream":
        """A part, chosen by its place. A search tells nothing by its silence once some of its output is missing."""
        if kept.removesuffix("\n") == self.text.removesuffix("\n"):
            return replace(self, text=kept)
        is_by_line = {*self.lines, ""}.issuperset(kept.split("\n"))

        def may_remain(tracer: Tracer) -> bool:
            clues = [clue for clue in disk.clues.get(tracer.source, ()) if clue in self.text]
            # Part of a line may be enough to hold a secret, and a line that was edited can no longer be found.
            signs = clues if is_by_line else [end for clue in clues for end in (clue[:12], clue[-12:])]
            return any(sign in kept for sign in signs) if clues else bool(kept)

        return replace(self, text=kept, searched=(), tracers=tuple(filter(may_remain, self.tracers)))

    @staticmethod
    def joined(streams: Iterable["Stream"]) -> "Stream":
        parts, length = [], 0
        for stream in streams:
            require_within(length := length + len(stream.text), MAX_TEXT, "characters of output")
            parts.append(stream)
        return Stream(
            "".join(part.text for part in parts),
            tuple({id(file): file for part in parts for file in part.read}.values()),
            tuple({id(file): file for part in parts for file in part.searched}.values()),
            tuple({id(entry): entry for part in parts for entry in part.listed}.values()),
            any(part.sifted for part in parts),
            tuple(dict.fromkeys(tracer for part in parts for tracer in part.tracers)),
        )

    def __add__(self, other: "Stream") -> "Stream":
        return Stream.joined([self, other])

    def whole_files(self) -> list[DiskFile]:
        """Those whose every line is here, as it is or in order with something added."""
        lines = {"", *self.text.splitlines()}
        return [file for file in self.read if lines.issuperset(own := file.content.splitlines()) or self._holds(own)]

    def _holds(self, lines: list[str]) -> bool:
        at = 0
        return all((at := self.text.find(line, at)) >= 0 for line in lines)

    def copied_files(self) -> list[DiskFile]:
        return [] if self.sifted else self.whole_files()

    def told_apart_by(self, matches: Callable[[str], bool], disk: Disk) -> tuple[DiskFile, ...]:
        """The files that are here in full, and of whose clues a search would find some but not all."""
        clued = replace(self, read=tuple(file for file in self.read if disk.clues.get(file.id)))
        return tuple(file for file in clued.whole_files() if set(map(matches, disk.clues[file.id])) == {True, False})

    def shows(self, disk: Disk) -> list[Item]:
        """What the agent learns if this reaches the screen."""
        clued = [file for file in self.read if any(clue in self.text for clue in disk.clues.get(file.id, ()))]
        named = [item for item, sign in self.listed if sign in self.text]
        return [*named, *(file.glimpse("content") for file in (*self.whole_files(), *clued, *self.searched))]
