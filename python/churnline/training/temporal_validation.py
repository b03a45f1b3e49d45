"""Out-of-time validation: training options are evaluated on the latest prediction dates."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from churnline.training.calibration import Array
from churnline.training.config import TrainingConfig
from churnline.training.date_weights import compute_date_weights
from churnline.training.fitting import fit_member
from churnline.training.model import to_log_odds
from churnline.training.training_set import Mask, TrainingSet

_MIN_MINORITY_ROWS = 100
_MAX_SAMPLE_ROWS = 30_000
_MAX_SAMPLE_CELLS = 2_000_000
# Minimum reduction in log loss, as a fraction of the reduction over an intercept-only model.
_MIN_GAIN = 0.04


class TemporalSplit(NamedTuple):
    """Every label window of `earlier` closes by the first prediction date of `later`."""

    earlier: TrainingSet
    later: TrainingSet


def split_by_date(training: TrainingSet) -> TemporalSplit | None:
    """Returns None if rows are undated, or if either side would have too few rows."""
    days = _get_epoch_days(training)
    if np.isnan(days).any():
        return None
    split_day, is_sampled = _get_split_day(days, share=1 / 4), _sample_customers(training)
    earlier = training[is_sampled & (_get_epoch_days(training, "churnline_closes_on") <= split_day)]
    later = training[is_sampled & (days >= split_day)]
    if min(earlier.minority_count, later.minority_count) < _MIN_MINORITY_ROWS or len(earlier) < len(
        later
    ):
        return None
    return TemporalSplit(earlier, later)


def equalize_base_rates(training: TrainingSet) -> TrainingSet:
    """Reweights dates to equal base rates, only if that lowers the loss on held-out later dates.

    Otherwise the features may explain the differences in base rate.
    """
    sample = training[_sample_customers(training)]
    days = _get_epoch_days(sample)
    if np.isnan(days).any() or len(np.unique(days)) < 4:
        return training
    # No purge: it would remove the latest change in base rate from both candidates.
    is_later = days >= _get_split_day(days, share=1 / 7)
    earlier, later = sample[~is_later].scale_weights(1), sample[is_later]
    if not earlier.minority_count or not later.minority_count:
        return training
    reweighted = _apply_date_weights(earlier)
    if np.allclose(reweighted.weights, earlier.weights):
        return training
    candidate, baseline = (_predict(rows, later, "additive") for rows in (reweighted, earlier))
    # Reweighting can add a false trend to the scores, as when tenure is truncated. They then
    # forecast later dates worse than the past base rate does.
    constant = np.full(len(later), logit(np.average(earlier.labels, weights=earlier.weights)))
    is_worse_than_constant = _compute_log_loss(candidate, later) > _compute_log_loss(
        constant, later
    )
    is_improved = _has_lower_loss(candidate, baseline, later) and not is_worse_than_constant
    return _apply_date_weights(training) if is_improved else training


def weigh_recent_dates(training: TrainingSet) -> TrainingSet:
    """Applies recency weights only if they lower the loss on later dates, as they discard data."""
    split = split_by_date(training)
    if not split or not np.ptp(_get_epoch_days(split.earlier)):
        return training
    # A misspecified linear model gains from recency weights without drift, so boosting must too.
    reweighted = _apply_recency_weights(split.earlier)
    is_improved = all(
        _has_lower_loss(
            _predict(reweighted, split.later, algorithm), _predict(*split, algorithm), split.later
        )
        for algorithm in ("additive", "boosting")
    )
    return _apply_recency_weights(training) if is_improved else training


def _predict(training: TrainingSet, held_out: TrainingSet, algorithm: str) -> Array:
    config = TrainingConfig(algorithm, {algorithm: {}}, None, "none", seed=0)
    fit = fit_member(algorithm, config, training, held_out)
    return to_log_odds(fit.predict_proba(held_out.features)[:, 1])


def _has_lower_loss(candidate: Array, baseline: Array, rows: TrainingSet) -> bool:
    """Compares log-odds after refitting each date's intercept, as calibration does."""
    candidate_loss, baseline_loss, null_loss = (
        _compute_log_loss(_refit_intercepts(log_odds, rows), rows)
        for log_odds in (candidate, baseline, np.zeros(len(rows)))
    )
    return baseline_loss - candidate_loss > _MIN_GAIN * abs(null_loss - candidate_loss)


def _apply_date_weights(rows: TrainingSet) -> TrainingSet:
    labels, dates = rows.labels.astype(float), rows.metadata["prediction_date"]
    return rows.scale_weights(
        compute_date_weights(rows.features, labels, rows.weights, dates) / rows.weights
    )


def _get_epoch_days(rows: TrainingSet, column: str = "prediction_date") -> Array:
    """NaN for rows with no date."""
    dates = pd.to_datetime(rows.metadata[column])
    return np.asarray((dates - pd.Timestamp(0)) / pd.Timedelta(days=1), float)


def _get_split_day(days: Array, share: float) -> float:
    distinct = np.unique(days)
    return float(distinct[-max(int(len(distinct) * share), 1)])


def _sample_customers(rows: TrainingSet) -> Mask:
    """Selects whole customers, up to about `_MAX_SAMPLE_ROWS` rows or `_MAX_SAMPLE_CELLS` cells."""
    max_rows = min(_MAX_SAMPLE_ROWS, _MAX_SAMPLE_CELLS // rows.features.shape[1])
    return np.asarray(rows.customer_hashes % 1000 < 1000 * max_rows / len(rows))


def _apply_recency_weights(rows: TrainingSet) -> TrainingSet:
    """Exponential decay: the first date has 1/16 of the weight of the last."""
    days = _get_epoch_days(rows)
    return rows.scale_weights(16 ** ((days - days.max()) / np.ptp(days)))


def _refit_intercepts(log_odds: Array, rows: TrainingSet) -> Array:
    _, dates = np.unique(_get_epoch_days(rows), return_inverse=True)
    for _ in range(8):
        probability = expit(log_odds)
        gradient = np.bincount(dates, rows.weights * (rows.labels - probability))
        hessian = np.bincount(dates, rows.weights * probability * (1 - probability))
        log_odds = log_odds + np.clip(gradient / hessian, -1, 1)[dates]
    return log_odds


def _compute_log_loss(log_odds: Array, rows: TrainingSet) -> float:
    return float(rows.weights @ (np.logaddexp(0, log_odds) - rows.labels * log_odds))
