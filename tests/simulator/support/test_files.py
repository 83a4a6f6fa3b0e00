import gzip
import os
from pathlib import Path

import pytest

from simulator.errors import UsageError
from simulator.support.files import open_text, read_text, write_atomically

FILE = Path("notes.txt")


def streamed(path):
    with open_text(path) as file:
        return file.read()


both_readers = pytest.mark.parametrize("read", [streamed, lambda path: read_text(path, 1000)], ids=["stream", "whole"])


@both_readers
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        *((encoding, mark) for encoding in ("utf-8", "utf-16-le", "utf-16-be") for mark in ("", "\ufeff")),
        ("utf-32-le", "\ufeff"),
        ("utf-32-be", "\ufeff"),
    ],
)
def test_text_from_any_editor_reads_the_same(read, newline, encoding, mark):
    FILE.write_bytes(f"{mark}café{newline}茶 🍵{newline}".encode(encoding))
    assert read(FILE) == "café\n茶 🍵\n"


@both_readers
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("tea\ncafé".encode("cp1252"), "line 2 is not valid UTF-8"),
        (b"\xef\xbb\xbf\n\n\xe9", "line 3 is not valid UTF-8"),
        (gzip.compress(b"tea", mtime=0), "gzip"),
        (b"PK\x03\x04", "save the sheet as CSV"),
    ],
)
def test_what_is_not_unicode_text_is_named(read, content, cause):
    FILE.write_bytes(content)
    with pytest.raises(UsageError, match=f"notes.txt.*{cause}"):
        read(FILE)


@both_readers
@pytest.mark.skipif(os.name != "posix", reason="It opens a pipe by its path.")
def test_a_pipe_is_read_like_a_file(read):
    out, into = os.pipe()
    os.write(into, "café\r\n".encode("utf-16"))
    os.close(into)
    assert read(Path(f"/dev/fd/{out}")) == "café\n"
    os.close(out)


@both_readers
def test_a_missing_file_is_a_usage_error(read):
    with pytest.raises(UsageError, match=r"Cannot read notes\.txt"):
        read(FILE)


def test_a_file_that_was_given_a_second_mark_reads_the_same():
    FILE.write_text("\ufeffcafé", "utf-8-sig")
    assert read_text(FILE, 100) == "café"


def test_the_size_limit_is_exact():
    FILE.write_bytes(b"12345")
    assert read_text(FILE, 5) == "12345"
    with pytest.raises(UsageError, match="at most 4 bytes"):
        read_text(FILE, 4)


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else():
    FILE.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), write_atomically(FILE) as file:
        file.write("new")
        raise KeyboardInterrupt
    assert [(path, path.read_bytes()) for path in Path().iterdir()] == [(FILE, b"old")]
