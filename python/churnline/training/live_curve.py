"""Adjusts the validation calibration curve for live rows: base rate, score scale and reach."""

import json
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation
from scipy.special import expit, logit, ndtr

from churnline.training.base_rate import adjust_base_rate, pivot_by_step
from churnline.training.calibration import Array, CurveBasis, fit_coefficients, to_probabilities

_MIN_KNOT_ROWS = 25


def fit_live_curve(
    calibration: DuckDBPyRelation,
    outcomes: DuckDBPyRelation,
    open_outcomes: DuckDBPyRelation,
    pairs: DuckDBPyRelation,
    summary: DuckDBPyRelation,
    settings: DuckDBPyRelation,
) -> pd.DataFrame:
    steps = calibration.order("cutoff").df()
    counts, open_counts = (
        frame.assign(step=steps["applies_from"].searchsorted(frame["applies_from"]))
        for frame in (outcomes.df(), open_outcomes.df())
    )
    [(today,)] = summary.select("live_date - date '1970-01-01'").fetchall()
    [(window,)] = settings.select("label_days").fetchall()

    baseline = logit(steps["probability"].to_numpy())
    log_odds, error, seasonal_shifts = adjust_base_rate(
        baseline, counts, open_counts, today, window
    )
    curve = pd.DataFrame(
        {
            "cutoff": _map_cutoffs_to_live_scale(steps, pairs.df()),
            "validation_cutoff": steps["cutoff"],
            "validation_rows": steps["validation_rows"],
            "validation_probability": steps["probability"],
            "probability": np.where(
                log_odds == baseline, steps["probability"], to_probabilities(log_odds)
            ),
            "error": np.hypot(error, steps["error"]).round(4),
        }
    )
    for state in ("running", "due", "overdue"):
        curve[f"{state}_reach"] = _estimate_reach(state, baseline, log_odds, counts).round(4)
    curve["seasonal_shifts"] = json.dumps(seasonal_shifts.round(4).tolist())
    curve["validation_rows"] = curve.groupby("cutoff")["validation_rows"].transform("sum")
    return curve.drop_duplicates("cutoff", keep="last")


def _estimate_reach(
    state: str, baseline: Array, current_log_odds: Array, counts: pd.DataFrame
) -> Array:
    """The probability that a customer in renewal `state` survives until the label window opens."""
    counts = counts.assign(rows=counts["churners"] + counts["non_churners"])
    is_labelled = counts.groupby("day")["rows"].transform("sum") > 0
    counts = counts[is_labelled & (counts["renewal_state"] == state)]
    counts = counts.assign(rows=counts["rows"] + counts["left_in_blackout"])
    if counts.empty:
        return np.full_like(baseline, state == "running")
    if not counts["left_in_blackout"].any():
        return np.ones_like(baseline)
    gap_churners, rows = (
        pivot_by_step(counts, name, "renewal_state", len(baseline))
        for name in ("left_in_blackout", "rows")
    )
    centre = np.average(baseline, weights=rows[0])
    terms = np.column_stack([np.ones_like(baseline), baseline - centre])
    basis = CurveBasis(
        terms, np.array([0.0, 0.0 if state == "overdue" else 1.0]), np.array([5, 0.5])
    )
    [(intercept, slope)], _ = fit_coefficients(basis, gap_churners, rows)
    return np.asarray(expit(-intercept - slope * (current_log_odds - centre)))


def _map_cutoffs_to_live_scale(steps: pd.DataFrame, pairs: pd.DataFrame) -> Array:
    """Quantile-maps cutoffs from out-of-fold scores to the scores of the refitted live model."""
    cutoffs: Array = steps["cutoff"].to_numpy()
    if pairs.empty:
        return cutoffs
    # A score between two steps' validation scores is assigned to the nearer step.
    cutoffs = np.asarray(cutoffs + np.append(cutoffs[0], steps["highest_score"][:-1])) / 2
    # In-sample scores of an overfitted model do not show the distribution of its live scores.
    ranks = pairs[["by_fold", "by_refit"]].rank()
    if pairs["is_in_sample"].any() and ranks.corr().to_numpy()[0, 1] < 0.97:
        return cutoffs
    quantiles = ndtr(np.linspace(-2.5, 2.5, 15))
    edges = (
        np.unique((quantiles * len(pairs) / _MIN_KNOT_ROWS).round()).astype(int) * _MIN_KNOT_ROWS
    )
    edges = edges[(edges > 0) & (edges <= len(pairs) - _MIN_KNOT_ROWS)]
    fold_log_odds, refit_log_odds = (
        np.array(
            [
                bin_values.mean()
                for bin_values in np.split(np.sort(_to_clipped_log_odds(pairs[name])), edges)
            ]
        )
        for name in ("by_fold", "by_refit")
    )
    mapped_log_odds = _to_clipped_log_odds(cutoffs) + np.interp(
        _to_clipped_log_odds(cutoffs), fold_log_odds, refit_log_odds - fold_log_odds
    )
    return np.asarray(np.maximum.accumulate(expit(mapped_log_odds).round(12)))


def _to_clipped_log_odds(scores: Any) -> Array:
    return np.asarray(logit(np.clip(scores, 1e-6, 1 - 1e-6)))
