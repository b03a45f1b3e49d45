"""Calibration: a monotonic curve from score to churn probability.

No single amount of smoothing suits every model, so several curves are fitted to the same bins and
weighted by marginal likelihood (Bayesian model averaging). Functions are vectorized over samples:
`churners` and `non_churners` have a row per sample and a column per bin, in ascending score order.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit, ndtri, softmax

Array = NDArray[np.float64]

_KNOTS = np.linspace(-2.6, 2.6, 14)
_LOG_ODDS_GRID = np.linspace(-12, 8, 81)
_EXPECTED_JUMPS = 1.5


@dataclass(frozen=True)
class CurveBasis:
    """A logistic regression on `terms`, with a normal prior on each coefficient."""

    terms: Array
    prior_mean: Array
    prior_std: Array
    log_weight: float = 0


def fit_smooth_curves(
    scores: Array, churners: Array, non_churners: Array, class_weights: tuple[float, float] = (1, 1)
) -> Array:
    """Divides the counts by `class_weights`, so that a weighted row is one observation."""
    churner_weight, non_churner_weight = (weight or 1 for weight in class_weights)
    churners = churners / churner_weight
    row_counts = churners + non_churners / non_churner_weight
    fits = [
        _fit_basis(basis, churners, row_counts)
        for basis in _iter_bases(scores, row_counts.sum(axis=0))
    ]
    fits.append(_fit_step_functions(churners, row_counts))
    curves, log_evidence = map(np.array, zip(*fits, strict=True))
    average = np.einsum("fs,fsb->sb", softmax(log_evidence, axis=0), curves)
    return to_probabilities(
        logit(_make_monotonic(average, row_counts)) + np.log(churner_weight / non_churner_weight)
    )


def to_probabilities(log_odds: Array) -> Array:
    """Rounds `log_odds`, so that floating-point error in a matrix product cannot move a cutoff."""
    return np.asarray(expit(log_odds.clip(-20, 20).round(3)))


def fit_isotonic_curves(churners: Array, non_churners: Array) -> Array:
    row_counts = churners + non_churners
    return _make_monotonic(churners / row_counts.clip(min=1), row_counts)


def _iter_bases(scores: Array, row_counts: Array) -> Iterator[CurveBasis]:
    """Linear spline bases on each transform of `scores` in which the log-odds may be linear."""
    normal_scores = ndtri((row_counts.cumsum() - row_counts / 2 + 0.5) / (row_counts.sum() + 1))
    yield from _iter_spline_bases(normal_scores, hinge_stds=[0.03, 0.25, 0.75, 2.5])

    scaled = scores / (np.abs(scores).max() or 1)
    yield from _iter_spline_bases(_standardize(scaled, row_counts), hinge_stds=[0.02])

    are_probabilities = scores[0] >= 0 and scores[-1] <= 1
    unit_scores = scores if are_probabilities else (scaled - scaled[0]) / (np.ptp(scaled) or 1)
    log_odds = logit(
        unit_scores.clip(1e-6, 1 - 1e-6) if are_probabilities else 0.001 + 0.998 * unit_scores
    )
    yield from _iter_spline_bases(_standardize(log_odds, row_counts), hinge_stds=[0.02, 0.25])

    if are_probabilities:
        # A tight prior around the identity, for scores that are already calibrated.
        terms = np.column_stack([np.ones_like(scores), log_odds])
        yield CurveBasis(terms, np.array([0.0, 1.0]), np.array([0.2, 0.1]))


def _iter_spline_bases(predictor: Array, hinge_stds: list[float]) -> Iterator[CurveBasis]:
    hinges = np.maximum((predictor[:, None] - _KNOTS) * np.sign(_KNOTS), 0)
    terms = np.column_stack([np.ones_like(predictor), predictor, hinges])
    prior_mean = np.array([-2, 1.2, *np.zeros_like(_KNOTS)])
    for hinge_std in hinge_stds:
        prior_std = np.array([3, 1.3, *np.full_like(_KNOTS, hinge_std)])
        yield CurveBasis(terms, prior_mean, prior_std, log_weight=1 - np.log(len(hinge_stds)))


def fit_coefficients(basis: CurveBasis, churners: Array, row_counts: Array) -> tuple[Array, Array]:
    """The MAP coefficients, by damped Newton's method, and their posterior precision matrix."""
    terms, precision = basis.terms, basis.prior_std**-2
    term_count = len(precision)
    products = np.einsum("bi,bj->bij", terms, terms).reshape(len(terms), -1)
    coefficients = np.zeros((len(row_counts), term_count))
    coefficients[:, 0] = logit((churners.sum(axis=1) + 0.5) / (row_counts.sum(axis=1) + 1))
    for _ in range(60):
        probability = expit(coefficients @ terms.T)
        gradient = (churners - row_counts * probability) @ terms - precision * (
            coefficients - basis.prior_mean
        )
        hessian = ((row_counts * probability * (1 - probability)) @ products).reshape(
            -1, term_count, term_count
        )
        hessian += np.diag(precision)
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        # The root mean square change in log-odds, weighted by row count.
        step_size = np.sqrt(
            ((step @ terms.T) ** 2 * row_counts).sum(axis=1) / row_counts.sum(axis=1).clip(min=1)
        )
        coefficients += step / np.maximum(1, step_size / 1.5)[:, None]
        if (step * gradient).sum(axis=1).max() < 1e-3:
            break
    return coefficients, hessian


