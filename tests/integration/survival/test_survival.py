"""The survival analysis, against scikit-survival. `make test-survival` runs it."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sksurv.metrics import concordance_index_censored
from sksurv.nonparametric import kaplan_meier_estimator

from churnline.training import survival as survival_models
from churnline.training.importance import ComparablePairs
from support import simulated
from support.command import build
from support.fits import simulate_mixed_features


@pytest.fixture(scope="module")
def lifetimes():
    return simulated.create_lifetimes()


@pytest.fixture(scope="module")
def database(module_directory, lifetimes):
    return build(
        module_directory,
        customers=lifetimes,
        duration_column="days",
        # Both are 0 for every live customer, which is otherwise training-serving skew.
        keep_columns="days,paid_so_far",
        segment_column="plan",
        analyses="importance,survival",
        algorithm="logistic",
    )


def test_importance_identifies_the_predictive_features(database):
    importance = database.fetch_frame("from churnline__importance").fillna({"level": "-"})
    importance = importance.set_index(["model", "feature", "level"])
    for model in ["classifier", "survival_forest"]:
        assert importance.loc[(model, "usage", "-")].importance_low > 0
        noise = importance.loc[(model, "noise", "-")]
        assert noise.importance_high < importance.loc[(model, "usage", "-")].importance_low
    category_importance = importance.loc["survival_forest"].loc["plan"].importance
    assert category_importance["basic"] > max(
        category_importance["plus"], category_importance["pro"]
    )


@pytest.mark.parametrize("seed", range(5))
def test_comparable_pairs_match_auc_and_concordance_index(seed):
    rng = np.random.default_rng(seed)
    is_churned, days, risks = rng.random(80) < 0.4, *rng.integers(8, size=(2, 80))

    def compute_concordance(pairs):
        return pairs.compute_concordance(risks).sum(dtype=float) / pairs.is_comparable.sum()

    assert compute_concordance(
        ComparablePairs.from_outcomes(is_churned, np.zeros(80))
    ) == pytest.approx(roc_auc_score(is_churned, risks))
    expected = concordance_index_censored(is_churned, days, risks)[0]
    assert compute_concordance(ComparablePairs.from_outcomes(is_churned, days)) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("segment", [None, "basic"])
def test_kaplan_meier_matches_scikit_survival(database, lifetimes, segment):
    rows = (lifetimes[lifetimes.plan == segment] if segment else lifetimes).dropna()
    days, survival, bounds = kaplan_meier_estimator(
        rows.is_churned.astype(bool), rows.days, conf_type="log-log"
    )
    query = "select days, survival, survival_low, survival_high from churnline__survival_curve"
    actual = database.fetch_rows(
        f"{query} where segment is not distinct from ? order by days", segment
    )
    np.testing.assert_allclose(actual, np.column_stack([days, survival, *bounds]), atol=1e-9)


def test_survival_probabilities_approximate_the_true_values(database, lifetimes):
    probabilities = database.fetch_frame(
        "from churnline__survival_chances where model = 'cox'"
    ).merge(lifetimes)
    assert len(probabilities) == 200
    mean_days = 400 * np.exp(probabilities.usage - (probabilities.plan == "basic"))
    for days in (30, 90, 365):
        assert (probabilities[f"stay_{days}_days"] - np.exp(-days / mean_days)).abs().mean() < 0.04


def test_survival_models_exclude_duration_proxies(database):
    assert "days, paid_so_far" in database.fetch_findings("tells_the_time")["survival"]
    held_out_concordance = database.fetch_column(
        "select held_out_concordance from churnline__survival_models"
    )
    assert held_out_concordance == pytest.approx([0.73, 0.73], abs=0.06)


def test_forest_leaf_risks_match_scikit_survival():
    features, labels = simulate_mixed_features(300)
    features = features[["usage", "calls", "plan"]]
    days = np.random.default_rng(1).integers(1, 500, 300)
    frame = features.assign(is_churned=labels, churnline_days=days)
    forest = survival_models.fit_survival_models(frame, seed=0)["survival_forest"]
    risks = survival_models.create_forest_risk_function(forest)(features)
    np.testing.assert_allclose(risks, forest.predict(features))
