"""Stages each input for Spark as a directory of Parquet files."""

from pathlib import Path

import duckdb

from churnline.readers import parquet
from churnline.readers.inputs import find_files
from churnline.sql import quote_identifier

# Types that Spark cannot read from Parquet, and the type that each is cast to.
_FALLBACK_TYPES = {
    "TIMESTAMP_NS": "timestamp",
    "TIMESTAMPTZ_NS": "timestamptz",
    **dict.fromkeys(["UUID", "HUGEINT", "INTERVAL", "TIME", "TIME WITH TIME ZONE"], "varchar"),
}


def write_parquet_directory(
    name: str, sources: list[str], inputs_database: Path, directory: Path
) -> None:
    """Symlinks Spark-compatible Parquet files, and exports other inputs from `inputs_database`."""
    directory.mkdir()
    source, *other_logs = sources
    paths, _ = find_files(name, source)
    with duckdb.connect(inputs_database, read_only=True) as connection:
        table = connection.table(name)
        casts = [
            f"{quote_identifier(column)}::{_FALLBACK_TYPES[str(type)]} "
            f"as {quote_identifier(column)}"
            for column, type in zip(table.columns, table.types, strict=True)
            if str(type) in _FALLBACK_TYPES
        ]
        if (
            casts
            or other_logs
            # The loaded table names each row's file, which tells successive exports apart.
            or (name == "subscriptions" and paths[1:])
            or any(path.suffix.lower() not in parquet.SUFFIXES for path in paths)
            or any(
                conversions.excluded_columns or conversions.has_durations
                for conversions in (parquet.find_conversions(connection, path) for path in paths)
            )
        ):
            table = table.select(f"* replace ({', '.join(casts)})") if casts else table
            table.write_parquet(str(directory / "loaded.parquet"))
        else:
            _link_files(paths, source, directory)


def _link_files(paths: list[Path], source: str, directory: Path) -> None:
    """Links each file, since Spark silently skips subdirectories that are not partitions."""
    for index, path in enumerate(paths):
        partition = directory.joinpath(*parquet.get_partition_values(path, source))
        partition.mkdir(parents=True, exist_ok=True)
        (partition / f"{index}.parquet").symlink_to(path)
