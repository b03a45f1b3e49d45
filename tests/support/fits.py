"""Fit small models without a build, on features of mixed types."""

import duckdb
import numpy as np
import pandas as pd

from churnline.training.blending import fit_model
from churnline.training.config import TrainingConfig

METADATA = {"model_id": "abc", "built_at": "2026-01-02 03:04:05"}


def simulate_mixed_features(row_count, seed=0):
    """Return features with missing values and common, rare and seed-specific categories."""
    rng = np.random.default_rng(seed)
    features = pd.DataFrame(
        {
            "usage": np.where(rng.random(row_count) < 0.2, np.nan, rng.normal(size=row_count)),
            "plan": rng.choice(["basic", "plus", "pro", "", f"plan {seed}"], row_count),
            "calls": rng.poisson(2, row_count).astype(float),
            "town": [f"town {suffix}" for suffix in rng.zipf(1.5, row_count)],
            "phone": [f"555-{suffix}" for suffix in rng.integers(10**6, 10**7, row_count)],
            "blank": np.nan,
        }
    ).astype(dict.fromkeys(["plan", "town", "phone"], object))
    is_rare = features.town.str.len() > 6
    odds = np.exp(features.usage.fillna(1) + (features.plan == "pro") + 2 * is_rare - 2)
    return features, rng.random(row_count) < odds / (1 + odds)


def fit_test_model(algorithms, features, labels, resampling="none", estimator=None, **parameters):
    rows = features.assign(
        is_churned=labels, churnline_row_id=features.index, churnline_group_hash=features.index
    ).assign(churnline_weight=1.0, prediction_date=pd.NaT)
    parameters = {name: parameters.get(name, {}) for name in algorithms.split("+")}
    config = TrainingConfig(algorithms, parameters, estimator, resampling, seed=0)
    with duckdb.connect() as connection:
        return fit_model(algorithms, connection.from_df(rows), config)
