"""Forecasts a quantity that was measured on past dates, for the coming label window.

Each candidate is a Gaussian process: a constant, plus optional drift (Matérn kernels), yearly
seasonality, and one step or spike. Candidates are weighted by marginal likelihood, which is the
product of the predictive densities of each measurement given only the earlier ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import softmax

from churnline.training.calibration import Array

# Prior standard deviations, in log-odds.
_CONSTANT_STD = 1.0
_DRIFT_STDS = (0.1, 0.25, 0.5)
_SEASON_STDS = (0.25, 0.6)
# Each maps to its prior probability.
_CHANGE_STDS = {0.7: 0.85, 2.0: 0.15}
# Length scales in days, of rough drift and of smooth drift, which keeps its direction for a while.
_ROUGH_DRIFT_DAYS, _SMOOTH_DRIFT_DAYS = (180, 720), (45, 120)
_YEAR_DAYS, _HARMONIC_COUNT, _SPIKE_DAYS = 365.25, 6, 45
_WEEK_COUNT = 52


@dataclass(frozen=True)
class Measurements:
    """Each value is a mean over `lengths` days from `days`."""

    days: Array
    lengths: Array
    values: Array
    # Sampling errors, which are correlated where windows overlap.
    errors: Array
    independent_errors: Array | float = 0

    def compute_covariance(self) -> Array:
        ends = self.days + self.lengths
        shared_days = np.minimum.outer(ends, ends) - np.maximum.outer(self.days, self.days)
        correlation = shared_days.clip(min=0) / np.sqrt(np.outer(self.lengths, self.lengths))
        variances = 0.1 * self.errors**2 + self.independent_errors**2
        return np.asarray(
            0.9 * np.outer(self.errors, self.errors) * correlation + np.diag(variances)
        )


@dataclass(frozen=True)
class LevelForecast:
    value: float
    error: float
    # What to add to `value` for a window that starts in each week of the year.
    seasonal_shifts: Array


def forecast_level(measurements: Measurements, today: float, window: int) -> LevelForecast:
    """The `value` is exactly 0 unless the posterior probability of a change exceeds 0.5."""
    days, lengths = np.append(measurements.days, today), np.append(measurements.lengths, window)
    change_priors, changes = _build_changes(days, lengths)
    harmonics, noise = _build_harmonics(days, lengths), measurements.compute_covariance()
    log_weights, means, variances, seasonal_coefficients = [], [], [], []
    for (drift_prior, drift), (season_prior, season_std) in product(
        _iter_drift_kernels(days + lengths / 2), _iter_season_stds(measurements)
    ):
        covariance = _CONSTANT_STD**2 + drift + season_std**2 * harmonics @ harmonics.T
        posterior = _condition(covariance, changes, noise, measurements.values)
        log_weights.append(
            np.log(drift_prior * season_prior * change_priors) + posterior.log_likelihoods
        )
        means.append(posterior.means)
        variances.append(posterior.variances)
        seasonal_coefficients.append(season_std**2 * harmonics[:-1].T @ posterior.dual_coefficients)

    weights = softmax(np.concatenate(log_weights))
    has_changed = weights[0] < 0.5
    value = weights @ np.concatenate(means) if has_changed else 0
    squared_errors = np.concatenate(variances) + (np.concatenate(means) - value) ** 2
    week_days = (np.arange(_WEEK_COUNT) + 0.5) * _YEAR_DAYS / _WEEK_COUNT
    seasons = _build_harmonics(week_days, np.full(_WEEK_COUNT, window)) @ (
        np.hstack(seasonal_coefficients) @ weights
    )
    this_week = int(today % _YEAR_DAYS / _YEAR_DAYS * _WEEK_COUNT)
    return LevelForecast(
        value, np.sqrt(weights @ squared_errors), has_changed * (seasons - seasons[this_week])
    )


@dataclass(frozen=True)
class _Posterior:
    """The last axis of each array is the candidate change."""

    log_likelihoods: Array
    means: Array
    variances: Array
    dual_coefficients: Array


def _condition(covariance: Array, changes: Array, noise: Array, values: Array) -> _Posterior:
    """Predicts the last row from the others. Each column of `changes` is a rank-one update."""
    past_covariance, cross_covariance = covariance[:-1, :-1] + noise, covariance[:-1, -1]
    precision = np.linalg.inv(past_covariance)
    solved_values, solved_changes = precision @ values, precision @ changes[:-1]
    change_precisions = 1 + np.sum(changes[:-1] * solved_changes, axis=0)
    amplitudes = values @ solved_changes / change_precisions
    residual_changes = changes[-1] - cross_covariance @ solved_changes
    deviance = values @ solved_values + np.linalg.slogdet(past_covariance)[1]
    variance = covariance[-1, -1] - cross_covariance @ precision @ cross_covariance
    return _Posterior(
        (amplitudes**2 * change_precisions - np.log(change_precisions) - deviance) / 2,
        cross_covariance @ solved_values + residual_changes * amplitudes,
        variance + residual_changes**2 / change_precisions,
        solved_values[:, None] - solved_changes * amplitudes,
    )


def _iter_drift_kernels(days: Array) -> Iterator[tuple[float, Array]]:
    """The prior probability and covariance matrix of each drift. The first is no drift."""
    distances = np.abs(days[:, None] - days)
    kernels = [np.exp(-distances / scale) for scale in _ROUGH_DRIFT_DAYS]
    kernels += [
        (1 + distances / scale) * np.exp(-distances / scale) for scale in _SMOOTH_DRIFT_DAYS
    ]
    yield 0.78, np.zeros_like(distances)
    for std, kernel in product(_DRIFT_STDS, kernels):
        yield 0.22 / len(_DRIFT_STDS) / len(kernels), std**2 * kernel


def _iter_season_stds(measurements: Measurements) -> Iterator[tuple[float, float]]:
    """The first is no seasonality. The others need measurements that span almost two years."""
    yield 0.7, 0
    if np.max(measurements.days + measurements.lengths) - measurements.days[0] >= 1.75 * _YEAR_DAYS:
        yield from ((0.3 / len(_SEASON_STDS), std) for std in _SEASON_STDS)


def _build_harmonics(days: Array, lengths: Array) -> Array:
    """A Fourier basis with decaying variances that sum to 1, averaged over each window."""
    orders = np.arange(1, _HARMONIC_COUNT + 1)
    amplitudes = np.sqrt(orders**-1.5 / np.sum(orders**-1.5))
    amplitudes = amplitudes * np.sinc(np.outer(lengths, orders) / _YEAR_DAYS)
    phases = 2 * np.pi * np.outer(days + lengths / 2, orders) / _YEAR_DAYS
    return np.hstack([amplitudes * np.cos(phases), amplitudes * np.sin(phases)])


def _build_changes(days: Array, lengths: Array) -> tuple[Array, Array]:
    """Prior probabilities, and each change's effect on each window. The first is no change."""

    def compute_shares_after(change_days: Array) -> Array:
        return np.asarray((((days + lengths)[:, None] - change_days) / lengths[:, None]).clip(0, 1))

    # The midpoint of the latest measurement, after which a change is barely observed.
    last_day = np.max(days[:-1] + lengths[:-1] / 2)
    steps = compute_shares_after(np.linspace(days[0], last_day, 60))
    # Supplied labels may have a shorter window than label_days, and then a step has no ramp.
    shapes = [(0.2, steps), (0.04, steps.round())]
    # Only spikes that have ended, since a later one looks like a step.
    spike_days = np.arange(days[0], last_day - 1.5 * _SPIKE_DAYS, _SPIKE_DAYS / 3)[-150:]
    if len(spike_days) > 3:
        spikes = compute_shares_after(spike_days) - compute_shares_after(spike_days + _SPIKE_DAYS)
        shapes.append((0.06, spikes / spikes.max()))
    priors, changes = [np.array([0.7])], [np.zeros((len(days), 1))]
    for (prior, shape), (std, std_prior) in product(shapes, _CHANGE_STDS.items()):
        priors.append(np.full(shape.shape[1], prior * std_prior / shape.shape[1]))
        changes.append(std * shape)
    return np.concatenate(priors), np.hstack(changes)
