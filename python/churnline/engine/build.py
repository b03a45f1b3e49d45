"""Orchestrates a build: loads the inputs, runs dbt and publishes the database."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import duckdb

from churnline.database import NO_VACUUM, Connection, list_stale_relations
from churnline.engine.project import DuckDBProject
from churnline.engine.resources import apply_resource_defaults
from churnline.engine.spark.side_tables import load_side_tables
from churnline.errors import BadInputError, ChurnlineError
from churnline.readers.inputs import Note, find_files, load_inputs
from churnline.settings import HISTORY_INPUTS, Sources, Value, split_inputs_and_settings
from churnline.state.campaigns import Campaign
from churnline.state.commit import BuildState
from churnline.writers.files import create_sibling_temp_directory, resolve_path
from churnline.writers.publish import PACKAGE_NAME_PATTERN

_SUPPLEMENTARY_INPUTS = {"costs", "suppress", "owners", "contacts"}


def build(
    values: Mapping[str, Value],
    out: Path,
    spark_master: str | None,
    table_directory: Path | None = None,
) -> None:
    """`table_directory` contains the files that in-memory inputs were written to."""
    sources, settings = split_inputs_and_settings(values)
    settings = apply_resource_defaults(settings)
    with ExitStack() as stack:
        temp_directory = stack.enter_context(create_sibling_temp_directory(out))
        state = BuildState(out, sources, settings, stack)
        input_paths = _collect_input_paths(sources, out)
        notes: list[Note] = []
        if spark_master:
            from churnline.engine.spark.panel import build_panel

            panel, notes = build_panel(sources, settings, spark_master, temp_directory / "spark")
            sources = {name: path for name, path in sources.items() if name not in HISTORY_INPUTS}
            sources["panel"] = [str(panel)]

        inputs_database = temp_directory / "inputs.duckdb"
        input_names = create_inputs_database(inputs_database, sources, settings, notes)
        if state.launches:
            input_names.append(_load_launches(inputs_database, state.launches))
        project = DuckDBProject(
            temp_directory, settings | state.variables, inputs_database, input_names
        )
        project.run()
        with duckdb.connect(project.database, config=NO_VACUUM) as connection:
            _validate_complete(connection, out)
        state.commit(
            project.database, input_paths, table_directory and resolve_path(table_directory)
        )


def create_inputs_database(
    path: Path, sources: Sources, settings: Mapping[str, Value], notes: list[Note]
) -> list[str]:
    """Loads `sources` and `notes` into a database at `path`, and returns its relations' names."""
    names, load_notes = load_inputs(sources, settings, path)
    if set(sources) - _SUPPLEMENTARY_INPUTS and not set(names) - _SUPPLEMENTARY_INPUTS:
        raise BadInputError(f"Input campaigns: there is no file in {sources['campaigns'][0]}.")
    with duckdb.connect(path, config=NO_VACUUM) as connection:
        names.append(_load_notes(connection, notes + load_notes))
        if "panel" in sources:
            names += load_side_tables(Path(sources["panel"][0]).expanduser(), connection)
    return names


def _load_launches(path: Path, launches: list[Campaign]) -> str:
    """Stores the campaigns that were launched from the output database as the input `launches`."""
    union = " union all by name ".join(f"({campaign.query})" for campaign in launches)
    with duckdb.connect(path, config=NO_VACUUM) as connection:
        connection.execute(f"create table launches as {union}")
    return "launches"


def _validate_complete(connection: Connection, out: Path) -> None:
    """Raises on stale relations: dbt reports success even for an empty or partial run."""
    if stale := list_stale_relations(connection):
        raise ChurnlineError(
            f"dbt left {len(stale):,} relation(s) empty or unbuilt, such as {stale[0]}, so {out} "
            "was not replaced."
        )


def _load_notes(connection: Connection, notes: list[Note]) -> str:
    """Stores the readers' notes as the input `file_notes`, from which findings are selected."""
    connection.execute(
        "create table file_notes (finding varchar, subject varchar, message varchar)"
    )
    for note in dict.fromkeys(notes):
        connection.execute("insert into file_notes values (?, ?, ?)", note)
    return "file_notes"


def _collect_input_paths(sources: Sources, out: Path) -> dict[Path, str]:
    """Maps each file and directory that the build reads to its input name.

    An input may be a table in `out`, since publishing preserves user tables, unless its name
    matches `PACKAGE_NAME_PATTERN`.
    """
    paths: dict[Path, str] = {}
    for name, source in [
        (key, item) for key, source_path in sources.items() for item in source_path
    ]:
        files, table = find_files(name, source)
        if resolve_path(out) in files and PACKAGE_NAME_PATTERN.fullmatch(
            (table or "").lower().split(".")[-1]
        ):
            raise BadInputError(
                f"Input {name} is {source}, which this build would replace. Choose another --out."
            )
        source_path = resolve_path(Path(source).expanduser())
        paths |= dict.fromkeys([*files, source_path] if source_path.is_dir() else files, name)
    return paths
