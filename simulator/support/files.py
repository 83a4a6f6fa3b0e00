"""Reading text files however they were saved, and writing them so that no reader sees half of one."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TextIO

from simulator.errors import UsageError

_NOT_TEXT = {
    b"PK\x03\x04": "a ZIP archive or a workbook. Unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook. Save the sheet as CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it",
    b"PAR1": "a Parquet file. Convert it to text",
}
_MAX_SEARCHED_BYTES = 64 * 1024 * 1024


def expand_home(path: str | os.PathLike[str]) -> Path:
    """`~draft.csv` stays a file's name, where `Path.expanduser` would fail to find that user."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def decode_text(data: bytes) -> str:
    """Decoded as by `open_text`. An error names the line, but not the file."""
    try:
        return _as_text(io.BufferedReader(io.BytesIO(data))).read().lstrip("\ufeff")  # Some files have two marks.
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding, "replace").count("\n") + 1
        raise UsageError(f"line {line} is not valid {error.encoding.upper()}. Save the file as UTF-8.") from None


def read_text(path: Path, max_bytes: int) -> str:
    """A whole file, decoded as by `open_text`."""
    data = read_bytes(path, max_bytes)
    try:
        return decode_text(data)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def read_written(path: Path, max_bytes: int, what: str) -> str:
    """A text that a user wrote for a model, with plain line ends. `what` tells one who left it empty what it is for."""
    if not (text := "\n".join(read_text(expand_home(path), max_bytes).splitlines()).strip()):
        raise UsageError(f"{path} is empty. Write {what}.")
    return text


def read_bytes(path: Path, max_bytes: int) -> bytes:
    """A whole text file, not yet decoded."""
    with _open(path) as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise UsageError(f"{path} is too large: such a file can have at most {max_bytes:,} bytes.")
    return data


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open Unicode text of any size, past any byte-order mark and with every kind of line end read as a newline."""
    try:
        with _open(path) as raw, _as_text(raw) as text:
            yield text
    except UnicodeDecodeError as error:
        if path.is_file() and path.stat().st_size <= _MAX_SEARCHED_BYTES:
            read_text(path, _MAX_SEARCHED_BYTES)  # Fails in the same way, and knows on which line.
        raise UsageError(f"{path} is not valid {error.encoding.upper()} text. Save it as UTF-8.") from None


def starts_with(path: Path, signature: bytes) -> bool:
    """False for a pipe, which can be read only once, and for a file that cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(signature)) == signature
    return False


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with path.open("rb") as file:
            for signature, advice in _NOT_TEXT.items():
                if file.peek(4).startswith(signature):
                    raise UsageError(f"{path} is {advice}.")
            yield file
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _as_text(raw: io.BufferedReader) -> TextIO:
    # JSON's rule suits any text that starts with a byte-order mark or an ASCII character.
    return io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)))


@contextmanager
def write_atomically(path: Path) -> Iterator[TextIO]:
    """The file takes the new content whole when the block ends, or keeps the old."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        yield file


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` when the block ends."""
    if path.exists() and not path.is_file():
        raise UsageError(f"{path} is {'a folder' if path.is_dir() else 'a device or a pipe'}. Give the path of a file.")
    path = path.resolve()  # A link stays a link.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Clear what a killed writer left. Call it only while no one else can be writing to the folder."""
    for partial in folder.glob(".*.partial"):
        partial.unlink()


@cache
def read_prompt(package: str, name: str) -> str:
    """Prompts are text files, in the folder prompts/ of the package that uses them."""
    return (files(package) / "prompts" / f"{name}.txt").read_text("utf-8").strip()


def fill_prompt(package: str, name: str, /, **fields: str) -> str:
    return read_prompt(package, name).format(**fields)