def _fit_basis(basis: CurveBasis, churners: Array, row_counts: Array) -> tuple[Array, Array]:
    """The MAP curve, and its log marginal likelihood by Laplace approximation."""
    coefficients, hessian = fit_coefficients(basis, churners, row_counts)
    log_odds, precision = coefficients @ basis.terms.T, basis.prior_std**-2
    log_evidence = (
        (churners * log_odds - row_counts * np.logaddexp(0, log_odds)).sum(axis=1)
        - (precision * (coefficients - basis.prior_mean) ** 2).sum(axis=1) / 2
        + (np.log(precision).sum() - np.linalg.slogdet(hessian)[1]) / 2
    )
    return expit(log_odds), log_evidence + basis.log_weight


def _fit_step_functions(churners: Array, row_counts: Array) -> tuple[Array, Array]:
    """Fits samples in batches, since allocating for all at once costs more than the arithmetic."""
    bin_shares = row_counts.sum(axis=0) / row_counts.sum()
    batches = np.array_split(np.arange(len(row_counts)), 1 + row_counts.size // 40_000)
    fits = [
        _fit_step_function_batch(churners[batch], row_counts[batch], bin_shares)
        for batch in batches
    ]
    curves, log_evidence = map(np.concatenate, zip(*fits, strict=True))
    return curves, log_evidence


def _fit_step_function_batch(
    churners: Array, row_counts: Array, bin_shares: Array
) -> tuple[Array, Array]:
    """The posterior mean over non-decreasing step functions, which suit rule-based scores.

    Runs the forward-backward algorithm on a hidden Markov model with states `_LOG_ODDS_GRID`.
    """
    probability = expit(_LOG_ODDS_GRID)
    likelihood = np.stack([churners.T, row_counts.T], axis=2) @ np.array(
        [_LOG_ODDS_GRID, np.log1p(-probability)]
    )
    max_log_likelihood = likelihood.max(axis=2, keepdims=True)
    likelihood -= max_log_likelihood
    np.exp(likelihood.clip(min=-200, out=likelihood), out=likelihood)
    log_evidence = max_log_likelihood.sum(axis=(0, 2))

    grid_step = _LOG_ODDS_GRID[1] - _LOG_ODDS_GRID[0]
    jump_sizes = np.maximum(_LOG_ODDS_GRID - _LOG_ODDS_GRID[:, None], 0) / 1.2
    jump_matrix = jump_sizes * np.exp(-jump_sizes) / 1.2 * grid_step
    jump_rates = _EXPECTED_JUMPS * np.append((bin_shares[1:] + bin_shares[:-1]) / 2, 0)
    jump_probabilities = -np.expm1(-jump_rates)
    identity = np.eye(len(jump_matrix))

    posteriors = np.empty_like(likelihood)
    forward = softmax(-(((_LOG_ODDS_GRID + 3) / 2.5) ** 2) / 2)
    for index, q in enumerate(jump_probabilities):
        posterior = forward * likelihood[index]
        total = posterior.sum(axis=1, keepdims=True)
        log_evidence += np.log(total[:, 0])
        posteriors[index] = posterior / total
        forward = np.maximum(posteriors[index] @ ((1 - q) * identity + q * jump_matrix), 1e-100)

    backward = np.ones_like(posteriors[0])
    for index, q in reversed(list(enumerate(jump_probabilities[:-1]))):
        backward = (backward * likelihood[index + 1]) @ ((1 - q) * identity + q * jump_matrix.T)
        backward = np.maximum(backward / backward.sum(axis=1, keepdims=True), 1e-100)
        posteriors[index] *= backward
    return (posteriors @ probability / posteriors.sum(axis=2)).T, log_evidence


def _make_monotonic(curves: Array, row_counts: Array) -> Array:
    pairs = zip(curves, row_counts.clip(min=1e-9), strict=True)
    return np.array([isotonic_regression(curve, weights=weights).x for curve, weights in pairs])


def _standardize(values: Array, row_counts: Array) -> Array:
    centred = values - np.average(values, weights=row_counts)
    return np.asarray(centred / (np.sqrt(np.average(centred**2, weights=row_counts)) or 1))
