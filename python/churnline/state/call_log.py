"""Detects a call log that was omitted, or given only in part."""

from pathlib import Path

from churnline.database import Connection, list_relations, open_read_only
from churnline.errors import BadInputError


def validate_calls_not_dropped(connection: Connection, database: Path) -> None:
    """Raises if the build queues customers whom `database` shows as reached."""
    if not database.exists():
        return
    with open_read_only(database) as previous:
        if "int_churnline__attempts" not in list_relations(previous):
            return
        query = (
            "select campaign, customer_id from int_churnline__attempts where reached_on is not null"
        )
        reached = set(previous.sql(query).fetchall())
    query = "select campaign, customer_id from churnline__work_queue"
    queued_count = len(reached.intersection(connection.sql(query).fetchall()))
    has_log = "int_churnline__attempts" in list_relations(connection)
    # A few may be corrections to the log.
    if queued_count > (max(5, len(reached) // 10) if has_log else 0):
        raise BadInputError(
            f"This build would queue {queued_count:,} customer(s) whom {database} shows as "
            "reached. Give the whole call log as the input contacts. If they were not reached, "
            f"delete {database} first."
        )
