"""The optimized feature substitution for reasons and importance matches the fitted estimators."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from churnline.serialization.from_sklearn import convert_or_wrap_pipeline
from churnline.serialization.members import Custom
from churnline.training.config import TrainingConfig
from churnline.training.fitting import fit_member, suppress_convergence_warnings
from churnline.training.training_set import TrainingSet

FEATURE_GROUPS = [["usage"], ["plan"], ["tickets", "usage"], ["noise", "plan"]]


@pytest.fixture(scope="module")
def training():
    rng, row_count = np.random.default_rng(0), 2500
    features = pd.DataFrame(
        {
            "usage": np.where(rng.random(row_count) < 0.2, np.nan, rng.normal(size=row_count)),
            "tickets": rng.poisson(2, row_count).astype(float),
            "noise": rng.random(row_count),
            "plan": pd.Series(rng.choice(["basic", "plus", "pro", ""], row_count), dtype=object),
        }
    )
    log_odds = features.usage.fillna(1) * (features.plan == "pro") + features.tickets / 2 - 2
    labels = rng.random(row_count) < expit(log_odds.to_numpy())
    metadata = pd.DataFrame({"churnline_group_hash": range(row_count)})
    return TrainingSet(features, labels, np.ones(row_count), metadata, 1)


@pytest.mark.parametrize(
    ("algorithm", "parameters", "is_converted"),
    [
        *[(name, {}, True) for name in ["additive", "logistic", "network", "boosting", "catboost"]],
        ("forest", {"n_estimators": 10}, True),
        ("forest", {"n_estimators": 10, "max_depth": 4}, True),
        ("catboost", {"grow_policy": "Depthwise"}, False),
        ("catboost", {"nan_mode": "Max"}, False),
        ("network", {"activation": "tanh"}, False),
    ],
)
def test_substituted_scores_match_scoring_the_modified_rows(
    training, algorithm, parameters, is_converted
):
    with suppress_convergence_warnings():
        config = TrainingConfig(algorithm, {algorithm: parameters}, None, "none", seed=0)
        fitted = fit_member(algorithm, config, training)
    rows = training.features
    member = convert_or_wrap_pipeline(algorithm, fitted, rows)
    assert isinstance(member.classifier, Custom) != is_converted

    for index in (0, 1, rows.usage.isna().idxmax()):
        reference_row = rows.iloc[[index]]
        expected = [
            fitted.predict_proba(
                rows.assign(**reference_row.iloc[0][feature_group]).astype(rows.dtypes)
            )[:, 1]
            for feature_group in [[], *FEATURE_GROUPS]
        ]
        np.testing.assert_allclose(
            member.predict_with_baseline(rows, reference_row, FEATURE_GROUPS), expected, atol=1e-9
        )
