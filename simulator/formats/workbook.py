"""Reads the cells of an xlsx workbook as text."""

import io
import warnings
import zipfile
from pathlib import Path

from simulator.errors import UsageError
from simulator.formats.values import tidy
from simulator.support.text import clean_text

MAX_UNPACKED_BYTES = 512 * 1024 * 1024
MAX_ROWS = 1_048_576
MAX_COLUMNS = 256


def is_workbook(path: Path) -> bool:
    """By its content, whatever its name."""
    return path.is_file() and zipfile.is_zipfile(path)


def read_workbook(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet, empty ones too. A formula reads as the value that was saved with it."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings():
            # They are about styles and extensions, which we do not read.
            warnings.simplefilter("ignore")
            _check_size(path, file)
            sheets: dict[str, list[list[str]]] = {}
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = sheets[sheet.title] = []
                for row in sheet.iter_rows(max_row=MAX_ROWS, values_only=True):
                    rows.append([_as_text(value) for value in row[:MAX_COLUMNS]])
            return sheets
    except UsageError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise UsageError(f"{path} is no xlsx workbook, or a damaged one. Save the sheet as xlsx or CSV.") from None


def _check_size(path: Path, file: io.BufferedReader) -> None:
    with zipfile.ZipFile(file) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UsageError(f"{path} is too large: a workbook can unpack to at most {MAX_UNPACKED_BYTES:,} bytes.")


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel writes a carriage return in this way.
    return "" if value is None else tidy(clean_text(str(value).replace("_x000D_", "")))
