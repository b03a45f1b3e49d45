"""Overwrite protection for inputs, campaigns, models and other user files."""

import csv
import glob
import re
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import duckdb

from churnline.database import Connection, is_duckdb_file, list_public_relations
from churnline.errors import BadInputError
from churnline.sql import quote_identifier
from churnline.state.models import MODEL_METADATA_FILE
from churnline.state.paths import read_input_paths
from churnline.writers.files import check_replaceable, resolve_path

CAMPAIGN_COLUMNS = {"campaign", "arm", "customer_id"}
_REPORT_PATTERN = re.compile(rb"<!doctype html>.*?default-src 'none'.*?>\s*churnline ", re.DOTALL)
# Relations whose other columns are features, which vary between builds.
_FEATURE_RELATIONS = {"churnline__features", "churnline__launch_rows", "churnline__panel"}


def check_output(out: Path, connection: Connection, database: Path, flag: str = "--out") -> None:
    check_replaceable(out)
    if reason := get_protection_reason(out, connection, database):
        raise BadInputError(f"{out} is {reason}, so it was not modified. Choose another {flag}.")


def get_protection_reason(out: Path, connection: Connection, database: Path) -> str | None:
    """Returns a description of `out` if it must not be overwritten, and otherwise None."""
    if not out.is_file():
        return None
    if is_duckdb_file(out):
        return "a DuckDB database"
    with suppress(BadZipFile), ZipFile(out) as archive:
        if MODEL_METADATA_FILE in archive.namelist():
            return "a stored model"
    if out.suffix.lower() != ".xlsx" and set(_read_column_names(out)) >= CAMPAIGN_COLUMNS:
        return "a campaign"
    resolved_path = resolve_path(out)
    file_ids = {
        _get_file_id(candidate) for candidate in (resolved_path, *resolved_path.parents)
    } - {None}
    for path, name in read_input_paths(connection, database):
        if _get_file_id(path) in file_ids:
            return f"the build's input {name}"
    return None


def check_may_be_export(out: Path, connection: Connection, exported_name: str) -> None:
    """Requires an existing `out` to be empty, or to have the header of a public relation."""
    if not out.exists() or not out.stat().st_size:
        return
    header = _read_column_names(out)
    for name in list_public_relations(connection):
        columns = connection.sql(f"from {quote_identifier(name)}").columns
        if name == exported_name and name in _FEATURE_RELATIONS:
            is_export = header[:3] == columns[:3]
        else:
            # An earlier release may have exported fewer columns.
            is_export = len(header) >= min(len(columns), 5) and header == columns[: len(header)]
        if is_export:
            return
    raise _create_not_output_error(out, "export")


def check_may_be_report(out: Path) -> None:
    if out.exists() and out.stat().st_size and not _REPORT_PATTERN.match(out.read_bytes()):
        raise _create_not_output_error(out, "report")


def _create_not_output_error(out: Path, kind: str) -> BadInputError:
    return BadInputError(
        f"{out} is not an earlier {kind}, and may be an input, so it was not modified. Remove it, "
        "or choose another --out."
    )


def _get_file_id(path: Path) -> tuple[int, int] | None:
    """Returns (device, inode), which is independent of links and letter case."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


def _read_column_names(path: Path) -> list[str]:
    """Returns an empty list if the file cannot be read as Parquet, XLSX or CSV."""
    if path.suffix.lower() == ".parquet":
        with suppress(duckdb.Error), duckdb.connect() as connection:
            return connection.read_parquet(glob.escape(str(path))).columns
    elif path.suffix.lower() == ".xlsx":
        from python_calamine import CalamineError, CalamineWorkbook

        with (
            suppress(CalamineError),
            CalamineWorkbook.from_path(path) as workbook,
        ):
            return [
                str(name)
                for row in workbook.get_sheet_by_index(0, load_merged_cells=False).to_python(
                    nrows=1
                )
                for name in row
            ]
    else:
        with suppress(csv.Error), path.open(encoding="utf-8-sig", errors="replace") as file:
            return next(csv.reader([file.readline(1_000_000)]), [])
    return []
