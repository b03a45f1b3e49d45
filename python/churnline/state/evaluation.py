"""Retains the historical evaluation when a scoring-only build replaces a full one."""

import re
from pathlib import Path

from churnline.database import Connection
from churnline.locations import PROJECT_DIR
from churnline.writers.files import resolve_path

_DEFINITIONS_QUERY = """
    select view_name, sql from duckdb_views() where not internal
    union all
    select function_name, macro_definition from duckdb_functions() where not internal
"""


def retain_evaluation(connection: Connection, database: Path, model_id: str) -> set[str]:
    """Returns the names of the objects in `database` that evaluate the model `model_id`.

    The evaluation of another model would be misleading, so it is kept in a backup file instead.
    """
    tables = {name for (name,) in connection.execute("show tables").fetchall()}
    if not tables >= {"churnline__recommendations", "churnline__run_info"}:
        return set()
    [(evaluated_id,)] = connection.sql("select model_id from churnline__run_info").fetchall()
    if evaluated_id != model_id:
        path = resolve_path(database)
        backup = path.with_stem(f"{path.stem}.{evaluated_id}")
        if not backup.exists():
            backup.hardlink_to(path)
        return set()

    names = {"churnline__feature_columns"} | {
        path.stem
        for directory in ("counts", "decisions", "analyses")
        for path in (PROJECT_DIR / "models" / directory).rglob("churnline_*.sql")
    }
    # These are predictions for the live customers of the earlier build.
    names.discard("churnline__survival_chances")
    definitions = dict(connection.execute(_DEFINITIONS_QUERY).fetchall())
    while (
        dependencies := {
            dependency
            for name in names
            for dependency in re.findall(r"\w*churnline_\w+", definitions.get(name) or "")
        }
        - names
    ):
        names |= dependencies
    return names
