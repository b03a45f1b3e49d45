"""Stores a new campaign: as a file with its links, and under dbt as rows of a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from churnline.database import Connection
from churnline.errors import BadInputError, get_first_line
from churnline.sql import quote_identifier
from churnline.state import campaigns
from churnline.state.campaigns import LAUNCHES_TABLE, Campaign

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass
class PendingCampaign:
    name: str
    rows: pa.Table
    # None stores it only in `LAUNCHES_TABLE`.
    path: Path | None
    # The record that `export` made of the same list, which this campaign replaces.
    replaces: Campaign | None = None


def store_campaign(
    database: Path, link_directories: list[Path], pending: PendingCampaign, dbt_schema: str | None
) -> None:
    with duckdb.connect() if dbt_schema is None else _open_for_writing(database) as connection:
        rows = connection.from_arrow(pending.rows).order("score desc, customer_id")
        connection.begin()
        if dbt_schema is not None:
            _append_to_launches(connection, dbt_schema, rows, pending.replaces)
        if pending.path:
            campaigns.write_campaign_file(link_directories, pending.path, rows)
        connection.commit()
    if pending.replaces and pending.replaces.path:
        campaigns.delete_campaign_file(
            link_directories, pending.replaces.name, pending.replaces.path
        )


def _open_for_writing(database: Path) -> Connection:
    try:
        return duckdb.connect(database)
    except (duckdb.IOException, duckdb.ConnectionException) as error:
        raise BadInputError(
            f"Cannot record the list in the table {LAUNCHES_TABLE} of {database}. Close any "
            f"program that has it open. {get_first_line(error)}"
        ) from error


def _append_to_launches(
    connection: Connection, schema: str, rows: duckdb.DuckDBPyRelation, replaces: Campaign | None
) -> None:
    """Recreates the table, since feature columns vary between launches."""
    table = quote_identifier(schema, LAUNCHES_TABLE)
    connection.register("new_launch", rows)
    connection.execute(f"create table if not exists {table} as from new_launch limit 0")
    connection.execute(
        f"create or replace table {table} as from {table} where campaign is distinct from ? "
        "union all by name from new_launch",
        [replaces.name if replaces else None],
    )
