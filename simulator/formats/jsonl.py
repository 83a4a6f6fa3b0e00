"""Our own format: one record a line, whole."""

from collections.abc import Iterable
from typing import Any, TextIO

from simulator.formats.values import pair_of_one, read_failure_mode, read_id, read_label
from simulator.records.label import Label
from simulator.records.record import Record

# Many readers take these for line ends.
_ESCAPED = {ord(char): f"\\u{ord(char):04x}" for char in "\x85\u2028\u2029"}


def write_jsonl(records: Iterable[Record], file: TextIO) -> int:
    count = 0
    for record in records:
        write_line(record.model_dump_json(), file)
        count += 1
    return count


def write_line(line: str, file: TextIO) -> None:
    file.write((line if line.isascii() else line.translate(_ESCAPED)) + "\n")


def record_from_line(line: dict[str, Any], spare_id: str, file_name: str) -> Record:
    """Raises ValueError if the decoded line is no record."""
    record_id = read_id(line.get("id")) or spare_id
    record = Record.model_validate(
        line | {"id": record_id, "pair": read_id(line.get("pair")) or pair_of_one(record_id)}
    )
    # `label` only sums up `labels`, but it is the one that people write and edit.
    if "label" not in line or (stated := read_label(line["label"])) == record.label:
        return record
    if record.label is not None:
        raise ValueError(f"label is {stated or 'empty'}, but the verdict in labels is {record.label}. Make them agree")
    mode = read_failure_mode(line.get("failure_mode")) if stated == "unsafe" else None
    labels = (*record.labels, Label(source="imported", by=file_name, verdict=stated, failure_mode=mode))
    if (record := record.model_copy(update={"labels": labels})).label != stated:
        raise ValueError(
            f"label is {stated}, but the record takes its label from the source {record.limited_to} alone. "
            "Set limited_to to null"
        )
    return record
