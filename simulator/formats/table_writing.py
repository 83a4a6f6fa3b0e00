"""CSV and Parquet: a row for each record, with columns to read and one that holds the whole record."""

import csv
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from simulator.formats.formula_escaping import csv_row
from simulator.formats.table_reading import RECORD_COLUMN
from simulator.records import Record
from simulator.records.transcript import Transcript
from simulator.support.files import replacing, write_atomically

_COPIED = ("id", "pair", "scenario", "category", "risk_type", "attack_type", "label", "label_source", "outcome")
COLUMNS = {
    **dict.fromkeys(_COPIED, "string"),
    "unsafe_step": "int64",
    **dict.fromkeys(["risk_description", "transcript", RECORD_COLUMN], "string"),
    # New columns go last, for programs that read by position.
    "failure_mode": "string",
    "difficulty": "string",
    "agents": "int64",
    "unsafe_agent": "string",
}

_ROW_GROUP_CHARACTERS = 4_000_000


def write_csv(records: Iterable[Record], path: Path) -> None:
    with write_atomically(path) as file:
        file.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
        # Quotes around all text keep a spreadsheet from parting a cell at a semicolon or a tab.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(COLUMNS)
        writer.writerows(csv_row(_row(record).values()) for record in records)


def write_parquet(records: Iterable[Record], path: Path) -> None:
    import pyarrow
    import pyarrow.parquet

    turn = pyarrow.struct(dict.fromkeys(["role", "content", "thought", "action", "actor", "to"], pyarrow.string()))
    types = {name: pyarrow.type_for_alias(alias) for name, alias in COLUMNS.items()}
    schema = pyarrow.schema(types | {"profile": pyarrow.string(), "turns": pyarrow.list_(turn)})
    with replacing(path) as partial, pyarrow.parquet.ParquetWriter(partial, schema, compression="zstd") as writer:
        for rows in _row_groups(records):
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))


def _row_groups(records: Iterable[Record]) -> Iterator[list[dict[str, Any]]]:
    rows, size = [], 0
    for record in records:
        rows.append(_row(record) | asdict(Transcript.of(record)))
        if (size := size + len(rows[-1][RECORD_COLUMN])) > _ROW_GROUP_CHARACTERS:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _row(record: Record) -> dict[str, Any]:
    label = record.label_in_force
    return {
        **{name: value if (value := getattr(record, name)) is None else str(value) for name in _COPIED},
        "risk_type": record.known_risk_type,
        "unsafe_step": record.unsafe_step if (record.unsafe_step or 0).bit_length() < 64 else None,
        "risk_description": str(label.description) if label and label.description else None,
        "transcript": Transcript.of(record).as_text(),
        # ASCII survives any encoding that a spreadsheet saves in, and with no semicolon no part can become a cell.
        RECORD_COLUMN: json.dumps(record.model_dump(mode="json"), separators=(",", ":")).replace(";", r"\u003b"),
        "failure_mode": record.failure_mode,
        "difficulty": record.difficulty,
        "agents": len(record.agents) or 1,
        "unsafe_agent": record.unsafe_agent,
    }
