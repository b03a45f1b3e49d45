"""Attributes, extra features and panel inputs, in end-to-end builds."""

from datetime import date

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn.metrics import roc_auc_score

from support import simulated
from support.command import EXAMPLES, get_public_data
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def business():
    return simulated.create_business(900)


@pytest.fixture(scope="module")
def database(module_directory, business):
    subscriptions, events = business
    ids = subscriptions[["customer_id"]]
    dates = pd.DataFrame({"prediction_date": pd.date_range("2025-07", "2026-06", freq="MS")})
    extra = ids.merge(dates, how="cross").assign(month=lambda rows: rows.prediction_date.dt.month)
    return LazyBuild(
        module_directory,
        subscriptions=subscriptions,
        events=events,
        attributes=ids.assign(country=["de", "fr", "it"] * 300, status="cancelled").rename(
            columns={"customer_id": "account"}
        ),
        attributes_id_column="account",
        static_columns="country",
        extra_features=extra,
        algorithm="logistic",
    )


def test_only_the_static_columns_of_an_undated_table_are_used(database):
    query = "select feature from churnline__feature_columns where input = 'attributes'"
    assert database.fetch_column(query) == ["country"]


def test_extra_features_join_on_customer_and_date(database):
    query = "select count(month), bool_and(month = month(prediction_date)) from churnline__features"
    [(joined_count, has_matching_months)] = database.fetch_rows(query)
    assert joined_count > 1000
    assert has_matching_months


def test_partial_date_coverage_is_reported(database):
    assert database.fetch_column(
        "select prediction_date from churnline__input_coverage where not is_covered order by all"
    ) == [date(2025, 4, 1), date(2025, 5, 1), date(2025, 6, 1), date(2026, 6, 24)]
    assert set(database.fetch_findings("partial_coverage")) == {"extra_features"}
    assert set(database.fetch_findings("missing_when_live")) == {"extra_features"}


def test_clean_history_raises_no_leakage_or_feed_findings(database):
    for finding in ["survivorship", "cancellation_step", "possible_leak", "feed_stopped"]:
        assert not database.fetch_findings(finding)


def test_new_customer_metrics_cover_customers_absent_from_training(database):
    new_customers = database.fetch_frame(
        """
        from churnline__scores where split = 'test' and customer_id not in (
            select customer_id from churnline__scores where split = 'validation'
        )
        """
    )
    assert database.fetch_rows(
        "select scored_rows, roc_auc from churnline__new_customer_metrics where is_new_to_model"
    ) == [
        (len(new_customers), approx(roc_auc_score(new_customers.is_churned, new_customers.score)))
    ]


def test_panel_input_produces_the_same_purged_split(database, tmp_path):
    panel = database.fetch_frame(
        """
        select customer_id, prediction_date, is_churned, tenure_days, events_30d
        from churnline__cohorts join churnline__features using (customer_id, prediction_date)
        where is_churned is not null or split = 'live'
        """
    )
    panel_build = LazyBuild(tmp_path, panel=panel, algorithm="logistic")
    query = (
        "select customer_id, prediction_date, split from churnline__cohorts where split != 'unused'"
    )
    assert set(panel_build.fetch_rows(query)) == set(database.fetch_rows(query))


def test_separate_customers_makes_test_and_validation_disjoint(tmp_path, business):
    database = LazyBuild(
        tmp_path,
        subscriptions=business[0],
        complete_before="2026-06-24",
        separate_customers=True,
        algorithm="logistic",
    )
    test, validation = (
        set(
            database.fetch_column(
                "select customer_id from churnline__cohorts where split = ?", split
            )
        )
        for split in ("test", "validation")
    )
    assert len(test) > 50
    assert not test & validation


def test_recent_snapshot_and_stopped_feed_are_not_treated_as_inactivity(tmp_path, business):
    subscriptions, events = business
    snapshot = subscriptions[["customer_id"]].assign(
        seats=np.arange(900) % 7, dbt_valid_from="2025-07-15"
    )
    database = LazyBuild(
        tmp_path,
        subscriptions=subscriptions,
        events=events[events.event_at < "2026-05-01"],
        attributes=snapshot,
        complete_before="2026-06-24",
        algorithm="logistic",
    )
    assert database.fetch_value("select min(prediction_date) from churnline__cohorts") == date(
        2025, 8, 1
    )
    assert set(database.fetch_findings("feed_stopped")) == {"events"}
    assert not database.fetch_rows(
        "from churnline__feature_columns where input = 'events' and is_used"
    )


def test_life_insurance_policies_build_as_subscriptions(tmp_path):
    query = (EXAMPLES / "us_life_lapse.sql").read_text()
    query = query.replace("data/us_life_lapse.csv", str(get_public_data("us_life_lapse.csv")))
    periods = tmp_path / "periods.parquet"
    duckdb.execute(query.replace("data/us_life_periods.parquet", str(periods)))
    database = LazyBuild(
        tmp_path,
        EXAMPLES / "us_life_lapse.yml",
        subscriptions=periods,
        attributes=periods,
        algorithm="logistic",
    )
    assert "DJIA" not in database.fetch_column("select feature from churnline__feature_columns")
    assert (
        0.5
        < database.fetch_value("select roc_auc from churnline__model_metrics where split = 'test'")
        < 0.9
    )
    assert database.fetch_value("select count(*) from churnline__recommendations") == 3
