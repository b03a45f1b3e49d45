"""Checks the size of an .xlsx sheet before loading it, since a small file can exhaust memory."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from churnline.errors import BadInputError

# Sheets up to these sizes are always accepted. Above them, the limits are 20 times the non-empty
# cell count and 100 times the file size.
_CELL_COUNT_THRESHOLD = 10_000_000
_BYTE_COUNT_THRESHOLD = 100_000_000

_CELL_REFERENCE_PATTERN = re.compile(
    rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>"""
)
_SHARED_STRING_PATTERN = re.compile(rb"""\bt=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")


def validate_archive(path: Path) -> None:
    """Checks the expanded size, and then the checksums, which Calamine does not verify."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            _validate_expanded_size(sum(member.file_size for member in archive.infolist()), path)
            if member_name := archive.testzip():
                raise zipfile.BadZipFile(f"{member_name} is corrupt")


def validate_sheet_size(path: Path, sheet: str) -> None:
    """Rejects a sheet that would use too much memory.

    Calamine allocates a dense grid up to the last cell, and copies a shared string per cell.
    """
    if not zipfile.is_zipfile(path):
        return
    columns, last_row, cell_count, string_counts = set[bytes](), 0, 0, Counter[bytes]()
    with zipfile.ZipFile(path) as archive:
        for chunk in iter_sheet_chunks(archive, sheet):
            references = _CELL_REFERENCE_PATTERN.findall(chunk)
            columns.update(column for column, _ in references)
            last_row = max([last_row, *(int(row) for _, row in references[-1:])])
            cell_count += len(references)
            string_counts.update(_SHARED_STRING_PATTERN.findall(chunk))
        _validate_expanded_size(
            sum(
                string_counts[b"%d" % index] * size
                for index, size in enumerate(_iter_shared_string_sizes(archive))
            ),
            path,
        )

    last_column = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    width = sum(26**index * (letter - 64) for index, letter in enumerate(reversed(last_column)))
    if width * last_row > max(_CELL_COUNT_THRESHOLD, 20 * cell_count):
        raise BadInputError(
            f'Sheet "{sheet}" extends to column {last_column.decode()} and row {last_row:,}, but '
            "is almost entirely empty. Delete the cells outside the table."
        )


def _validate_expanded_size(size: int, path: Path) -> None:
    if size > max(_BYTE_COUNT_THRESHOLD, 100 * path.stat().st_size):
        raise BadInputError(
            f"It decompresses to {size // 10**6:,} MB, mostly of text that repeats. Remove the "
            "columns of long text, or save it as CSV."
        )


def iter_sheet_chunks(archive: zipfile.ZipFile, sheet: str) -> Iterator[bytes]:
    """Yields the sheet's XML in chunks that end at row boundaries."""
    ids = [
        value
        for entry in _iter_elements(archive, "xl/workbook.xml", "sheet")
        for key, value in entry.items()
        if entry.get("name") == sheet and key.endswith("}id")
    ]
    for relationship in _iter_elements(archive, "xl/_rels/workbook.xml.rels", "Relationship"):
        name = "xl/" + relationship.get("Target", "").removeprefix("/").removeprefix("xl/")
        if relationship.get("Id") in ids and name in archive.namelist():
            with archive.open(name) as member:
                remainder = b""
                while chunk := member.read(2**22):
                    complete_rows, _, remainder = (remainder + chunk).rpartition(b"row>")
                    yield complete_rows


def _iter_shared_string_sizes(archive: zipfile.ZipFile) -> Iterator[int]:
    for text in _iter_elements(archive, "xl/sharedStrings.xml", "si"):
        yield len("".join(text.itertext()).encode())


def _iter_elements(archive: zipfile.ZipFile, name: str, tag: str) -> Iterator[ElementTree.Element]:
    if name in archive.namelist():
        with archive.open(name) as member:
            for _, element in ElementTree.iterparse(member):
                if element.tag.rpartition("}")[2] == tag:
                    yield element
                    element.clear()
