"""Writes an .xlsx file. Values that Excel would alter are written as text."""

import io
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import xlsxwriter
from duckdb import DuckDBPyRelation
from xlsxwriter.exceptions import FileCreateError

from churnline.errors import BadInputError

_MAX_ROWS, _MAX_COLUMNS, _MAX_CHARACTERS, _MAX_DIGITS = 1_048_575, 16_384, 32_767, 15
_OPTIONS = {"default_date_format": "yyyy-mm-dd", "nan_inf_to_errors": True}


class _ExactFloat(float):
    """XlsxWriter formats 16 digits, which can move a cutoff past a score. A float needs 17."""

    def __format__(self, format_spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def write_xlsx(relation: DuckDBPyRelation, path: Path) -> None:
    write_sheets({"Sheet1": relation}, path)


def write_sheets(sheets: Mapping[str, DuckDBPyRelation], path: Path) -> None:
    if any(len(rows) > _MAX_ROWS or len(rows.columns) > _MAX_COLUMNS for rows in sheets.values()):
        raise BadInputError(
            f"A sheet is limited to {_MAX_ROWS:,} rows of {_MAX_COLUMNS:,} columns. Write CSV or "
            "Parquet."
        )
    # Write to memory: on a full disk, XlsxWriter leaves an open ZipFile that logs an error at exit.
    buffer = io.BytesIO()
    try:
        # XlsxWriter's temporary files contain row data, so keep them in the directory of `path`.
        # constant_memory holds a file open for each sheet.
        options = _OPTIONS | {"tmpdir": path.parent, "constant_memory": len(sheets) == 1}
        with xlsxwriter.Workbook(buffer, options) as workbook:
            for name, relation in sheets.items():
                _write_rows(workbook.add_worksheet(name), relation)
    except FileCreateError as error:
        raise error.args[0] from None
    path.write_bytes(buffer.getbuffer())


def _write_rows(sheet: Any, relation: DuckDBPyRelation) -> None:
    names = relation.columns
    for row_index, row in enumerate([names, *relation.fetchall()]):
        for column_index, value in enumerate(row):
            if _is_natively_representable(value):
                cell = _ExactFloat(value) if isinstance(value, float) else value
                sheet.write(row_index, column_index, cell)
            else:
                # write() treats "{=1+1}" as an array formula regardless of the options.
                text = _format_cell_text(value, names[column_index])
                sheet.write_string(row_index, column_index, text)


def _is_natively_representable(value: Any) -> bool:
    if isinstance(value, float):
        # A large integral float is more likely an id than a measurement.
        return not (value.is_integer() and abs(value) < 2**53) or _is_natively_representable(
            int(value)
        )
    if isinstance(value, int | Decimal):
        digits = "".join(map(str, Decimal(value).as_tuple().digits)).rstrip("0")
        return len(digits) <= _MAX_DIGITS and -(10**_MAX_DIGITS) < value < 10**_MAX_DIGITS
    if isinstance(value, date):
        return value.year >= 1900 and not getattr(value, "tzinfo", None)
    return value is None


def _format_cell_text(value: Any, column: str) -> str:
    text = str(int(value) if isinstance(value, float) else value)
    if len(text.encode("utf-16-le")) > 2 * _MAX_CHARACTERS:
        raise BadInputError(
            f'Column "{column[:80]}" contains text that exceeds the cell limit of '
            f"{_MAX_CHARACTERS:,} characters. Write CSV or Parquet."
        )
    return text
