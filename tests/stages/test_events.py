"""Cohorts, labels and features from an activity log."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from scipy import stats

from support import simulated
from support.histories import DATE, SETTINGS, mask_future_data, parse_day
from support.lazy_build import LazyBuild
from support.replay import Replay

MODELS = ["churnline__features", "churnline__return_curve", "churnline__cohort_audit"]


def create_random_log(seed, size=6000):
    rng = np.random.default_rng(seed)
    event_times = pd.Timestamp("2025-09-01") + pd.to_timedelta(rng.integers(0, 305 * 24, size), "h")
    return pd.DataFrame(
        {
            "customer_id": (rng.random(size) ** 3 * 400).astype(int).astype(str),
            "event_at": event_times,
            "loaded_at": event_times + pd.to_timedelta(rng.choice([0, 0, 0, 2, 12], size), "D"),
            "event_type": rng.choice(["order", "login", "email"], size),
            "amount": rng.integers(-20, 100, size).astype(float),
        }
    )


@pytest.fixture(scope="module")
def replay(module_directory):
    settings = {
        "loaded_at_column": "loaded_at",
        "activity_types": ["Order", "login"],
        "refunds_are_activity": False,
        "prediction_dates": "weekly",
    }
    return Replay(
        module_directory, {"events": create_random_log(0)}, MODELS, **(SETTINGS | settings)
    )


def filter_activity(log):
    return log[(log.event_type != "email") & (log.amount >= 0)]


def fetch_features(database, prediction_date):
    frame = database.fetch_frame(
        f"from churnline__features where prediction_date = '{prediction_date}'"
    )
    return frame.set_index("customer_id").sort_index()


@pytest.mark.parametrize("seed", range(3))
def test_cohorts_and_labels_match_reference_implementation(replay, seed):
    log = create_random_log(seed)
    active, month = filter_activity(log), pd.Timedelta(30, "D")
    cohorts = replay.replace_inputs(events=log).fetch_frame("from churnline__cohorts")
    mondays = pd.date_range("2025-12-01", "2026-06-29", freq="W-MON")
    assert sorted(set(cohorts.prediction_date)) == [*mondays, parse_day("06-30")]
    for prediction_date, cohort in cohorts.groupby("prediction_date"):
        members = active[
            (active.event_at >= prediction_date - month) & (active.loaded_at < prediction_date)
        ].customer_id
        assert sorted(cohort.customer_id) == sorted(set(members))
        window_start = prediction_date + pd.Timedelta(1, "D")
        if window_start + month > parse_day("06-30"):
            assert cohort.is_churned.isna().all()
        else:
            returning_ids = active[
                active.event_at.between(window_start, window_start + month, "left")
            ].customer_id
            assert list(cohort.is_churned) == list(~cohort.customer_id.isin(returning_ids))


def test_features_match_pandas(replay):
    log, prediction_date = create_random_log(1), parse_day("03-02")
    actual = fetch_features(replay.replace_inputs(events=log), prediction_date.date())
    known = log[log.loaded_at < prediction_date].assign(
        ago=lambda rows: (prediction_date - rows.event_at.dt.floor("D")).dt.days
    )
    recent = known[known.ago <= 90].assign(half=lambda rows: np.where(rows.ago <= 45, 1, -1))

    def group_by_customer(rows):
        return rows.groupby("customer_id")

    orders = recent[recent.event_type == "order"]
    expected = {
        "days_since_first_event": group_by_customer(filter_activity(known)).ago.max(),
        "days_since_last_event": group_by_customer(filter_activity(known)).ago.min(),
        "active_days_90d": group_by_customer(filter_activity(recent)).ago.nunique(),
        "events_7d": group_by_customer(filter_activity(recent).query("ago <= 7")).size(),
        "events_trend": group_by_customer(filter_activity(recent)).half.mean(),
        "amount_30d": group_by_customer(recent.query("ago <= 30")).amount.sum(),
        "amount_trend": (recent.amount * recent.half).groupby(recent.customer_id).sum(),
        "events_90d__order": group_by_customer(orders).size(),
        "amount_90d__order": group_by_customer(orders).amount.sum(),
        "days_since_last_event__order": group_by_customer(orders).ago.min(),
    }
    for name, values in expected.items():
        expected_values = values.reindex(actual.index).fillna(0)
        assert list(actual[name].fillna(0)) == approx(list(expected_values)), name


@pytest.mark.parametrize(
    ("seed", "prediction_date"), [(1, "2026-01-05"), (2, "2026-03-02"), (3, "2026-05-04")]
)
def test_future_events_do_not_change_cohort_or_features(replay, seed, prediction_date):
    log = create_random_log(seed)
    expected = fetch_features(replay.replace_inputs(events=log), prediction_date)
    actual = fetch_features(
        replay.replace_inputs(events=mask_future_data(prediction_date, log, "loaded_at", [], seed)),
        prediction_date,
    )
    assert len(expected) > 50
    pd.testing.assert_frame_equal(actual, expected)


def test_late_arriving_event_is_excluded_from_earlier_dates(replay):
    late_events = pd.DataFrame(
        {
            "event_at": [parse_day("02-20"), parse_day("02-25")],
            "loaded_at": [parse_day("02-20"), parse_day("03-03")],
        }
    ).assign(customer_id="late", event_type="order", amount=1.0)
    database = replay.replace_inputs(events=pd.concat([create_random_log(0), late_events]))
    assert fetch_features(database, "2026-03-02").events_30d["late"] == 1
    assert fetch_features(database, "2026-03-09").events_30d["late"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["us", "ns"])
def test_timestamp_is_assigned_to_its_local_date(tmp_path, unit):
    _, log = simulated.create_business(200)
    log.loc[len(log)] = ["east", parse_day("02-10"), "order", 1]
    log.loc[len(log)] = ["east", parse_day("02-28 20:00"), "order", 1]
    log["event_at"] = log["event_at"].dt.tz_localize("UTC").dt.as_unit(unit)
    log.to_parquet(tmp_path / "log.parquet")
    database = LazyBuild(
        tmp_path, events=tmp_path / "log.parquet", time_zone="Asia/Tokyo", algorithm="logistic"
    )
    assert fetch_features(database, DATE).events_7d["east"] == 0


def test_labels_open_on_the_test_date_are_purged(replay):
    splits = replay.replace_inputs(events=create_random_log(0)).fetch_rows(
        """
        select coalesce(unused_reason, split), min(prediction_date), max(prediction_date)
        from churnline__cohorts group by all order by 2
        """
    )
    assert splits == [
        ("validation", date(2025, 12, 1), date(2026, 4, 20)),
        ("purged", date(2026, 4, 27), date(2026, 5, 18)),
        ("test", date(2026, 5, 25), date(2026, 5, 25)),
        ("window_open", date(2026, 6, 1), date(2026, 6, 29)),
        ("live", date(2026, 6, 30), date(2026, 6, 30)),
    ]


def test_customer_has_the_same_fold_on_every_date(replay):
    query = "select count(distinct fold) from int_churnline__split_assignments group by customer_id"
    assert max(replay.fetch_column(query)) == 1


@pytest.mark.parametrize(
    ("outage", "first_uncovered_date"),
    [(("03-10", "04-10"), date(2026, 2, 16)), (("05-15", "12-31"), date(2026, 4, 20))],
)
def test_feed_outage_is_not_labelled_as_churn(replay, outage, first_uncovered_date):
    log = create_random_log(0)
    log = log[~log.event_at.between(*map(parse_day, outage))]
    database = replay.replace_inputs(events=log)
    audit_query = "select {} from churnline__cohort_audit where {}"
    assert (
        database.fetch_value(audit_query.format("min(prediction_date)", "not_covered > 0"))
        == first_uncovered_date
    )
    assert (
        database.fetch_value(audit_query.format("max(churn_rate)", "validation + test > 0")) < 0.6
    )


def test_return_curve_matches_scipy_kaplan_meier(replay):
    log = create_random_log(2)
    days = filter_activity(log).assign(on=log.event_at.dt.floor("D")).query("on < '2026-06-30'")
    days = days.drop_duplicates(["customer_id", "on"]).sort_values("on")
    next_event_dates = days.groupby("customer_id").on.shift(-1)
    inactive_days = (next_event_dates.fillna(parse_day("06-30")) - days.on).dt.days - 1
    # An inactivity period censored after n days is not at risk on day n, so subtract 0.5.
    durations = stats.CensoredData(
        inactive_days[next_event_dates.notna()], right=inactive_days[next_event_dates.isna()] - 0.5
    )
    survival = stats.ecdf(durations).sf.evaluate
    curve = replay.replace_inputs(events=log).fetch_frame("from churnline__return_curve")
    start, end = (survival(curve.quiet_days + offset - 1) for offset in (0, curve.follow_up_days))
    assert len(curve) > 50
    assert list(curve.still_quiet_share) == approx(start)
    assert list(curve.return_share) == approx(1 - end / start)


def test_return_curve_elbow_is_in_the_expected_range(replay):
    _, log = simulated.create_business(600)
    database = replay.replace_inputs(
        events=log.assign(loaded_at=log.event_at)[create_random_log(0).columns]
    )
    # The lowest daily event rate is 0.05, so few active customers are inactive for 90 days.
    assert (
        40
        <= database.fetch_value("select quiet_days from churnline__return_curve where is_suggested")
        <= 110
    )


def test_return_curve_elbow_is_suggested_as_label_days(tmp_path):
    database = LazyBuild(tmp_path, events=simulated.create_business(600)[1])
    days = database.fetch_value("select quiet_days from churnline__return_curve where is_suggested")
    assert (
        f"a label_days of {days};" in database.fetch_findings("suggested_label_days")["label_days"]
    )
