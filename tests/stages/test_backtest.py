"""Out-of-time validation on a simulated panel with concept drift at the fifth date."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from churnline.training.penalty import convert_penalty
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow

DATES = pd.date_range("2025-01-01", periods=10, freq="MS")


@pytest.fixture(scope="module")
def panel():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"customer_id": np.tile(np.arange(600), 10), "prediction_date": DATES.repeat(600)}
    )
    rows[["early", "late"]] = rng.normal(size=(6000, 2)).round(3)
    predictor = rows.early.where(rows.prediction_date < DATES[4], rows.late)
    rows["is_churned"] = (rng.random(6000) < 1 / (1 + np.exp(1.5 - 1.5 * predictor))).astype(float)
    is_live = rows.prediction_date == DATES[-1]
    rows.loc[is_live, "is_churned"] = np.nan
    rows.loc[is_live, "late"] += 2
    return rows


@pytest.fixture(scope="module")
def database(module_directory, panel):
    return LazyBuild(
        module_directory,
        panel=panel,
        label_days=30,
        train_window_days=70,
        algorithm="logistic",
        analyses="backtest",
    )


def select_training_rows(panel, day):
    closed = panel[panel.prediction_date + pd.Timedelta(days=38) <= day].dropna()
    return closed[closed.prediction_date > closed.prediction_date.max() - pd.Timedelta(days=70)]


def fit_reference_model(rows):
    model = LogisticRegression(**convert_penalty(alpha=0), tol=1e-9).fit(
        rows[["early", "late"]], rows.is_churned
    )
    return lambda scored: model.predict_proba(scored[["early", "late"]])[:, 1]


def test_each_date_is_scored_by_a_model_trained_on_closed_windows(database, panel):
    backtest = database.fetch_frame(
        "from churnline__backtest where scenario = 'miss_5x' order by 2"
    )
    assert list(backtest.prediction_date) == list(DATES[2:9])
    predict_with_first_model = fit_reference_model(select_training_rows(panel, DATES[2]))
    for row in backtest.itertuples():
        test = panel[panel.prediction_date == row.prediction_date]
        refit_scores, first_model_scores = (
            fit_reference_model(select_training_rows(panel, row.prediction_date))(test),
            predict_with_first_model(test),
        )
        assert row.roc_auc == pytest.approx(roc_auc_score(test.is_churned, refit_scores), abs=1e-3)
        assert row.kept_roc_auc == pytest.approx(
            roc_auc_score(test.is_churned, first_model_scores), abs=1e-3
        )
        costs = [
            np.where(test.is_churned, 5 * (scores < cutoff), scores >= cutoff).mean()
            for scores, cutoff in [
                (refit_scores, row.cutoff),
                (first_model_scores, row.kept_cutoff),
            ]
        ]
        assert row.cost_per_customer == pytest.approx(costs[0], abs=0.01)
        assert row.extra_cost_per_customer == pytest.approx(costs[1] - costs[0], abs=0.02)


def test_training_window_rolls_for_test_and_live_models(database, panel):
    expired_dates = database.fetch_column(
        "select prediction_date from churnline__cohort_audit where too_old > 0"
    )
    assert list(map(pd.Timestamp, expired_dates)) == list(DATES[:4])
    live = panel[panel.prediction_date == DATES[-1]]
    expected = fit_reference_model(panel[panel.prediction_date.isin(DATES[6:9])])(live)
    query = "select score from churnline__scores where split = 'live' order by customer_id::int"
    assert database.fetch_column(query) == pytest.approx(expected, abs=1e-4)
    assert database.fetch_value("select is_forward_test from churnline__run_info")


def test_model_decay_and_score_drift_raise_findings(database):
    assert "2025-03-01" in database.fetch_findings("old_model_decays")["backtest"]
    assert database.fetch_findings("scores_drift")


def test_unpredictable_latest_date_raises_ranking_decays(tmp_path, panel):
    rows = panel[panel.prediction_date >= DATES[4]].copy()
    is_latest = rows.prediction_date == DATES[8]
    rows.loc[is_latest, "late"] = rows.early[is_latest].to_numpy()[::-1]
    database = LazyBuild(
        tmp_path, panel=rows, label_days=30, algorithm="logistic", analyses="backtest"
    )
    assert "on the latest date" in database.fetch_findings("ranking_decays")["backtest"]
