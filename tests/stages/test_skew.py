"""Training-serving skew: a broken live column is excluded or rejected, and a real change is not."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from support import simulated, truths
from support.lazy_build import LazyBuild, get_model_error

ROW_COUNT = 6000
IS_LIVE = np.arange(ROW_COUNT) >= ROW_COUNT // 2
SKEW = "int_churnline__skew"


def create_rows(live_shift=0.0):
    """The first six features follow one latent risk, which `live_shift` moves."""
    rng = np.random.default_rng(0)
    latent = rng.normal(size=ROW_COUNT) + live_shift * IS_LIVE

    def measure():
        return latent + 0.3 * rng.normal(size=ROW_COUNT)

    logins = measure()
    return pd.DataFrame(
        {
            "customer_id": [f"c{index}" for index in range(ROW_COUNT)],
            "is_churned": np.where(IS_LIVE, np.nan, rng.random(ROW_COUNT) < expit(latent - 1.5)),
            "survey": measure(),
            "balance": np.exp(3 + measure()).round(2),
            "debt": np.exp(3 + 2 * measure()).round(2),
            "logins": np.where(logins > 1.3, np.nan, 20 - 5 * logins),
            "minutes": (100 - 20 * measure()).round(),
            "contract": pd.cut(measure(), [-9, -0.5, 0.5, 9], labels=["long", "year", "month"]),
            "price": rng.choice([9.0, 19.0, 49.0], ROW_COUNT),
            "age": rng.integers(18, 80, ROW_COUNT),
            "fee": rng.lognormal(3.7, 0.3, ROW_COUNT),
        }
    ).astype({"contract": str})


def replace_live(rows, **columns):
    return rows.assign(**{name: rows[name].mask(IS_LIVE, new) for name, new in columns.items()})


def fetch_skew_types(tmp_path, **inputs):
    database = LazyBuild(tmp_path, **inputs)
    return dict(
        database.fetch_rows(f"select feature, skew_type from {SKEW} where skew_type is not null")
    )


def test_each_kind_of_broken_column_is_detected(tmp_path):
    rows, is_affected = create_rows(), np.arange(ROW_COUNT) % 5 < 2
    broken = replace_live(
        rows,
        balance=rows.balance * 100,
        debt=rows.debt * 30,
        age=rows.age.mask(is_affected & (rows.index % 2 == 0), rows.age * 365),
        logins=rows.logins.mask(is_affected),
        minutes=rows.minutes.mask(is_affected, 0),
        price=rows.price * 1.5,
        fee=rows.fee * 3,
        contract=rows.contract.replace("month", "flex"),
    )
    assert fetch_skew_types(tmp_path, customers=broken) == {
        "balance": "rescaled",
        "debt": "rescaled",
        "fee": "rescaled",
        "age": "partly_rescaled",
        "logins": "missing",
        "minutes": "default",
        "contract": "renamed",
    }


@pytest.mark.parametrize("live_shift", [1.5, -1.5])
def test_real_changes_are_accepted(tmp_path, live_shift):
    """The population moves by 1.5 standard deviations, prices rise, and a contract is added."""
    rows = create_rows(live_shift)
    new_contract = rows.contract.mask(rows.index % 7 == 0, "team")
    changed = replace_live(rows, price=rows.price * 1.3, contract=new_contract)
    assert fetch_skew_types(tmp_path, customers=changed) == {}


@pytest.mark.slow
def test_replaceable_column_is_excluded_and_an_essential_one_is_rejected(tmp_path):
    rows = create_rows()
    rows = replace_live(rows, balance=rows.balance * 100)
    validation = "int_churnline__skew_validation"
    database = LazyBuild(tmp_path, customers=rows, algorithm="logistic").run(validation)
    assert list(database.fetch_findings("skewed_when_live")) == ["balance"]

    rows = rows[["customer_id", "is_churned", "balance", "age"]]
    message = get_model_error(tmp_path, validation, customers=rows, algorithm="logistic")
    assert '"balance"' in message
    assert "exclude_columns" in message
    assert '"balance"' in get_model_error(tmp_path, SKEW, customers=rows.drop(columns="age"))
    assert LazyBuild(tmp_path, customers=rows, keep_columns="balance").fetch_value(
        "select is_used from churnline__feature_columns where feature = 'balance'"
    )


def test_supplied_scores_must_keep_their_scale(tmp_path):
    def create_scores(live_shift):
        rows = create_rows(live_shift)
        return rows[["customer_id", "is_churned"]].assign(score=expit(rows.survey - 3))

    scores = create_scores(0)
    in_percent = replace_live(scores, score=100 * scores.score)
    assert "times its labelled ones" in get_model_error(tmp_path, SKEW, scores=in_percent)
    assert fetch_skew_types(tmp_path, scores=in_percent, keep_columns="score")
    for live_shift in (-1.2, 3):
        assert fetch_skew_types(tmp_path, scores=create_scores(live_shift)) == {}


@pytest.mark.slow
def test_event_amounts_that_changed_unit_are_excluded_and_set_no_values(tmp_path):
    _, events = simulated.create_business(600)
    is_recent = events.event_at >= "2026-06-01"

    def get_settings(factor):
        amounts = events.amount.mask(is_recent, factor * events.amount)
        return {"events": events.assign(amount=amounts), "algorithm": "logistic"}

    query = "select distinct left_out_reason from churnline__feature_columns where feature like ?"
    assert LazyBuild(tmp_path, **get_settings(1.5)).fetch_column(query, "amount%") == [None]
    database = LazyBuild(tmp_path, **get_settings(100))
    assert database.fetch_column(query, "amount%") == ["skewed_when_live"]
    assert database.fetch_column(query, "events%") == [None]
    costs = "scenario,margin,contact_cost,save_rate\ncall,0.5,5,0.3\n"
    model = "int_churnline__revenues"
    assert "amounts" in get_model_error(tmp_path, model, **get_settings(100), costs=costs)


@pytest.mark.slow
def test_stored_model_rejects_revenue_in_cents(tmp_path):
    subscribers = truths.create_subscribers(3000)
    periods = subscribers[["customer_id", "started_at", "ended_at"]]
    mrr = np.random.default_rng(0).choice([9, 29, 99], len(periods))

    def get_settings(factor):
        settings = truths.get_history_settings(subscribers, periods.assign(mrr=factor * mrr))
        return settings | {"mrr_column": "mrr", "model_file": tmp_path / "churn.model"}

    LazyBuild(tmp_path, **get_settings(1)).run("int_churnline__model_file")
    assert '"mrr"' in get_model_error(tmp_path, SKEW, **get_settings(100), score_only=True)
