"""A log of 900,000 events, which exceeds the threshold for training on a sample."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

from support.lazy_build import LazyBuild

START = pd.Timestamp("2025-01-01")


@pytest.fixture(scope="module")
def large_build(module_directory):
    rng = np.random.default_rng(0)
    customers = rng.integers(90_000, size=900_000)
    days = rng.integers(0, np.where(customers % 3, 540, 100 + customers % 440))
    log = pd.DataFrame({"customer_id": customers, "event_at": START + pd.to_timedelta(days, "D")})
    log.to_parquet(module_directory / "log.parquet")
    return LazyBuild(module_directory, events=module_directory / "log.parquet"), log


def test_large_log_trains_on_a_sample_and_scores_all_test_and_live_rows(large_build):
    database, _ = large_build
    counts = dict(
        database.fetch_rows("select split, count(*) from churnline__cohorts group by split")
    )
    scored_counts = dict(
        database.fetch_rows("select split, count(score) from churnline__scores group by split")
    )
    assert scored_counts == counts | {"train": 0, "unused": 0}
    assert scored_counts["validation"] == approx(80_000, rel=0.05)
    assert database.fetch_value("select count(*) from int_churnline__feature_rows") < 0.85 * sum(
        counts.values()
    )
    assert database.fetch_value("select count(*) from churnline__scores") == sum(counts.values())


def test_large_log_panel_has_complete_features_and_labels(large_build):
    database, log = large_build
    prediction_date = pd.Timestamp("2025-08-01")
    days_ago = (prediction_date - log.event_at).dt.days
    actual = database.fetch_frame(f"""
        select customer_id::bigint as id, events_90d, is_churned
        from churnline__panel where prediction_date = '{prediction_date.date()}' order by id
    """)
    expected = log.customer_id[days_ago.between(1, 90)].value_counts().sort_index()
    assert list(zip(actual.id, actual.events_90d, strict=True)) == list(expected.items())
    assert list(actual.is_churned) == list(
        ~actual.id.isin(log.customer_id[days_ago.between(-97, -8)])
    )
