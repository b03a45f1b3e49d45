"""Permutation importance: the drop in held-out AUC or concordance when a column is permuted."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation
from numpy.typing import NDArray

from churnline.serialization import model_relation
from churnline.training.encoders import list_text_columns
from churnline.training.model import Model
from churnline.training.progress import track_progress
from churnline.training.rows import (
    create_empty_frame,
    fetch_sample,
    is_empty,
    normalize_category,
    select_features,
)

_MAX_ROWS = 3000
_MAX_CATEGORIES = 10
_PERMUTATION_COUNT = 3
_REPLICATE_COUNT = 200


@dataclass(frozen=True)
class ComparablePairs:
    """Pairs of a churner and a row that survived longer. The concordant share is AUC or C-index."""

    churner_indices: NDArray[np.intp]
    is_comparable: NDArray[np.bool_]

    @classmethod
    def from_outcomes(cls, is_churned: NDArray[np.bool_], days: NDArray[Any]) -> ComparablePairs:
        churner_indices = np.flatnonzero(is_churned)
        churn_days = days[churner_indices, None]
        return cls(churner_indices, (days > churn_days) | (days == churn_days) & ~is_churned)

    def compute_concordance(self, risks: NDArray[np.float64]) -> NDArray[np.float32]:
        """1 for a concordant pair, 0.5 for a tie, and otherwise 0."""
        churner_risks = risks[self.churner_indices, None]
        doubled_scores = (
            np.add(churner_risks > risks, churner_risks >= risks, dtype=np.int8)
            * self.is_comparable
        )
        return np.asarray(doubled_scores * np.float32(0.5))


def compute_classifier_importance(
    rows: DuckDBPyRelation, models: DuckDBPyRelation, settings: DuckDBPyRelation
) -> pd.DataFrame:
    model, _ = model_relation.load_model("test", models, settings)
    held_out = rows.filter("split = 'test'")
    if is_empty(held_out):
        # The test model is then that of the first validation fold.
        validation = rows.filter("split = 'validation'")
        [(fold,)] = validation.min("churnline_fold").fetchall()
        held_out = validation.filter(f"churnline_fold = {fold}")
    frame = fetch_sample(_MAX_ROWS, held_out)
    pairs = ComparablePairs.from_outcomes(frame["is_churned"].to_numpy(bool), np.zeros(len(frame)))
    [(seed,)] = settings.select("random_seed").fetchall()
    return compute_permutation_importance(_create_cached_predictor(model), frame, pairs, seed)


def _create_cached_predictor(model: Model) -> Callable[[pd.DataFrame], Any]:
    """Returns `model.predict`, but it encodes only the features that differ from the last call."""
    encoded: dict[tuple[str, str], Any] = {}
    previous_columns: dict[Hashable, Any] = {}

    def predict(features: pd.DataFrame) -> Any:
        changed = {
            name
            for name in features
            if name not in previous_columns or not features[name].equals(previous_columns[name])
        }
        for key in [key for key in encoded if key[0] in changed]:
            del encoded[key]
        previous_columns.update(features.items())
        return model.combine(model.predict_by_member(features, encoded))

    return predict


def compute_permutation_importance(
    predict: Callable[[pd.DataFrame], Any], frame: pd.DataFrame, pairs: ComparablePairs, seed: int
) -> pd.DataFrame:
    if not pairs.is_comparable.any():
        return create_empty_importance()
    random = np.random.default_rng(seed)
    weights = _sample_bootstrap_weights(frame["churnline_group_hash"], random)

    def sum_by_replicate(by_pair: Any) -> Any:
        return ((weights[:, pairs.churner_indices] @ by_pair) * weights).sum(axis=1, dtype=float)

    features = select_features(frame)
    concordance, pair_counts = (
        pairs.compute_concordance(predict(features)),
        sum_by_replicate(pairs.is_comparable),
    )
    copies = pd.concat([features] * _PERMUTATION_COUNT, ignore_index=True)
    permutations = np.concatenate(
        [random.permutation(len(frame)) for _ in range(_PERMUTATION_COUNT)]
    )
    results = []
    for name, category in track_progress(
        list(_iter_columns_and_categories(features)), "importance"
    ):
        shuffled = copies.copy()
        original, permuted = copies[name], copies[name].iloc[permutations].set_axis(copies.index)
        # For a category, only its indicator is permuted.
        shuffled[name] = (
            permuted
            if category is None
            else original.mask((original == category) != (permuted == category), permuted)
        )
        risks = np.split(predict(shuffled), _PERMUTATION_COUNT)
        concordance_loss = sum_by_replicate(
            concordance - sum(map(pairs.compute_concordance, risks)) / _PERMUTATION_COUNT
        )
        importances = concordance_loss[pair_counts > 0] / pair_counts[pair_counts > 0]
        raw_category = (
            None
            if category is None
            else frame[name][normalize_category(frame[name]) == category].fillna("").iloc[0]
        )
        results.append(
            (name, raw_category, importances[0], *np.quantile(importances[1:], [0.025, 0.975]))
        )
    return pd.DataFrame(results, columns=create_empty_importance().columns).astype(
        create_empty_importance().dtypes
    )


def create_empty_importance() -> pd.DataFrame:
    return create_empty_frame(
        feature="string", level="string", value="float64", low="float64", high="float64"
    )


def _sample_bootstrap_weights(customers: Any, random: np.random.Generator) -> NDArray[np.float32]:
    """Row weights of the original sample, then of each bootstrap replicate of `customers`."""
    codes, distinct = pd.factorize(customers)
    counts = random.multinomial(
        len(distinct), np.full(len(distinct), 1 / len(distinct)), _REPLICATE_COUNT
    )
    return np.vstack([np.ones(len(codes)), counts[:, codes]]).astype(np.float32)


def _iter_columns_and_categories(features: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    yield from ((name, None) for name in features.columns)
    for name in list_text_columns(features):
        counts = features[name].value_counts()
        yield from ((name, category) for category in counts[counts >= 10].index[:_MAX_CATEGORIES])
