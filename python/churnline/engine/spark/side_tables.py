"""Small relations that are computed from the full history and stored in the panel directory."""

from pathlib import Path

import duckdb

from churnline.database import Connection
from churnline.readers import parquet

# Their file names start with an underscore, so that Parquet readers exclude them from the panel.
_SIDE_TABLE_NAMES = ("churnline__return_curve", "churnline__input_coverage")


def pack_side_tables(schema_directory: Path, panel: Path) -> None:
    with duckdb.connect() as connection:
        for name in _SIDE_TABLE_NAMES:
            if files := sorted((schema_directory / name).glob("*.parquet")):
                rows = connection.sql(parquet.build_query(files, str(schema_directory / name)))
                rows.write_parquet(str(panel / f"_{name}.parquet"))


def load_side_tables(panel: Path, connection: Connection) -> list[str]:
    """Loads each side table that exists as an input, and returns the input names."""
    files = {
        name.replace("churnline_", "panel"): panel / f"_{name}.parquet"
        for name in _SIDE_TABLE_NAMES
    }
    existing_files = {name: file for name, file in files.items() if file.is_file()}
    for name, file in existing_files.items():
        connection.execute(f"create table {name} as {parquet.build_query([file], str(file))}")
    return list(existing_files)
