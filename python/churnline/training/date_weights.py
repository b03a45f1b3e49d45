"""Row weights that remove differences in base rate between prediction dates.

Without them, a fit attributes a trend in the base rate to features that grow with time, such as
tenure, and misranks live customers. base_rate restores the current base rate.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from churnline.training import encoders
from churnline.training.calibration import Array

Codes = NDArray[np.intp]

_MAX_CELLS = 2_000_000
# In log-odds. Rows are reweighted only if the shift of some date exceeds this.
_MIN_SHIFT = 0.15


def compute_date_weights(
    features: pd.DataFrame, labels: Array, weights: Array, dates: pd.Series
) -> Array:
    date_codes, distinct_dates = pd.factorize(dates)
    if len(distinct_dates) < 3:
        return weights
    base_rate = np.average(labels, weights=weights)
    marginal_shifts = _estimate_date_shifts(
        np.full(len(labels), logit(base_rate)), labels, weights, date_codes
    )
    if not marginal_shifts.any() or _has_date_level_feature(features, date_codes):
        return weights
    within_dates = _predict_log_odds_within_dates(features, labels, weights, date_codes)
    shifts = _estimate_date_shifts(within_dates, labels, weights, date_codes)
    return weights * np.exp(shifts[date_codes] * (base_rate - labels))


def _estimate_date_shifts(
    log_odds: Array, labels: Array, weights: Array, date_codes: Codes
) -> Array:
    """The centred intercept of each date, given `log_odds`. All 0 unless one is significant."""
    shifts = np.zeros(date_codes.max() + 1)
    for _ in range(8):
        probability = expit(log_odds + shifts[date_codes])
        # The 1 is a standard normal prior, which keeps the shift finite on a date with no churners.
        precision = np.bincount(date_codes, weights * probability * (1 - probability)) + 1
        shifts += (
            (np.bincount(date_codes, weights * (labels - probability)) - shifts) / precision
        ).clip(-1, 1)
    shifts -= np.average(shifts, weights=precision)
    is_significant = np.abs(shifts) > np.maximum(_MIN_SHIFT, 3 / np.sqrt(precision))
    return shifts.clip(-2, 2) if is_significant.any() else np.zeros_like(shifts)


def _has_date_level_feature(features: pd.DataFrame, date_codes: Codes) -> bool:
    """Whether a feature varies only between dates, and so can explain their base rates."""
    sample = slice(None, None, 1 + features.size // _MAX_CELLS)
    max_distinct_counts = features[sample].groupby(date_codes[sample]).nunique().max()
    return bool((features[sample].loc[:, max_distinct_counts == 1].nunique() > 1).any())


def _predict_log_odds_within_dates(
    features: pd.DataFrame, labels: Array, weights: Array, date_codes: Codes
) -> Array:
    """The features' log-odds, from a logistic regression with fixed effects for groups of dates."""
    is_sampled = np.random.default_rng(0).random(len(labels)) * features.size < _MAX_CELLS
    encoder = encoders.create_standard_encoder(features).fit(features[is_sampled])
    group_count = min(int(date_codes.max()) + 1, 40)
    group_indicators = np.eye(group_count)[
        date_codes[is_sampled] * group_count // (date_codes.max() + 1)
    ]
    # The factor of 10 makes the L2 penalty on the fixed effects negligible.
    matrix = np.column_stack([encoder.transform(features[is_sampled]), 10 * group_indicators])
    if np.ptp(labels[is_sampled]) == 0:
        return np.zeros(len(labels))
    regression = LogisticRegression(solver="newton-cholesky", tol=1e-3).fit(
        matrix, labels[is_sampled], weights[is_sampled]
    )
    slopes = regression.coef_[0, :-group_count]
    return np.asarray(encoder.transform(features) @ slopes + logit(labels.mean()))
