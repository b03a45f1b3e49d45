"""Detects opt-outs that a contact list does not exclude: new ones, or an omitted input."""

import hashlib
from contextlib import suppress
from pathlib import Path

from churnline.database import Connection, is_duckdb_file, list_relations, open_read_only
from churnline.errors import BadInputError
from churnline.readers.files import find_files
from churnline.state.paths import to_relative_path
from churnline.writers.files import resolve_path

_DIGESTS_TABLE = "int_churnline__suppress_digests"


def compute_digest(source: str) -> str | None:
    """Returns None if `source` no longer exists, or is a database, which also has other tables."""
    with suppress(BadInputError):
        paths, _ = find_files("suppress", source)
        if not any(map(is_duckdb_file, paths)):
            return " ".join(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths)
    return None


def record_digests(connection: Connection, database: Path, digests: dict[str, str | None]) -> None:
    """Each source is also stored relative to `database`, for a project that is copied or moved."""
    directory = resolve_path(database).parent
    connection.execute(
        f"create table {_DIGESTS_TABLE} as select unnest(?::varchar[]) as source, "
        "unnest(?::varchar[]) as relative_source, unnest(?::varchar[]) as digest",
        [
            list(digests),
            [to_relative_path(Path(source), directory) for source in digests],
            list(digests.values()),
        ],
    )


def validate_unchanged(connection: Connection, database: Path) -> None:
    if _DIGESTS_TABLE not in list_relations(connection):
        return
    for source, relative_source, digest in connection.execute(f"from {_DIGESTS_TABLE}").fetchall():
        moved_source = str(resolve_path(database).parent / relative_source)
        if (compute_digest(moved_source) or compute_digest(source)) not in (None, digest):
            raise BadInputError(
                f"Input suppress, {relative_source}, changed after this list was built, so the "
                "list may contain new opt-outs. Build again."
            )


def validate_none_dropped(connection: Connection, database: Path) -> None:
    """Raises if a build without `suppress` lists a customer whom `database` suppressed."""
    if not database.exists():
        return
    with open_read_only(database) as previous:
        if "int_churnline__suppressed" not in list_relations(previous):
            return
        rows = previous.sql("select customer_id from int_churnline__suppressed").fetchall()
    [(count,)] = connection.execute(
        "select count(distinct customer_id) from churnline__contact_list "
        "where customer_id in (select unnest(?::varchar[]))",
        [[customer_id for (customer_id,) in rows]],
    ).fetchall()
    if count:
        raise BadInputError(
            f"Input suppress is not set, so this build would list {count:,} customer(s) who are "
            f"opt-outs in {database}. Set suppress. If they no longer are, choose another --out."
        )
