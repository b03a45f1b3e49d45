"""Each target leakage check detects an injected leak and has no false positives on public data."""

import numpy as np
import pandas as pd
import pytest

from support import simulated, truths
from support.command import EXAMPLES, get_build_error, get_public_data
from support.lazy_build import LazyBuild, get_model_error


def fetch_used_features(database):
    return set(
        database.fetch_column("select feature from churnline__feature_columns where is_used")
    )


class TestUserColumns:
    @pytest.fixture(scope="class")
    @classmethod
    def database(cls, tmp_path_factory):
        rng = np.random.default_rng(0)
        rows = simulated.create_customers(1500)
        is_churned, noise = rows.is_churned == 1, rng.normal(size=len(rows))
        rows["final_bill"] = is_churned * 10 + noise
        rows["cancel_reason"] = np.where(
            is_churned, rng.choice(["price", "moved"], len(rows)), None
        )
        rows["in_the_middle"] = np.where(is_churned, 0, np.sign(noise) * 10) + noise
        rows["known_early"] = rows.final_bill
        rows["updated_later"] = is_churned * 2.3 + rng.normal(size=len(rows))
        rows["plan_churn_rate"] = rows.groupby("plan").is_churned.transform("mean").round(3)
        rows["honest_share"] = rng.choice([0.2, 0.3, 0.4], len(rows))
        directory = tmp_path_factory.mktemp("columns")
        return LazyBuild(
            directory, customers=rows, keep_columns="known_early", algorithm="logistic"
        )

    def test_leaking_column_is_excluded_and_reported(self, database):
        findings = database.fetch_findings("gives_label_away")
        assert set(findings) == {"final_bill", "cancel_reason", "in_the_middle"}
        assert not set(findings) & fetch_used_features(database)
        assert "keep_columns" in findings["final_bill"]

    def test_suspected_or_kept_leak_is_used_with_a_warning(self, database):
        assert set(database.fetch_findings("possible_leak")) == {"updated_later", "known_early"}
        assert {"updated_later", "known_early"} <= fetch_used_features(database)

    def test_target_encoded_column_is_reported(self, database):
        assert set(database.fetch_findings("holds_group_mean_label")) == {"plan_churn_rate"}


class TestHistories:
    @pytest.fixture(scope="class")
    @classmethod
    def database(cls, tmp_path_factory):
        subscriptions, events = simulated.create_business(1200)
        survivors = subscriptions[~(subscriptions.ended_at < "2025-10-01")]
        churners = survivors.dropna()
        cancellation_events = churners.assign(
            event_at=churners.ended_at - pd.Timedelta(3, "D"), event_type="Export"
        )
        events = pd.concat([events, cancellation_events[["customer_id", "event_at", "event_type"]]])
        return LazyBuild(
            tmp_path_factory.mktemp("histories"),
            subscriptions=survivors,
            events=events,
            gap_days=0,
            algorithm="logistic",
        )

    def test_cancellation_event_type_is_reported(self, database):
        assert set(database.fetch_findings("cancellation_step")) == {"export"}

    def test_dates_with_survivorship_bias_are_excluded(self, database):
        assert "are excluded" in database.fetch_findings("survivorship")["subscriptions"]
        [(first_date, lowest_rate)] = database.fetch_rows(
            "select min(prediction_date)::varchar, min(churn_rate) from churnline__cohort_audit "
            "where validation > 0"
        )
        assert first_date >= "2025-09-01"
        assert lowest_rate > 0.1

    def test_zero_gap_days_is_reported(self, database):
        assert set(database.fetch_findings("no_gap")) == {"gap_days"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected_leaks"),
    [
        ("bank_churners", ["Naive_Bayes_", "Naive_Bayes_"]),
        ("telco_semicolon_decimal_comma", ["Churn Label", "Churn Reason"]),
        ("iranian_churn", []),
        ("ibm_telco", []),
        ("powerco_client_data", []),
    ],
)
def test_only_leaking_columns_are_excluded_from_public_data(tmp_path, name, expected_leaks):
    settings = EXAMPLES / f"{name}.yml"
    data = get_public_data(f"{name}.csv")
    database = LazyBuild(tmp_path, settings, customers=data, algorithm="logistic")
    excluded_features = database.fetch_column(
        "select feature from churnline__feature_columns "
        "where left_out_reason != 'never_varies' order by feature"
    )
    assert [column[:12] for column in excluded_features] == expected_leaks


def fetch_exclusion_reasons(database):
    query = "select feature, left_out_reason from churnline__feature_columns"
    return dict(database.fetch_rows(f"{query} where left_out_reason != 'never_varies'"))


class TestChurnerOnlyValues:
    @pytest.fixture(scope="class")
    @classmethod
    def rows(cls):
        rows, rng = truths.create_customers().drop(columns="risk"), np.random.default_rng(1)
        is_churned, uniform_samples = (
            rows.is_churned.fillna(False).to_numpy(bool),
            rng.random((5, len(rows))),
        )
        is_live = rows.is_churned.isna()
        return rows.assign(
            survey=np.where(is_churned & (uniform_samples[0] < 0.04), "price", None),
            refund=np.where(is_churned & (uniform_samples[1] < 0.3), uniform_samples[1], 0),
            plan=np.where(
                is_churned & (uniform_samples[2] < 0.3), "closed", rng.choice([*"abc"], len(rows))
            ),
            complained=is_churned & (uniform_samples[3] < 0.1)
            | is_live & (uniform_samples[3] < 0.014),
            retired_offer=~is_live & (uniform_samples[4] < 0.05),
        )

    def test_churner_only_values_are_excluded_unless_present_in_live_rows(self, tmp_path, rows):
        database = LazyBuild(tmp_path, customers=rows, algorithm="logistic")
        assert fetch_exclusion_reasons(database) == dict.fromkeys(
            ["survey", "refund", "plan"], "only_leavers_have"
        )
        assert set(database.fetch_findings("only_leavers_have")) == {"survey", "refund", "plan"}

    def test_churner_only_values_are_possible_leaks_without_live_rows(self, tmp_path, rows):
        database = LazyBuild(
            tmp_path, customers=rows.dropna(subset="is_churned"), algorithm="logistic"
        )
        assert set(database.fetch_findings("possible_leak")) == {
            "survey",
            "refund",
            "plan",
            "complained",
        }


