"""Reads rows from DuckDB in batches of bounded size."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from duckdb import DuckDBPyRelation

from churnline.training import encoders

_BATCH_CELLS = 5_000_000


def fetch_ordered(rows: DuckDBPyRelation) -> pd.DataFrame:
    """Orders by row id, since a seeded fit is reproducible only for a fixed row order."""
    frame: pd.DataFrame = rows.order("churnline_row_id").to_arrow_table().to_pandas()
    return frame


def fetch_sample(count: int, rows: DuckDBPyRelation) -> pd.DataFrame:
    return fetch_ordered(rows.order("hash(churnline_row_id)").limit(count))


def iter_batches(rows: DuckDBPyRelation) -> Iterator[pd.DataFrame]:
    for records in rows.to_arrow_reader(_BATCH_CELLS // (len(rows.columns) + 20)):
        yield records.to_pandas()


def is_empty(rows: DuckDBPyRelation) -> bool:
    return not rows.limit(1).fetchall()


def select_features(frame: pd.DataFrame) -> pd.DataFrame:
    reserved_columns = ["customer_id", "prediction_date", "is_churned", "split"]
    is_reserved = frame.columns.isin(reserved_columns) | frame.columns.str.startswith("churnline_")
    features = frame.loc[:, ~is_reserved]
    for name in encoders.list_text_columns(features):
        features[name] = normalize_category(features[name])
    return features


def normalize_category(texts: pd.Series[Any]) -> pd.Series[Any]:
    """Ignores case and trailing periods, which can differ between exports of the same category."""
    return texts.astype("str").fillna("").str.lower().str.rstrip(".").astype(object)


def create_empty_frame(**types: str) -> pd.DataFrame:
    """dbt creates a table from a model's result, so an empty frame still needs column types."""
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in types.items()})
