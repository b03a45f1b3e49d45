"""Gives a database of release 0.1.0 the columns that the report reads."""

from churnline.database import Connection, list_relations
from churnline.sql import quote_identifier

# By relation: the column whose absence identifies that release, and the query that replaces it.
_UPGRADES = {
    "churnline__recommendations": (
        "first_date",
        """
        select stored.*, evaluated.*,
            saving_per_customer * customers_per_campaign as saving_per_campaign
        from {relation} as stored, (
            select greatest(count(distinct prediction_date), 1) as campaigns,
                min(prediction_date) as first_date, max(prediction_date) as last_date,
                sum(weight) / campaigns as customers_per_campaign
            from churnline__scores where is_reporting_split
        ) as evaluated
        """,
    ),
    "churnline__scenarios": ("plan", "select *, null::varchar as plan from {relation}"),
}


def add_missing_columns(connection: Connection) -> None:
    """Shadows each outdated relation with a temporary view, so the file is not modified."""
    [location] = connection.sql("select current_database(), current_schema()").fetchall()
    for name, (column, query) in _UPGRADES.items():
        if name in list_relations(connection) and column not in connection.table(name).columns:
            relation = quote_identifier(*location, name)
            connection.execute(f"create temp view {name} as {query.format(relation=relation)}")