@pytest.mark.slow
def test_jointly_leaking_columns_are_detected(tmp_path):
    rows, rng = truths.create_customers(4000).drop(columns="risk"), np.random.default_rng(1)
    rows["months_sold"] = rng.integers(6, 90, 4000)
    rows["months_paid"] = rows.months_sold - rows.is_churned.fillna(False).astype(int)
    message = get_build_error(tmp_path, customers=rows, algorithm="logistic")
    assert "exclude_columns" in message
    assert "months_paid, months_sold" in message
    assert LazyBuild(tmp_path, customers=rows.dropna(), algorithm="logistic").fetch_findings(
        "nearly_perfect"
    )


def test_accurate_model_without_leakage_raises_no_finding(tmp_path):
    rows = truths.create_customers(4000).drop(columns="risk")
    rows["other"] = np.random.default_rng(1).normal(size=4000)
    rows["is_churned"] = (rows.driver + rows.other > 1.5).where(rows.is_churned.notna())
    assert not LazyBuild(tmp_path, customers=rows, algorithm="logistic").fetch_findings(
        "nearly_perfect"
    )


@pytest.mark.slow
@pytest.mark.parametrize("value_after_churn", [0, np.nan, "kept"])
def test_value_overwritten_on_cancellation_is_excluded(tmp_path, value_after_churn):
    subscribers = truths.create_subscribers(3000)
    value = np.where(subscribers.driver > 0.5, 100.0, 400.0)
    periods = subscribers[["customer_id", "started_at", "ended_at"]].assign(customer_value=value)
    if value_after_churn != "kept":
        periods.loc[subscribers.ended_at.notna(), "customer_value"] = value_after_churn
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers, periods))
    assert ("customer_value" in fetch_used_features(database)) == (value_after_churn == "kept")
    query = "select count(customer_value) > 0 from churnline__scores where split = ?"
    assert (database.fetch_value(query, "test"), database.fetch_value(query, "live")) == (
        value_after_churn == "kept",
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize(("age_days", "is_used"), [(5, False), (400, True), (9999, True)])
def test_snapshot_dated_by_last_update_does_not_leak(tmp_path, age_days, is_used):
    subscribers, rng = truths.create_subscribers(4000, strength=0), np.random.default_rng(1)
    snapshot_start = truths.TODAY - pd.Timedelta(age_days, "D")
    edit_times = subscribers.started_at + (snapshot_start - subscribers.started_at) * rng.random(
        4000
    )
    last_update_times = subscribers.ended_at.fillna(edit_times.where(rng.random(4000) < 0.2))
    valid_from = last_update_times.where(
        last_update_times.between(subscribers.started_at, snapshot_start), subscribers.started_at
    )
    snapshot = subscribers[["customer_id", "driver"]].assign(
        dbt_valid_from=valid_from.dt.floor("D")
    )
    database = LazyBuild(
        tmp_path, **truths.get_history_settings(subscribers) | {"attributes": snapshot}
    )
    assert ("driver" in fetch_used_features(database)) == is_used
    assert max(database.fetch_column("select roc_auc from churnline__model_metrics")) < 0.57
    assert bool(database.fetch_findings("young_snapshot")) == (age_days == 400)
    assert bool(database.fetch_findings("recorded_late")) == (age_days == 5)


@pytest.mark.slow
def test_revenue_overwritten_at_churn_is_excluded_although_churners_return(tmp_path):
    first, _ = simulated.create_business(1200)
    returns = first[first.ended_at < "2026-04-01"][::2]
    returns = returns.assign(started_at=returns.ended_at + pd.Timedelta(40, "D"), ended_at=pd.NaT)
    periods = pd.concat([first, returns], ignore_index=True)
    prices = np.random.default_rng(0).choice([10, 30, 90], len(periods))
    query = "select left_out_reason from churnline__feature_columns where feature = 'mrr'"
    for mrr, expected in [(prices * periods.ended_at.isna(), "only_leavers_have"), (prices, None)]:
        database = LazyBuild(
            tmp_path,
            subscriptions=periods.assign(mrr=mrr),
            mrr_column="mrr",
            complete_before="2026-06-25",
        )
        assert database.fetch_value(query) == expected


@pytest.mark.slow
@pytest.mark.parametrize("input_name", ["customers", "scores"])
def test_strong_predictor_is_rejected_only_if_no_live_customer_looks_like_a_churner(
    tmp_path, input_name
):
    rng, model = np.random.default_rng(0), "int_churnline__leakage_validation"
    will_churn, is_live = rng.random(6000) < 0.15, np.arange(6000) >= 3000
    rows = pd.DataFrame({"is_churned": np.where(is_live, np.nan, will_churn)})
    noise, settings = rng.normal(size=6000), {"algorithm": "logistic"}
    valid, leaking = (
        {input_name: rows.assign(score=noise + 2.1 * is_shifted)}
        for is_shifted in (will_churn, will_churn & ~is_live)
    )
    LazyBuild(tmp_path, **valid, **settings).run(model)
    assert "keep_columns" in get_model_error(tmp_path, model, **leaking, **settings)
