"""Reads Parquet files, including Hive partitions such as events/year=2026/."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import duckdb

from churnline.database import Connection
from churnline.errors import BadInputError, get_first_line
from churnline.readers.durations import build_days_expression
from churnline.sql import quote_identifier, quote_literal

SUFFIXES = {".parquet", ".pq"}

# The name under which pandas stores an index level that is unnamed, or that repeats a column.
_INDEX_COLUMN_PATTERN = re.compile(r"__index_level_\d+__")
# A Thrift page header starts with three int32 fields. A fourth is the optional checksum.
_PAGE_CHECKSUM_PATTERN = re.compile(rb"PAR1(?:\x15[\x80-\xff]*[\x00-\x7f]){4}")


class Conversions(NamedTuple):
    """The columns to exclude from a file, and `expression as column` for each one to replace."""

    excluded_columns: tuple[str, ...] = ()
    replacements: tuple[str, ...] = ()
    has_durations: bool = False


NO_CONVERSIONS = Conversions()


def build_query(
    paths: Sequence[Path],
    source: str,
    conversions: Conversions = NO_CONVERSIONS,
    file_column: str = "",
) -> str:
    partition_keys = {
        _get_partition_key(part) for path in paths for part in get_partition_values(path, source)
    }
    ancestor_keys = {
        _get_partition_key(part) for path in paths for part in path.parent.parts if "=" in part
    } - partition_keys
    excluded_columns = [*(ancestor_keys if partition_keys else ()), *conversions.excluded_columns]
    columns = "*"
    if excluded_columns:
        columns += f" exclude ({', '.join(map(quote_identifier, excluded_columns))})"
    if conversions.replacements:
        columns += f" replace ({', '.join(conversions.replacements)})"
    options = f"union_by_name = true, hive_partitioning = {bool(partition_keys)}"
    if file_column:
        options += f", filename = {quote_literal(file_column)}"
    return f"select {columns} from read_parquet([{', '.join(map(_quote_path, paths))}], {options})"


def group_by_conversions(
    connection: Connection, paths: Sequence[Path]
) -> dict[Conversions, list[Path]]:
    """Validates each file, and groups those that need the same conversions."""
    import pyarrow as pa

    groups: dict[Conversions, list[Path]] = {}
    for path in paths:
        try:
            groups.setdefault(find_conversions(connection, path), []).append(path)
            _validate_checksums(path)
        except (duckdb.Error, pa.ArrowException, OSError, UnicodeError) as error:
            raise BadInputError(
                f"{path.name} is not a readable Parquet file: {get_first_line(error)}. "
                "Export or copy it again."
            ) from error
    return groups


def _validate_checksums(path: Path) -> None:
    """Reads the whole file if it has page checksums, since DuckDB ignores them."""
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        if not _PAGE_CHECKSUM_PATTERN.match(file.read(64)):
            return
    with pq.ParquetFile(path, page_checksum_verification=True) as parquet_file:
        for _ in parquet_file.iter_batches():
            pass


def find_conversions(connection: Connection, path: Path) -> Conversions:
    import pyarrow as pa
    import pyarrow.parquet as pq

    rows = connection.sql(build_query([path], str(path)))
    query = f"select name from parquet_schema({_quote_path(path)}) where type = 'INT96'"
    int96_columns = {name for (name,) in connection.execute(query).fetchall()}
    expressions = {}
    for name, type, field in zip(rows.columns, rows.types, pq.read_schema(path), strict=False):
        if name in int96_columns:
            # Spark writes INT96 in UTC, and DuckDB reads it as naive.
            expressions[name] = f"timezone('UTC', {quote_identifier(name)})"
        elif pa.types.is_duration(field.type):
            # DuckDB reads an Arrow duration as an integer with no unit.
            expressions[name] = build_days_expression(name, field.type.unit)
        elif str(type) == "INTERVAL":
            expressions[name] = build_days_expression(name)
    index_columns = tuple(filter(_INDEX_COLUMN_PATTERN.fullmatch, rows.columns))
    return Conversions(
        index_columns,
        tuple(
            f"{sql} as {quote_identifier(name)}"
            for name, sql in expressions.items()
            if name not in index_columns
        ),
        has_durations=bool(expressions.keys() - int96_columns),
    )


def get_root_directory(source: str) -> Path:
    """Returns `source` if it is a directory, and otherwise its nearest existing ancestor."""
    source_path = Path(source).expanduser().absolute()
    return next(
        directory for directory in (source_path, *source_path.parents) if directory.is_dir()
    )


def get_partition_values(path: Path, source: str) -> list[str]:
    """Returns the key=value directories of `path`, except those in the root path of `source`."""
    root_directory = get_root_directory(source).resolve()
    return [part for part in path.parent.parts if "=" in part and part not in root_directory.parts]


def _quote_path(path: Path) -> str:
    return quote_literal(glob.escape(str(path)))


def _get_partition_key(partition: str) -> str:
    return partition.partition("=")[0]
