"""Memory, thread and spill settings for the build steps that run outside dbt."""

import os
from collections.abc import Mapping
from pathlib import Path

import duckdb

from churnline.errors import BadInputError
from churnline.settings import Value

_DEFAULT_MEMORY_MB = 5000


def apply_resource_defaults(settings: Mapping[str, Value]) -> dict[str, Value]:
    """Creates the `spill_folder` directory, and returns `settings` with `memory_limit` set."""
    if "spill_folder" in settings:
        _create_spill_directory(Path(str(settings["spill_folder"])))
    return {**settings, "memory_limit": _resolve_memory_limit(settings)}


def get_duckdb_limits(settings: Mapping[str, Value]) -> dict[str, str]:
    limits = {
        "memory_limit": settings["memory_limit"],
        "threads": _get_thread_limit(settings),
        "temp_directory": settings.get("spill_folder"),
    }
    return {name: str(value) for name, value in limits.items() if value}


def _resolve_memory_limit(settings: Mapping[str, Value]) -> str:
    """Validates `memory_limit`, or defaults it to half of RAM, at most `_DEFAULT_MEMORY_MB`.

    DuckDB's own default is 80% of RAM, which leaves too little for model fitting.
    """
    configured_limit = settings.get("memory_limit")
    with duckdb.connect() as connection:
        query = "select parse_formatted_bytes(coalesce(?, current_setting('memory_limit')))"
        try:
            [(size_bytes,)] = connection.execute(query, [configured_limit]).fetchall()
        except duckdb.Error as error:
            raise BadInputError(
                f'Setting memory_limit is "{configured_limit}". It must be a size such as 2GB.'
            ) from error
    return str(configured_limit or f"{min(_DEFAULT_MEMORY_MB, size_bytes * 5 // 8 // 10**6)}MB")


def _get_thread_limit(settings: Mapping[str, Value]) -> int:
    """Returns 0 for no limit. A non-numeric value is rejected later, in dbt."""
    threads = str(settings.get("threads", ""))
    return min(int(threads), os.cpu_count() or 1) if threads.isdecimal() else 0


def _create_spill_directory(directory: Path) -> None:
    """Fails early: DuckDB would fail only at its first spill, possibly late in a long build."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Cannot create the directory of the setting spill_folder: {error}."
        ) from error
