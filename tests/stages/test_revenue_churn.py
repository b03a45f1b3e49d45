"""End reasons, pauses, revenue, downgrades, estimated values and annual contracts."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from support import billing, simulated
from support.command import get_build_error
from support.histories import mask_future_data
from support.lazy_build import LazyBuild
from support.replay import Replay

DATES = [date(2026, 1, 20), date(2026, 2, 1), date(2026, 3, 1), date(2026, 3, 25)]
WINDOWS = {"grace": 7, "pause": 40, "gap": 3, "label": 30, "share": 0.5}
REASONS = {"end_reason_column": "reason", "pause_reasons": "paused", "churn_reasons": "cancelled"}


def create_random_history(seed, size=900):
    rng = np.random.default_rng(seed)
    start = pd.Timestamp("2025-11-01") + pd.to_timedelta(rng.integers(0, 240, size), "D")
    end = start + pd.to_timedelta(rng.integers(1, 120, size), "D")
    return pd.DataFrame(
        {
            "customer_id": rng.integers(0, 220, size).astype(str),
            "started_at": start,
            "ended_at": end.where(rng.random(size) < 0.93),
            "reason": rng.choice(["cancelled", "Cancelled", "failed", "paused", None], size),
            "mrr": rng.choice([0, 10, 20, 30.5], size),
        }
    )


@pytest.fixture(scope="module")
def replay(module_directory):
    return Replay(
        module_directory,
        {"subscriptions": create_random_history(0)},
        ["churnline__features", "churnline__cohort_audit"],
        **REASONS,
        mrr_column="mrr",
        contraction_share=0.5,
        max_pause_days=40,
        gap_days=3,
        label_days=30,
        prediction_dates=list(map(str, DATES)),
        complete_before="2026-06-30",
    )


@pytest.mark.parametrize("seed", range(5))
def test_labels_and_audit_match_reference_implementation(replay, seed):
    history = create_random_history(seed)
    expected = {}
    for customer, rows in history.groupby("customer_id"):
        periods = [
            (start.date(), billing.OPEN if pd.isna(end) else end.date(), str(reason).lower(), mrr)
            for _, start, end, reason, mrr in rows.itertuples(index=False)
        ]
        for prediction_date in DATES:
            if min(periods)[0] < prediction_date:
                expected[customer, prediction_date] = billing.compute_outcome(
                    periods, prediction_date, **WINDOWS
                )
    database = replay.replace_inputs(subscriptions=history)
    actual = database.fetch_rows("""
        select customer_id, prediction_date,
            case is_churned when true then 'churned' when false then 'stayed' else unused_reason end
        from churnline__cohorts where split != 'live'
    """)
    excluded_outcomes = ("paused", "already_left")
    assert {
        (customer, prediction_date): outcome for customer, prediction_date, outcome in actual
    } == {key: outcome for key, outcome in expected.items() if outcome not in excluded_outcomes}
    assert len(set(expected.values())) == 6
    for name in ["other_ending", *excluded_outcomes]:
        audit_query = (
            f"select sum({name}) from churnline__cohort_audit where prediction_date < '2026-06-30'"
        )
        assert database.fetch_value(audit_query) == list(expected.values()).count(name)


@pytest.mark.parametrize("seed", range(4))
def test_future_periods_do_not_change_cohort_or_features(replay, seed):
    history, prediction_date = create_random_history(seed), pd.Timestamp(DATES[seed])
    query = (
        f"from churnline__features where prediction_date = '{prediction_date.date()}' "
        "order by customer_id"
    )
    expected = replay.replace_inputs(subscriptions=history).fetch_frame(query)
    known = mask_future_data(prediction_date, history, "started_at", ["ended_at"], seed)
    known["reason"] = known.reason.where(known.ended_at < prediction_date, "paused")
    later = history[history.started_at >= prediction_date].assign(customer_id="new")
    assert expected.mrr_last_change.count() > 20
    pd.testing.assert_frame_equal(
        replay.replace_inputs(subscriptions=pd.concat([known, later])).fetch_frame(query), expected
    )


def test_resuming_after_a_pause_preserves_tenure_and_mrr_history(replay):
    days = pd.to_datetime(["2025-11-01", "2026-01-01", "2026-02-01", "2026-02-19"])
    customer_periods = pd.DataFrame(
        {"customer_id": "own", "started_at": days[[0, 2, 3]], "mrr": [40.0, 40, 30]}
    )
    customer_periods = customer_periods.assign(
        ended_at=[days[1], days[3], pd.NaT], reason=["paused", None, None]
    )
    assert replay.replace_inputs(
        subscriptions=pd.concat([create_random_history(0), customer_periods])
    ).fetch_rows("""
        select tenure_days, earlier_spells, mrr, mrr_change_90d, mrr_last_change,
            mrr_days_unchanged, mrr_share_of_peak
        from churnline__features where customer_id = 'own' and prediction_date = '2026-03-01'
    """) == [(120, 0, 30, -10, -10, 10, 0.75)]


def test_briefly_overlapping_invoices_are_not_a_downgrade(replay):
    starts = pd.to_datetime(["2025-11-01", "2025-11-30", "2026-01-10", "2026-01-30"])
    ends = pd.to_datetime(["2025-12-02", "2026-01-12", "2026-02-03", None])
    customer_periods = pd.DataFrame(
        {"customer_id": "own", "started_at": starts, "ended_at": ends, "mrr": 50.0}
    )
    database = replay.replace_inputs(
        subscriptions=pd.concat([create_random_history(0), customer_periods])
    )
    query = "select is_churned from churnline__cohorts where customer_id = 'own'"
    assert database.fetch_value(f"{query} and prediction_date = '2026-02-01'") is False
    assert database.fetch_rows("""
        select mrr, mrr_change_90d, mrr_last_change, mrr_share_of_peak
        from churnline__features where customer_id = 'own' and prediction_date = '2026-03-01'
    """) == [(50, 0, None, 1)]


@pytest.fixture(scope="module")
def business():
    today = pd.Timestamp(billing.START) + pd.Timedelta(900, "D")
    periods, attributes, _ = billing.create_subscribers(15_000, days=2700)
    known = periods[periods.started_at < today].copy()
    known.loc[~(known.ended_at < today), ["ended_at", "reason"]] = None
    settings = {
        "subscriptions": known,
        "attributes": attributes,
        "static_columns": "x",
        "complete_before": today.date(),
        "algorithm": "logistic",
        "mrr_column": "mrr",
        **REASONS,
    }
    return settings, periods, today


MARGIN_COSTS = "scenario,margin,discount_rate,contact_cost,save_rate\ncall,0.5,0.1,15,0.3"


@pytest.mark.slow
def test_estimated_values_approximate_discounted_future_revenue(business, tmp_path):
    settings, periods, today = business
    database = LazyBuild(tmp_path, **settings, costs=MARGIN_COSTS)
    values = (
        database.fetch_frame("from churnline__customer_values")
        .set_index("customer_id")
        .customer_value
    )
    years = [
        ((periods[name] - today).dt.days / 365.25).fillna(5).clip(0, 5)
        for name in ("started_at", "ended_at")
    ]
    paid = 0.5 * 12 * periods.mrr * (1.1 ** -years[0] - 1.1 ** -years[1]) / np.log(1.1)
    true_values = paid.groupby(periods.customer_id).sum()[values.index]
    assert values.sum() == pytest.approx(true_values.sum(), rel=0.15)
    assert database.fetch_column("select paid_share from churnline__value_check") == pytest.approx(
        [0.95] * 4, abs=0.08
    )
    contact_list = database.fetch_frame("from churnline__contact_list").set_index("customer_id")
    assert list(contact_list.customer_value) == pytest.approx(list(values[contact_list.index]))
    assert (
        f"worth {values.mean():,.0f} on average"
        in database.fetch_findings("values_estimated")["call"]
    )
    assert database.fetch_value("select contact_by from churnline__forecast") == "value"
    paused = settings["subscriptions"].groupby("customer_id").tail(1).query("reason == 'paused'")
    assert set(contact_list.index).isdisjoint(paused.customer_id)


@pytest.mark.slow
def test_spend_based_values_are_validated_against_later_spend(tmp_path):
    _, events = simulated.create_business(1500, start="2024-01-01", days=800)
    database = LazyBuild(
        tmp_path, events=events, label_days=45, algorithm="logistic", costs=MARGIN_COSTS
    )
    check = database.fetch_frame("from churnline__value_check where months_since = 6").iloc[0]
    day = events.event_at
    members = events.customer_id[
        day.between(check.prediction_date - pd.Timedelta(45, "D"), check.prediction_date, "left")
    ]
    later = events[
        events.customer_id.isin(members) & day.between(check.prediction_date, day.max(), "left")
    ]
    assert check.paid_revenue == pytest.approx(later.amount.sum())
    assert check.paid_share == pytest.approx(1, abs=0.25)


@pytest.mark.slow
def test_downgrade_value_counts_only_the_lost_revenue(business, tmp_path):
    costs = "scenario,customer_value,contact_cost,save_rate\ncall,1000,5,0.3"
    settings = business[0] | {
        "costs": costs,
        "contraction_share": 0.3,
        "model_file": tmp_path / "m",
    }
    database = LazyBuild(tmp_path, **settings)
    query = """
        select mrr, avg(customer_value) from churnline__contact_list
        join churnline__features using (customer_id, prediction_date) group by mrr
    """
    values_at_risk = dict(database.fetch_rows(query))
    # On the higher tiers, about 45% of churn events are downgrades, which lose 60% of mrr.
    assert values_at_risk == pytest.approx({20: 1000, 50: 830, 120: 830}, rel=0.07)
    assert database.fetch_findings("part_is_at_stake")
    database.run("int_churnline__model_file")
    scoring_build = LazyBuild(tmp_path, **settings, score_only=True)
    assert dict(scoring_build.fetch_rows(query)) == pytest.approx(values_at_risk)


@pytest.mark.slow
def test_mrr_zeroed_on_cancellation_is_excluded(business, tmp_path):
    settings = {name: value for name, value in business[0].items() if "reasons" not in name}
    periods = settings.pop("subscriptions")
    is_churned = periods.groupby("customer_id").ended_at.transform(lambda ends: ends.notna().all())
    database = LazyBuild(
        tmp_path,
        **settings,
        subscriptions=periods.assign(mrr=periods.mrr * ~is_churned),
        costs=MARGIN_COSTS,
    )
    assert not any(
        database.fetch_column(
            "select is_used from churnline__feature_columns where feature like 'mrr%'"
        )
    )
    assert not database.fetch_value(
        "select is_used from churnline__value_check where months_since = 12"
    )
    assert {"cancelled", "payment_failed", "paused"} <= set(
        database.fetch_findings("end_reason_share")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overrides", "expected_message"),
    [
        ({"churn_reasons": "canceled"}, '"canceled", which no period has'),
        ({"churn_reasons": "paused"}, "in both"),
        ({"mrr_column": None, "contraction_share": 0.3}, "needs mrr_column"),
        ({"mrr_column": None, "costs": MARGIN_COSTS}, "no revenue"),
    ],
)
def test_inconsistent_revenue_settings_are_rejected(
    business, tmp_path, overrides, expected_message
):
    settings = {
        name: value for name, value in (business[0] | overrides).items() if value is not None
    }
    assert expected_message in get_build_error(tmp_path, **settings)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["one row", "invoices", "invoices with renewals"])
def test_only_annual_contracts_that_renew_in_the_window_are_at_risk(tmp_path, form):
    rng, today = np.random.default_rng(0), pd.Timestamp("2026-07-01")
    start_dates = today - pd.to_timedelta(rng.integers(1, 1100, 2500), "D")
    rows = [
        (index, start + pd.DateOffset(years=year), start + pd.DateOffset(years=year + 1))
        for index, start in enumerate(start_dates)
        for year in range(rng.geometric(0.3))
    ]
    periods = pd.DataFrame(rows, columns=["customer_id", "started_at", "ended_at"])
    periods = periods[periods.started_at < today].assign(renewal=lambda rows: rows.ended_at)
    renewals = periods.groupby("customer_id").renewal.max()
    if form == "one row":
        periods = periods.groupby("customer_id", as_index=False).agg(
            {"started_at": "min", "ended_at": "max"}
        )
        periods["ended_at"] = periods.ended_at.where(periods.ended_at < today)
    database = LazyBuild(
        tmp_path,
        subscriptions=periods,
        complete_before=today.date(),
        costs="scenario,customer_value,contact_cost,save_rate\ncall,1000,5,0.3",
        **({"renewal_column": "renewal"} if "renewals" in form else {}),
    )
    live = database.fetch_frame("from churnline__scores where split = 'live'")
    days = (renewals[live.customer_id.astype(int)] - today).dt.days.to_numpy()
    is_renewal_due = (days >= 8) & (days < 98)
    assert live.probability[is_renewal_due].mean() == pytest.approx(0.3, abs=0.06)
    assert live.probability[~is_renewal_due].mean() < 0.005
    is_listed = live.customer_id.isin(
        database.fetch_column("select customer_id from churnline__contact_list")
    )
    assert is_listed[is_renewal_due].all()
    assert is_listed[~is_renewal_due].mean() < 0.01
    assert not database.fetch_findings("survivorship")
