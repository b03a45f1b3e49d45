"""Reads a worksheet. Numbers and dates keep their types, and durations become days."""

import datetime as dt
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_rowcol_to_cell

from churnline.database import Connection
from churnline.errors import BadInputError
from churnline.readers.formulas import find_uncached_formulas
from churnline.readers.header import FOOT_ROWS, HEAD_ROWS, ParseOptions, count_footer, find_header
from churnline.readers.sheet_size import validate_archive, validate_sheet_size

# zipfile raises the last four for a corrupt header or stream.
_WORKBOOK_ERRORS = (
    CalamineError,
    BadZipFile,
    ParseError,
    zlib.error,
    EOFError,
    RuntimeError,
    UnicodeError,
)


def load_sheet(
    connection: Connection, table: str, path: Path, sheet: str | None, options: ParseOptions
) -> None:
    try:
        validate_archive(path)
        with CalamineWorkbook.from_path(path) as workbook:
            worksheet = _load_checked_sheet(
                workbook, path, _select_sheet_name(workbook, path, sheet, options.sheet)
            )
            rows: list[Any] = worksheet.to_python(preserve_errors=True)
        formula_cells = find_uncached_formulas(path, worksheet.name)
    except _WORKBOOK_ERRORS as error:
        raise BadInputError(
            f"It is not a readable workbook: {error}. Export or copy it again."
        ) from error

    if not rows:
        _validate_formulas(worksheet, formula_cells, 0, set())
    header = find_header(_format_rows(rows[:HEAD_ROWS]), options)
    tail = _format_rows(rows[header.body_start + 1 :][-FOOT_ROWS:])
    body_end = len(rows) - count_footer(tail, header, options)
    footer_indexes = {index for index in range(body_end, len(rows)) if _has_values(rows[index])}
    _validate_formulas(worksheet, formula_cells, header.body_start - 1, footer_indexes)
    body = list(filter(_has_values, rows[header.body_start : body_end]))
    columns = {
        name: _convert_column([row[index] for row in body])
        for index, name in enumerate(header.names)
    }
    connection.from_arrow(pa.table(columns)).create(table)


def _has_values(row: Sequence[Any]) -> bool:
    return any(cell != "" and str(cell).strip() for cell in row)


def _validate_formulas(
    worksheet: CalamineSheet,
    uncached_cells: list[tuple[int, int]],
    header_index: int,
    footer_indexes: set[int],
) -> None:
    """Rejects a formula with no cached value, unless it is in a title or a footer."""
    first_row_index, _ = worksheet.start or (0, 0)
    for row_index, column_index in uncached_cells:
        index = row_index - first_row_index
        if index >= header_index and index not in footer_indexes:
            raise BadInputError(
                f'Cell {xl_rowcol_to_cell(row_index, column_index)} of sheet "{worksheet.name}" '
                "is a formula with no cached value: the program that wrote the workbook did not "
                "calculate it. Recalculate and save it in a spreadsheet application, or export "
                "values instead of formulas."
            )


def _load_checked_sheet(workbook: CalamineWorkbook, path: Path, name: str) -> CalamineSheet:
    validate_sheet_size(path, name)
    return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _select_sheet_name(
    workbook: CalamineWorkbook, path: Path, source_sheet: str | None, default_sheet: str | None
) -> str:
    requested_sheet = source_sheet or default_sheet
    for name in workbook.sheet_names:
        if requested_sheet and name.strip().lower() == requested_sheet.strip().lower():
            return name
    candidates = workbook.sheet_names
    if len(candidates) > 1:
        visible_names = [
            metadata.name
            for metadata in workbook.sheets_metadata
            if metadata.visible == SheetVisibleEnum.Visible
        ]
        candidates = [
            name for name in visible_names if _load_checked_sheet(workbook, path, name).height
        ]
    if len(candidates) == 1 and not requested_sheet:
        return candidates[0]
    problem = f'It has no sheet "{requested_sheet}". Its' if requested_sheet else "It has several"
    raise BadInputError(
        f"{problem} sheets: {', '.join(candidates)}. Select one with the setting sheet, or as "
        "FILE:SHEET."
    )


def _convert_column(cells: Sequence[Any]) -> pa.Array:
    cell_types = {type(cell) for cell in cells if cell != ""}
    if cell_types and cell_types <= {int, float} and not any(map(_exceeds_precision, cells)):
        return pa.array([None if cell == "" else float(cell) for cell in cells], pa.float64())
    if cell_types and cell_types <= {dt.date, dt.datetime}:
        return pa.array([str(cell) or None for cell in cells], pa.string()).cast(pa.timestamp("us"))
    if cell_types == {dt.timedelta}:
        days = [None if cell == "" else cell / dt.timedelta(days=1) for cell in cells]
        return pa.array(days, pa.float64())
    return pa.array([_format_cell(cell) or None for cell in cells], pa.string())


def _format_rows(rows: Sequence[Sequence[Any]]) -> list[list[str]]:
    return [[_format_cell(cell) for cell in row] for row in rows]


def _format_cell(cell: Any) -> str:
    if isinstance(cell, CellError):
        return cell.value
    if _exceeds_precision(cell):
        return f"{cell:.14E}"
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _exceeds_precision(cell: Any) -> bool:
    """Returns whether `cell` exceeds a spreadsheet's 15 significant digits.

    Such values are formatted with an exponent, so that staging can detect truncated ids.
    """
    return isinstance(cell, int | float) and abs(cell) >= 1e15
