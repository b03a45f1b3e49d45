"""The smoothed cutoff, its calibration curve and its intervals."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import expit
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from churnline.training.penalty import convert_penalty
from support.replay import Replay

DATES = pd.date_range("2026-01-01", periods=8, freq="MS")
MODELS = [
    "churnline__break_even_ranges",
    "churnline__calibration_bins",
    "churnline__cutoff_by_ratio",
    "churnline__deciles",
    "churnline__model_metrics",
    "churnline__recommendations",
    "churnline__scores",
    "int_churnline__decision_findings",
]


def simulate_scores(validation_count, seed, distort=lambda risk: risk, test_count=0):
    rng = np.random.default_rng(seed)
    risk = expit(rng.normal(-2, 1.4, validation_count + test_count))
    return pd.DataFrame(
        {
            "customer_id": np.arange(len(risk)),
            "prediction_date": DATES[0],
            "score": distort(risk),
            "is_churned": (rng.random(len(risk)) < risk).astype(int),
            "split": ["validation"] * validation_count + ["test"] * test_count,
            "risk": risk,
        }
    )


@pytest.fixture(scope="module")
def replay(module_directory):
    return Replay(module_directory, {"scores": simulate_scores(300, 0)}, MODELS)


@pytest.mark.slow
@pytest.mark.parametrize("distort", [np.sqrt, lambda risk: 1e9 * np.log(risk)])
def test_steady_has_lower_out_of_sample_regret_than_cheapest(replay, distort):
    unseen = simulate_scores(100_000, 99, distort)
    regret = {"steady": 0, "cheapest": 0}
    for seed in range(10):
        for policy, ratio, cutoff in replay.replace_inputs(
            scores=simulate_scores(600, seed, distort)
        ).fetch_rows(
            """
            select policy, cost_ratio, coalesce(cutoff, 'inf') from churnline__cutoff_by_ratio
            where cost_ratio in (2, 3, 5, 10, 20)
            """
        ):
            gain = ratio * unseen.risk - (1 - unseen.risk)
            regret[policy] += gain.clip(lower=0).mean() - (gain * (unseen.score >= cutoff)).mean()
    assert regret["steady"] < 0.7 * regret["cheapest"]


def test_flagged_count_increases_with_cost_ratio(replay):
    ranges = replay.replace_inputs(scores=simulate_scores(2000, 1)).fetch_rows(
        """
        select cost_ratio_from, cost_ratio_to, flagged from churnline__break_even_ranges
        where policy = 'steady' order by 1
        """
    )
    assert len(ranges) > 30
    assert (ranges[0][0], ranges[-1][1:]) == (0, (None, 2000))
    assert all(a[1] == b[0] and a[2] < b[2] for a, b in pairwise(ranges))


def test_steady_flags_exactly_the_rows_above_the_break_even_probability(replay):
    database = replay.replace_inputs(scores=simulate_scores(1000, 2, np.sqrt, test_count=500))
    scenarios = database.fetch_rows("select cost_ratio, flagged from churnline__recommendations")
    assert len(scenarios) == 3
    for ratio, flagged in scenarios:
        query = "select count(*) from churnline__scores where split = 'test' and probability > ?"
        assert database.fetch_value(query, 1 / (1 + ratio)) == flagged


def test_repeated_customers_do_not_narrow_the_intervals(replay):
    query = """
        select cost_per_customer_high - cost_per_customer_low,
            saving_per_customer_high - saving_per_customer_low
        from churnline__recommendations where scenario = 'miss_5x'
    """
    single_date_rows = simulate_scores(1000, 3, test_count=1000)
    [widths] = replay.replace_inputs(scores=single_date_rows).fetch_rows(query)
    monthly = pd.concat(single_date_rows.assign(prediction_date=date) for date in DATES)
    assert replay.replace_inputs(scores=monthly).fetch_rows(query) == [approx(widths, rel=0.2)]


def test_cost_interval_on_test_matches_the_normal_approximation(replay):
    rows = simulate_scores(1000, 4, test_count=5000)
    [(cutoff, low, high)] = replay.replace_inputs(scores=rows).fetch_rows(
        """
        select cutoff, cost_per_customer_low, cost_per_customer_high
        from churnline__recommendations where scenario = 'miss_5x'
        """
    )
    test = rows[rows.split == "test"]
    costs = np.where(test.score >= cutoff, 1 - test.is_churned, 5 * test.is_churned)
    standard_error = costs.std() / np.sqrt(len(costs))
    assert (low, high) == approx(
        costs.mean() + 1.645 * standard_error * np.array([-1, 1]), abs=0.5 * standard_error
    )


def test_interval_and_band_contain_the_cutoff_and_are_deterministic(replay):
    query = "select * from churnline__recommendations"
    first = replay.replace_inputs(scores=simulate_scores(1500, 5)).fetch_frame(query)
    assert first.eval(
        "cutoff_low <= cutoff <= cutoff_high and band_low <= cutoff <= band_high"
    ).all()
    assert first.equals(
        replay.replace_inputs(
            scores=simulate_scores(1500, 5).sample(frac=1, random_state=0)
        ).fetch_frame(query)
    )


def test_cross_fitting_removes_the_optimism_of_the_exact_minimum(replay):
    optimism = [
        replay.replace_inputs(scores=simulate_scores(300, seed)).fetch_value(
            """
            select avg(cross_fitted_cost_per_customer / cost_per_customer) from churnline__policies
            where policy = 'cheapest'
            """
        )
        for seed in range(4)
    ]
    assert np.mean(optimism) > 1.03


def test_small_sample_raises_sample_too_small(replay):
    assert replay.replace_inputs(scores=simulate_scores(100, 6)).fetch_findings("sample_too_small")
    assert not replay.replace_inputs(scores=simulate_scores(20_000, 6)).fetch_findings(
        "sample_too_small"
    )


def test_uninformative_scores_raise_model_adds_little(replay):
    database = replay.replace_inputs(
        scores=simulate_scores(3000, 7).assign(score=np.arange(3000) % 97)
    )
    assert len(database.fetch_findings("model_adds_little")) == 3
    assert "nobody" in database.fetch_findings("everybody_or_nobody")["miss_2x"]


@pytest.mark.parametrize("distort", [np.sqrt, lambda risk: risk**3])
def test_held_out_brier_score_is_no_worse_than_scikit_learn_calibrators(replay, distort):
    steady_brier, sigmoid_brier, isotonic_brier = [], [], []
    for seed in range(3):
        rows = simulate_scores(1000, seed, distort, test_count=20_000)
        validation, test = rows[rows.split == "validation"], rows[rows.split == "test"]
        query = "select calibrated_brier_score from churnline__model_metrics where split = 'test'"
        steady_brier.append(replay.replace_inputs(scores=rows).fetch_value(query))
        platt = LogisticRegression(**convert_penalty(alpha=0)).fit(
            validation[["score"]], validation.is_churned
        )
        sigmoid_brier.append(
            brier_score_loss(test.is_churned, platt.predict_proba(test[["score"]])[:, 1])
        )
        isotonic_model = IsotonicRegression(out_of_bounds="clip").fit(
            validation.score, validation.is_churned
        )
        isotonic_brier.append(brier_score_loss(test.is_churned, isotonic_model.predict(test.score)))
    assert np.mean(steady_brier) <= min(np.mean(sigmoid_brier), np.mean(isotonic_brier))


@pytest.mark.parametrize("digits", [2, 12])
@pytest.mark.parametrize(
    ("binning", "strategy"), [("equal_width", "uniform"), ("equal_count", "quantile")]
)
def test_calibration_bins_match_scikit_learn(replay, binning, strategy, digits):
    database = replay.replace_inputs(
        scores=simulate_scores(500, 8, lambda risk: risk.round(digits), test_count=777)
    )
    test = database.fetch_frame("from churnline__scores where split = 'test'")
    for stage, probabilities in [("raw", test.score), ("calibrated", test.probability)]:
        bins = database.fetch_frame(
            f"""
            select churn_rate, mean_prediction from churnline__calibration_bins
            where split = 'test' and stage = '{stage}' and binning = '{binning}' order by bin
            """
        )
        expected = calibration_curve(test.is_churned, probabilities, n_bins=10, strategy=strategy)
        assert approx(np.array(expected)) == bins.to_numpy().T


def test_deciles_match_the_sorted_rows(replay):
    rows = simulate_scores(1000, 9)
    rates = rows.sort_values("score", ascending=False).is_churned.to_numpy().reshape(10, -1).mean(1)
    deciles = replay.replace_inputs(scores=rows).fetch_frame(
        "from churnline__deciles order by decile"
    )
    assert list(deciles.churn_rate) == approx(rates)
    assert list(deciles.gain) == approx(rates.cumsum() / rates.sum())
