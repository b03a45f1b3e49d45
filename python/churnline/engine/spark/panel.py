"""Builds the panel from the history inputs, as a directory of Parquet files."""

from collections.abc import Mapping
from pathlib import Path

from churnline.engine.progress import show_step
from churnline.engine.project import DuckDBProject, run_on_spark
from churnline.engine.resources import apply_resource_defaults
from churnline.engine.spark.inputs import write_parquet_directory
from churnline.engine.spark.session import check_available, open_spark_session
from churnline.engine.spark.side_tables import pack_side_tables
from churnline.errors import BadInputError
from churnline.readers.inputs import Note, find_files, load_inputs
from churnline.settings import HISTORY_INPUTS, Sources, Value, split_inputs_and_settings
from churnline.writers.files import (
    copy_permissions,
    create_sibling_temp_directory,
    is_read_only,
    resolve_path,
)

# Lists a panel's files, so that a directory with any other file is never replaced.
_INVENTORY_FILE = "_churnline"


def build_panel(
    sources: Sources, settings: Mapping[str, Value], master: str, temp_directory: Path
) -> tuple[Path, list[Note]]:
    """Every executor must be able to access `temp_directory` and the inputs at the same paths."""
    check_available()
    if "panel" in sources:
        raise BadInputError(
            "--spark builds a panel, so it cannot be used with --panel. Remove one of them."
        )
    if not sources.keys() & {"events", "subscriptions"}:
        raise BadInputError(
            "--spark builds a panel from events or subscriptions. Provide one of them."
        )
    if glob_characters := sorted(set(str(temp_directory)) & set("[]{}*?\\")):
        raise BadInputError(
            f"Spark cannot write under {temp_directory.parents[1]}, since it reads "
            f"{glob_characters[0]} in a path as a pattern. Choose another --out."
        )
    temp_directory.mkdir()
    inputs_database = temp_directory / "inputs.duckdb"
    names, notes = load_inputs(sources, settings, inputs_database)
    # These checks run on DuckDB, so that they fail before Spark starts.
    checks = ["+stg_churnline__costs", "+stg_churnline__event_overlap"]
    DuckDBProject(temp_directory, settings, inputs_database, names).run(checks)

    history_inputs = [name for name in names if name in HISTORY_INPUTS]
    for name in history_inputs:
        write_parquet_directory(name, sources[name], inputs_database, temp_directory / name)
    show_step("starting Spark")
    with open_spark_session(master, warehouse=temp_directory / "warehouse") as spark:
        spark.sql("create schema inputs")
        for name in history_inputs:
            table, path = f"inputs.{name}", f"file:{temp_directory / name}"
            spark.catalog.createTable(table, path, "parquet", mergeSchema="true")
            if any(column.isPartition for column in spark.catalog.listColumns(table)):
                spark.catalog.recoverPartitions(table)
        run_on_spark(temp_directory, settings, history_inputs)
    schema_directory = temp_directory / "warehouse" / "churnline.db"
    pack_side_tables(schema_directory, schema_directory / "churnline__panel")
    return schema_directory / "churnline__panel", notes


def write_panel(values: Mapping[str, Value], out: Path, master: str) -> list[str]:
    """Builds the panel and renames it to `out` once complete. Returns the notes' messages."""
    sources, settings = split_inputs_and_settings(values)
    out = resolve_path(out)
    _check_destination(out)
    for name, input_sources in sources.items():
        if any(
            out in file.parents for source in input_sources for file in find_files(name, source)[0]
        ):
            raise BadInputError(f"{out} contains the input {name}. Choose another --out.")
    with create_sibling_temp_directory(out) as temp_directory:
        panel, notes = build_panel(
            sources, apply_resource_defaults(settings), master, temp_directory / "spark"
        )
        (panel / _INVENTORY_FILE).write_text("\n".join(path.name for path in panel.iterdir()))
        _check_destination(out)
        if out.exists():
            _copy_panel_permissions(out, panel)
            out.rename(temp_directory / "replaced")
        panel.rename(out)
    return [message for _, _, message in notes]


def _check_destination(out: Path) -> None:
    if not out.exists():
        return
    inventory = out / _INVENTORY_FILE
    panel_files = (
        {_INVENTORY_FILE, *inventory.read_text().splitlines()} if inventory.is_file() else set()
    )
    if not out.is_dir() or {path.name for path in out.iterdir()} - panel_files:
        raise BadInputError(
            f"{out} is not a directory of only panel files, so it was not modified. Choose another "
            "--out."
        )
    if any(map(is_read_only, [out, *out.iterdir()])):
        raise BadInputError(f"{out} or a file in it is read-only, so it was not modified.")


def _copy_panel_permissions(old: Path, new: Path) -> None:
    """Spark's file names differ per run, so each file gets the old inventory's permissions."""
    if (old / _INVENTORY_FILE).exists():
        for file in new.iterdir():
            copy_permissions(old / _INVENTORY_FILE, file)
    copy_permissions(old, new)
