"""The contact list uses the current base rate and reachable customers, and matches its forecast."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import expit, logit

from churnline.training.temporal_validation import equalize_base_rates, weigh_recent_dates
from churnline.training.training_set import TrainingSet
from support import truths
from support.command import build, get_build_error
from support.lazy_build import LazyBuild
from support.truths import COSTS, TODAY, assert_saving_matches_forecast, compute_gains

pytestmark = pytest.mark.slow

LIVE_MEAN_QUERY = "select avg(probability) from churnline__scores where split = 'live'"


@pytest.mark.parametrize("factor", [0.5, 1, 2])
def test_contact_list_tracks_a_base_rate_change(tmp_path, factor):
    subscribers = truths.create_subscribers(12_000, recent_factor=factor)
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers))
    risks = truths.compute_window_risks(subscribers) * subscribers.ended_at.isna()
    assert_saving_matches_forecast(database, compute_gains(risks))
    assert bool(database.fetch_findings("level_moved")) == (factor != 1)

    contact_list = set(database.fetch_column("select customer_id from churnline__contact_list"))
    assert not contact_list & set(subscribers.customer_id[subscribers.ended_at.notna()].astype(str))
    # A population-wide base rate change must not be attributed to tenure.
    live = database.fetch_frame(
        "from churnline__scores where split = 'live' and probability > 0.001"
    )
    ids = live.customer_id.astype(int)
    has_long_tenure = (subscribers.started_at[ids] < TODAY - pd.Timedelta(400, "D")).to_numpy()
    long_tenure_ratio, short_tenure_ratio = (
        live.probability[mask].sum() / risks[ids[mask]].sum()
        for mask in (has_long_tenure, ~has_long_tenure)
    )
    assert long_tenure_ratio == approx(short_tenure_ratio, rel=0.12)


def test_forecast_excludes_churn_in_the_gap_window(tmp_path):
    subscribers = truths.create_subscribers(12_000)
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers), gap_days=45)
    risks = (
        truths.compute_window_risks(subscribers, gap_window_days=46) * subscribers.ended_at.isna()
    )
    assert_saving_matches_forecast(database, compute_gains(risks), tolerance=0.12)


def create_monthly_scores(last_shift, last_slope=1):
    months = pd.date_range("2025-01-01", periods=13, freq="MS")
    rng, cohorts = np.random.default_rng(0), []
    for index, month in enumerate(months):
        rows = truths.create_customers(3000, seed=index).assign(prediction_date=month)
        shifted_log_odds = -2.2 + last_shift + last_slope * (logit(rows.risk) + 2.2)
        true_risks = expit(shifted_log_odds) if index >= 8 else rows.risk
        rows["is_churned"] = rng.random(3000) < true_risks if index < 12 else None
        cohorts.append(rows)
    return truths.convert_to_scores(pd.concat(cohorts)), compute_gains(true_risks)


def test_dated_scores_are_base_rate_adjusted_and_priced_per_campaign(tmp_path):
    scores, true_gains = create_monthly_scores(-0.7)
    database = build(tmp_path, scores=scores, costs=COSTS)
    assert_saving_matches_forecast(database, true_gains)

    [(cutoff, saving)] = database.fetch_rows(
        "select cutoff, saving_per_campaign from churnline__recommendations"
    )
    flagged = scores[(scores.score >= cutoff) & scores.is_churned.notna()]
    assert saving == approx((90 * flagged.is_churned - 12).sum() / 12)
    stdout = " ".join(database.stdout.split())
    assert "3,000 validation customers per campaign, as the mean of 12 dates" in stdout
    assert f" {saving:,.0f} " in stdout


def test_nonpredictive_recent_scores_forecast_negligible_saving(tmp_path):
    scores, true_gains = create_monthly_scores(0, last_slope=0)
    scores["split"] = np.where(scores.prediction_date == "2025-12-01", "test", "validation")
    database = LazyBuild(tmp_path, scores=scores, costs=COSTS)
    assert true_gains.max() < 0
    assert database.fetch_value("select expected_saving from churnline__forecast") < 100
    assert "lost" in database.fetch_findings("cutoff_lost_money")["call"]
    assert not database.fetch_findings("model_adds_little")


def test_partially_labelled_date_does_not_set_the_base_rate(tmp_path):
    scores, true_gains = create_monthly_scores(0)
    is_open = (scores.prediction_date == "2025-12-01") & ~scores.is_churned.astype(bool)
    scores["is_churned"] = scores.is_churned.mask(is_open)
    database = LazyBuild(tmp_path, scores=scores, costs=COSTS)
    assert not database.fetch_findings("level_moved")
    contact_list = database.fetch_frame("from churnline__contact_list")
    assert contact_list.expected_saving.sum() == approx(
        true_gains[contact_list.customer_id].sum(), rel=0.35
    )


@pytest.mark.parametrize("is_stored", [False, True])
def test_strong_regularization_does_not_bias_the_forecast(tmp_path, is_stored):
    rows = truths.create_customers().drop(columns="risk")
    settings = {"costs": COSTS, "algorithm": "logistic", "algorithm_params": "C=0.0002"}
    if is_stored:
        settings["model_file"] = tmp_path / "model"
        LazyBuild(tmp_path, customers=rows.dropna(), **settings).run("int_churnline__model_file")
    database = LazyBuild(tmp_path, customers=rows, score_only=is_stored, **settings)
    assert_saving_matches_forecast(
        database, compute_gains(truths.create_customers().risk), tolerance=0.15
    )


def undersample_non_churners(rows, kept_share):
    is_kept = np.random.default_rng(1).random(len(rows)) < kept_share
    return rows[rows.is_churned.fillna(True) | is_kept]


@pytest.mark.parametrize(("input_mode", "kept_share"), [("scores", 0.4), ("customers", 0.16)])
def test_oversampling_is_rejected_unless_churn_rate_is_set(tmp_path, input_mode, kept_share):
    rows = truths.create_customers(30_000)
    input_rows = (
        truths.convert_to_scores(rows) if input_mode == "scores" else rows.drop(columns="risk")
    )
    settings = {
        input_mode: undersample_non_churners(input_rows, kept_share),
        "costs": COSTS,
        "algorithm": "logistic",
    }
    assert "Set churn_rate" in get_build_error(tmp_path, **settings)

    rate = rows.is_churned.mean()
    database = LazyBuild(tmp_path, **settings, churn_rate=rate)
    assert_saving_matches_forecast(database, compute_gains(rows.risk), tolerance=0.15)
    assert database.fetch_column("select churn_rate from churnline__model_metrics")[0] == approx(
        rate, rel=0.03
    )
    share = database.fetch_value("select flagged_share from churnline__recommendations")
    assert share == approx((compute_gains(rows.risk) > 0).mean(), abs=0.05)


def test_lower_risk_live_population_is_not_flagged_as_oversampled(tmp_path):
    rows = truths.create_customers()
    rows = rows[rows.is_churned.notna() | (rows.driver < 1)]
    database = LazyBuild(tmp_path, scores=truths.convert_to_scores(rows), costs=COSTS)
    assert database.fetch_value(LIVE_MEAN_QUERY) == approx(
        rows.risk[rows.is_churned.isna()].mean(), rel=0.1
    )
    assert not database.fetch_findings("may_be_oversampled")


def test_balanced_labels_without_live_rows_raise_a_warning(tmp_path):
    rows = (
        truths.convert_to_scores(truths.create_customers().dropna()).groupby("is_churned").head(500)
    )
    assert "churn_rate" in LazyBuild(tmp_path, scores=rows).fetch_findings("may_be_oversampled")


def test_inverted_scores_require_higher_is_safer(tmp_path):
    rows = truths.create_customers()
    health_scores = truths.convert_to_scores(rows).assign(score=100 * (1 - rows.risk))
    assert "set higher_is_safer" in get_build_error(tmp_path, scores=health_scores)
    assert "remove higher_is_safer" in get_build_error(
        tmp_path, scores=truths.convert_to_scores(rows), higher_is_safer=True
    )
    database = LazyBuild(
        tmp_path, scores=health_scores, costs=COSTS, higher_is_safer=True, current_cutoff=70
    )
    assert_saving_matches_forecast(database, compute_gains(rows.risk), tolerance=0.15)
    flagged = database.fetch_value(
        "select flagged from churnline__policies where policy = 'current'"
    )
    assert flagged == (health_scores.dropna().score <= 70).sum()


def create_monthly_training_set(features, churned, month):
    dates = pd.Timestamp("2025-01-01") + pd.to_timedelta(30 * month, "D")
    metadata = pd.DataFrame({"prediction_date": dates, "churnline_group_hash": range(len(month))})
    metadata["churnline_closes_on"] = dates + pd.Timedelta(40, "D")
    return TrainingSet(features, churned.astype(bool), np.ones(len(month)), metadata, 1)


@pytest.mark.parametrize("has_changed", [False, True])
def test_recent_dates_are_upweighted_only_under_concept_drift(has_changed):
    rng = np.random.default_rng(0)
    month, (old, new) = rng.integers(16, size=20_000), rng.normal(size=(2, 20_000))
    predictor = np.where(has_changed & (month >= 7), new, old)
    churned = rng.random(len(month)) < 1 / (1 + np.exp(2 - 1.5 * predictor))
    training = create_monthly_training_set(pd.DataFrame({"old": old, "new": new}), churned, month)
    weights = weigh_recent_dates(training).weights
    assert weights[month == 15].mean() / weights[month == 0].mean() == pytest.approx(
        16 if has_changed else 1
    )


def test_date_weights_add_no_trend_for_truncated_tenure():
    rng = np.random.default_rng(0)
    month = rng.integers(3, 15, 40_000)
    age = month + rng.uniform(-12, 12, len(month))
    month, age = month[age > 0], age[age > 0]
    churned = (rng.random(len(age)) < np.where(age > 13, 0.3, 0.005)).astype(float)
    features = pd.DataFrame({"tenure": np.minimum(age, month)})
    weights = equalize_base_rates(create_monthly_training_set(features, churned, month)).weights

    unweighted = np.bincount(month, churned)[3:] / np.bincount(month)[3:]
    weighted = np.bincount(month, weights * churned)[3:] / np.bincount(month, weights)[3:]
    assert (np.abs(weighted - churned.mean()) <= np.abs(unweighted - churned.mean()) + 0.01).all()
