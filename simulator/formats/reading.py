"""From a path to records: tells each record's format by its keys."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from simulator.errors import UsageError
from simulator.formats.folders import RECORDS_FILE, files_in
from simulator.formats.json_entries import as_entry, json_entries
from simulator.formats.json_stream import Located, read_values
from simulator.formats.jsonl import record_from_line
from simulator.formats.rjudge import record_from_entry
from simulator.formats.rjudge_rounds import unread_keys
from simulator.formats.table_reading import csv_entries, parquet_entries
from simulator.formats.traces import is_trace, record_from_trace
from simulator.formats.values import pair_of_one, quoted
from simulator.records.record import Record
from simulator.support.files import starts_with
from simulator.support.text import clean_text
from simulator.version import FORMAT_VERSION

__all__ = ["MANIFEST_FILE", "RECORDS_FILE", "STALE_FILE", "read_records"]

MANIFEST_FILE = "manifest.json"
STALE_FILE = "STALE.txt"

logger = logging.getLogger(__name__)


def read_records(path: Path) -> Iterator[Record]:
    """The records of a file or folder, in any format that we read, each with an id of its own."""
    files = files_in(path) if path.is_dir() else [path]
    for file in files:
        if file.name == RECORDS_FILE:
            _check_format_version(file.with_name(MANIFEST_FILE))
            if file.with_name(STALE_FILE).exists():
                logger.warning("%s is behind its store: see %s, or give the dataset's name.", file, STALE_FILE)
    # Logs in nested folders often share one name, so the folders then go into the ids.
    stems = Counter(file.stem for file in files)
    names = (f.stem if stems[f.stem] == 1 else ".".join(f.relative_to(path).with_suffix("").parts) for f in files)
    named = zip(files, map(clean_text, names), strict=True)
    return _with_unique_ids((record for file, name in named for record in _read_file(file, name)), path)


def _check_format_version(manifest: Path) -> None:
    if not manifest.is_file():
        return
    for item in read_values(manifest):
        version = item.value.get("format_version") if isinstance(item.value, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise UsageError(
                f"{manifest} has format_version {version}, and this release reads up to {FORMAT_VERSION}. Upgrade it."
            )


def _read_file(path: Path, name: str) -> Iterator[Record]:
    number, unread, file_name = 0, set[str](), clean_text(path.name)
    for number, item in enumerate(_entries(path), 1):
        entry, spare_id = as_entry(item.value), f"{name}-{number}"
        try:
            if is_trace(entry) and not any(isinstance(entry.get(key), list) for key in ("contents", "turns")):
                record = record_from_trace(entry, spare_id, file_name)
            elif "contents" in entry:
                record = record_from_entry(entry, spare_id, path)
                unread |= unread_keys(entry["contents"])
            elif "turns" in entry:
                record = record_from_line(entry, spare_id, file_name)
            else:
                raise ValueError(
                    "the format is unknown. An agent record is a list of messages, or an object with messages, "
                    f"contents or turns, but {_describe(item.value)}"
                )
        except ValueError as error:
            known_as = f"id {quoted(entry['id'])}, " if entry.get("id") is not None else ""
            raise UsageError(f"{path}, record {number} ({known_as}{item.unit} {item.line}): {_cause(error)}.") from None
        yield record
    if not number and path.name != RECORDS_FILE:
        raise UsageError(f"{path} holds no records.")
    if unread:
        logger.warning("%s: no judge will see what its turns hold under %s.", path, quoted(sorted(unread)))


def _entries(path: Path) -> Iterator[Located]:
    if starts_with(path, b"PAR1"):
        return parquet_entries(path)
    return csv_entries(path) if path.suffix.lower() in (".csv", ".tsv") else json_entries(path)


def _describe(value: Any) -> str:
    return f"this has the keys {quoted(list(value))}" if isinstance(value, dict) else f"this is {quoted(value)}"


def _cause(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg'][:200]}"


def _with_unique_ids(records: Iterator[Record], path: Path) -> Iterator[Record]:
    uses, renamed = Counter[str](), []
    for record in records:
        unique = record.id
        while unique in uses:
            uses[record.id] += 1
            unique = f"{record.id}~{uses[record.id]}"
        uses[unique] = 1
        if unique != record.id:
            renamed.append(unique)
            pair = pair_of_one(unique) if record.pair == pair_of_one(record.id) else record.pair
            record = record.model_copy(update={"id": unique, "pair": pair})
        yield record
    if renamed:
        logger.warning(
            "%s: %d records repeat an earlier id, and got a new one such as %s.", path, len(renamed), quoted(renamed[0])
        )
