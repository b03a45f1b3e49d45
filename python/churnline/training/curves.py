"""Fits a calibration curve to each replicate of the validation counts.

Replicate 0 is the original sample. Positive ones are bootstrap resamples, and negative ones are
cross-fitting folds.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation
from threadpoolctl import threadpool_limits

from churnline.training.calibration import fit_isotonic_curves, fit_smooth_curves

ClassWeights = tuple[float, float]


def fit_curves(
    bins: DuckDBPyRelation,
    bucket_counts: DuckDBPyRelation,
    weights: DuckDBPyRelation,
    summary: DuckDBPyRelation,
) -> pd.DataFrame:
    counts = bucket_counts.filter("split = 'validation'").df().merge(bins.df())
    by_replicate = weights.df().pivot_table("weight", "replicate", "bucket", fill_value=0)
    [class_weights] = summary.select(
        "churner_weight * rows_per_churner, non_churner_weight * rows_per_churner"
    ).fetchall()
    # The matrices are small, so BLAS threading costs more than it saves.
    with threadpool_limits(1, "blas"):
        return pd.concat(
            curves.assign(score_set=score_set)
            for score_set, rows in counts.groupby("score_set")
            for curves in _iter_replicate_curves(
                rows, by_replicate, class_weights, is_resampled=score_set == "main"
            )
        )


def _iter_replicate_curves(
    counts: pd.DataFrame, weights: pd.DataFrame, class_weights: ClassWeights, is_resampled: bool
) -> Iterator[pd.DataFrame]:
    yield _fit_replicates(counts, weights[weights.index == 0], class_weights)
    yield _fit_replicates(
        counts.assign(score_from=counts["grid_from"]), weights[weights.index < 0], class_weights
    )
    if is_resampled:
        yield _fit_replicates(counts, weights[weights.index > 0], class_weights)


def _fit_replicates(
    counts: pd.DataFrame, weights: pd.DataFrame, class_weights: ClassWeights
) -> pd.DataFrame:
    highest_scores = counts.groupby("score_from")["highest_score"].max()
    edges = highest_scores.index.to_numpy()
    indices = (counts["bucket"].to_numpy(), edges.searchsorted(counts["score_from"]))
    by_bucket = np.zeros((weights.shape[1], len(edges), 2))
    np.add.at(by_bucket, indices, counts[["churners", "non_churners"]].to_numpy())
    churners, non_churners = weights.to_numpy() @ by_bucket.transpose(2, 0, 1)
    midpoints = edges / 2 + highest_scores.to_numpy() / 2
    return pd.DataFrame(
        {
            "replicate": weights.index.repeat(len(edges)),
            "score_from": np.tile(edges, len(weights)),
            "probability": fit_smooth_curves(
                midpoints, churners, non_churners, class_weights
            ).ravel(),
            "isotonic_probability": fit_isotonic_curves(churners, non_churners).ravel(),
        }
    )
