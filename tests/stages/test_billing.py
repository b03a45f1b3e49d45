"""Subscription periods in the formats that billing systems export."""

import numpy as np
import pandas as pd
import pytest

from support import truths
from support.command import get_build_error
from support.lazy_build import LazyBuild
from support.truths import TODAY, assert_saving_matches_forecast, compute_gains

LIVE_QUERY = "select customer_id from churnline__cohorts where split = 'live'"
CONTACT_LIST_QUERY = "select customer_id, probability from churnline__contact_list order by rank"


@pytest.fixture(scope="module")
def subscribers():
    return truths.create_subscribers(5000)


def create_invoices(subscribers, issued_before, is_calendar_aligned=True):
    """Create an invoice for each month on whose first day the subscriber is active."""
    first_billing_dates = (
        subscribers.started_at + pd.offsets.MonthBegin(0)
        if is_calendar_aligned
        else subscribers.started_at
    )
    months = (
        subscribers.assign(
            started_at=first_billing_dates + pd.DateOffset(months=month),
            ended_at=first_billing_dates + pd.DateOffset(months=month + 1),
            left_at=subscribers.ended_at.fillna(issued_before).clip(upper=issued_before),
        )
        for month in range(23)
    )
    rows = pd.concat(months).query("started_at < left_at")
    return rows[["customer_id", "started_at", "ended_at"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("days_early", "gap_window_days"), [(0, 31), (19, 0)], ids=["on the 1st", "on the 13th"]
)
def test_calendar_month_invoices_align_prediction_dates_and_match_the_forecast(
    tmp_path, subscribers, days_early, gap_window_days
):
    today = TODAY - pd.Timedelta(days_early, "D")
    invoices = create_invoices(subscribers, today)
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers, invoices, today))
    is_paying = subscribers.customer_id.isin(invoices.customer_id[invoices.ended_at == TODAY])
    assert_saving_matches_forecast(
        database,
        compute_gains(truths.compute_window_risks(subscribers, gap_window_days, 91) * is_paying),
    )
    days = database.fetch_column("select distinct day(prediction_date) from churnline__cohorts")
    assert days == [today.day]


@pytest.mark.slow
def test_renewals_starting_on_the_prediction_date_are_counted(tmp_path, subscribers):
    invoices = create_invoices(subscribers, TODAY + pd.Timedelta(1, "D"))
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers, invoices))
    is_paying = subscribers.customer_id.isin(invoices.customer_id[invoices.started_at == TODAY])
    assert_saving_matches_forecast(
        database, compute_gains(truths.compute_window_risks(subscribers, 0, 91) * is_paying)
    )


@pytest.mark.slow
def test_misaligned_prediction_dates_exclude_days_since_period_start(tmp_path, subscribers):
    today = TODAY - pd.Timedelta(19, "D")
    dates = ",".join(pd.date_range("2025-01", "2025-11", freq="MS").astype(str))
    settings = truths.get_history_settings(subscribers, create_invoices(subscribers, today), today)
    database = LazyBuild(tmp_path, **settings, prediction_dates=dates)
    query = "select feature from churnline__feature_columns where left_out_reason = ?"
    assert database.fetch_column(query, "unlike_when_live") == ["days_since_period_start"]


@pytest.mark.slow
def test_inclusive_end_dates_produce_the_same_contact_list(tmp_path, subscribers):
    invoices = create_invoices(subscribers, TODAY, is_calendar_aligned=False)
    baseline = LazyBuild(tmp_path, **truths.get_history_settings(subscribers, invoices))
    assert not baseline.fetch_findings("ends_are_last_days")
    inclusive_invoices = invoices.assign(ended_at=invoices.ended_at - pd.Timedelta(1, "D"))
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers, inclusive_invoices))
    assert database.fetch_findings("ends_are_last_days")
    assert database.fetch_rows(CONTACT_LIST_QUERY) == baseline.fetch_rows(CONTACT_LIST_QUERY)
    due_today = set(invoices.customer_id[invoices.ended_at == TODAY].astype(str))
    assert len(due_today & set(dict(database.fetch_rows(CONTACT_LIST_QUERY)))) > 10


@pytest.mark.slow
def test_periods_ending_on_the_export_date_are_treated_as_open(tmp_path, subscribers):
    exported = subscribers.fillna({"ended_at": TODAY - pd.Timedelta(1, "D")})
    database = LazyBuild(tmp_path, **truths.get_history_settings(exported))
    assert_saving_matches_forecast(
        database,
        compute_gains(truths.compute_window_risks(subscribers) * subscribers.ended_at.isna()),
    )
    assert database.fetch_findings("ends_on_export_day")


@pytest.mark.slow
def test_end_dates_clipped_by_a_migration_are_rejected(tmp_path, subscribers):
    modified_subscribers = subscribers.assign(
        ended_at=subscribers.ended_at.clip(lower=pd.Timestamp("2025-11-20"))
    )
    spike_count, end_count = (
        (modified_subscribers.ended_at == "2025-11-20").sum(),
        modified_subscribers.ended_at.count(),
    )
    message = get_build_error(tmp_path, **truths.get_history_settings(modified_subscribers))
    assert f"{spike_count:,} of {end_count:,} ends are on one day, 2025-11-20" in message


def test_stale_cancellation_notice_expires(tmp_path, subscribers):
    days_ago = np.random.default_rng(0).choice(
        [5, 200, np.nan], len(subscribers), p=[0.1, 0.1, 0.8]
    )
    notices = (subscribers.ended_at - pd.Timedelta(20, "D")).fillna(
        pd.Series(TODAY - pd.to_timedelta(days_ago, "D"))
    )
    periods = subscribers[["customer_id", "started_at", "ended_at"]].assign(notice=notices)
    database = LazyBuild(
        tmp_path, **truths.get_history_settings(subscribers, periods), notice_column="notice"
    )
    expected_live_ids = subscribers.customer_id[subscribers.ended_at.isna() & (days_ago != 5)]
    assert set(database.fetch_column(LIVE_QUERY)) == set(expected_live_ids.astype(str))


@pytest.mark.parametrize("is_migration", [True, False])
def test_end_date_spike_excludes_dates_only_if_it_took_earlier_ends(
    tmp_path, subscribers, is_migration
):
    peak_date = pd.Timestamp("2025-08-20")
    is_in_spike = (
        subscribers.ended_at.between("2024-12-01", peak_date)
        if is_migration
        else (subscribers.started_at < peak_date)
        & subscribers.ended_at.isna()
        & (subscribers.customer_id % 5 > 0)
    )
    subscribers = subscribers.assign(ended_at=subscribers.ended_at.mask(is_in_spike, peak_date))
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers))
    message = database.fetch_findings("ends_on_one_day")["subscriptions"]
    assert f"{(subscribers.ended_at == peak_date).sum():,} of" in message
    excluded_dates = database.fetch_column(
        "select prediction_date::varchar from churnline__cohort_audit where not_covered > 0"
    )
    assert ({"2024-11-01", "2025-03-01", "2025-08-01"} <= set(excluded_dates)) == is_migration
    assert bool(excluded_dates) == is_migration
    assert "2025-09-01" not in excluded_dates
