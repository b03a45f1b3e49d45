"""Reads CSV and TSV files. All cells stay text, since type inference sees only the first rows.

Arrow parses regular blocks. The `csv` module parses the head, the footer and irregular blocks,
since it accepts rows of any width and reports line numbers.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from churnline.database import Connection
from churnline.errors import BadInputError
from churnline.readers.file_types import open_bytes
from churnline.readers.header import (
    FOOT_ROWS,
    HEAD_ROWS,
    Header,
    ParseOptions,
    count_footer,
    find_header,
)

MAX_ROW_LENGTH = 2**22
# At most MAX_ROW_LENGTH, so that only the last line of a block can exceed that limit.
_BLOCK_SIZE = 2**22
_ENCODINGS_BY_BOM = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_SEPARATORS = ",;\t|"
# Appended to each block. It is parsed as a separate row unless a quote is unclosed.
_SENTINEL = "\x03"


def load_text(connection: Connection, table: str, path: Path, options: ParseOptions) -> None:
    # The limit is process-wide, so it is only ever raised. Row length is checked separately.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    with open_bytes(path) as file:
        prefix = file.read(4)
    declared_encodings = (name for bom, name in _ENCODINGS_BY_BOM.items() if prefix.startswith(bom))
    encoding = next(declared_encodings, options.encoding or "utf-8")
    try:
        with io.TextIOWrapper(open_bytes(path), encoding) as text_file:
            _store_tables(connection, table, _iter_tables(text_file, options))
    except UnicodeDecodeError as error:
        excerpt = error.object[max(error.start - 30, 0) : error.end + 30]
        raise BadInputError(
            f"It is not valid {encoding}: byte 0x{error.object[error.start]:02X} in {excerpt!r}. "
            "Correct that byte, save the file as CSV UTF-8, or set encoding to the file's "
            "encoding, such as cp1252 (Western European) or cp1251 (Cyrillic)."
        ) from error
    except LookupError as error:
        raise BadInputError(
            f'encoding is "{encoding}", which is not a text encoding. Use a name such as cp1252.'
        ) from error


def _store_tables(connection: Connection, table: str, chunks: Iterator[pa.Table]) -> None:
    """Uses one streaming statement, so that DuckDB writes a block while the next is parsed."""
    first = next(chunks)
    failures: list[BaseException] = []

    def iter_batches() -> Iterator[pa.RecordBatch]:
        # Save the exception to re-raise it, since DuckDB would keep only its message.
        try:
            for chunk in chain([first], chunks):
                yield from _drop_blank_rows(chunk).combine_chunks().to_batches()
        except BaseException as error:
            failures.append(error)

    rows = connection.from_arrow(pa.RecordBatchReader.from_batches(first.schema, iter_batches()))
    rows.create(table)
    if failures:
        raise failures[0]


def _drop_blank_rows(rows: pa.Table) -> pa.Table:
    is_blank = pa.scalar(True)
    for column in rows.columns:
        is_blank = pc.and_(is_blank, pc.utf8_is_space(column).fill_null(True))
        if not pc.any(is_blank).as_py():
            return rows
    return rows.filter(pc.invert(is_blank))


def _iter_tables(file: TextIO, options: ParseOptions) -> Iterator[pa.Table]:
    blocks = _iter_blocks(file)
    first_block, is_only_block = next(blocks)
    head_text = "".join(islice(io.StringIO(first_block[:MAX_ROW_LENGTH]), 30 * HEAD_ROWS))
    if "\0" in head_text[:8]:
        raise BadInputError(
            "It starts with NUL characters, as UTF-16 with no byte-order mark does. Save it as "
            "CSV UTF-8, or set encoding to the file's encoding, such as utf-16-le."
        )
    heads = {candidate: _parse_head(head_text, candidate) for candidate in _SEPARATORS}
    separator = max(heads, key=lambda key: _score_separator([*heads[key].values()], options))
    header = find_header([*heads[separator].values()], options)

    parser = _BlockParser(separator, header, options, line=1)
    if header.body_start:
        # Parse the header too: it may have an unclosed quote, or a pair that encloses data rows.
        start_index = [*heads[separator]][header.body_start - 1]
        end_index = start_index + 1 + "".join(header.cells).count("\n")
        *lines, first_block = first_block.split("\n", end_index)
        parser.line += start_index
        parser.parse_block("\n".join(lines[start_index:]) + "\n", is_last=True)
    for text, is_last in chain([(first_block, is_only_block)], blocks):
        yield parser.parse_block(parser.strip_footer(text) if is_last else text, is_last)


def _iter_blocks(file: TextIO) -> Iterator[tuple[str, bool]]:
    """Yields (whole lines, is_last). The last block is large enough to contain any footer."""
    block = _read_block(file)
    while len(next_block := _read_block(file)) >= _BLOCK_SIZE:
        yield block, False
        block = next_block
    yield (block + next_block).rstrip("\n\x1a") + "\n", True


def _read_block(file: TextIO) -> str:
    block = file.read(_BLOCK_SIZE) + file.readline(MAX_ROW_LENGTH + 1)
    line_start = block.rfind("\n", 0, -1) + 1
    if len(block) - line_start - block.endswith("\n") > MAX_ROW_LENGTH:
        raise BadInputError(
            f"A row exceeds the limit of {MAX_ROW_LENGTH:,} characters: "
            f"{block[line_start : line_start + 80]!r}. Shorten or remove it."
        )
    return block


def _iter_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yields the index of the first line of each non-empty row, and its cells."""
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    line_index = 0
    for cells in reader:
        if cells:
            yield line_index, cells
        line_index = reader.line_num


def _parse_head(text: str, separator: str) -> dict[int, list[str]]:
    return dict(islice(_iter_rows(_strip_quote_padding(text, separator), separator), HEAD_ROWS))


