"""Dispatches each input file to the reader for its type."""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

import duckdb

from churnline.database import NO_VACUUM, Connection, is_duckdb_file
from churnline.engine.progress import show_step
from churnline.engine.resources import get_duckdb_limits
from churnline.errors import BadInputError
from churnline.readers import file_types, logs, parquet
from churnline.readers.durations import convert_intervals
from churnline.readers.files import find_files as find_files
from churnline.readers.header import ParseOptions, get_default_column_name, normalize_name
from churnline.readers.json_lines import load_json
from churnline.settings import Sources, Value, get_declared_settings
from churnline.sql import quote_identifier, quote_literal

Note = tuple[str, str, str]

# Added to events and subscriptions from several files, so that staging can detect their overlap.
_FILE_COLUMN = "churnline_file"
# Added where files may differ in their number and date formats, so that staging detects each one's.
_FORMAT_COLUMN = "churnline_format"
_NUMERIC_TYPE_PATTERN = re.compile(r".*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*")

_READ_ERRORS = (
    BadInputError,
    PermissionError,
    gzip.BadGzipFile,
    EOFError,
    zlib.error,
    duckdb.InvalidInputException,
    duckdb.CatalogException,
    duckdb.BinderException,
)

# The settings that name each input's columns, which are used to detect its header.
_COLUMN_SETTINGS = {
    "scores": ["score_column", "label_column"],
    "customers": ["label_column"],
    "panel": ["label_column", "prediction_date_column"],
    "events": ["event_time_column"],
    "subscriptions": ["start_column", "end_column"],
    "attributes": ["valid_from_column"],
    "extra_features": ["prediction_date_column"],
    "campaigns": ["arm_column", "label_column"],
}


def load_inputs(
    sources: Sources, settings: Mapping[str, Value], database: Path
) -> tuple[list[str], list[Note]]:
    """Creates a table or view for each input. Returns their names, and notes for the user."""
    loaded_names, notes = [], []
    config = NO_VACUUM | get_duckdb_limits(settings) | {"autoinstall_known_extensions": "false"}
    with duckdb.connect(database, config=config) as connection:
        # These tables last for one build, and compressing them would double the time to load.
        connection.execute("set force_compression = 'uncompressed'")
        for name, input_sources in sources.items():
            show_step(f"reading {name}")
            options = _create_parse_options(name, settings)
            views = {
                f"log_{index}" if input_sources[1:] else name: source
                for index, source in enumerate(input_sources)
            }
            files = [
                _load_source(connection, name, view, source, options, is_one_log=len(views) == 1)
                for view, source in views.items()
            ]
            if name == "events" and sum(map(len, files)) > 1:
                logs.load_event_files(connection, views, files, _get_log_roles(settings))
                loaded_names.append("event_files")
            if any(files):
                loaded_names.append(name)
                notes += [(kind, name, f"Input {name}: {text}") for kind, text in options.notes]
    return loaded_names, list(dict.fromkeys(notes))


def _load_source(
    connection: Connection,
    name: str,
    view: str,
    source: str,
    options: ParseOptions,
    is_one_log: bool,
) -> list[str]:
    """Creates `view`, and returns the names of its files as `_FILE_COLUMN` has them."""
    paths, table_name = find_files(name, source)
    if name == "campaigns":
        paths = _drop_identical_files(paths)
    has_file_column = name in ("events", "subscriptions") and (len(paths) > 1 or not is_one_log)
    try:
        if paths:
            parts = _load_parts(
                connection, view, source, paths, table_name, options, has_file_column
            )
            _create_input_view(connection, view, parts, is_one_log)
        if options.page_continuations and all(options.page_continuations):
            raise BadInputError("Each of its pages says that another follows. Fetch every page.")
    except _READ_ERRORS as error:
        cause = str(error).split("\n\n")[0].replace("\n", " ")
        raise BadInputError(f"Input {name}: cannot read {source}. {cause}") from error
    return [_format_file_name(path, table_name) for path in paths]


def _drop_identical_files(paths: list[Path]) -> list[Path]:
    return list({hashlib.sha256(path.read_bytes()).digest(): path for path in paths}.values())


def _format_file_name(path: Path, table_name: str | None) -> str:
    return f"{path}:{table_name}" if table_name else str(path)


def _get_log_roles(settings: Mapping[str, Value]) -> dict[str, str]:
    roles = {role: _get_setting(role, settings) for role in logs.ROLES}
    id_column = roles["events_id_column"] or _get_setting("customer_id_column", settings)
    return roles | {"events_id_column": id_column}


def _create_parse_options(name: str, settings: Mapping[str, Value]) -> ParseOptions:
    keys = ["customer_id_column", f"{name}_id_column", *_COLUMN_SETTINGS.get(name, [])]
    names = [_get_setting(key, settings) for key in keys if key in get_declared_settings()]
    names = {
        "costs": ["scenario"],
        "exchange_rates": ["currency", "rate"],
        "owners": ["owner", "capacity"],
        "contacts": [*names, "campaign", "contacted_at", "status"],
        "suppress": [*names, "customer_id"],
    }.get(name, names)
    raw_names = settings.get("column_names", "")
    raw_names = raw_names.split(",") if isinstance(raw_names, str) else list(raw_names)
    return ParseOptions(
        frozenset(
            normalize_name(alias) for name in names for alias in {name, *name.split(",")} if alias
        ),
        encoding=_get_setting("encoding", settings) or None,
        sheet=_get_setting("sheet", settings) or None,
        column_names=[name.strip() for name in raw_names if name.strip()],
        requires_all_rows=name == "suppress",
        may_be_pages=name == "subscriptions",
    )


