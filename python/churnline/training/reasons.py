"""Reason codes: the drop in a customer's log-odds when a feature group takes baseline values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyRelation

from churnline.serialization import model_relation
from churnline.serialization.trees import BATCH_ROW_COUNT
from churnline.training import encoders
from churnline.training.calibration import Array
from churnline.training.feature_groups import group_features
from churnline.training.model import Model, to_log_odds
from churnline.training.reason_support import FeatureEvidence
from churnline.training.rows import fetch_ordered, is_empty, iter_batches, select_features
from churnline.training.threads import limit_threads

_MAX_REASONS = 3
# Minimum effect of a reason: in log-odds, and as a fraction of the largest effect.
_MIN_EFFECT, _MIN_SHARE = 0.05, 0.1
_RECENCY_FEATURE, _USUAL_GAP_FEATURE = "days_since_last_event", "usual_gap_days"
COLUMNS = pa.schema(
    {
        "customer_id": pa.string(),
        "rank": pa.int64(),
        "feature": pa.string(),
        "number": pa.float64(),
        "text": pa.string(),
        "usual_number": pa.float64(),
        "usual_text": pa.string(),
        "effect": pa.float64(),
    }
)


@dataclass(frozen=True)
class Baseline:
    """Reference values from a sample of live customers."""

    sample: pd.DataFrame
    # One row, with each feature's median or mode.
    values: pd.DataFrame
    # The sign of each numeric feature's rank correlation with the score.
    directions: pd.Series[float]
    evidence: dict[str, FeatureEvidence]


def compute_reason_effects(
    live: DuckDBPyRelation,
    catalogue: DuckDBPyRelation,
    models: DuckDBPyRelation,
    settings: DuckDBPyRelation,
) -> pa.Table:
    if is_empty(live.filter("not churnline_is_listed")):
        return COLUMNS.empty_table()
    model, probe = model_relation.load_model("live", models, settings)
    key_columns = ["churnline_row_id", "customer_id", "churnline_is_listed"]
    live = model_relation.select_model_inputs(live, probe, key_columns)
    return _explain_scores(model.collapse_bag(), live, catalogue.df())


def _explain_scores(
    model: Model, live: DuckDBPyRelation, feature_metadata: pd.DataFrame
) -> pa.Table:
    sample = fetch_ordered(live.filter("not churnline_is_listed"))
    features = select_features(sample)
    # Match case-insensitively: a stored model keeps the column names that it was fitted with.
    feature_metadata = feature_metadata.set_index(feature_metadata["feature"].str.lower()).reindex(
        features.columns.str.lower()
    )
    feature_metadata = feature_metadata.set_axis(features.columns)
    scores = pd.Series(model.predict(features))
    feature_groups = group_features(features, scores, feature_metadata["reason_group"])
    varying = features[encoders.list_numeric_columns(features)].loc[
        :, lambda frame: frame.nunique() > 1
    ]
    baseline_indices = {name: _find_baseline_index(features[name]) for name in features}
    values = pd.DataFrame(
        {name: sample[name][[index]].array for name, index in baseline_indices.items()}
    )
    rank_covariances = (
        varying.rank(pct=True).sub(0.5).mul(scores.rank(pct=True) - 0.5, axis=0).sum()
    )
    evidence = {
        name: FeatureEvidence(
            sample[name],
            scores,
            values[name][0],
            feature_metadata["kind"][name] == "share",
            feature_metadata["solo_auc"].astype(float)[name],
        )
        for group in feature_groups
        for name in group
    }
    baseline = Baseline(sample, values, rank_covariances.map(np.sign), evidence)
    tables = [
        table
        for batch in (iter_batches(live.filter("churnline_is_listed")) if feature_groups else [])
        for table in _iter_reasons(
            model, batch, feature_groups, baseline, feature_metadata["reason_order"]
        )
    ]
    return pa.concat_tables([COLUMNS.empty_table(), *tables])


def _find_baseline_index(values: Any) -> int:
    if values.dtype == object or values.count() < len(values) / 2:
        return int(values.groupby(values, dropna=False).transform("size").idxmax())
    return int(values.dropna().sort_values(kind="stable").index[values.count() // 2])


def _iter_reasons(
    model: Model,
    batch: pd.DataFrame,
    feature_groups: list[list[str]],
    baseline: Baseline,
    reason_order: pd.Series[int],
) -> Iterator[pa.Table]:
    effects = _compute_effects(model, select_features(batch), feature_groups, baseline).round(4)
    representatives = np.column_stack(
        [
            _select_representative_features(batch[group], group_effects, baseline, reason_order)
            for group, group_effects in zip(feature_groups, effects.T, strict=True)
        ]
    )
    effects[representatives < 0] = 0
    top_groups = np.argsort(-effects, axis=1, kind="stable")[:, :_MAX_REASONS]
    top_effects = np.take_along_axis(effects, top_groups, axis=1)
    top_groups[top_effects < np.maximum(_MIN_EFFECT, _MIN_SHARE * top_effects[:, :1])] = -1
    customers = pa.array(batch["customer_id"], pa.string())
    for group_index, group in enumerate(feature_groups):
        rows, ranks = np.nonzero(top_groups == group_index)
        for name in group:
            is_selected = representatives[rows, group_index] == group.index(name)
            if is_selected.any():
                row_indices = rows[is_selected]
                reason_columns = {
                    "customer_id": customers.take(row_indices),
                    "rank": ranks[is_selected] + 1,
                }
                yield _build_reason_table(
                    reason_columns | {"effect": effects[row_indices, group_index]},
                    name,
                    batch,
                    row_indices,
                    baseline,
                )


def _compute_effects(
    model: Model, features: pd.DataFrame, feature_groups: list[list[str]], baseline: Baseline
) -> Array:
    """Effects in log-odds, with a row per customer and a column per feature group."""
    baseline_row, effects = select_features(baseline.values), []
    with limit_threads(blas=1, openmp=1):
        for start in range(0, len(features), BATCH_ROW_COUNT):
            rows, members = features.iloc[start : start + BATCH_ROW_COUNT], model.members.items()
            probabilities = {
                name: member.predict_with_baseline(rows, baseline_row, feature_groups)
                for name, member in members
            }
            log_odds = to_log_odds(model.combine(probabilities))
            effects.append((log_odds[0] - log_odds[1:]).T)
    return np.concatenate(effects)


def _select_representative_features(
    values: pd.DataFrame, effects: Array, baseline: Baseline, reason_order: pd.Series[int]
) -> Array:
    """Per row, the index of the feature that describes the group, or -1 if none is supported."""
    indices, has_effect = np.full(len(values), -1), effects >= _MIN_EFFECT
    columns = {name: values[name][has_effect] for name in values.columns}
    priorities = np.vstack(
        [
            np.where(
                baseline.evidence[name].supports(column, effects[has_effect]),
                _compute_priorities(column, baseline, reason_order[name]),
                -1,
            )
            for name, column in columns.items()
        ]
    )
    indices[has_effect] = np.where(priorities.max(axis=0) < 0, -1, priorities.argmax(axis=0))
    return indices


def _compute_priorities(values: pd.Series[Any], baseline: Baseline, reason_order: int) -> Array:
    """Prefers values whose percentile is over 0.1 from the baseline's, in the direction of risk."""
    name = str(values.name)
    if name not in baseline.directions:
        return np.zeros(len(values))
    sorted_sample = np.sort(baseline.sample[name].dropna().to_numpy())
    baseline_value = baseline.values[name][0]
    percentiles, baseline_percentile = (
        (sorted_sample.searchsorted(points) + sorted_sample.searchsorted(points, "right"))
        / (2 * len(sorted_sample))
        for points in (values, baseline_value)
    )
    reference = 0.5 if np.isnan(baseline_value) else baseline_percentile
    deviations = (percentiles - reference) * baseline.directions[name]
    priorities = np.where(deviations > 0.1, deviations + 3 - reason_order, np.abs(deviations) / 10)
    return np.where(values.isna(), 0, priorities)


def _build_reason_table(
    reason_columns: dict[str, object],
    name: str,
    batch: pd.DataFrame,
    row_indices: Any,
    baseline: Baseline,
) -> pa.Table:
    values = batch[name].iloc[row_indices]
    baseline_values = pd.Series(baseline.values[name][0], values.index, values.dtype)
    if name == _RECENCY_FEATURE and _USUAL_GAP_FEATURE in batch:
        customer_gaps = batch[_USUAL_GAP_FEATURE].iloc[row_indices].round()
        baseline_values = customer_gaps.where(customer_gaps < values, baseline_values)
    kind, other_kind = ("number", "text") if values.dtype == float else ("text", "number")
    columns = reason_columns | {
        "feature": pa.repeat(name, len(row_indices)),
        kind: values,
        f"usual_{kind}": baseline_values,
    }
    columns |= dict.fromkeys([other_kind, f"usual_{other_kind}"], pa.nulls(len(row_indices)))
    return pa.table(columns).select(COLUMNS.names).cast(COLUMNS)
