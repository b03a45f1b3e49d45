"""Atomically replaces the published database, preserving the objects that the user added."""

import re
import shutil
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import duckdb

from churnline.database import (
    NO_VACUUM,
    PORTABLE,
    Connection,
    is_duckdb_file,
    is_open_in_process,
    open_read_only,
    translate_corruption_errors,
)
from churnline.errors import BadInputError, get_first_line
from churnline.sql import quote_identifier, quote_literal
from churnline.writers.files import check_replaceable, move_atomically, resolve_path
from churnline.writers.user_objects import copy_database

# Lists the objects that a build created, so that the next can distinguish user objects.
INVENTORY_TABLE = "int_churnline__inventory"

OBJECTS = """
    select kind, schema_name, name from (
        select 'table' as kind, database_name, schema_name, table_name as name from duckdb_tables()
        union all
        select 'view', database_name, schema_name, view_name from duckdb_views() where not internal
        union all
        select if(function_type = 'macro', 'macro', 'macro table'), database_name, schema_name,
            function_name
        from duckdb_functions() where not internal
        union all
        select 'sequence', database_name, schema_name, sequence_name from duckdb_sequences()
        union all
        select 'type', database_name, schema_name, type_name from duckdb_types() where not internal
    )
    where database_name = current_database()
"""

PACKAGE_NAME_PATTERN = re.compile(
    r"((stg|int|demo)_)?churnline__\w+|churnline_(best_cutoff|cost_at)"
)

Object = tuple[str, str, str]

# Object kinds that share a namespace.
_NAMESPACES = {"view": "table", "macro table": "macro"}


def check_destination(out: Path) -> None:
    """Raises if `out` cannot be replaced safely, so that a build fails early."""
    check_replaceable(out)
    if out.exists():
        with _open_published(out):
            pass


def publish(
    built_database: Path,
    out: Path,
    transaction: Callable[[], AbstractContextManager[None]] = nullcontext,
    select_retained: Callable[[Connection], set[str]] | None = None,
) -> None:
    """`built_database` must be in a directory from `create_sibling_temp_directory(out)`.

    `out` is replaced inside `transaction`. `select_retained` reads the previous build, and names
    those of its objects to keep if the new build lacks them.
    """
    with duckdb.connect(built_database, config=NO_VACUUM) as connection:
        # This view reads the user's event log, which the published database cannot access.
        connection.execute("drop view if exists stg_churnline__events")
        connection.execute(f"create or replace table {INVENTORY_TABLE} as {OBJECTS}")
        new_objects = _list_objects(connection)
        # Closing also checkpoints, but suppresses a disk-full error.
        connection.execute("checkpoint")

    # Optimistic concurrency: retry if another build or a user modifies `out` during the merge.
    while out.exists():
        fingerprint = _get_fingerprint(out)
        with _open_published(out) as connection:
            old_objects = _list_objects(connection)
            package_objects = old_objects & _read_inventory(connection, old_objects)
            retained_names = select_retained(connection) if select_retained else set()
        _validate_no_name_collisions(old_objects - package_objects, new_objects, out)
        retained_names -= {name for _, _, name in new_objects}
        retained = {item for item in package_objects if item[2] in retained_names}
        final_database = (
            built_database
            if old_objects == package_objects and not retained
            else _merge_objects(built_database, out, package_objects - retained, retained)
        )
        with _open_published(out):
            if _get_fingerprint(out) == fingerprint:
                with transaction():
                    _move_database(final_database, out)
                return
    with transaction():
        _move_database(built_database, out)


def _validate_no_name_collisions(
    user_objects: set[Object], new_objects: set[Object], out: Path
) -> None:
    def get_name_key(kind: str, schema: str, name: str) -> Object:
        return _NAMESPACES.get(kind, kind), schema.lower(), name.lower()

    used_keys = {get_name_key(*new_object) for new_object in new_objects}
    for kind, schema, name in sorted(user_objects):
        if get_name_key(kind, schema, name) in used_keys:
            raise BadInputError(
                f"{out} contains a user-defined {kind} {name} whose name conflicts with a "
                "churnline object. The file was not modified. Rename the object, or choose another "
                "--out."
            )


def _move_database(final_database: Path, out: Path) -> None:
    move_atomically(final_database, out)
    # A write-ahead log from a crashed session would be replayed onto the new file.
    _get_wal_path(out).unlink(missing_ok=True)


def _get_fingerprint(database: Path) -> list[tuple[int, int, int]]:
    stats = [path.stat() for path in (database, _get_wal_path(database)) if path.exists()]
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats]


def _merge_objects(
    built_database: Path, out: Path, replaced: set[Object], retained: set[Object]
) -> Path:
    """Copies the objects of `out`, except `replaced`, into a copy of the new database.

    The old file is not updated in place, since its free blocks would retain old customer data.
    """
    merged, previous = (
        built_database.with_name("merged.duckdb"),
        built_database.with_name("earlier.duckdb"),
    )
    shutil.copyfile(built_database, merged)
    shutil.copyfile(out, previous)
    if _get_wal_path(out).exists():
        shutil.copyfile(_get_wal_path(out), _get_wal_path(previous))
    with (
        translate_corruption_errors(out),
        duckdb.connect(merged, config=NO_VACUUM | PORTABLE) as connection,
    ):
        connection.execute(f"attach {quote_literal(previous)} as earlier")
        for kind, schema, name in replaced:
            connection.execute(f"drop {kind} if exists {quote_identifier('earlier', schema, name)}")
        try:
            copy_database(connection, "earlier", "merged")
        except (duckdb.ProgrammingError, duckdb.NotSupportedError, duckdb.IntegrityError) as error:
            raise BadInputError(
                f"The user-defined objects in {out} cannot be copied to a file compatible with "
                "DuckDB 1.4, so it was not modified. Move them elsewhere, or choose another --out. "
                f"{get_first_line(error)}"
            ) from error
        for retained_object in retained:
            connection.execute(f"insert into {INVENTORY_TABLE} values (?, ?, ?)", retained_object)
        connection.execute("checkpoint merged")
    return merged


def _open_published(out: Path) -> AbstractContextManager[Connection]:
    if not is_duckdb_file(out):
        raise BadInputError(
            f"{out} exists and is not a DuckDB database, so it was not modified. Choose another "
            "--out."
        )
    if is_open_in_process(out):
        raise BadInputError(
            f"This process has a DuckDB connection to {out}. While it is open, every new "
            "connection would read the previous build. Close it, or choose another output."
        )
    return open_read_only(out)


def _list_objects(connection: Connection) -> set[Object]:
    return set(connection.execute(OBJECTS).fetchall())


def _read_inventory(connection: Connection, objects: set[Object]) -> set[Object]:
    inventory_object = ("table", "main", INVENTORY_TABLE)
    if inventory_object not in objects:
        return set()
    inventory = connection.sql(f"from {INVENTORY_TABLE}")
    return (
        {inventory_object, *inventory.fetchall()}
        if inventory.columns == ["kind", "schema_name", "name"]
        else set()
    )


def _get_wal_path(database: Path) -> Path:
    resolved_path = resolve_path(database)
    return resolved_path.with_name(resolved_path.name + ".wal")
