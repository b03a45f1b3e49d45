"""Unions event logs that have different columns."""

import re
from pathlib import Path

from churnline.database import Connection
from churnline.errors import BadInputError
from churnline.readers.header import normalize_name
from churnline.sql import quote_identifier, quote_literal

# The column settings that accept comma-separated names, for logs that name a column differently.
ROLES = [
    *("events_id_column", "event_time_column", "event_type_column", "loaded_at_column"),
    *("amount_column", "quantity_column", "unit_price_column"),
]
_REQUIRED_ROLES = ["events_id_column", "event_time_column"]


# File names that say nothing about the events in the file.
_GENERIC_NAME_PATTERN = re.compile(r"(?i)(part|chunk|shard|batch|data|export|file|log|event)s?\b.*")


class NamedLog(str):
    """The path of a log, with the event type of its rows if it has no type column."""

    name: str

    def __new__(cls, source: str, name: str) -> NamedLog:
        log = super().__new__(cls, source)
        log.name = name
        return log


def load_event_files(
    connection: Connection, views: dict[str, str], files: list[list[str]], roles: dict[str, str]
) -> None:
    """Creates the input `event_files` and, from several logs, the view `events`.

    `files` has the files of each log in `views`. Only files with equal `columns` can duplicate
    events.
    """
    if len({file for log_files in files for file in log_files}) < sum(map(len, files)):
        raise BadInputError("Input events: one file is in two of the logs. Give each once.")
    log_types = _join_logs(connection, views, roles) if len(views) > 1 else [None]
    role_names = {
        normalize_name(name): role for role, names in roles.items() for name in names.split(",")
    }
    connection.execute(
        "create table event_files (file varchar, columns varchar, has_types boolean)"
    )
    for view, log_files, log_type in zip(views, files, log_types, strict=True):
        names = map(normalize_name, connection.table(view).columns)
        columns = " ".join(sorted(role_names.get(name, name) for name in names))
        connection.execute(
            "insert into event_files select unnest(?::varchar[]), ?, ?",
            [log_files, columns, log_type is None],
        )


def _join_logs(
    connection: Connection, views: dict[str, str], roles: dict[str, str]
) -> list[str | None]:
    """Creates the view `events` as the union of the logs.

    `views` maps each log's view to its source, and `roles` maps each of `ROLES` to its value.
    Returns the event type given to each log, or None for one that has a type column.
    """
    logs = [_map_log_columns(connection, view, source, roles) for view, source in views.items()]
    type_column, names = roles["event_type_column"], _derive_log_names(list(views.values()))
    log_types = [
        None if type_column in log else name for log, name in zip(logs, names, strict=True)
    ]
    for log, name in zip(logs, names, strict=True):
        log.setdefault(type_column, (quote_literal(name), "VARCHAR"))
    selects = []
    for view, log in zip(views, logs, strict=True):
        columns = []
        for name, (sql, type) in log.items():
            types = {other[name][1] for other in logs if name in other}
            columns.append(f"{_cast_to_common_type(sql, type, types)} as {quote_identifier(name)}")
        selects.append(f"select {', '.join(columns)} from {view}")
    connection.execute(f"create view events as {' union all by name '.join(selects)}")
    return log_types


def _map_log_columns(
    connection: Connection, view: str, source: str, roles: dict[str, str]
) -> dict[str, tuple[str, str]]:
    """Maps each output column name to its SQL expression and type in this log."""
    rows = connection.table(view)
    source_columns = {
        normalize_name(name): (name, quote_identifier(name), str(type))
        for name, type in zip(rows.columns, rows.types, strict=True)
    }
    columns = {}
    for role, names in roles.items():
        keys = [key for key in map(normalize_name, names.split(",")) if key in source_columns]
        if keys:
            columns[names] = source_columns.pop(keys[0])[1:]
        elif role in _REQUIRED_ROLES:
            raise BadInputError(
                f'Input events: {source} has no column "{names}". Set {role} to a comma-separated '
                f"list of each log's column. It has: {', '.join(rows.columns)[:600]}."
            )
    if roles["loaded_at_column"]:
        columns.setdefault(roles["loaded_at_column"], columns[roles["event_time_column"]])
    return columns | {name.lower(): (sql, type) for name, sql, type in source_columns.values()}


def _cast_to_common_type(sql: str, type: str, types: set[str]) -> str:
    """Casts a column to text if its type differs between logs. Staging then parses it."""
    if len(types) == 1:
        return sql
    if "ZONE" in type or "TZ" in type:
        return f"timezone('UTC', {sql})::varchar || 'Z'"
    return f"{sql}::varchar"


def _derive_log_names(sources: list[str]) -> list[str]:
    """Returns `orders` for orders_2026.csv, orders/*.parquet and shop.duckdb:orders.

    Logs that share a generic file name, such as part-*.parquet, are named after their directories.
    """
    candidates = []
    for source in sources:
        parts = reversed(Path(source.rpartition(":")[2]).parts)
        words = (re.sub(r"[\W\d_]+", " ", part.partition(".")[0]).strip() for part in parts)
        candidates.append([*filter(None, words), "event"])
    log_names = []
    for source, names in zip(sources, candidates, strict=True):
        directories = {tuple(others) for others in candidates if others[0] == names[0]}
        if isinstance(source, NamedLog):
            log_names.append(source.name)
        elif len(directories) > 1:
            specific = (name for name in names if not _GENERIC_NAME_PATTERN.fullmatch(name))
            log_names.append(next(specific, names[0]))
        else:
            log_names.append(names[0])
    return log_names
