"""Time to churn, by a Cox model and a random survival forest from scikit-survival."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, QuantileTransformer

from churnline.training import encoders
from churnline.training.cores import get_core_count
from churnline.training.importance import (
    ComparablePairs,
    compute_permutation_importance,
    create_empty_importance,
)
from churnline.training.rows import create_empty_frame, fetch_sample, iter_batches, select_features

HORIZONS = [30, 90, 365]
_MAX_TRAINING_ROWS = 12_000
_MAX_EVALUATION_ROWS = 3000
# Each tree node stores a survival curve, so memory grows with the number of distinct times.
_MAX_TIMES = 60
_MAX_SPLITS = 255


def fit_survival(rows: DuckDBPyRelation, settings: DuckDBPyRelation) -> pd.DataFrame:
    """Returns one long table, as a dbt model must. `measure` identifies the value in each row."""
    empty = create_empty_frame(model="string", measure="string", row_id="Int64").join(
        create_empty_importance()
    )
    return pd.concat([empty, *_iter_results(rows, settings)]).astype(empty.dtypes)


def _iter_results(rows: DuckDBPyRelation, settings: DuckDBPyRelation) -> Iterator[pd.DataFrame]:
    [(seed,)] = settings.select("random_seed").fetchall()
    training = fetch_sample(_MAX_TRAINING_ROWS, rows.filter("split = 'train'"))
    if training["is_churned"].sum() < 10 or not find_spec("sksurv"):
        return
    duration_proxies = _find_duration_proxies(training)
    yield pd.DataFrame({"measure": "left_out", "feature": duration_proxies})
    training = training.drop(columns=duration_proxies)
    if select_features(training).empty:
        return
    held_out = fetch_sample(_MAX_EVALUATION_ROWS, rows.filter("split = 'test'")).drop(
        columns=duration_proxies
    )

    for name, model in fit_survival_models(training, seed).items():
        for measure, frame in {"training": training, "held_out": held_out}.items():
            value = _compute_concordance_index(
                model, frame.sample(frac=1, random_state=seed)[:_MAX_EVALUATION_ROWS]
            )
            yield pd.DataFrame({"model": [name], "measure": measure, "value": value})
        for batch in iter_batches(rows.filter("split = 'live'")):
            probabilities = _predict_conditional_survival(
                model, batch, training["churnline_days"].max()
            )
            yield probabilities.assign(model=name)
        if name == "survival_forest":
            importances = compute_permutation_importance(
                create_forest_risk_function(model),
                held_out,
                _build_comparable_pairs(held_out),
                seed,
            )
            yield importances.assign(model=name, measure="importance")


def _find_duration_proxies(training: pd.DataFrame) -> list[str]:
    """Features, such as tenure or total spend, that leak the duration if recorded at its end."""
    if training["churnline_days_so_far"].isna().all():
        return []
    varying = (
        select_features(training).select_dtypes("number").loc[:, lambda frame: frame.std() > 0]
    )
    correlations = varying.corrwith(training["churnline_days"], method="spearman").abs()
    return list(correlations.index[correlations > 0.8])


def fit_survival_models(training: pd.DataFrame, seed: int) -> dict[str, Pipeline]:
    from sksurv.ensemble import RandomSurvivalForest
    from sksurv.linear_model import CoxPHSurvivalAnalysis
    from sksurv.util import Surv

    features, days = select_features(training), training["churnline_days"].to_numpy()
    time_quantiles = np.quantile(days, np.linspace(0, 1, _MAX_TIMES), method="higher")
    grid = np.union1d(time_quantiles, HORIZONS)
    forest = RandomSurvivalForest(min_samples_leaf=5, n_jobs=get_core_count(), random_state=seed)
    # The forest tests each distinct value as a split, at a cost linear in the number of times.
    rank_transformer = QuantileTransformer(n_quantiles=min(len(days), 1000), subsample=None)
    return {
        name: make_pipeline(encoders.create_standard_encoder(features), *steps).fit(
            features, Surv.from_arrays(training["is_churned"].to_numpy(bool), times)
        )
        for name, steps, times in [
            ("cox", [CoxPHSurvivalAnalysis(alpha=1.0)], days),
            (
                "survival_forest",
                [rank_transformer, FunctionTransformer(_quantize_ranks), forest],
                grid[grid.searchsorted(days)],
            ),
        ]
    }


def _quantize_ranks(ranks: Any) -> Any:
    return np.round(_MAX_SPLITS * ranks)


def create_forest_risk_function(model: Pipeline) -> Callable[[pd.DataFrame], Any]:
    """A faster `model.predict`, which sums the cumulative hazard per leaf instead of per row."""
    forest = model[-1]
    leaf_risks = [tree.tree_.value[:, forest.is_event_time_, 0].sum(axis=1) for tree in forest]

    def predict_risks(features: pd.DataFrame) -> Any:
        leaves = forest.apply(model[:-1].transform(features)).T
        return np.mean([risk[leaf] for risk, leaf in zip(leaf_risks, leaves, strict=True)], axis=0)

    return predict_risks


def _build_comparable_pairs(frame: pd.DataFrame) -> ComparablePairs:
    return ComparablePairs.from_outcomes(
        frame["is_churned"].to_numpy(bool), frame["churnline_days"].to_numpy()
    )


def _compute_concordance_index(model: Pipeline, frame: pd.DataFrame) -> float | None:
    pairs = _build_comparable_pairs(frame)
    if not pairs.is_comparable.any():
        return None
    concordance = pairs.compute_concordance(model.predict(select_features(frame)))
    return float(concordance.sum(dtype=float) / pairs.is_comparable.sum())


def _predict_conditional_survival(
    model: Pipeline, live: pd.DataFrame, max_observed_days: float
) -> pd.DataFrame:
    """Survival to each of `HORIZONS`, given survival so far. NaN beyond `max_observed_days`."""
    times = model[-1].unique_times_
    results = []
    for start in range(0, len(live), 2000):
        batch = live[start : start + 2000]
        curves = model.predict_survival_function(select_features(batch), return_array=True)
        curves = np.column_stack([np.ones(len(batch)), curves])
        elapsed_days = batch["churnline_days_so_far"].fillna(0).to_numpy()
        days: Any = elapsed_days[:, None] + [0, *HORIZONS]
        survival = np.take_along_axis(curves, times.searchsorted(days, "right"), axis=1)
        survival[(days > max_observed_days) | (survival[:, :1] == 0)] = np.nan
        probabilities = pd.DataFrame(
            survival[:, 1:] / survival[:, :1], columns=[f"stay_{n}" for n in HORIZONS]
        )
        results.append(probabilities.assign(row_id=batch["churnline_row_id"].to_numpy()))
    return pd.concat(results).melt("row_id", var_name="measure")
