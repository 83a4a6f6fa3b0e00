"""Reading text files however they were saved, and writing them so that no reader sees half of one."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from simulator.errors import UsageError


def detect_encoding(start: bytes) -> str:
    # Without a byte-order mark, UTF-16 shows in the zero byte of the first character, which our formats keep to ASCII.
    if start.startswith(codecs.BOM_UTF16_LE) or start[1:2] == b"\0":
        return "utf-16-le"
    if start.startswith((codecs.BOM_UTF16_BE, b"\0")):
        return "utf-16-be"
    return "utf-8"


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open UTF-8 or UTF-16 text, past any byte-order mark and with every kind of line end read as a newline."""
    try:
        with path.open("rb") as raw, io.TextIOWrapper(raw, detect_encoding(raw.peek(2))) as text:
            if raw.peek(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                text.read(1)
            yield text
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not valid {error.encoding.upper()} text. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def write_atomically(path: Path) -> Iterator[TextIO]:
    """The file takes the new content whole when the block ends, or keeps the old."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the path of a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Clear what a killed writer left. Call it only while no one else can be writing to the folder."""
    for partial in folder.glob(".*.partial"):
        partial.unlink()
