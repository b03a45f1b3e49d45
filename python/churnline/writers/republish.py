"""Publishes an existing build as a separate database or as Parquet files."""

from pathlib import Path
from urllib.parse import quote

import duckdb

from churnline.database import (
    PORTABLE,
    Connection,
    list_build_schemas,
    list_public_relations,
    open_build,
    translate_corruption_errors,
)
from churnline.errors import BadInputError
from churnline.locations import PROJECT_DIR
from churnline.sql import quote_identifier, quote_literal
from churnline.state.paths import record_source
from churnline.writers.files import (
    create_sibling_temp_directory,
    is_read_only,
    replace_atomically,
    resolve_path,
)
from churnline.writers.protected import check_output, get_protection_reason
from churnline.writers.publish import OBJECTS, PACKAGE_NAME_PATTERN, check_destination, publish


def publish_database(source: Path, schema: str | None, out: Path) -> None:
    """Copies only package objects, since `source` may be an entire warehouse."""
    if resolve_path(out) == resolve_path(source):
        raise BadInputError(f"{source} is the database to publish. Choose another --out.")
    check_destination(out)
    selected_schemas, source_schemas = _select_schemas(source, schema), list_build_schemas(source)
    if out.exists() and (
        lost_schemas := set(list_build_schemas(out)) & set(source_schemas) - set(selected_schemas)
    ):
        raise BadInputError(
            f"{out} contains the use case {min(lost_schemas)}, which this would remove. Omit "
            "--schema to publish them all, or choose another --out."
        )
    schemas = [name + suffix for name in selected_schemas for suffix in ("", "_steps")]

    with create_sibling_temp_directory(out) as temp_directory:
        temp_database = temp_directory / "published.duckdb"
        with (
            translate_corruption_errors(source),
            duckdb.connect(temp_database, config=PORTABLE) as connection,
        ):
            connection.execute(f"attach {quote_literal(source)} as source (read_only)")
            connection.execute("copy from database source to published (schema)")
            objects = connection.execute(OBJECTS).fetchall()
            # Drop tables before the sequences and types that they may depend on.
            for kind, object_schema, name in sorted(
                objects, key=lambda row: row[0] in ("sequence", "type")
            ):
                if object_schema not in schemas or not PACKAGE_NAME_PATTERN.fullmatch(name):
                    connection.execute(
                        f"drop {kind} if exists {quote_identifier(object_schema, name)} cascade"
                    )
                elif kind == "table":
                    table = quote_identifier(object_schema, name)
                    connection.execute(f"insert into published.{table} from source.{table}")
            record_source(connection, out, source)
        _drop_broken_views(temp_database)
        publish(temp_database, out)


def _select_schemas(source: Path, schema: str | None) -> list[str]:
    """Returns `schema`, or all build schemas if it is None. Raises if a build is incomplete."""
    selected_schemas = []
    for name in [schema] if schema else list_build_schemas(source) or [""]:
        with open_build(source, name) as connection:
            selected_schemas += [
                schema_name
                for (schema_name,) in connection.sql("select current_schema()").fetchall()
            ]
    return selected_schemas


def _drop_broken_views(temp_database: Path) -> None:
    """Drops the views that read a relation or a file that was not copied."""
    with duckdb.connect(temp_database, config={"enable_external_access": False}) as connection:
        for kind, schema, name in connection.execute(OBJECTS).fetchall():
            if kind == "view":
                try:
                    connection.sql(f"from {quote_identifier(schema, name)}")
                except duckdb.ProgrammingError, duckdb.PermissionException:
                    connection.execute(f"drop view {quote_identifier(schema, name)}")


def publish_parquet(source: Path, schema: str | None, directory: Path) -> int:
    """Returns the file count. If `source` has several builds, each gets a subdirectory."""
    has_multiple_schemas, file_count = len(list_build_schemas(source)) > 1, 0
    for name in _select_schemas(source, schema):
        subdirectory = directory / quote(name, safe="")
        target_directory, other_directory = (
            (subdirectory, directory) if has_multiple_schemas else (directory, subdirectory)
        )
        with open_build(source, name) as connection:
            written = _write_parquet_files(connection, source, target_directory)
            _remove_stale_files(connection, source, target_directory, written)
            # Otherwise a dashboard would keep reading stale files from the other directory layout.
            _remove_stale_files(connection, source, other_directory, [])
        file_count += len(written)
    return file_count


def _write_parquet_files(connection: Connection, source: Path, directory: Path) -> list[str]:
    """Replaces each file atomically, and `churnline__run_info` last."""
    directory.mkdir(parents=True, exist_ok=True)
    names = sorted(
        list_public_relations(connection), key=lambda name: name == "churnline__run_info"
    )
    for name in names:
        check_output(directory / f"{name}.parquet", connection, source, flag="--parquet")
    for name in names:
        with replace_atomically(directory / f"{name}.parquet") as temp_file:
            connection.sql(f"from {quote_identifier(name)}").write_parquet(str(temp_file))
    return names


def _remove_stale_files(
    connection: Connection, source: Path, directory: Path, current_names: list[str]
) -> None:
    public_models = {path.stem for path in (PROJECT_DIR / "models").rglob("churnline__*.sql")}
    for stale in (directory / f"{name}.parquet" for name in public_models - set(current_names)):
        if stale.is_file() and not (
            is_read_only(stale) or get_protection_reason(stale, connection, source)
        ):
            stale.unlink()
