"""Runs a build from Python arguments."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from churnline.api.results import Results
from churnline.errors import BadInputError, get_first_line
from churnline.readers.durations import convert_intervals
from churnline.readers.logs import NamedLog
from churnline.settings import (
    HISTORY_INPUTS,
    INPUTS,
    Value,
    create_unknown_setting_error,
    get_declared_settings,
    read_settings_file,
)
from churnline.state.paths import expand_path

# dbt stores its flags and connections in global state.
_BUILD_LOCK = threading.Lock()


def build(
    settings_file: str | Path | None = None,
    *,
    out: str | Path | None = None,
    spark: str | None = None,
    **settings: Any,
) -> Results:
    """Builds a database from the same inputs and settings as `churnline build`.

    Builds in one process run serially.

    Args:
        settings_file: Path of a YAML file of inputs and settings.
        out: Path of the database to write. If None, the database is a temporary file that is
            deleted when the result is garbage-collected.
        spark: A Spark master, such as `local[*]`, on which to build cohorts and features.
        **settings: Inputs and settings by name, which override those of `settings_file` unless
            None. An input is a path, or a pandas, polars or Arrow table. `events` may also be a
            list of these, or a mapping from log name to one.

    Returns:
        The built database.

    Raises:
        BadInputError: An input or a setting is invalid, or `out` cannot be replaced.
        ChurnlineError: The build failed for another reason, such as running out of memory.
    """
    # dbt takes a second to import.
    from churnline.engine.build import build as run_build

    temp_directory = None if out else TemporaryDirectory(prefix="churnline-")
    database = (
        Path(temp_directory.name, "churnline.duckdb") if temp_directory else expand_path(str(out))
    )
    with _BUILD_LOCK, TemporaryDirectory(prefix="churnline-") as table_directory:
        values = merge_settings(settings_file, settings, Path(table_directory))
        run_build(values, database, spark, Path(table_directory))
    return Results(database.absolute(), home=temp_directory)


def merge_settings(
    file: str | Path | None, overrides: Mapping[str, Any], table_directory: Path
) -> dict[str, Value]:
    """Returns the settings in `file`, updated with `overrides`.

    In-memory tables are written to Parquet files in `table_directory`.
    """
    values = read_settings_file(expand_path(file)) if file else {}
    if overrides.get("panel") is not None and values.keys() & {"events", "subscriptions"}:
        # Ignore the panel's source inputs, so that one file works for both `panel` and `build`.
        values = {name: value for name, value in values.items() if name not in HISTORY_INPUTS}
    for name, value in overrides.items():
        if name not in INPUTS and name not in get_declared_settings():
            raise create_unknown_setting_error(name)
        if value is not None:
            values[name] = (
                _convert_to_sources(name, value, table_directory)
                if name in INPUTS
                else _stringify_value(value)
            )
    return values


def _stringify_value(value: Any) -> Any:
    """Converts values to strings, so that they are parsed like command-line arguments."""
    if isinstance(value, Mapping):
        return {str(name): _stringify_value(item) for name, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [str(item) for item in value]
    return str(value)


def _convert_to_sources(name: str, value: Any, table_directory: Path) -> Value:
    """Converts an input to paths. Only `events` accepts a list, or a mapping by log name."""
    if name == "events" and isinstance(value, Mapping):
        return [
            NamedLog(_materialize_input(name, source, table_directory / str(index)), str(log_name))
            for index, (log_name, source) in enumerate(value.items())
        ]
    if name == "events" and isinstance(value, list):
        return [
            _materialize_input(name, source, table_directory / str(index))
            for index, source in enumerate(value)
        ]
    return _materialize_input(name, value, table_directory)


def _materialize_input(name: str, value: Any, directory: Path) -> str:
    if isinstance(value, str | os.PathLike):
        return str(os.fspath(value))

    import pandas as pd
    import pyarrow as pa

    directory.mkdir(exist_ok=True)
    path = directory / f"{name}.parquet"
    try:
        if isinstance(value, pd.DataFrame):
            # The Parquet reader drops the unnamed levels of a partly named index.
            table = pa.Table.from_pandas(value, preserve_index=any(value.index.names))
        else:
            table = pa.table(value)
        with duckdb.connect() as connection:
            convert_intervals(connection.from_arrow(table)).write_parquet(str(path))
    except (
        pa.ArrowException,
        duckdb.ProgrammingError,
        duckdb.NotSupportedError,
        TypeError,
        ValueError,
    ) as error:
        raise BadInputError(
            f"Input {name} is not a path, nor a pandas, polars or Arrow table with one type in "
            f"each column. If it is a LazyFrame, collect it first. {get_first_line(error)}"
        ) from error
    return str(path)
