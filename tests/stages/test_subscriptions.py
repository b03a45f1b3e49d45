"""Cohorts and labels from subscription periods, and joins to a history table."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from support.histories import (
    DATE,
    SETTINGS,
    mask_future_data,
    parse_day,
    parse_periods,
    parse_versions,
)
from support.replay import Replay

DATES = [date(2026, 2, 1), DATE, date(2026, 4, 15), date(2026, 5, 1), date(2026, 6, 1)]
OPEN_END = date.max


def create_replay(directory, **settings):
    tables = {"subscriptions": parse_periods("01-01"), "attributes": parse_versions("basic 01-01")}
    columns = {"notice_column": "notice", "renewal_column": "renewal", "trial_column": "trial"}
    dates = {"prediction_dates": [str(prediction_date) for prediction_date in DATES]}
    models = ["churnline__features", "churnline__cohort_audit"]
    return Replay(directory, tables, models, **(SETTINGS | columns | dates | settings))


@pytest.fixture(scope="module")
def replay(module_directory):
    return create_replay(module_directory)


def fetch_labels(database):
    query = "select is_churned from churnline__cohorts where prediction_date = ?"
    return database.fetch_column(query, DATE)


def fetch_features(database, columns, prediction_date=DATE):
    return database.fetch_rows(
        f"select {columns} from churnline__features where prediction_date = ?", prediction_date
    )


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        pytest.param("01-01 03-10, 03-12", [False], id="renewal within grace period"),
        pytest.param("01-01 03-10, 03-17", [False], id="renewal on last day of grace period"),
        pytest.param("01-01 03-10, 03-18", [True], id="renewal one day after grace period"),
        pytest.param("01-01 02-27, 03-03", [False], id="in grace period, renewed later"),
        pytest.param("01-01 02-27", [None], id="in grace period, never renewed"),
        pytest.param(
            "01-01 02-21, 03-03", [], id="churned before prediction date, reactivated later"
        ),
        pytest.param("01-01 03-10, 05-01", [True], id="churned in window, reactivated later"),
        pytest.param("01-01 12-31, 02-01 02-05, 03-05 03-10", [False], id="nested periods"),
        pytest.param("01-01 03-01", [None], id="churned in gap window"),
        pytest.param("01-01 03-02", [True], id="first day of the window"),
        pytest.param("01-01 04-01", [False], id="first day after the window"),
        pytest.param("03-01", [], id="starts on the date"),
    ],
)
def test_labels_respect_grace_period_and_window_boundaries(replay, history, expected):
    assert fetch_labels(replay.replace_inputs(subscriptions=parse_periods(history))) == expected


def test_open_window_has_no_label_even_for_a_churner(tmp_path):
    open_window_replay = create_replay(
        tmp_path, complete_before="2026-03-15", prediction_dates=[str(DATE)]
    )
    for history in ["01-01 03-10", "01-01 03-10, 03-12", "01-01"]:
        assert fetch_labels(
            open_window_replay.replace_inputs(subscriptions=parse_periods(history))
        ) == [None]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"notice": parse_day("02-28")}, "gave_notice"),
        ({"notice": parse_day("03-01")}, "entered"),
        ({"trial": True}, "on_trial"),
    ],
)
def test_notice_and_trial_exclude_a_customer_from_the_cohort(replay, columns, reason):
    database = replay.replace_inputs(subscriptions=parse_periods("01-01 03-20").assign(**columns))
    query = (
        f"select customers_seen, {reason} from churnline__cohort_audit where prediction_date = ?"
    )
    assert database.fetch_rows(query, DATE) == [(1, 1)]
    assert len(fetch_labels(database)) == (reason == "entered")


def test_contract_features_are_as_of_the_prediction_date(replay):
    history = parse_periods("01-01 01-05, 01-20 02-10, 02-12 03-12, 03-12").assign(
        customer_value=[1.0, 2, 3, 4], renewal=parse_day("03-12")
    )
    columns = (
        "tenure_days, earlier_spells, days_since_period_start, days_to_renewal, customer_value"
    )
    assert fetch_features(replay.replace_inputs(subscriptions=history), columns) == [
        (40, 1, 17, 11, 3)
    ]


def test_other_subscription_columns_are_not_features(replay):
    names = replay.fetch_column("select column_name from (describe churnline__features)")
    assert not {"status", "ended_at", "ended_on", "notice"} & set(names)


def test_attribute_set_to_null_is_not_forward_filled(replay):
    history = parse_versions("pro 02-01, - 02-10")
    assert fetch_features(
        replay.replace_inputs(subscriptions=parse_periods("01-01"), attributes=history), "plan"
    ) == [(None,)]


@pytest.mark.parametrize("open_end", [None, OPEN_END])
def test_attribute_validity_intervals_are_half_open(replay, open_end):
    history = parse_versions("basic 01-01 03-01, pro 03-01 04-01, pro 06-01")
    history["dbt_valid_to"] = [parse_day("03-01"), parse_day("04-01"), open_end]
    database = replay.replace_inputs(subscriptions=parse_periods("01-01"), attributes=history)
    plans = [
        fetch_features(database, "plan", prediction_date)
        for prediction_date in (DATE, date(2026, 5, 1), date(2026, 6, 1))
    ]
    assert plans == [[("pro",)], [(None,)], [("pro",)]]


def create_random_history(seed):
    rng = np.random.default_rng(seed)
    size = 400

    def sample_days(low, high):
        return pd.to_timedelta(rng.integers(low, high, size), "D")

    start = pd.Timestamp("2025-12-01") + sample_days(0, 220)
    subscriptions = pd.DataFrame(
        {
            "customer_id": rng.integers(0, 120, size).astype(str),
            "started_at": start,
            "ended_at": (start + sample_days(0, 70)).where(rng.random(size) < 0.9),
            "notice": (start + sample_days(0, 60)).where(rng.random(size) < 0.1),
            "renewal": start + sample_days(30, 90),
            "trial": rng.random(size) < 0.1,
            "customer_value": rng.integers(1, 90, size).astype(float),
            "status": "active",
        }
    )
    attributes = pd.DataFrame(
        {
            "customer_id": subscriptions.customer_id,
            "plan": rng.choice(["basic", "pro", None], size),
            "dbt_valid_from": start - pd.to_timedelta(np.arange(size), "min"),
            "dbt_valid_to": start + sample_days(1, 90),
        }
    )
    return subscriptions, attributes


def compute_expected_labels(spans, prediction_date, grace=timedelta(7)):
    """Return [label], or [] if the customer is not in the cohort on `prediction_date`."""
    current_ends = [
        end for start, end in spans if start < prediction_date and end >= prediction_date - grace
    ]
    if not current_ends:
        return []
    end = max(current_ends)
    for start, later_end in sorted(spans):
        if start - grace <= end:
            end = max(end, later_end)
    window_start, window_end = prediction_date + timedelta(1), prediction_date + timedelta(31)
    if window_end + grace > date(2026, 6, 30) or end < window_start:
        return [None]
    return [end < window_end]


@pytest.mark.parametrize("seed", range(4))
def test_labels_match_reference_implementation(replay, seed):
    history = create_random_history(seed)[0].assign(notice=pd.NaT, trial=False)
    expected = {
        (customer, prediction_date): label
        for customer, rows in history.groupby("customer_id")
        for spans in [
            [
                (row.started_at.date(), OPEN_END if pd.isna(row.ended_at) else row.ended_at.date())
                for row in rows.itertuples()
            ]
        ]
        for prediction_date in [*DATES, date(2026, 6, 30)]
        for label in compute_expected_labels(spans, prediction_date)
    }
    database = replay.replace_inputs(subscriptions=history)
    actual = database.fetch_rows(
        "select customer_id, prediction_date, is_churned from churnline__cohorts"
    )
    assert {
        (customer, prediction_date): label for customer, prediction_date, label in actual
    } == expected
    assert len(actual) == len(expected)
    assert set(expected.values()) == {True, False, None}


@pytest.mark.parametrize("seed", range(4))
def test_future_rows_do_not_change_cohort_or_features(replay, seed):
    subscriptions, attributes = create_random_history(seed)
    prediction_date = DATES[seed]
    expected = fetch_features(
        replay.replace_inputs(subscriptions=subscriptions, attributes=attributes),
        "*",
        prediction_date,
    )
    known = mask_future_data(
        prediction_date, subscriptions, "started_at", ["ended_at", "notice"], seed
    )
    # Reassign later periods to new customers; dropping them would trigger the stopped feed check.
    later = subscriptions[subscriptions.started_at >= pd.Timestamp(prediction_date)]
    masked_build = replay.replace_inputs(
        subscriptions=pd.concat([known, later.assign(customer_id="new " + later.customer_id)]),
        attributes=mask_future_data(
            pd.Timestamp(prediction_date) + pd.Timedelta(1, "s"),
            attributes,
            "dbt_valid_from",
            ["dbt_valid_to"],
            seed,
        ),
    )
    assert len(expected) > 20
    assert set(fetch_features(masked_build, "*", prediction_date)) == set(expected)
