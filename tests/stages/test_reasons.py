"""The contact list's reasons identify the simulated cause of churn."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from churnline.training.feature_groups import group_features
from support import simulated
from support.command import build, run_command
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow

CAUSE_BY_FEATURE = {
    "tickets": "tickets",
    "usage": "usage",
    "usage_hours": "usage",
    "plan": "plan",
    "is_late": "is_late",
}


@pytest.fixture(scope="module")
def simulated_customers():
    """Each customer has at most one cause of churn. usage_hours is collinear with usage."""
    rng, customer_count = np.random.default_rng(0), 5000
    cause = rng.choice(
        ["", "tickets", "usage", "plan", "is_late"], customer_count, p=[0.6, *[0.1] * 4]
    )
    usage = np.where(
        cause == "usage", rng.uniform(0, 10, customer_count), rng.uniform(40, 100, customer_count)
    )
    rows = pd.DataFrame(
        {
            "customer_id": [f"c{index}" for index in range(customer_count)],
            "tickets": rng.poisson(0.5, customer_count) + 6 * (cause == "tickets"),
            "usage": usage.round(),
            "usage_hours": (usage / 60 + rng.normal(0, 0.02, customer_count)).round(2),
            "plan": np.where(
                cause == "plan", "Legacy", rng.choice(["Basic", "Basic", "Pro"], customer_count)
            ),
            "is_late": cause == "is_late",
            "age": rng.integers(18, 80, customer_count),
            "is_churned": (rng.random(customer_count) < expit(-3 + 3 * (cause != ""))).astype(
                float
            ),
        }
    )
    rows.loc[:999, "is_churned"] = None
    return rows, pd.Series(cause, rows.customer_id)[:1000]


@pytest.mark.parametrize(
    "algorithm",
    [
        "logistic",
        pytest.param("auto", marks=pytest.mark.slow),
        pytest.param("forest+boosting", marks=pytest.mark.slow),
        pytest.param("custom", marks=pytest.mark.slow),
    ],
)
def test_top_reason_is_the_simulated_cause(tmp_path, simulated_customers, algorithm):
    rows, causes = simulated_customers
    settings = {"customers": rows, "model_file": tmp_path / "churn.model"}
    if algorithm == "custom":
        settings["estimator"] = "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"
    database = LazyBuild(tmp_path, **settings, algorithm=algorithm)
    database.run("churnline__reasons", "int_churnline__model_file")
    reasons = database.fetch_frame("from churnline__reasons order by customer_id, rank")
    top_reasons = (
        reasons[reasons["rank"] == 1].set_index("customer_id").feature.map(CAUSE_BY_FEATURE)
    )
    causes = causes[causes != ""]
    assert (top_reasons.reindex(causes.index) == causes).mean() >= 0.95
    assert (
        not reasons.assign(feature=reasons.feature.replace(CAUSE_BY_FEATURE))
        .duplicated(["customer_id", "feature"])
        .any()
    )
    assert {
        "plan is Legacy, against a typical Basic",
        "is late is yes, against a typical no",
        "tickets is 7, against a typical 0",
    } <= set(reasons.reason)

    scoring_build = LazyBuild(tmp_path, **settings, score_only=True)
    score_only_reasons = scoring_build.fetch_frame(
        "from churnline__reasons order by customer_id, rank"
    )
    pd.testing.assert_frame_equal(score_only_reasons, reasons, atol=2e-4)


def test_inactivity_reason_cites_the_usual_gap_and_is_exported_but_not_reported(tmp_path):
    _, events = simulated.create_business(800)
    database = build(tmp_path, events=events, label_days=45, algorithm="additive")
    inactivity_reasons = database.fetch_frame("""
        select reason, days_since_last_event as days, usual_gap_days as gap
        from churnline__reasons join churnline__features using (customer_id)
        where feature = 'days_since_last_event' and days > gap + 1
            and prediction_date = (select max(prediction_date) from churnline__forecast)
    """)
    assert len(inactivity_reasons) > 20
    for reason, days, gap in inactivity_reasons.itertuples(index=False):
        assert reason == f"no activity for {days} days, usually {round(gap)}"

    assert (
        run_command("export", "contact_list", database.path, "--out", tmp_path / "list.csv")[0] == 0
    )
    exported = pd.read_csv(tmp_path / "list.csv").reasons
    assert exported.count() > 0.9 * len(exported)
    assert exported.str.count(";").max() == 2
    assert run_command("report", database.path, "--out", tmp_path / "report.html")[0] == 0
    assert not re.search(r"no activity for \d", (tmp_path / "report.html").read_text())


def test_reasons_agree_with_the_data(tmp_path):
    """Low usage per seat causes churn, and large accounts are safer, but worth more."""
    rng, row_count = np.random.default_rng(0), 6000
    log_seats, log_intensity = rng.normal(size=(2, row_count))
    log_intensity += 0.5 * log_seats
    is_churned = rng.random(row_count) < expit(-2.5 - log_intensity)
    rows = pd.DataFrame(
        {
            "log_seats": log_seats,
            "log_usage": log_seats + log_intensity,
            "manager": rng.choice([f"am_{index}" for index in range(12)], row_count),
            "is_churned": np.where(np.arange(row_count) < 3000, is_churned, np.nan),
        }
    )
    database = LazyBuild(tmp_path, customers=rows, algorithm="logistic", cost_ratios=30)
    reasons = database.fetch_frame("from churnline__reasons")
    assert set(reasons.feature) <= {"log_usage", "log_seats"}
    assert len(reasons) > 500
    differences = reasons.usual_value.astype(float) - reasons.value.astype(float)
    assert differences.min() > 0.05


def test_reason_with_a_count_of_one_is_singular(tmp_path):
    subscriptions, _ = simulated.create_business(300)
    database = LazyBuild(
        tmp_path, subscriptions=subscriptions, complete_before="2026-06-25", algorithm="logistic"
    ).run("int_churnline__reason_effects")
    database.connect().execute("""
        create or replace table int_churnline__reason_effects as
        select customer_id, number as rank, 'tenure_days' as feature, number::double as number,
            null::varchar as text, 9::double as usual_number, null::varchar as usual_text,
            1::double as effect
        from (select min(customer_id) as customer_id from int_churnline__selected_contacts),
            range(1, 3) as numbers (number)
    """)
    assert set(database.fetch_column("select reason from churnline__reasons")) == {
        "a subscriber for 1 day, against a typical 9",
        "a subscriber for 2 days, against a typical 9",
    }


def test_equal_features_of_two_topics_share_a_group():
    days = pd.Series(np.arange(100.0))
    features = pd.DataFrame({"tenure": days, "period_age": days, "mrr": days % 7})
    topics = {"tenure": "tenure", "period_age": "renewal", "mrr": "revenue"}
    assert group_features(features, days, topics) == [["tenure", "period_age"], ["mrr"]]
