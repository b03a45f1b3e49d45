"""Fitting and scoring for the dbt Python models. Independent of costs and of the CLI."""

import pkgutil
import threading
from contextlib import nullcontext
from typing import Any

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from churnline.training.cores import limit_cores

# Concurrent first imports of scikit-learn fail, and its thread limits are process-wide.
_STEP_LOCK = threading.Lock()


def run_step(
    session: DuckDBPyConnection,
    settings: DuckDBPyRelation,
    function: str,
    inputs: list[DuckDBPyRelation],
    **columns: str,
) -> Any:
    """Calls `function` ("module.name" under churnline), which returns a table with `columns`."""
    # Under dbt build --empty, even the settings have no row.
    if not len(settings):
        nulls = ", ".join(f"null::{sql_type} as {name}" for name, sql_type in columns.items())
        return session.sql(f"select {nulls} where false")
    [(threads,)] = settings.select("threads").fetchall()
    with _STEP_LOCK:
        step = pkgutil.resolve_name(f"churnline.{function}")
        with limit_cores(threads) if threads else nullcontext():
            return step(*inputs)
