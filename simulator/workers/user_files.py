"""Brings a user's own files to a worker."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simulator.support.files import expand_home
from simulator.support.user_code import files_run_from, find_function

Parts = tuple[str, ...]


def _place(path: Path) -> Parts:
    """A linked document keeps the link's name, which may name its scenario. Code is run where it really is."""
    is_document = path.is_file() and path.suffix.lower() != ".py"
    return (path.parent.resolve() / path.name if is_document else path.resolve()).parts


@dataclass(frozen=True)
class UserFiles:
    paths: tuple[Parts, ...]
    contents: dict[Parts, bytes] | None
    """None for a worker on this machine, which reads the files where they are."""

    @classmethod
    def of(cls, paths: Iterable[Path], files: Iterable[Path], *, elsewhere: bool) -> "UserFiles":
        """Only `files` travel, and not whatever else a folder among `paths` holds."""
        contents = {_place(file): file.read_bytes() for file in files} if elsewhere else None
        return cls(tuple(_place(path) for path in paths), contents)

    @contextmanager
    def unpacked(self) -> Iterator[list[Path]]:
        """Where the paths are now."""
        if self.contents is None:
            yield [Path(*parts) for parts in self.paths]
            return
        with TemporaryDirectory(prefix="plugins-") as folder:
            for parts, content in self.contents.items():
                file = Path(folder, *parts[1:])
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            yield [Path(folder, *parts[1:]) for parts in self.paths]


@dataclass(frozen=True)
class UserFunction:
    """One that was named as FILE.py:NAME or MODULE:NAME, and has been loaded here."""

    spec: str
    files: UserFiles

    @classmethod
    def of(cls, spec: str, *, elsewhere: bool) -> "UserFunction":
        source = spec.rpartition(":")[0]
        paths = [expand_home(source)] if source.endswith(".py") else []
        files = [file for path in paths for file in files_run_from(path.parent).values()]
        return cls(spec, UserFiles.of(paths, files, elsewhere=elsewhere))

    @contextmanager
    def loaded(self) -> Iterator[Callable[..., Any]]:
        source, _, name = self.spec.rpartition(":")
        with self.files.unpacked() as paths:
            function = find_function(f"{paths[0] if paths else source}:{name}")
            assert function, "The driver has found it by the same spelling."
            yield function
