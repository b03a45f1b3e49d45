"""Path expansion, the default locations of stored state, and the paths that a build records."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from churnline.database import Connection, list_relations
from churnline.writers.files import resolve_path

DEFAULT_LAUNCH_DIRECTORY = Path("campaigns")
_INPUT_PATHS_TABLE = "int_churnline__input_paths"
_SOURCE_TABLE = "int_churnline__published_from"


def expand_path(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser()


def get_campaign_directory(database: Path) -> Path:
    """The directory that every build of `database` reads, such as churnline.campaigns."""
    return resolve_path(database).with_suffix(".campaigns")


def list_link_directories(database: Path, history_directory: Path | None) -> list[Path]:
    """The directories that link to campaigns. The history outlives a change of `database`."""
    return [get_campaign_directory(database), *filter(None, [history_directory])]


def get_default_history_directory(database: Path) -> Path:
    return resolve_path(database).with_suffix(".history")


def to_relative_path(path: Path, directory: Path) -> str:
    """A relative path stays valid when a project is moved. On another drive, it is absolute."""
    with suppress(ValueError):
        return os.path.relpath(resolve_path(path), resolve_path(directory))
    return str(resolve_path(path))


def record_input_paths(connection: Connection, database: Path, paths: Mapping[Path, str]) -> None:
    """Stores each path both absolute and relative to `database`. `paths` maps to input names."""
    base_directory = resolve_path(database).parent
    connection.execute(
        f"create table {_INPUT_PATHS_TABLE} as "
        "select unnest(?::varchar[]) as path, unnest(?::varchar[]) as input",
        [
            [*map(str, paths), *(to_relative_path(path, base_directory) for path in paths)],
            [*paths.values()] * 2,
        ],
    )


def read_input_paths(connection: Connection, database: Path) -> list[tuple[Path, str]]:
    """Returns each recorded path and its input name, relative paths first. dbt records none."""
    if _INPUT_PATHS_TABLE not in list_relations(connection):
        return []
    rows = connection.execute(f"from {_INPUT_PATHS_TABLE}").fetchall()
    rows.sort(key=lambda row: Path(row[0]).is_absolute())
    return [(resolve_path(database).parent / path, name) for path, name in rows]


def find_input_directory(connection: Connection, database: Path, name: str) -> Path | None:
    """Returns the directory that the build read as the input or setting `name`, if any."""
    paths = read_input_paths(connection, database)
    return next(
        (resolve_path(path) for path, input in paths if input == name and path.is_dir()), None
    )


def record_source(connection: Connection, copy: Path, source: Path) -> None:
    """Stores, in the database that will be published as `copy`, the path of its `source`."""
    path = to_relative_path(source, resolve_path(copy).parent)
    connection.execute(f"create or replace table {_SOURCE_TABLE} as select ? as path", [path])


def find_source(connection: Connection, copy: Path) -> Path | None:
    """Returns the database that `copy` was published from, if any, and if it still exists."""
    query = "select 1 from duckdb_tables() where schema_name = 'main' and table_name = ?"
    if not connection.execute(query, [_SOURCE_TABLE]).fetchall():
        return None
    [(path,)] = connection.execute(f"from main.{_SOURCE_TABLE}").fetchall()
    source = resolve_path(resolve_path(copy).parent / path)
    return source if source.is_file() else None
