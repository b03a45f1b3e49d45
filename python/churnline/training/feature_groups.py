"""Groups related features, so that each group gives one reason."""

from typing import Any

import numpy as np
import pandas as pd

_MAX_FEATURES = 120
_MAX_GROUPS = 25
_MIN_CORRELATION = 0.85


def group_features(features: pd.DataFrame, scores: Any, known_groups: Any) -> list[list[str]]:
    """`known_groups` maps built-in features to groups. Others are grouped by rank correlation."""
    explained_variances = features.apply(_compute_explained_variance, scores=scores).sort_values(
        ascending=False, kind="stable"
    )
    names = [
        name
        for name in explained_variances.index[:_MAX_FEATURES]
        if features[name].nunique(False) > 1
    ]
    ungrouped = [name for name in names if pd.isna(known_groups.get(name))]
    correlations = features[ungrouped].apply(_to_ranks, scores=scores).corr().abs()
    groups: dict[str, list[str]] = {}
    for name in names:
        if name in ungrouped:
            matching_groups = (
                first
                for first in groups
                if first in ungrouped and correlations[first][name] > _MIN_CORRELATION
            )
            groups.setdefault(next(matching_groups, name), []).append(name)
        else:
            # Features of two topics can be equal, as tenure is to the age of a single period.
            equal_groups = (
                key
                for key, members in groups.items()
                if any(features[name].equals(features[member]) for member in members)
            )
            groups.setdefault(next(equal_groups, f"churnline_{known_groups[name]}"), []).append(
                name
            )
    return list(groups.values())[:_MAX_GROUPS]


def _compute_explained_variance(values: Any, scores: Any) -> float:
    """The between-group variance of `scores` over bins of `values`, less its expected noise."""
    is_continuous = values.dtype != object and values.nunique() > 10
    bins = np.ceil(10 * values.rank(pct=True)) if is_continuous else values
    groups = scores.groupby(bins, dropna=False)
    return float(groups.transform("mean").var() - scores.var() * groups.ngroups / len(scores))


def _to_ranks(values: Any, scores: Any) -> Any:
    """Ranks text by the mean score of each category."""
    return (scores.groupby(values).transform("mean") if values.dtype == object else values).rank()
