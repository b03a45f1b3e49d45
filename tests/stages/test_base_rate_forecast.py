"""The base rate is forecast for the coming label window, also from open windows and when stored."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from scipy.stats import multivariate_normal

from churnline.training import local_level
from churnline.training.local_level import Measurements, forecast_level
from support import truths
from support.lazy_build import LazyBuild

LIVE_TOTAL_QUERY = "select sum(probability) from int_churnline__live_scores"


def create_measurements(days, values, error):
    return Measurements(days, np.full(len(days), 90), values, np.full(len(days), error))


def test_rank_one_updates_match_direct_conditioning():
    rng = np.random.default_rng(0)
    factors, changes, values = rng.normal(size=(7, 7)), rng.normal(size=(7, 3)), rng.normal(size=6)
    covariance, noise = factors @ factors.T, np.eye(6)
    posterior = local_level._condition(covariance, changes, noise, values)
    for index, change in enumerate(changes.T):
        joint = covariance + np.outer(change, change)
        past = joint[:6, :6] + noise
        gain = np.linalg.solve(past, joint[:6, 6])
        assert posterior.means[index] == approx(gain @ values)
        assert posterior.variances[index] == approx(joint[6, 6] - gain @ joint[:6, 6])
        assert posterior.log_likelihoods[index] - 3 * np.log(2 * np.pi) == approx(
            multivariate_normal(cov=past).logpdf(values)
        )


@pytest.mark.parametrize("seed", range(3))
def test_large_lasting_drop_is_followed_after_a_volatile_history(seed):
    days = np.arange(54) * 30.0
    volatility = np.convolve(np.random.default_rng(seed).normal(0, 0.2, 56), np.ones(3), "valid")
    values = np.where(days < days[-7], volatility, -2)
    forecast = forecast_level(create_measurements(days, values, 0.1), days[-1] + 120, 90)
    assert forecast.value == approx(-2, abs=0.45)


def test_base_rate_estimate_has_few_false_positives_and_calibrated_error():
    rng, days = np.random.default_rng(0), np.arange(15) * 30.0
    false_positive_count, is_outside_interval = 0, []
    for step in [0] * 100 + [0.5] * 100:
        noise = np.convolve(rng.normal(0, 0.06 / np.sqrt(3), 17), np.ones(3), "valid")
        values = noise + step * ((days + 90 - rng.uniform(200, 380)) / 90).clip(0, 1)
        estimate = forecast_level(create_measurements(days, values, 0.06), today=540, window=90)
        false_positive_count += bool(estimate.value) and not step
        is_outside_interval.append(abs(estimate.value - step) > 1.645 * estimate.error)
    assert false_positive_count <= 10
    assert np.mean(is_outside_interval[100:]) <= 0.2


@pytest.mark.parametrize(
    ("years", "peak_years", "expected_shift"), [(4, range(5), 0.9), (4, [3], 0), (1, range(2), 0)]
)
def test_yearly_peak_is_forecast_only_if_it_recurred(years, peak_years, expected_shift):
    """The log-odds are 0.9 higher in the first quarter of `peak_years`. Today starts one."""
    today, window = 365 * years, 90
    calendar = np.arange(today + window)
    daily_shifts = 0.9 * ((calendar % 365 < window) & np.isin(calendar // 365, peak_years))
    days = np.arange(0, today - window, 30)
    values = np.array([daily_shifts[day : day + window].mean() for day in days])
    mean = values.mean()
    estimate = forecast_level(create_measurements(days, values - mean, 0.05), today, window)
    assert mean + estimate.value == approx(expected_shift, abs=0.15)


@pytest.mark.slow
@pytest.mark.parametrize("factor", [0.3, 1, 2.5])
def test_change_in_open_label_windows_is_followed(tmp_path, factor):
    """The change is 50 days old, so the last closed window has only 20 days of it."""
    subscribers = truths.create_subscribers_over_time(np.repeat([1, factor], [550, 50 + 98]))
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers))
    assert database.fetch_value(LIVE_TOTAL_QUERY) == approx(subscribers.risk.sum(), rel=0.2)
    assert bool(database.fetch_findings("level_moved")) == (factor != 1)


@pytest.mark.slow
def test_open_campaign_does_not_lower_the_base_rate(tmp_path):
    """A campaign 70 days ago retained every high-risk customer whom it contacted."""
    subscribers = truths.create_subscribers_over_time(np.ones(700))
    launched_on = truths.TODAY - pd.Timedelta(70, "D")
    listed = subscribers[
        (subscribers.driver > 0)
        & (subscribers.started_at < launched_on)
        & ~(subscribers.ended_at < launched_on)
    ]
    is_holdout = listed.customer_id % 5 == 0
    campaign = listed[["customer_id"]].assign(
        prediction_date=launched_on, arm=np.where(is_holdout, "holdout", "contact")
    )
    subscribers.loc[listed.index[~is_holdout], "ended_at"] = pd.NaT
    database = LazyBuild(tmp_path, **truths.get_history_settings(subscribers), campaigns=campaign)
    assert database.fetch_value("select count(*) from int_churnline__open_outcomes")
    assert not database.fetch_findings("level_moved")


@pytest.mark.slow
def test_stored_model_follows_the_season_of_the_scoring_date(tmp_path):
    """The fit precedes the yearly peak, and the scoring-only run is half a year later."""
    days = np.arange(1600 + 98)
    hazard_ratios = np.exp(0.6 * np.cos(2 * np.pi * (days - 1470) / 365.25))
    subscribers = truths.create_subscribers_over_time(hazard_ratios)
    fit_date = truths.TODAY - pd.Timedelta(182, "D")
    known = subscribers[subscribers.started_at < fit_date]
    known = known.assign(ended_at=known.ended_at.where(known.ended_at < fit_date))
    model_file = tmp_path / "churn.model"
    settings = truths.get_history_settings(known, today=fit_date)
    LazyBuild(tmp_path, **settings, model_file=model_file).run("int_churnline__model_file")
    database = LazyBuild(
        tmp_path, **truths.get_history_settings(subscribers), model_file=model_file, score_only=True
    )
    assert database.fetch_value(LIVE_TOTAL_QUERY) == approx(subscribers.risk.sum(), rel=0.2)