def _get_setting(name: str, settings: Mapping[str, Value]) -> str:
    return str(settings.get(name, get_declared_settings()[name].default) or "")


def _load_parts(
    connection: Connection,
    name: str,
    source: str,
    paths: list[Path],
    table_name: str | None,
    options: ParseOptions,
    has_file_column: bool,
) -> list[str]:
    """Returns queries that together have the rows of `paths`."""
    parquet_paths = [path for path in paths if path.suffix.lower() in parquet.SUFFIXES]
    relations, queries = {}, []
    for conversions, group in parquet.group_by_conversions(connection, parquet_paths).items():
        queries.append(
            parquet.build_query(group, source, conversions, _FILE_COLUMN * has_file_column)
        )
        for path in group:
            relations[path] = connection.sql(parquet.build_query([path], source, conversions))
    for index, path in enumerate(path for path in paths if path not in parquet_paths):
        table = f"{name}_{index}"
        try:
            _load_file(connection, table, path, table_name, options)
        except _READ_ERRORS as error:
            raise BadInputError(f"{path.name}: {error}" if paths[1:] else str(error)) from error
        file_column = f", {quote_literal(_format_file_name(path, table_name))} as {_FILE_COLUMN}"
        queries.append(f"select *{file_column * has_file_column} from {table}")
        relations[path] = connection.table(table)
    # Campaign files may have different features, and an API omits keys that have no value. In other
    # inputs, a missing column would silently become NULL.
    is_json = all(file_types.get_suffix(path) in file_types.JSON for path in paths)
    if name != "campaigns" and not (options.may_be_pages and is_json):
        advice = " If they are different logs, pass each with a separate --events."
        _validate_matching_schemas(
            relations, advice if has_file_column and not options.may_be_pages else ""
        )
    return queries


def _create_input_view(
    connection: Connection, view: str, queries: list[str], is_one_log: bool
) -> None:
    """A union casts numbers to text, so `_FORMAT_COLUMN` lists the columns that were numeric."""
    numeric_columns = []
    for rows in map(connection.sql, queries):
        types = zip(rows.columns, map(str, rows.types), strict=True)
        numeric_columns.append(
            sorted(
                normalize_name(name)
                for name, type in types
                if _NUMERIC_TYPE_PATTERN.fullmatch(type)
            )
        )
    if not is_one_log or any(names != numeric_columns[0] for names in numeric_columns):
        formats = (json.dumps({"log": view, "numeric_columns": names}) for names in numeric_columns)
        queries = [
            f"select *, {quote_literal(format)} as {_FORMAT_COLUMN} from ({query})"
            for query, format in zip(queries, formats, strict=True)
        ]
    connection.execute(f"create view {view} as {' union all by name '.join(queries)}")


def _load_file(
    connection: Connection, table: str, path: Path, table_name: str | None, options: ParseOptions
) -> None:
    if is_duckdb_file(path):
        try:
            _copy_table(connection, table, path, table_name)
        except duckdb.Error as error:
            # DuckDB has no exception class for a checksum mismatch.
            if "Corrupt database file" not in str(error):
                raise
            raise BadInputError(f"Export or copy it again. {error}") from error
    elif path.suffix.lower() in file_types.WORKBOOKS:
        from churnline.readers.workbook import load_sheet

        load_sheet(connection, table, path, table_name, options)
    else:
        from churnline.readers.text import load_text

        file_types.validate_text_file(path)
        (load_json if file_types.get_suffix(path) in file_types.JSON else load_text)(
            connection, table, path, options
        )

    relation = connection.table(table)
    for name in [
        name
        for index, name in enumerate(relation.columns)
        if name == get_default_column_name(index)
    ]:
        if not connection.sql(
            f"select 1 from {table} where trim({name}::text) != '' limit 1"
        ).fetchall():
            connection.execute(f"alter table {table} drop column {name}")


def _copy_table(
    connection: Connection, table: str, path: Path, requested_table: str | None
) -> None:
    try:
        connection.execute(f"attach {quote_literal(path)} as given (read_only)")
    except duckdb.IOException as error:
        raise BadInputError(f"Close any program that is writing to it. {error}") from error
    query = "select schema, name from (show all tables) where database = 'given'"
    tables = {
        name if schema == "main" else f"{schema}.{name}": quote_identifier("given", schema, name)
        for schema, name in sorted(connection.execute(query).fetchall())
    }
    matches = [
        name
        for name in tables
        if not requested_table or requested_table.lower().removeprefix("main.") == name.lower()
    ]
    if len(matches) != 1:
        raise BadInputError(
            f"Specify one of its tables, as FILE:TABLE. It has: {', '.join(tables)[:600]}."
        )
    convert_intervals(connection.sql(f"from {tables[matches[0]]}")).create(table)
    connection.execute("detach given")


def _validate_matching_schemas(relations: dict[Path, duckdb.DuckDBPyRelation], advice: str) -> None:
    schemas = {
        path: dict(zip(map(str.lower, rows.columns), map(str, rows.types), strict=True))
        for path, rows in relations.items()
    }
    (first, types), *others = schemas.items()
    for other, other_types in others:
        if unmatched_columns := types.keys() ^ other_types.keys():
            raise BadInputError(
                f'Only one of {first} and {other} has the column "{min(unmatched_columns)}".'
                + advice
            )
        for column in types:
            # A union would interpret naive timestamps in the system time zone.
            pair = types[column], other_types[column]
            has_zone_flags = {"ZONE" in type or "TZ" in type for type in pair}
            if len(has_zone_flags) > 1 and all(
                type.startswith(("DATE", "TIMESTAMP")) for type in pair
            ):
                raise BadInputError(
                    f'Only one of {first} and {other} has a time zone in column "{column}". Export '
                    "both in the same way."
                )
