"""Moves a calibration curve to the base rate that is forecast for the coming label window."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from churnline.training.calibration import Array, CurveBasis, fit_coefficients
from churnline.training.local_level import Measurements, forecast_level

_MIN_PERIOD_CHURNERS = 30
_MAX_PERIODS = 60
# An open label window with fewer expected churners so far has no useful normal approximation.
_MIN_OPEN_CHURNERS = 10
# A shift need not be the same at every risk. This is that error, as a fraction of the shift.
_SHIFT_SHAPE_ERROR = 0.15


class AdjustedCurve(NamedTuple):
    log_odds: Array
    error: float
    seasonal_shifts: Array


def adjust_base_rate(
    baseline: Array, counts: pd.DataFrame, open_counts: pd.DataFrame, today: int | None, window: int
) -> AdjustedCurve:
    """Applies the forecast changes in the intercept and the slope to the log-odds `baseline`."""
    if not counts["churners"].any():
        return AdjustedCurve(baseline, 0, np.zeros(0))
    counts = counts.assign(rows=counts["churners"] + counts["non_churners"])
    centre, intercepts, slopes = _measure_closed_windows(baseline, counts, window)
    intercepts = _add_open_windows(intercepts, baseline, counts, open_counts, window)
    intercept, slope = (
        forecast_level(measurements, max(today or 0, slopes.days[-1]), window)
        for measurements in (intercepts, slopes)
    )
    if intercept.value and not slope.value and counts["left_in_blackout"].any():
        # Proportional hazards: subscriptions end at a daily rate, which changes by one factor.
        hazard_ratio = np.logaddexp(0, centre + intercept.value) / np.logaddexp(0, centre)
        log_odds = np.log(np.expm1(hazard_ratio * np.logaddexp(0, baseline)))
    else:
        # The floor of -0.98 keeps the curve increasing.
        log_odds = baseline + intercept.value + max(slope.value, -0.98) * (baseline - centre)
    error = np.hypot(intercept.error, _SHIFT_SHAPE_ERROR * intercept.value)
    return AdjustedCurve(log_odds, error, intercept.seasonal_shifts)


def pivot_by_step(
    counts: pd.DataFrame, value_column: str, index_column: str, step_count: int
) -> Array:
    table = counts.pivot_table(value_column, index_column, "step", "sum", fill_value=0)
    return table.reindex(columns=range(step_count), fill_value=0).to_numpy(float)


def _measure_closed_windows(
    baseline: Array, counts: pd.DataFrame, window: int
) -> tuple[float, Measurements, Measurements]:
    """Recalibrates each period. Returns the centre, and the shifts in intercept and slope."""
    periods = _assign_periods(
        counts.assign(expected=counts["rows"] * expit(baseline[counts["step"]]))
    )
    counts = counts.assign(period=periods)[periods > -_MAX_PERIODS]
    totals = counts.assign(days=counts["day"] * counts["rows"]).groupby("period").sum(True)
    days = (totals["days"] / totals["rows"]).to_numpy()
    # Scales the variance, so that a weighted row counts as one observation.
    mean_weights = ((totals["churners"] + 1) / (totals["churner_rows"] + 1)).to_numpy()
    churners, rows = (
        pivot_by_step(counts, name, "period", len(baseline)) for name in ("churners", "rows")
    )

    centre = np.average(baseline, weights=rows.sum(axis=0) * expit(baseline) * expit(-baseline))
    terms = np.column_stack([np.ones_like(baseline), baseline - centre])
    prior_mean = np.array([centre, 1])
    basis = CurveBasis(terms, prior_mean, prior_std=np.array([3.0, 2.0]))
    coefficients, hessian = fit_coefficients(basis, churners, rows)
    errors = np.sqrt(np.linalg.inv(hessian).diagonal(axis1=1, axis2=2) * mean_weights[:, None])
    intercepts, slopes = (
        Measurements(days, np.full(len(days), float(window)), shifts, error)
        for shifts, error in zip((coefficients - prior_mean).T, errors.T, strict=True)
    )
    return centre, intercepts, slopes


def _assign_periods(counts: pd.DataFrame) -> Any:
    """Pools days, latest first, into periods with enough expected churners. The latest is 0."""
    periods, period, churners, period_end = {}, 0, 0.0, counts["day"].max()
    by_day: Any = counts.groupby("day")["expected"].sum()
    for day, expected in by_day[::-1].items():
        if churners >= _MIN_PERIOD_CHURNERS and period_end - day >= 14 and expected > 0:
            period, churners, period_end = period - 1, 0, day
        periods[day] = period
        churners += expected
    return counts["day"].map(periods)


def _add_open_windows(
    closed: Measurements,
    baseline: Array,
    counts: pd.DataFrame,
    open_counts: pd.DataFrame,
    window: int,
) -> Measurements:
    """Adds an intercept for each open window, from its churn so far, projected to the window."""
    # An open cohort includes the customers who will get no label.
    probabilities = expit(baseline[counts["step"]])
    labelled_share = (counts["rows"] @ probabilities) / (
        (counts["rows"] + counts["left_in_blackout"]) @ probabilities
    )
    rows = [
        *zip(
            closed.days, closed.lengths, closed.values, closed.errors, 0 * closed.days, strict=True
        )
    ]
    for day, cohort in open_counts.groupby("day"):
        timing = cohort.iloc[0]
        exposures = labelled_share * timing["elapsed_share"] * cohort["weight"].to_numpy(float)
        log_odds, churners = baseline[cohort["step"]], cohort["churners"].sum()
        if exposures @ expit(log_odds) < _MIN_OPEN_CHURNERS or churners >= 0.8 * exposures.sum():
            continue
        # The half is a continuity correction, which keeps the shift finite with no churners.
        shift = _solve_intercept(log_odds, exposures, churners + 0.5)
        # The change in the intercept for each unit of the log of the churn count.
        scale = (churners + 0.5) / (
            exposures @ (expit(log_odds + shift) * expit(-log_odds - shift))
        )
        count_error = np.sqrt(cohort["churner_variance"].sum() + 0.5) / (churners + 0.5)
        length = window - timing["remaining_days"]
        rows.append((day, length, shift, scale * count_error, scale * timing["timing_error"]))
    return Measurements(*np.array(rows, float).T)


def _solve_intercept(log_odds: Array, exposures: Array, churners: float) -> float:
    return float(brentq(lambda shift: exposures @ expit(log_odds + shift) - churners, -50, 50))