def _strip_quote_padding(text: str, separator: str) -> str:
    """Removes spaces before an opening quote, which Arrow recognizes only after a separator."""
    if '"' not in text or ' "' not in text:
        return text
    escaped_separator = re.escape(separator)
    return re.sub(f'{escaped_separator} +(?="[^"]|""(?:{escaped_separator}|\n))', separator, text)


def _score_separator(head: list[list[str]], options: ParseOptions) -> tuple[int, int]:
    """Returns a sort key: the count of known column names, then of rows with the modal width."""
    header_row = max(head, key=options.count_known_names, default=[])
    match_count = options.count_known_names(header_row)
    widths = Counter(len(row) for row in head if len(row) > 1)
    return match_count, 0 if match_count and len(header_row) == 1 else max(
        widths.values(), default=0
    )


@dataclass
class _BlockParser:
    """Parses a file block by block. `line` is the number of the next line to parse."""

    separator: str
    header: Header
    options: ParseOptions
    line: int
    pending_text: str = ""

    @property
    def width(self) -> int:
        return len(self.header.names)

    def strip_footer(self, text: str) -> str:
        lines = text.removesuffix("\n").rsplit("\n", FOOT_ROWS)[1:]
        # A line with an odd number of quotes may be the end of a multiline row.
        tail = [
            next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))
            for line in takewhile(lambda line: line.count('"') % 2 == 0, reversed(lines))
        ]
        return text.rsplit("\n", count_footer(tail[::-1], self.header, self.options) + 1)[0] + "\n"

    def parse_block(self, text: str, is_last: bool) -> pa.Table:
        text, self.pending_text = self.pending_text + _strip_quote_padding(text, self.separator), ""
        line_count = text.count("\n")
        if (rows := self._parse_regular_rows(text)) is None:
            rows = self._parse_irregular_rows(text)
            line_count -= self.pending_text.count("\n")
        self.line += line_count
        if self.pending_text and (is_last or len(self.pending_text) > MAX_ROW_LENGTH):
            raise BadInputError(
                f"Line {self.line:,} opens a quote that is never closed: "
                f"{self.pending_text[:80]!r}. Close it, or remove it."
            )
        if line_count > len(rows):
            for column_index, column in enumerate(rows.columns):
                for cell in column.filter(pc.match_substring(column, "\n")).to_pylist():
                    self._validate_multiline_cell(cell, column_index)
        return rows

    def _parse_regular_rows(self, text: str) -> pa.Table | None:
        """Returns None unless every row is complete and has the header's width."""
        data = (text + _SENTINEL + self.separator * (self.width - 1) + "\n").encode()
        has_quotes = '"' in text
        try:
            rows = arrow_csv.read_csv(
                pa.BufferReader(data),
                # Quoted text is parsed as one chunk, since a stray quote can misplace a boundary.
                arrow_csv.ReadOptions(
                    column_names=self.header.names, block_size=len(data) if has_quotes else 2**21
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=has_quotes,
                    ignore_empty_lines=False,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(self.header.names, pa.string()),
                    strings_can_be_null=True,
                    null_values=[""],
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            return None
        return rows[:-1] if rows[0][-1].as_py() == _SENTINEL else None

    def _parse_irregular_rows(self, text: str) -> pa.Table:
        """Pads or trims empty trailing cells, and stores an incomplete row in `pending_text`."""
        *rows, (pending_index, _) = _iter_rows(text + _SENTINEL, self.separator)
        self.pending_text = text.split("\n", pending_index)[-1]
        width = self.width
        min_width = max(index for index, cell in enumerate(self.header.cells) if cell.strip()) + 1
        values: list[str | None] = []
        for line_index, cells in rows:
            if len(cells) != width:
                if "".join(cells if len(cells) < min_width else cells[width:]).strip():
                    raise BadInputError(
                        f"Line {self.line + line_index:,} has {len(cells)} cell(s), and the header "
                        f"has {width}: {self.separator.join(cells)[:80]!r}. Correct it, and quote "
                        "any value that contains the separator."
                    )
                cells = (cells + [""] * width)[:width]
            values += cells
        values = [value or None for value in values]
        columns = [pa.array(values[index::width], pa.string()) for index in range(width)]
        return pa.table(columns, self.header.names)

    def _validate_multiline_cell(self, cell: str, column_index: int) -> None:
        """Detects rows that a pair of stray quotes has merged into one valid quoted cell."""
        first, *lines = cell.split("\n")
        *inner_lines, last = lines
        inner_lines = [line for line in inner_lines if line.strip()]
        full_row_count = sum(line.count(self.separator) >= self.width - 1 for line in inner_lines)
        if (
            first.count(self.separator) < self.width - 1 - column_index
            or last.count(self.separator) < column_index
            or 2 * full_row_count < len(inner_lines)
        ):
            return
        first_cells = [line.partition(self.separator)[0] for line in lines if line.strip()]
        matching_cells = [
            first_cell
            for first_cell in first_cells
            if self.header.matches_column_pattern(first_cell, 0)
        ]
        if not (matching_cells or inner_lines) and self.header.sample:
            return
        message = (
            f'A value of "{self.header.names[column_index]}" spans {len(lines) + 1:,} lines that '
            f"look like rows: {cell[:80]!r}. If its quotes are unintended, remove them."
        )
        has_row_ids = any(map(str.isdigit, "".join(matching_cells))) or (
            inner_lines and matching_cells == first_cells
        )
        if self.options.requires_all_rows or has_row_ids:
            raise BadInputError(f"{message} Otherwise, put it on one line.")
        if all(kind != "rows_in_a_value" for kind, _ in self.options.notes):
            self.options.notes.append(("rows_in_a_value", message))
