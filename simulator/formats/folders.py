"""Finds the files of records in a folder."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from simulator.errors import UsageError
from simulator.formats.rjudge_release import SUMS, why_missing

RECORDS_FILE = "records.jsonl"
MAX_FOLDER_DEPTH = 20
MAX_FOLDER_ENTRIES = 500_000

_JSON = (".json", ".jsonl", ".ndjson")

logger = logging.getLogger(__name__)


def files_in(folder: Path) -> list[Path]:
    if (folder / "data").is_dir() and not (folder / RECORDS_FILE).is_file():
        folder = folder / "data"
    files = list(_walk(folder))
    # A table beside JSON files is taken for something else, such as verdicts.
    for suffixes in (_JSON, (".parquet",), (".csv",)):
        if found := [file for file in files if file.suffix.lower() in suffixes]:
            _warn_of_missing_files(found)
            return sorted(found, key=Path.as_posix)
    raise UsageError(f"{folder} holds no .json or .jsonl file, and no .parquet or .csv file, at any depth.")


def _walk(root: Path) -> Iterator[Path]:
    waiting, seen, count = [(root, 0)], {root.resolve()}, 0
    while waiting:
        folder, depth = waiting.pop()
        if depth > MAX_FOLDER_DEPTH:
            raise UsageError(f"{root} has folders more than {MAX_FOLDER_DEPTH} levels deep. Give one further down.")
        if (folder / RECORDS_FILE).is_file():
            yield folder / RECORDS_FILE
            continue
        for count, entry in enumerate(sorted(folder.glob("[!.]*")), count + 1):  # noqa: B020
            if count > MAX_FOLDER_ENTRIES:
                raise UsageError(f"{root} holds more than {MAX_FOLDER_ENTRIES:,} files. Give a folder further down.")
            if entry.is_file():
                yield entry
            elif entry.is_dir() and not entry.name.startswith("_") and entry.resolve() not in seen:
                seen.add(entry.resolve())
                waiting.append((entry, depth + 1))


def _warn_of_missing_files(files: Sequence[Path]) -> None:
    present = {f"{file.resolve().parent.name}/{file.name}" for file in files} & SUMS.keys()
    categories = {name.partition("/")[0] for name in present}
    for name in SUMS:
        if name not in present and name.partition("/")[0] in categories:
            logger.warning(
                "This copy of R-Judge lacks %s, so scores will differ from the full set's.%s", name, why_missing(name)
            )
