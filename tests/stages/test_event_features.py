"""Recency and frequency features, additional event columns, and multiple event logs."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

from support import simulated
from support.command import get_build_error
from support.database import assert_same_rows
from support.histories import mask_future_data
from support.lazy_build import LazyBuild
from support.replay import Replay

START, PREDICTION_DATE = pd.Timestamp("2025-01-01"), pd.Timestamp("2026-03-01")


def create_random_log(seed, size=6000):
    rng = np.random.default_rng(seed)
    event_times = START + pd.to_timedelta(rng.integers(0, 545 * 24, size), "h")
    return pd.DataFrame(
        {
            "customer_id": (rng.random(size) ** 3 * 400).astype(int).astype(str),
            "event_at": event_times,
            "loaded_at": event_times,
            "amount": rng.integers(-20, 100, size).astype(float),
            "Minutes Used": np.where(rng.random(size) < 0.8, rng.integers(60, size=size), np.nan),
            "product": rng.choice(["tea", "cake", "soup", None], size),
            "store_id": rng.integers(3, size=size),
        }
    )


def create_replay(directory, **settings):
    columns = ["minutes_used", "product", "store_id"]
    tables = {"events": create_random_log(0)}
    return Replay(
        directory,
        tables,
        ["churnline__features"],
        event_columns=columns,
        complete_before="2026-06-30",
        **settings,
    )


def fetch_features(database):
    query = (
        f"from churnline__features where prediction_date = '{PREDICTION_DATE.date()}' "
        "order by customer_id"
    )
    return database.fetch_frame(query).set_index("customer_id")


def compute_reference_features(rows):
    days = np.sort(rows.ago.unique())
    gaps, recency, age = pd.Series(np.diff(days), dtype=float), days[0], days[-1]
    recent, months = rows[rows.ago <= 90], (age + 30) / 30
    product_counts = recent.groupby("product").ago.agg(["size", "min"]).reset_index()
    gap_dispersion = (gaps - gaps.mean()).pow(2).sum() / gaps.mean() ** 2
    return {
        "days_as_customer": age if (PREDICTION_DATE - START).days - age >= 90 else np.nan,
        "seniority": age / (PREDICTION_DATE - START).days,
        "active_days_up_to_5": min(len(days), 5),
        "active_days_per_month": len(days) / months,
        "active_days_per_month_365d": (days <= 365).sum() / min(months, 13),
        "active_days_per_month_lately": (0.5 ** (days / 30)).sum() * np.log(2) / (1 - 0.5**months),
        **{
            f"weighted_active_days_{half_life}d": (0.5 ** (days / half_life)).sum()
            * np.log(2)
            / (half_life / 30 * (1 - 0.5 ** ((age + 30) / half_life)))
            for half_life in (90, 360)
        },
        "active_month_share": len({(day - 1) // 28 for day in days[days <= 364]})
        / (np.ceil(min(age, 364) / 28) + 1),
        "active_span_share": 1 - recency / age,
        "active_days_same_season": ((365 - days >= 8) & (365 - days < 98)).sum()
        if age >= 357
        else np.nan,
        "usual_gap_days": gaps.mean(),
        "gap_irregularity": gaps.std() / gaps.mean(),
        "silence_in_usual_gaps": recency / gaps.mean(),
        "silence_in_longest_gaps": recency / gaps.max(),
        "silence_surprise": (recency / gaps.mean() - 1) / np.sqrt((gap_dispersion + 2) / len(days)),
        "events_per_active_day": len(rows) / len(days),
        "amount_per_active_day": rows.amount.sum() / len(days),
        "amount_per_month": rows.amount.sum() / months,
        "amount_latest": rows.amount[rows.ago == recency].max(),
        "minutes_used_total_30d": rows["Minutes Used"][rows.ago <= 30].sum(),
        "minutes_used_mean_90d": recent["Minutes Used"].mean(),
        "product_variety_90d": recent["product"].nunique(),
        "store_id_variety_90d": recent.store_id.nunique(),
        "product_favourite_90d": min(
            zip(
                -product_counts["size"],
                product_counts["min"],
                product_counts["product"],
                strict=True,
            ),
            default=[np.nan],
        )[-1],
    }


def test_features_match_reference_implementation(tmp_path):
    log = create_random_log(1)
    actual = fetch_features(create_replay(tmp_path).replace_inputs(events=log))
    known = log.assign(ago=(PREDICTION_DATE - log.event_at.dt.floor("D")).dt.days).query("ago > 0")
    expected = pd.DataFrame(
        [
            compute_reference_features(known[known.customer_id == customer_id])
            for customer_id in actual.index
        ]
    )
    assert len(actual) > 200
    for name, values in expected.items():
        assert list(
            actual[name].astype(values.dtype if name.startswith("product_f") else float)
        ) == approx(list(values), abs=1e-4, nan_ok=True), name


def test_features_ignore_events_loaded_after_the_prediction_date(tmp_path):
    replay = create_replay(tmp_path, loaded_at_column="loaded_at", refunds_are_activity=False)
    for seed in range(3):
        log = create_random_log(seed)
        log["loaded_at"] += pd.to_timedelta(
            np.random.default_rng(seed).choice([0, 0, 3, 70], len(log)), "D"
        )
        expected = fetch_features(replay.replace_inputs(events=log))
        actual = fetch_features(
            replay.replace_inputs(
                events=mask_future_data(PREDICTION_DATE, log, "loaded_at", [], seed)
            )
        )
        pd.testing.assert_frame_equal(actual, expected)


@pytest.mark.slow
def test_probabilities_do_not_drift_for_a_stationary_process(tmp_path):
    rng = np.random.default_rng(0)
    rates = rng.gamma(1.2, 0.08, 2500)
    customers, days = np.nonzero(rng.random((2500, 400)) < rates[:, None])
    log = pd.DataFrame({"customer_id": customers, "event_at": START + pd.to_timedelta(days, "D")})
    database = LazyBuild(tmp_path, events=log, label_days=30, algorithm="logistic")
    rates = (
        "select avg(probability), avg(is_churned::int) from churnline__scores where split = 'test'"
    )
    [(probability, churn)] = database.fetch_rows(rates)
    assert probability == approx(churn, rel=0.15)
    columns = database.fetch_frame("from churnline__feature_columns").set_index("feature")
    assert columns.left_out_reason["days_since_first_event"] == "grows_with_date"
    assert not columns.description.str.contains("[_{]").any()


def test_user_column_keeps_its_name_on_collision_with_a_package_feature(tmp_path):
    _, events = simulated.create_business()
    attributes = pd.DataFrame({"customer_id": events.customer_id.unique(), "seniority": 7})
    database = LazyBuild(
        tmp_path,
        events=events,
        attributes=attributes,
        static_columns="seniority",
        algorithm="logistic",
    )
    assert database.fetch_rows(
        "select min(seniority), max(seniority__events) from churnline__features"
    ) == [(7, 1)]


@pytest.mark.slow
def test_multiple_logs_match_one_combined_log(tmp_path):
    _, log = simulated.create_business()
    log["amount"] = log.amount.where(log.event_type == "order")
    log["minutes"] = (log.index % 7).where(log.event_type == "login")
    settings = {"event_columns": "minutes", "algorithm": "logistic"}
    combined_build = LazyBuild(tmp_path, events=log, **settings)

    orders, logins = tmp_path / "order_2026.parquet", tmp_path / "login.csv"
    log.query("event_type == 'order'")[["customer_id", "event_at", "amount"]].to_parquet(orders)
    column_renames = {"customer_id": "Customer ID", "event_at": "seen_at", "minutes": "Minutes"}
    log.query("event_type == 'login'")[list(column_renames)].rename(columns=column_renames).to_csv(
        logins, index=False
    )
    flags = ["--events", orders, "--events", logins]
    assert "login.csv has no column" in get_build_error(tmp_path, *flags, **settings)
    assert "two of the logs" in get_build_error(tmp_path, "--events", orders, "--events", orders)
    separate_build = LazyBuild(
        tmp_path, events=[orders, logins], event_time_column="event_at,seen_at", **settings
    )
    assert_same_rows(
        *(
            database.fetch_frame("from churnline__features")
            for database in (separate_build, combined_build)
        )
    )


@pytest.mark.slow
def test_late_starting_feed_is_not_labelled_as_earlier_churn(tmp_path):
    _, log = simulated.create_business(start="2024-01-01", days=900)
    log = log[(log.event_type == "order") | (log.event_at >= "2024-10-10")]
    database = LazyBuild(tmp_path, events=log, algorithm="logistic")
    assert (
        str(database.fetch_value("select min(prediction_date) from churnline__cohorts"))
        == "2025-02-01"
    )
    assert list(database.fetch_findings("feed_began_late")) == ["login"]
    assert "activity_types" in get_build_error(tmp_path, events=log, complete_before="2025-05-01")


def test_feature_present_only_in_recent_rows_is_excluded(tmp_path):
    _, log = simulated.create_business(150, days=610)
    database = LazyBuild(tmp_path, events=log, algorithm="logistic")
    query = "select left_out_reason from churnline__feature_columns where feature like '%season'"
    assert database.fetch_value(query) == "unlike_when_live"


def test_features_of_a_yearly_horizon_see_earlier_years(tmp_path):
    years = {"regular": range(2016, 2025), "returned": [2016, 2024]}
    log = pd.DataFrame(
        [(name, pd.Timestamp(year, 6, 1)) for name in years for year in years[name]],
        columns=["customer_id", "event_at"],
    )
    database = LazyBuild(
        tmp_path, events=log, label_days=365, observation_days=365, complete_before="2025-01-01"
    )
    features = database.fetch_frame(
        "from int_churnline__recency_frequency_features where prediction_date = '2025-01-01' "
        "order by active_window_share"
    )
    assert list(features.active_window_share) == approx([2 / 9, 1])
    assert features.weighted_active_days_1460d[1] == approx(30 / 365, rel=0.05)
