"""The features, labels and weights of a fit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray

from churnline.training.calibration import Array
from churnline.training.encoders import mask_rare_categories
from churnline.training.rows import fetch_ordered, select_features

MAX_FIT_ROWS = 300_000
_MAX_FIT_CELLS = 60_000_000

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class TrainingSet:
    features: pd.DataFrame
    labels: Mask
    weights: Array
    # The non-feature columns.
    metadata: pd.DataFrame
    # Prior correction for sampling the two classes at different rates.
    odds_factor: float

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, mask: Mask) -> TrainingSet:
        parts = self.features[mask], self.labels[mask], self.weights[mask], self.metadata[mask]
        return TrainingSet(*parts, self.odds_factor)

    @property
    def customer_hashes(self) -> Any:
        return self.metadata["churnline_group_hash"].to_numpy()

    @property
    def minority_count(self) -> int:
        return int(min(self.labels.sum(), (~self.labels).sum()))

    def scale_weights(self, weights: Any) -> TrainingSet:
        weights = self.weights * weights
        return replace(self, weights=weights / weights.mean())

    def get_balanced_weights(self) -> Array:
        totals = np.bincount(self.labels, self.weights)[self.labels.astype(int)]
        return np.asarray(self.weights * self.weights.sum() / (2 * totals))


def read_training_set(rows: DuckDBPyRelation) -> TrainingSet:
    frame, odds_factor = _downsample(rows)
    features, labels = select_features(frame), frame["is_churned"].to_numpy(bool)
    metadata = frame.drop(columns=features.columns)
    weights = metadata["churnline_weight"].to_numpy(float)
    features = mask_rare_categories(features, metadata["churnline_group_hash"].to_numpy())
    return TrainingSet(features, labels, weights / weights.mean(), metadata, odds_factor)


def concatenate_training_sets(parts: list[TrainingSet]) -> TrainingSet:
    return TrainingSet(
        pd.concat(part.features for part in parts),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.weights for part in parts]),
        pd.concat(part.metadata for part in parts),
        parts[0].odds_factor,
    )


def _downsample(rows: DuckDBPyRelation) -> tuple[pd.DataFrame, float]:
    """Returns a sample and its odds factor. Downsamples the majority class first."""
    counts = "count(*) filter (is_churned), count(*) filter (not is_churned)"
    [(churners, non_churners)] = rows.aggregate(counts).fetchall()
    max_rows = min(MAX_FIT_ROWS, _MAX_FIT_CELLS // len(rows.columns))
    churner_share = min(1, max(max_rows / 2, max_rows - non_churners) / churners)
    non_churner_share = min(1, max(max_rows / 2, max_rows - churners) / non_churners)
    share = f"if(is_churned, {churner_share!r}, {non_churner_share!r})::double"
    sampled = rows.filter(f"hash(churnline_row_id) % 1000000 < 1000000 * {share}")
    return fetch_ordered(sampled), non_churner_share / churner_share
