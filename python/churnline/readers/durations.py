"""Converts durations to days, so that they are numeric features whatever their source."""

import duckdb

from churnline.sql import quote_identifier

SECONDS_PER_DAY = 86_400
_UNITS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def build_days_expression(column: str, unit: str | None = None) -> str:
    """Returns SQL for an INTERVAL `column`, or for an integer one that counts `unit`."""
    name = quote_identifier(column)
    if unit:
        return f"{name} / {SECONDS_PER_DAY * _UNITS_PER_SECOND[unit]}"
    return f"epoch({name}) / {SECONDS_PER_DAY}"


def convert_intervals(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    replacements = [
        f"{build_days_expression(column)} as {quote_identifier(column)}"
        for column, type in zip(rows.columns, rows.types, strict=True)
        if str(type) == "INTERVAL"
    ]
    return rows.select(f"* replace ({', '.join(replacements)})") if replacements else rows
