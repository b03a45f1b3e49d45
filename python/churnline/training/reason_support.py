"""Rejects reasons that the data contradicts, or whose value is practically the typical one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnline.training.calibration import Array

_BIN_COUNT = 10
# Minimum difference from the typical value: absolute for a share, else in standard deviations.
_MIN_SHARE_DIFFERENCE, _MIN_STD_DIFFERENCE = 0.05, 0.1
# A column with a lower out-of-fold AUC needs an effect of at least this, in log-odds.
_MIN_SOLO_AUC, _MIN_UNSUPPORTED_EFFECT = 0.53, 0.7


@dataclass(frozen=True)
class FeatureEvidence:
    """One feature in a sample of live customers, with their scores."""

    sample: pd.Series[Any]
    scores: pd.Series[float]
    typical_value: Any
    is_share: bool
    # NaN for a built-in feature.
    solo_auc: float

    def supports(self, values: pd.Series[Any], effects: Array) -> NDArray[np.bool_]:
        is_noise = (self.solo_auc < _MIN_SOLO_AUC) & (effects < _MIN_UNSUPPORTED_EFFECT)
        return np.asarray(~is_noise & ~self._is_typical(values) & ~self._is_low_risk(values))

    def _is_typical(self, values: pd.Series[Any]) -> NDArray[np.bool_]:
        if pd.isna(self.typical_value):
            return np.asarray(values.isna())
        if values.dtype != float:
            return np.asarray(values == self.typical_value)
        # Ranks measure the spread of a skewed column better than its standard deviation does.
        lower, upper = self.sample.quantile([0.16, 0.84])
        tolerance = (
            _MIN_SHARE_DIFFERENCE if self.is_share else _MIN_STD_DIFFERENCE * (upper - lower) / 2
        )
        return np.asarray((values - self.typical_value).abs() <= tolerance)

    def _is_low_risk(self, values: pd.Series[Any]) -> NDArray[np.bool_]:
        """Whether similar values score no higher than the mean, nor clearly than typical ones.

        A model can use such a value as a suppressor variable, which is no reason to act on.
        """
        bins = self.scores.groupby(self._assign_bins(self.sample)).agg(["mean", "sem"])
        typical_values = pd.Series([self.typical_value], dtype=values.dtype)
        typical = bins.reindex(self._assign_bins(typical_values)).iloc[0]
        thresholds = typical["mean"] + 2 * np.hypot(bins["sem"], typical["sem"])
        is_low_risk = bins["mean"] <= np.fmin(thresholds, self.scores.mean())
        return np.asarray(is_low_risk.reindex(self._assign_bins(values), fill_value=False), bool)

    def _assign_bins(self, values: pd.Series[Any]) -> Any:
        """Deciles of the sample, where each edge is also a bin, as a frequent value should be."""
        if values.dtype != float:
            return values.fillna("").to_numpy()
        quantiles = self.sample.quantile(np.arange(1, _BIN_COUNT) / _BIN_COUNT).to_numpy()
        edges = np.unique(quantiles)
        frequent = edges[[np.mean(self.sample == edge) > 0.02 for edge in edges]]
        bins = 2 * edges.searchsorted(values) + np.isin(values, frequent)
        return np.where(values.isna(), -1, bins)
