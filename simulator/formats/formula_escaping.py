"""Keeps a spreadsheet from running text as a formula."""

import re
from collections.abc import Iterable

_SIGN = "[=+\\-@\uff1d\uff0b\uff0d\uff20]"
_FORMULA = re.compile(rf"\A(?=\s*{_SIGN})")
# A spreadsheet that expects another delimiter ignores our quotes, and starts a cell after each of these.
_FORMULA_WITHIN = re.compile(rf'(?:\A|(?<=[\r\n;\t]))((?:[^\S\r\n\t]|")*+)(?={_SIGN})')


def workbook_cell(text: str) -> str:
    """It stays text even if the workbook is saved as CSV and opened again."""
    return _FORMULA.sub("'", text)


def csv_cell(text: str) -> str:
    return _FORMULA_WITHIN.sub(r"\1'", text)


def csv_row(cells: Iterable[object]) -> list[object]:
    return [csv_cell(cell) if isinstance(cell, str) else cell for cell in cells]
