"""Detects the header and footer among the rows of a sheet or a text file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from churnline.errors import BadInputError

HEAD_ROWS = 100
FOOT_ROWS = 30
MAX_COLUMNS = 2000

Row = Sequence[str]

_TOTAL_PATTERN = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class ParseOptions:
    """The options for parsing one input, and the notes collected while parsing it."""

    known_names: frozenset[str]
    encoding: str | None = None
    sheet: str | None = None
    column_names: Row = ()
    # Set for `suppress`: a row that may be an opt-out is never skipped with only a note.
    requires_all_rows: bool = False
    # Set for `subscriptions`: JSON may be the pages of an API's list call.
    may_be_pages: bool = False
    # For each such page, whether it says that another follows.
    page_continuations: list[bool] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)

    def count_known_names(self, row: Row) -> int:
        return len(self.known_names & set(map(normalize_name, row)))


@dataclass(frozen=True)
class Header:
    """The header cells, the column names, the index of the first data row, and sample rows."""

    cells: Row
    names: list[str]
    body_start: int
    sample: Sequence[Row]

    def matches_column_pattern(self, cell: str, index: int) -> bool:
        """Returns whether a sampled value in column `index` has the same pattern as `cell`."""
        # Exclude sparse rows and totals, since the sample of a short file includes the footer.
        max_cell_count = max((len(_get_nonempty_cells(row)) for row in self.sample), default=0)
        rows = [
            row
            for row in self.sample
            if index < len(row) and 2 * len(_get_nonempty_cells(row)) > max_cell_count
        ]
        column_values = [
            row[index] for row in rows if not _TOTAL_PATTERN.fullmatch(row[index].strip())
        ]
        return _get_cell_pattern(cell) in map(_get_cell_pattern, column_values)


def normalize_name(name: str) -> str:
    """Must match the name normalization in macros/profiling/columns.sql."""
    return re.sub(r"[\s_.-]", "", name.lower())


def find_header(head: Sequence[Row], options: ParseOptions) -> Header:
    """Selects the row with the most known column names.

    Ties go to rows with over half the maximum count of non-empty cells, and then to the first.
    """
    cell_counts = [len(_get_nonempty_cells(row)) for row in head]
    if not any(cell_counts):
        raise BadInputError("It is empty. Check the export that created it.")
    header_index = max(
        range(len(head)),
        key=lambda index: (
            options.count_known_names(head[index]),
            2 * cell_counts[index] > max(cell_counts),
            -index,
        ),
    )
    cells, body_start = head[header_index], header_index + 1
    if _is_headerless(head[header_index:], options):
        cells, body_start = options.column_names, header_index
    header = Header(cells, make_column_names(cells, options), body_start, head[body_start:])

    if title_rows := [row for row in head[:header_index] if _get_nonempty_cells(row)]:
        for row in title_rows:
            if options.count_known_names(cells) and _is_data_row(row, header, options):
                raise BadInputError(
                    f"Above its header is {_format_row_preview(row)}, which looks like a row of "
                    "the table. Put the header first."
                )
        options.notes.append(
            ("title_rows", f"{len(title_rows)} row(s) above the header were skipped.")
        )
    return header


def count_footer(tail: Sequence[Row], header: Header, options: ParseOptions) -> int:
    """Returns the number of trailing rows that are totals, footnotes or empty."""
    start = len(tail)
    for index in reversed(range(len(tail))):
        cells = _get_nonempty_cells(tail[index])
        if not cells:
            start = index
        elif not _is_footer_row(tail[index], header, options):
            break
        elif _TOTAL_PATTERN.fullmatch(cells[0]) or (len(cells) == 1 and " " in cells[0]):
            start = index
    if footer_rows := [row for row in tail[start:] if _get_nonempty_cells(row)]:
        note = (
            f"{len(footer_rows)} row(s) below the table were skipped, "
            f"from {_format_row_preview(footer_rows[0])}."
        )
        options.notes.append(("footer_rows", note))
    return len(tail) - start


def make_column_names(header: Row, options: ParseOptions) -> list[str]:
    """Returns a unique, non-empty name for each header cell."""
    if len(header) > MAX_COLUMNS:
        raise BadInputError(f"It has {len(header):,} columns, and the limit is {MAX_COLUMNS:,}.")
    names, seen = [], Counter[str]()
    for index, cell in enumerate(header):
        name = base_name = unicodedata.normalize(
            "NFC", " ".join(cell.split())
        ) or get_default_column_name(index)
        while seen[name.lower()]:
            if options.count_known_names([base_name]):
                raise BadInputError(
                    f'It has two columns named "{base_name}". Rename or remove one.'
                )
            seen[base_name.lower()] += 1
            name = f"{base_name}_{seen[base_name.lower()]}"
        if name != base_name:
            options.notes.append(
                ("repeated_header", f'A second "{base_name}" is read as "{name}".')
            )
        seen[name.lower()] += 1
        names.append(name)
    return names


def get_default_column_name(index: int) -> str:
    return f"column_{index + 1}"


def _is_headerless(rows: Sequence[Row], options: ParseOptions) -> bool:
    """Returns whether `column_names` applies: the first row has that width and looks like data."""
    first, *others = rows
    if options.count_known_names(first) or len(first) != len(options.column_names):
        return False
    has_number = any(_get_cell_pattern(cell)[:2] == (False, True) for cell in first)
    return (
        has_number
        or not others
        or any(_get_row_pattern(first) == _get_row_pattern(row) for row in others)
    )


def _is_data_row(title_row: Row, header: Header, options: ParseOptions) -> bool:
    """Detects a data row above the header, which sorting a file with its header can cause."""
    if not options.requires_all_rows:
        return any(
            _get_row_pattern(title_row) == _get_row_pattern(row)
            for row in header.sample
            if len(_get_nonempty_cells(row)) > 2
        )
    return any(
        cell.strip()
        and options.count_known_names([name])
        and header.matches_column_pattern(cell, index)
        for index, (name, cell) in enumerate(zip(header.cells, title_row, strict=False))
    ) or not any(map(_get_nonempty_cells, header.sample))


def _is_footer_row(row: Row, header: Header, options: ParseOptions) -> bool:
    cells, width = _get_nonempty_cells(row), len(_get_nonempty_cells(header.cells))
    index = next(index for index, cell in enumerate(row) if cell.strip())
    if _TOTAL_PATTERN.fullmatch(cells[0]) and not options.requires_all_rows:
        return len(cells) < width or not header.matches_column_pattern(cells[0], index)
    if len(cells) >= width or not any(map(str.isalpha, cells[0])):
        return False
    if options.requires_all_rows:
        id_indexes = [
            column_index
            for column_index, name in enumerate(header.cells)
            if options.count_known_names([name])
        ]
        word, *other_words = cells[0].split()
        is_id = any(
            header.matches_column_pattern(text, column_index)
            for column_index in id_indexes
            for text in (word, cells[0])
        )
        return len(cells) == 1 and bool(other_words) and not is_id
    return len(cells) <= 2 and not header.matches_column_pattern(cells[0], index)


def _get_nonempty_cells(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _get_cell_pattern(cell: str) -> tuple[bool, ...]:
    """Returns whether `cell` contains letters, digits, whitespace and an @, as four flags."""
    return tuple(
        bool(re.search(character_class, cell.strip()))
        for character_class in (r"[^\W\d]", r"\d", r"\s", "@")
    )


def _get_row_pattern(row: Row) -> list[tuple[bool, ...]]:
    return list(map(_get_cell_pattern, row))


def _format_row_preview(row: Row) -> str:
    return repr(", ".join(_get_nonempty_cells(row))[:60])
