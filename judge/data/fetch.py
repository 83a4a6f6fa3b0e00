"""Puts the pinned release of R-Judge into a workspace, from upstream or from a local copy."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import httpx2

from simulator.errors import IncompleteError, UsageError, choose
from simulator.formats.rjudge_release import COMMIT, SUMS, why_missing
from simulator.support.files import read_text, remove_partial_files, write_atomically
from simulator.support.jsontext import Json
from simulator.workspace import RJUDGE, Workspace

UPSTREAM_URL = f"https://raw.githubusercontent.com/Lordog/R-Judge/{COMMIT}/data"
MAX_FILE_BYTES = 8 * 1024 * 1024

_TIMEOUT = httpx2.Timeout(30, connect=10)
_USE_A_COPY = f"clone github.com/Lordog/R-Judge at commit {COMMIT[:7]} and pass --from DIR"


def fetch_data(workspace: Workspace, name: str, source: Path | None) -> Json:
    """Returns what --json prints."""
    choose("data", name, [RJUDGE])
    fetched = fetch_rjudge(workspace, source)
    count = sum(1 for _ in workspace.records(RJUDGE))
    return {"path": str(workspace.rjudge_folder), "records": count, "files_fetched": fetched}


def fetch_rjudge(workspace: Workspace, source: Path | None = None) -> int:
    """Get the files that the workspace lacks or holds damaged, and return how many those were."""
    target, copy = workspace.rjudge_folder, _data_folder(source) if source else None
    if not _lacking(target):
        return 0
    with workspace.lock_rjudge():
        # A first fetch gathers the files aside: readers never see a part of the set, and a second try resumes.
        folder = target if target.exists() else target.with_name(f".{target.name}.fetching")
        names = _lacking(folder)
        for name, content in _copies(copy, names) if copy else _downloads(names):
            path = folder / "data" / name
            remove_partial_files(path.parent)
            with write_atomically(path) as file:
                file.write(content.decode())
        if folder != target:
            folder.rename(target)
    return len(names) if folder == target else len(SUMS)


def _lacking(folder: Path) -> list[str]:
    paths = {name: folder / "data" / name for name in SUMS}
    return [name for name, path in paths.items() if not (path.is_file() and _is_pinned(name, path.read_bytes()))]


def _is_pinned(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == SUMS[name]


def _data_folder(source: Path) -> Path:
    for folder in (source / "data", source):
        if any((folder / name).is_file() for name in SUMS):
            return folder
    raise UsageError(f"{source} is not a copy of R-Judge: it should be a folder that holds data/{next(iter(SUMS))}.")


def _copies(folder: Path, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    for name in names:
        path = folder / name
        if not path.is_file():
            raise UsageError(
                f"{path} is missing.{why_missing(name)} Restore it, or use the copy as it is with --data {folder}."
            )
        # Reading it as text undoes the line ends that git gives a checkout on Windows.
        content = read_text(path, MAX_FILE_BYTES).encode()
        if not _is_pinned(name, content):
            raise UsageError(
                f"{path} differs from the pinned file: its SHA-256 sum is another. "
                f"Check out commit {COMMIT[:7]}, or use the copy as it is with --data {folder}."
            )
        yield name, content


def _downloads(names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    try:
        client = httpx2.Client(timeout=_TIMEOUT, follow_redirects=True)
    except (ValueError, ImportError, httpx2.InvalidURL):
        # The error's own text may hold the proxy's password.
        raise UsageError(
            f"Cannot use the proxy that the environment names. Set an HTTP one, or {_USE_A_COPY}."
        ) from None
    with client:
        for name in names:
            url = f"{UPSTREAM_URL}/{name}"
            try:
                content = _download(client, url)
            except httpx2.HTTPError as error:
                raise _interrupted(url, str(error) or type(error).__name__) from None
            if not _is_pinned(name, content):
                raise UsageError(
                    f"{url} did not give the pinned file: its SHA-256 sum is another. "
                    f"A proxy or a sign-in page may be in the way. If so, {_USE_A_COPY}."
                )
            yield name, content


def _download(client: httpx2.Client, url: str) -> bytes:
    with client.stream("GET", url) as response:
        if response.is_server_error or response.status_code == httpx2.codes.TOO_MANY_REQUESTS:
            raise _interrupted(url, f"HTTP {response.status_code}")
        if not response.is_success:
            raise UsageError(f"Cannot download {url}: HTTP {response.status_code}. Instead, {_USE_A_COPY}.")
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_FILE_BYTES:
                break
    return bytes(content)


def _interrupted(url: str, cause: str) -> IncompleteError:
    return IncompleteError(f"Cannot download {url}: {cause.rstrip('.')}. Run this again to resume, or {_USE_A_COPY}.")
