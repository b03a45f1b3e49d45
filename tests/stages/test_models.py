"""Algorithms, resampling, feature importance and survival curves, on one row per customer."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics import average_precision_score, roc_auc_score

from churnline.training import training_set
from churnline.training.importance import ComparablePairs, compute_permutation_importance
from support import simulated
from support.command import EXAMPLES, get_build_error, get_public_data
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def database(module_directory):
    return LazyBuild(
        module_directory,
        customers=simulated.create_lifetimes(),
        duration_column="days",
        segment_column="plan",
        analyses="importance,splits,backtest",
        split_repeats=3,
        algorithm="logistic",
    )


def test_importance_identifies_the_predictive_feature(database):
    query = "from churnline__importance where model = 'classifier' and level is null"
    features = database.fetch_frame(query).set_index("feature")
    assert features.importance_low["usage"] > max(0, features.importance_high["noise"])


@pytest.mark.parametrize("seed", range(5))
def test_comparable_pairs_match_scikit_learn_auc(seed):
    rng = np.random.default_rng(seed)
    is_churned, risks = rng.random(80) < 0.4, rng.integers(8, size=80)
    pairs = ComparablePairs.from_outcomes(is_churned, np.zeros(80))
    concordance = pairs.compute_concordance(risks).sum(dtype=float) / pairs.is_comparable.sum()
    assert concordance == pytest.approx(roc_auc_score(is_churned, risks))


def test_kaplan_meier_matches_scipy(database):
    rows = simulated.create_lifetimes().dropna()
    durations = stats.CensoredData.right_censored(rows.days, rows.is_churned == 0)
    curve = database.fetch_frame("from churnline__survival_curve where segment is null")
    assert len(curve) == rows.days.nunique()
    assert list(curve.survival) == pytest.approx(stats.ecdf(durations).sf.evaluate(curve.days))


def test_importance_intervals_of_noise_features_contain_zero():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 150))).add_prefix("noise_")
    frame["churnline_group_hash"] = range(400)
    pairs = ComparablePairs.from_outcomes(rng.random(400) < 0.3, np.zeros(400))
    importance = compute_permutation_importance(
        lambda rows: rows.to_numpy().sum(axis=1), frame, pairs, seed=0
    )
    assert 0.9 <= ((importance.low < 0) & (importance.high > 0)).mean() < 1


def test_repeated_splits_produce_different_cutoffs(database):
    query = "select cutoff from churnline__split_cutoffs where scenario = 'miss_2x' and policy = ?"
    assert len(set(database.fetch_column(query, "steady"))) == 3
    assert list(database.fetch_findings("analysis_not_run")) == ["backtest"]


def test_algorithm_comparison_matches_scikit_learn(tmp_path):
    database = LazyBuild(
        tmp_path, customers=simulated.create_customers(), estimator="sklearn.naive_bayes.GaussianNB"
    )
    scores = database.fetch_frame("from int_churnline__candidate_scores where split = 'validation'")
    table = database.fetch_frame("from churnline__algorithms").set_index("algorithm")
    assert set(table.index) == {
        "blend",
        "additive",
        "logistic",
        "boosting",
        "catboost",
        "network",
        "custom",
    }
    assert list(table.index[table.is_chosen]) == ["blend"]
    for name, rows in scores.groupby("algorithm"):
        by_fold = [
            average_precision_score(fold_rows.is_churned, fold_rows.score)
            for _, fold_rows in rows.groupby("fold")
        ]
        assert table.average_precision_mean[name] == pytest.approx(np.mean(by_fold))
        assert table.average_precision_spread[name] == pytest.approx(np.std(by_fold, ddof=1))


@pytest.mark.parametrize("resampling", ["class_weights", "smote"])
def test_resampling_shifts_scores_but_not_probabilities(tmp_path, resampling):
    rows = simulated.create_customers(2000)
    database = LazyBuild(
        tmp_path, customers=rows, algorithm="logistic+boosting", resampling=resampling
    )
    scores = database.fetch_frame("from churnline__scores where split = 'validation'")
    assert len(scores) == 1600
    assert scores.score.mean() > scores.is_churned.mean() + 0.1
    assert scores.probability.mean() == pytest.approx(scores.is_churned.mean(), abs=0.02)

    effects = database.fetch_frame(
        "from churnline__resampling_effects where scenario = 'miss_5x'"
    ).iloc[0]
    error_costs = np.where(scores.is_churned, 5 * (scores.score < 0.5), scores.score >= 0.5)
    assert effects.resampled_cost_at_half == pytest.approx(error_costs.mean())
    assert effects.saving_from_cutoff_alone > 5 * abs(effects.saving_from_resampling_after_cutoff)


def test_subsampled_fit_preserves_the_base_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(training_set, "MAX_FIT_ROWS", 1000)
    database = LazyBuild(tmp_path, customers=simulated.create_customers(6000), algorithm="logistic")
    [(score, rate)] = database.fetch_rows(
        "select avg(score), avg(is_churned::int) from churnline__scores"
    )
    assert score == pytest.approx(rate, abs=0.02)


def test_algorithm_params_are_passed_to_the_estimator(tmp_path):
    parameters = "forest.max_depth=1,n_estimators=1"
    database = LazyBuild(
        tmp_path,
        customers=simulated.create_customers(),
        algorithm="forest",
        algorithm_params=parameters,
    )
    assert (
        database.fetch_value(
            "select count(distinct score) from churnline__scores where split = 'test'"
        )
        == 2
    )


@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"algorithm_params": "max_depth=3"}, "forest.max_depth=20"),
        ({"algorithm_params": "forest.depth=3"}, "'depth'"),
        ({"estimator": "os.system"}, "not a scikit-learn classifier"),
        ({"estimator": "nowhere.Model"}, "cannot be loaded"),
        ({"train_window_days": 30}, "needs events"),
    ],
)
def test_invalid_training_config_is_rejected(tmp_path, settings, expected_message):
    assert expected_message in get_build_error(
        tmp_path, customers=simulated.create_customers(), **settings
    )


def test_date_split_holds_out_the_latest_20_percent(tmp_path):
    rows = simulated.create_customers(500).assign(joined=pd.date_range("2024-01-01", periods=500))
    database = LazyBuild(tmp_path, customers=rows, split_date_column="joined", algorithm="logistic")
    test = database.fetch_column("select customer_id from churnline__cohorts where split = 'test'")
    assert set(test) == set(rows.customer_id[400:])
    assert database.fetch_findings("not_a_forward_test")
    assert database.fetch_value("select is_forward_test from churnline__run_info") is False


def test_powerco_results_match_the_published_study(tmp_path):
    database = LazyBuild(
        tmp_path,
        EXAMPLES / "powerco_published.yml",
        customers=get_public_data("powerco_client_data.csv"),
        analyses="none",
        resampling="none",
    )
    assert database.fetch_value(
        "select roc_auc from churnline__model_metrics where split = 'test'"
    ) == pytest.approx(0.70, abs=0.03)
    query = (
        "select recall from churnline__policies where policy = 'current' and split = 'test' limit 1"
    )
    assert database.fetch_value(query) == pytest.approx(0.046, abs=0.025)
    savings = dict(
        database.fetch_rows(
            "select scenario, 2922 * saving_per_customer_vs_current from churnline__recommendations"
        )
    )
    assert savings == pytest.approx({"published": 15.9e6, "as_levers": 2.6e6}, rel=0.08)
    assert "over contacting everybody" in database.fetch_findings("model_adds_little")["published"]
    assert list(database.fetch_findings("value_counted_twice")) == ["published"]


@pytest.mark.parametrize("penalty", ["C=0.01", "alpha=100"])
@pytest.mark.filterwarnings("error::FutureWarning")
def test_penalty_is_accepted_as_c_or_alpha(tmp_path, penalty):
    rows = simulated.create_customers().drop(columns="plan").assign(split=["train", "test"] * 200)
    database = LazyBuild(tmp_path, customers=rows, algorithm="logistic", algorithm_params=penalty)
    train, test = (rows[rows.split == split] for split in ("train", "test"))
    scaled_train, scaled_test = (
        ((subset.usage - train.usage.mean()) / train.usage.std(ddof=0)).to_numpy()
        for subset in (train, test)
    )

    def compute_loss(coefficients):
        log_odds = coefficients[0] + coefficients[1] * scaled_train
        return (np.logaddexp(0, log_odds) - train.is_churned * log_odds).sum() + 50 * coefficients[
            1
        ] ** 2

    intercept, slope = minimize(compute_loss, [0, 0]).x
    scores = dict(database.fetch_rows("select customer_id, score from churnline__scores"))
    expected = expit(intercept + slope * scaled_test)
    assert list(test.customer_id.map(scores)) == pytest.approx(expected, abs=1e-5)
