"""Keeps a published contact list from being replaced because its input stopped arriving."""

from pathlib import Path

from churnline.database import Connection, list_relations, open_read_only
from churnline.errors import BadInputError


def validate_list_not_emptied(connection: Connection, database: Path) -> None:
    """Raises if the build of `connection` has a stopped feed, and would empty the list."""
    query = "select message from churnline__findings where finding = 'feed_stopped'"
    messages = connection.sql(query).fetchall()
    if not messages or not database.exists() or _has_rows(connection, "int_churnline__live_scores"):
        return
    with open_read_only(database) as previous:
        if _has_rows(previous, "churnline__contact_list"):
            raise BadInputError(
                f"The list in {database} was kept, because of feed_stopped. {messages[0][0]}"
            )


def _has_rows(connection: Connection, relation: str) -> bool:
    return relation in list_relations(connection) and bool(
        connection.sql(f"from {relation} limit 1").fetchall()
    )
