"""Copies user objects between databases, including keys, indexes and comments."""

from graphlib import TopologicalSorter
from string import ascii_lowercase, ascii_uppercase

from churnline.database import Connection, Row, fetch_rows
from churnline.sql import quote_identifier

# DuckDB identifiers are case-insensitive for ASCII letters only.
_ASCII_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_TABLES_QUERY = """
    select schema_name, table_name, list(column_name order by column_index) as columns
    from duckdb_columns() semi join duckdb_tables() using (database_name, schema_name, table_name)
    where database_name = ? and not is_generated
    group by all
"""
_FOREIGN_KEYS_QUERY = """
    from duckdb_constraints()
    where database_name = ? and constraint_type = 'FOREIGN KEY'
"""


def copy_database(connection: Connection, source: str, target: str) -> None:
    """Inserts rows in foreign key order, since COPY FROM DATABASE fails on self-references."""
    connection.execute(f"copy from database {source} to {target} (schema)")
    foreign_keys = fetch_rows(connection, _FOREIGN_KEYS_QUERY, source)
    tables = {
        _get_table_key(table, "table_name"): table
        for table in fetch_rows(connection, _TABLES_QUERY, source)
    }
    sorter = TopologicalSorter(dict.fromkeys(tables, ()))
    self_references: dict[tuple[str, str], list[Row]] = {name: [] for name in tables}
    for foreign_key in foreign_keys:
        child, parent = (
            _get_table_key(foreign_key, "table_name"),
            _get_table_key(foreign_key, "referenced_table"),
        )
        if child == parent:
            self_references[child].append(foreign_key)
        else:
            sorter.add(child, parent)
    for name in sorter.static_order():
        columns = ", ".join(map(quote_identifier, tables[name]["columns"]))
        source_table, target_table = (
            f"{database}.{quote_identifier(*name)}" for database in (source, target)
        )
        insert = (
            f"insert into {target_table} ({columns}) select {columns} from {source_table} as child"
        )
        if not self_references[name]:
            connection.execute(insert)
            continue
        parent_condition = " and ".join(
            _build_parent_condition(foreign_key, target_table)
            for foreign_key in self_references[name]
        )
        insert_next_level = (
            f"{insert} where {parent_condition} except all select {columns} from {target_table}"
        )
        while connection.execute(insert_next_level).fetchall() != [(0,)]:
            pass
        # Any remaining row raises a constraint error here, instead of being silently dropped.
        connection.execute(f"{insert} except all select {columns} from {target_table}")


def _get_table_key(row: Row, name_column: str) -> tuple[str, str]:
    return row["schema_name"], row[name_column].translate(_ASCII_LOWER)


def _build_parent_condition(foreign_key: Row, table: str) -> str:
    children = [quote_identifier("child", name) for name in foreign_key["constraint_column_names"]]
    parents = [quote_identifier("parent", name) for name in foreign_key["referenced_column_names"]]
    null_condition = " or ".join(f"{name} is null" for name in children)
    join_condition = " and ".join(map("{} = {}".format, children, parents, strict=True))
    return f"({null_condition} or exists (from {table} as parent where {join_condition}))"
