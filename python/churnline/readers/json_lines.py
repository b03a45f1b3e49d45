"""Reads JSON Lines, flattening nested fields into columns. All but DOUBLE fields become text."""

import glob
import json
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import duckdb

from churnline.database import Connection
from churnline.errors import BadInputError
from churnline.readers.file_types import open_bytes
from churnline.readers.header import ParseOptions, make_column_names
from churnline.sql import quote_identifier, quote_literal

MAX_OBJECT_BYTES = 2**24
# The keys of a page of a list call: those that hold its rows, and all others.
_PAGE_ROW_KEYS = {"data", "list"}
_PAGE_KEYS = _PAGE_ROW_KEYS | {
    "object",
    "url",
    "has_more",
    "next_offset",
    "next_page",
    "total_count",
}


def load_json(connection: Connection, table: str, path: Path, options: ParseOptions) -> None:
    try:
        _create_table(connection, table, path, options)
    except duckdb.InvalidInputException as error:
        # DuckDB's advice names its own parameters, which the user cannot set.
        cause = re.split(r"\s*Try (?:setting|increasing|auto-detecting) ", str(error))[0]
        if "maximum_object_size" in cause:
            cause = f"A row exceeds the limit of {MAX_OBJECT_BYTES:,} bytes. Shorten or remove it."
        elif re.search("UTF-|BOM|encoding", cause):
            cause += " Save it as UTF-8; the setting encoding does not apply to JSON."
        raise BadInputError(cause) from error
    except RecursionError as error:
        raise BadInputError("Its objects are nested too deeply. Flatten them.") from error


def _create_table(connection: Connection, table: str, path: Path, options: ParseOptions) -> None:
    compression = "gzip" if path.suffix.lower() == ".gz" else "uncompressed"
    read_arguments = (
        f"{quote_literal(glob.escape(str(path)))}, format = 'auto', compression = '{compression}', "
        f"hive_partitioning = false, maximum_object_size = {MAX_OBJECT_BYTES}"
    )
    query = f"select json_group_structure(json) from read_json_objects({read_arguments})"
    [(structure,)] = connection.execute(query).fetchall()
    types = json.loads(structure or "null")
    if not types or not isinstance(types, dict):
        raise BadInputError('Each line must be an object, such as {"customer_id": "a1"}.')

    if options.may_be_pages and (rows_key := _find_rows_key(types)):
        [types] = types[rows_key]
        pages = _build_read_call(read_arguments, f"struct({rows_key} {_format_sql_type(types)}[])")
        rows = f"(select unnest(given.{rows_key}) as given from {pages})"
        options.page_continuations.extend(_list_page_continuations(connection, read_arguments))
    else:
        rows = _build_read_call(read_arguments, _format_sql_type(types))

    paths = list(_iter_leaf_paths(types))
    names = make_column_names([".".join(path) for path in paths], options)
    fields = ", ".join(
        f"{quote_identifier('given', *path)} as {quote_identifier(name)}"
        for path, name in zip(paths, names, strict=True)
    )
    with ThreadPoolExecutor(1) as executor:
        validation = executor.submit(_validate_checksum, path)
        connection.execute(f"create table {table} as select {fields} from {rows}")
        validation.result()


def _find_rows_key(types: dict[str, Any]) -> str | None:
    """Returns the key that holds the rows, if `types` is the structure of a page."""
    for key in _PAGE_ROW_KEYS & types.keys() if types.keys() <= _PAGE_KEYS else ():
        if isinstance(types[key], list) and isinstance(types[key][0], dict):
            return key
    return None


def _build_read_call(read_arguments: str, row_type: str) -> str:
    return (
        f"read_json({read_arguments}, records = false, "
        f"columns = {{given: {quote_literal(row_type)}}})"
    )


def _list_page_continuations(connection: Connection, read_arguments: str) -> list[bool]:
    query = f"""
        select coalesce((json ->> 'has_more') = 'true', (json ->> 'next_offset') is not null)
        from read_json_objects({read_arguments})
    """
    return [has_more for (has_more,) in connection.execute(query).fetchall()]


def _validate_checksum(path: Path) -> None:
    """DuckDB ignores gzip's checksum. The `gzip` module verifies it at the end of the stream."""
    with open_bytes(path) as file:
        file.seek(0, os.SEEK_END)


def _iter_leaf_paths(types: dict[str, Any]) -> Iterator[list[str]]:
    _validate_keys(types)
    for key, type in types.items():
        child_paths = _iter_leaf_paths(type) if isinstance(type, dict) else [[]]
        yield from ([key, *path] for path in child_paths)


def _validate_keys(keys: Iterable[str]) -> None:
    """Rejects keys that cannot be distinct column names, which are case-insensitive."""
    spellings: dict[str, str] = {}
    for key in keys:
        if not key or "\0" in key:
            raise BadInputError(
                f"The key {json.dumps(key)} is not a valid column name. Rename or remove it."
            )
        if (first_key := spellings.setdefault(key.lower(), key)) != key:
            raise BadInputError(
                f'The keys "{first_key}" and "{key}" differ only in letter case. Use one spelling '
                "if they are the same field, and otherwise rename one."
            )


def _format_sql_type(type: Any) -> str:
    if isinstance(type, dict):
        fields = (f"{quote_identifier(key)} {_format_sql_type(type[key])}" for key in type)
        return f"struct({', '.join(fields)})"
    return "double" if type == "DOUBLE" else "varchar"
