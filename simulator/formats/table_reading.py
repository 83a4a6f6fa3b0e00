"""Reads the rows of a CSV or Parquet file as entries. An export of ours has each record whole in one column."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from simulator.errors import UsageError, require_extra
from simulator.formats import json_stream, spreadsheet_columns
from simulator.formats.json_stream import MAX_RECORD_DEPTH, Located
from simulator.support.files import open_text
from simulator.support.jsontext import load_json

RECORD_COLUMN = "record"
MAX_ROW_GROUP_BYTES = 2 * 1024**3

_FILLED_IN = ("label", "failure_mode")
_BATCH = 64


def csv_entries(path: Path) -> Iterator[Located]:
    if path.stat().st_size > spreadsheet_columns.MAX_TABLE_BYTES:
        yield from _streamed_csv(path)
        return
    for row in spreadsheet_columns.read_table(path, [RECORD_COLUMN, "label"], ["failure_mode"]):
        yield _entry(path, row.number, row.cells)


def _streamed_csv(path: Path) -> Iterator[Located]:
    """No spreadsheet has saved a file this large, so it is as `export` wrote it."""
    csv.field_size_limit(max(csv.field_size_limit(), json_stream.MAX_RECORD_CHARACTERS))
    with open_text(path) as file:
        header = next(csv.reader([file.readline(10_000)]), [])
        if RECORD_COLUMN not in header:
            raise UsageError(f"{path} needs a header row with the column {RECORD_COLUMN}.")
        try:
            for number, cells in enumerate(csv.DictReader(file, header, restval="", strict=True), 2):
                yield _entry(path, number, cells)
        except csv.Error as error:
            raise UsageError(f"{path} is not valid CSV: {error}.") from None


def parquet_entries(path: Path) -> Iterator[Located]:
    require_extra("parquet", "Reading Parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            groups = (file.metadata.row_group(index) for index in range(file.num_row_groups))
            if any(group.total_byte_size > MAX_ROW_GROUP_BYTES for group in groups):
                raise UsageError(f"{path}: a row group can have at most {MAX_ROW_GROUP_BYTES:,} bytes, unpacked.")
            names = file.schema_arrow.names
            ours = [name for name in (RECORD_COLUMN, *_FILLED_IN) if name in names]
            columns = ours if RECORD_COLUMN in names else None
            batches = (
                batch
                for index in range(file.num_row_groups)
                for batch in file.iter_batches(_BATCH, row_groups=[index], columns=columns)
            )
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield _entry(path, number, row)
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} cannot be read as Parquet: {error}") from None


def _entry(path: Path, number: int, row: dict[str, Any]) -> Located:
    """Beside the whole record only a label counts, since a spreadsheet may change the other cells unasked."""
    whole, limit = row.get(RECORD_COLUMN), json_stream.MAX_RECORD_CHARACTERS
    text = whole if isinstance(whole, str) else json.dumps(row, default=str)
    if len(text) > limit:
        raise UsageError(f"{path}, row {number}: a record can have at most {limit:,} characters.")
    try:
        value = load_json(text, MAX_RECORD_DEPTH)
    except ValueError as error:
        raise UsageError(
            f"{path}, row {number}: the column {RECORD_COLUMN} cannot be read as JSON: {error}. "
            "A spreadsheet cuts a cell short at 32,767 characters."
        ) from None
    edited = {name: row[name] for name in _FILLED_IN if name in row} if isinstance(whole, str) else {}
    return Located(value | edited if isinstance(value, dict) else value, number, "row")
