"""Finds formulas that have no cached value, which Calamine reads as empty cells or as 0."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

from churnline.readers.sheet_size import iter_sheet_chunks

_FORMULA_TAG_PATTERN = re.compile(rb"f[ >/](?<=[<:]f.)")
_FORMULA_CELL_PATTERN = re.compile(
    rb"<(?:\w+:)?c\b([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)"
    rb"\s*(?:<(?:\w+:)?(v|is)\b[^>]*(?:/>|>([^<]*)))?"
)
_REFERENCE_PATTERN = re.compile(rb"""\br=["']([A-Z]+\d+)""")
_STRING_TYPE_PATTERN = re.compile(rb"""\bt=["'](?:str|inlineStr)["']""")
_RECALCULATION_PATTERN = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def find_uncached_formulas(path: Path, sheet: str) -> list[tuple[int, int]]:
    """Returns the zero-based row and column index of each such cell in an .xlsx or .ods sheet."""
    if not zipfile.is_zipfile(path):
        return []
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return _find_in_xlsx(archive, sheet)
        if "content.xml" in archive.namelist():
            return list(_iter_in_ods(archive.read("content.xml"), sheet))
    return []


def _find_in_xlsx(archive: zipfile.ZipFile, sheet: str) -> list[tuple[int, int]]:
    empty_cells, zero_cells, has_results = [], [], False
    for chunk in filter(_FORMULA_TAG_PATTERN.search, iter_sheet_chunks(archive, sheet)):
        for attributes, value_tag, value in _FORMULA_CELL_PATTERN.findall(chunk):
            if value == b"0":
                zero_cells.append(attributes)
            elif value or (value_tag and _STRING_TYPE_PATTERN.search(attributes)):
                has_results = True
            else:
                empty_cells.append(attributes)
    # XlsxWriter stores 0 for every formula, and marks the workbook for recalculation.
    if not has_results and _RECALCULATION_PATTERN.search(archive.read("xl/workbook.xml")):
        empty_cells += zero_cells
    references = _REFERENCE_PATTERN.findall(b" ".join(empty_cells))
    return [xl_cell_to_rowcol(reference.decode()) for reference in references]


def _iter_in_ods(content: bytes, sheet: str) -> Iterator[tuple[int, int]]:
    if b":formula=" not in content:
        return
    for table in ElementTree.fromstring(content).iter(f"{_ODS_TABLE}table"):
        row_index = 0
        for row in (
            table.iter(f"{_ODS_TABLE}table-row") if table.get(f"{_ODS_TABLE}name") == sheet else ()
        ):
            column_index = 0
            for cell in row:
                # A formula that returned "" has no value type, but has an empty paragraph.
                if cell.get(f"{_ODS_TABLE}formula") and not (
                    cell.get(_ODS_VALUE_TYPE) or len(cell)
                ):
                    yield row_index, column_index
                column_index += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
            row_index += int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1))
