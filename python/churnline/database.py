"""Read-only access to a built database."""

import difflib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from churnline.errors import BadInputError, get_first_line
from churnline.sql import quote_identifier, quote_literal

Connection = duckdb.DuckDBPyConnection
Row = dict[str, Any]

# A build deletes no rows, so a vacuum would only rewrite tables to merge their last row groups.
NO_VACUUM: dict[str, Any] = {"max_vacuum_tasks": 0}
# BI drivers embed older DuckDB versions, which cannot open the newest storage format.
PORTABLE: dict[str, Any] = {"storage_compatibility_version": "v1.4.0"}

# DuckDB shares one instance per path within a process, even after the file is replaced. It rejects
# a connection whose configuration differs from that instance's, which reveals the caller's own.
_READER: dict[str, Any] = {"custom_user_agent": "churnline"}

_CORRUPTION_PATTERN = re.compile(
    "(?i)corrupt|checksum|serialization|not a valid duckdb|read enough bytes"
)


@contextmanager
def open_build(path: Path, schema: str | None = None) -> Iterator[Connection]:
    """Opens `path` read-only in `schema`, which may be None if there is only one build."""
    schema = _select_schema(list_build_schemas(path), path, schema)
    with open_read_only(path) as connection:
        log_schemas = {schema, f"{schema}_steps"} & set(
            _list_schemas_with_table(connection, "int_churnline__build_log")
        )
        search_path = ",".join(quote_identifier(name) for name in [schema, *log_schemas - {schema}])
        connection.execute(f"set search_path = {quote_literal(search_path)}")
        # Databases from the first release have no build log, so they are not validated.
        if log_schemas:
            _validate_build_is_current(connection, path)
        yield connection


def list_build_schemas(path: Path) -> list[str]:
    """Returns the schemas that contain `churnline__run_info`."""
    if not path.exists():
        raise BadInputError(f"{path} does not exist. Run churnline build, or specify the database.")
    if not is_duckdb_file(path):
        raise BadInputError(f"{path} is not a DuckDB database.")
    with open_read_only(path) as connection:
        return _list_schemas_with_table(connection, "churnline__run_info")


def _list_schemas_with_table(connection: Connection, table: str) -> list[str]:
    query = "select schema_name from duckdb_tables() where table_name = ? order by 1"
    return [schema for (schema,) in connection.execute(query, [table]).fetchall()]


def _select_schema(schemas: list[str], path: Path, requested_schema: str | None) -> str:
    matches = [
        schema
        for schema in schemas
        if requested_schema is None or schema.lower() == requested_schema.lower()
    ]
    if not schemas:
        raise BadInputError(f"{path} contains no completed churnline build.")
    if len(matches) != 1:
        raise BadInputError(
            f"{path} contains churnline builds in: {', '.join(schemas)}. Select one with --schema."
        )
    return matches[0]


def list_stale_relations(connection: Connection) -> list[str]:
    """Returns the relations that are missing, built with --empty, or older than a parent."""
    if "churnline__build_status" not in list_relations(connection):
        return ["churnline__build_status"]
    query = "from churnline__build_status where not is_current order by relation"
    return [row["relation"] for row in fetch_rows(connection, query)]


def _validate_build_is_current(connection: Connection, path: Path) -> None:
    if stale := list_stale_relations(connection):
        raise BadInputError(
            f"{path} contains a mixture of builds, or an incomplete one: {len(stale):,} "
            f"relation(s), such as {stale[0]}, are older than their dependencies, were not built, "
            "or were built with --empty. See churnline__build_status, and run dbt build --select "
            "tag:churnline."
        )


@contextmanager
def open_read_only(path: Path) -> Iterator[Connection]:
    with translate_corruption_errors(path):
        try:
            connection = _connect_read_only(path)
        except duckdb.IOException as error:
            if _is_corruption_error(error):
                raise
            raise BadInputError(
                f"Cannot open {path}, so it was not modified. If another program has it open for "
                f"writing, close that or open it read-only. {error}"
            ) from error
        with connection:
            yield connection


def is_open_in_process(path: Path) -> bool:
    """Whether code outside churnline has a connection to `path` in this process."""
    try:
        duckdb.connect(path, read_only=True, config=_READER).close()
    except duckdb.Error as error:
        return isinstance(error, duckdb.ConnectionException)
    return False


def _connect_read_only(path: Path) -> Connection:
    try:
        return duckdb.connect(path, read_only=True, config=_READER)
    except duckdb.ConnectionException:
        connection = duckdb.connect()
        connection.execute(f"attach {quote_literal(path)} as build (read_only); use build")
        return connection


@contextmanager
def translate_corruption_errors(path: Path) -> Iterator[None]:
    """Raises DuckDB's corruption errors as a BadInputError that names `path`.

    DuckDB detects a corrupt block only when it reads it, and its message omits the file.
    """
    try:
        yield
    except duckdb.Error as error:
        if not _is_corruption_error(error):
            raise
        raise BadInputError(
            f"{path} is corrupt, and was not modified. Restore it, or move it elsewhere and "
            f"rebuild. {get_first_line(error)}"
        ) from error


def _is_corruption_error(error: duckdb.Error) -> bool:
    without_paths = re.sub(r'"[^"]*"', "", get_first_line(error))
    return bool(_CORRUPTION_PATTERN.search(without_paths))


def is_duckdb_file(path: Path) -> bool:
    """Checks the magic bytes, since `duckdb.connect` also accepts CSV and Parquet files."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def fetch_rows(connection: Connection, query: str, *parameters: object) -> list[Row]:
    result = connection.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, values, strict=True)) for values in result.fetchall()]


def fetch_rows_if_built(connection: Connection, name: str, clauses: str = "") -> list[Row]:
    """Returns the rows of `churnline__{name}`, or an empty list if it was not built."""
    is_built = f"churnline__{name}" in list_public_relations(connection)
    return fetch_rows(connection, f"from churnline__{name} {clauses}") if is_built else []


def list_relations(connection: Connection) -> list[str]:
    return [name for (name,) in connection.execute("show tables").fetchall()]


def list_public_relations(connection: Connection) -> list[str]:
    return [
        name
        for name in list_relations(connection)
        if name.startswith("churnline__") and name != "churnline__default_costs"
    ]


def resolve_relation_name(connection: Connection, requested_name: str) -> str:
    public_names = [name.removeprefix("churnline__") for name in list_public_relations(connection)]
    name = requested_name.lower().removeprefix("churnline__")
    if name not in public_names:
        close_matches = difflib.get_close_matches(name, public_names, n=1)
        hint = (
            f"Did you mean {close_matches[0]}?"
            if close_matches
            else f"Available relations: {', '.join(public_names)}."
        )
        raise BadInputError(f'The database has no public relation "{requested_name}". {hint}')
    return f"churnline__{name}"


def validate_scenario(connection: Connection, scenario: str) -> None:
    rows = [
        *fetch_rows(connection, "from churnline__scenarios"),
        *fetch_rows_if_built(connection, "forecast"),
    ]
    scenarios = sorted({row["scenario"] for row in rows})
    if scenario not in scenarios:
        raise BadInputError(
            f'There is no scenario "{scenario}". Available scenarios: {", ".join(scenarios)}.'
        )
