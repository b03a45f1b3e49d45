"""Uplift modelling: random forests fitted to a randomized trial, with 5-fold cross-fitting."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from operator import methodcaller
from typing import Any

import pandas as pd
from duckdb import DuckDBPyRelation
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import Pipeline

from churnline.sql import quote_literal
from churnline.training import encoders
from churnline.training.cores import get_core_count
from churnline.training.progress import track_progress
from churnline.training.rows import (
    create_empty_frame,
    fetch_sample,
    is_empty,
    iter_batches,
    select_features,
)

_MAX_FIT_ROWS = 200_000
_MAX_TREE_ROWS = 15_000
# The target standard error of a leaf's effect, which sets the minimum leaf size.
_LEAF_ERROR = 0.03


@dataclass(frozen=True)
class UpliftModel:
    encoder: Pipeline
    risk: RandomForestRegressor
    effect: RandomForestRegressor

    def score(self, rows: DuckDBPyRelation) -> Iterator[pd.DataFrame]:
        for batch in iter_batches(rows):
            matrix = self.encoder.transform(select_features(batch))
            # One thread per forest: threads within a forest sum in a nondeterministic order.
            with ThreadPoolExecutor(get_core_count()) as pool:
                risk, uplift = pool.map(methodcaller("predict", matrix), [self.risk, self.effect])
            ids = {"row_id": batch["churnline_row_id"], "customer_id": batch["customer_id"]}
            yield pd.DataFrame(ids | {"risk": risk, "uplift": uplift})


def score_uplift(rows: DuckDBPyRelation, settings: DuckDBPyRelation) -> pd.DataFrame:
    [(seed,)] = settings.select("random_seed").fetchall()
    empty = create_empty_frame(
        offer="string", row_id="Int64", customer_id="string", risk="float64", uplift="float64"
    )
    offers = rows.filter("churnline_offer is not null").select("churnline_offer").distinct()
    scores = [
        batch.assign(offer=offer)
        for (offer,) in sorted(offers.fetchall())
        for batch in _score_offer(rows, f"churnline_offer = {quote_literal(offer)}", seed)
    ]
    return pd.concat([empty, *scores]).astype(empty.dtypes)


def _score_offer(rows: DuckDBPyRelation, trial_filter: str, seed: int) -> Iterator[pd.DataFrame]:
    if not is_empty(rows.filter(f"{trial_filter} and probability is null")):
        rows = rows.select("* exclude (probability)")
    trial, live = rows.filter(trial_filter), rows.filter("churnline_offer is null")
    if select_features(fetch_sample(1, trial)).empty:
        return
    for fold in track_progress(range(5), "uplift"):
        model = _fit_uplift_model(trial.filter(f"churnline_group_hash % 5 != {fold}"), seed)
        yield from model.score(trial.filter(f"churnline_group_hash % 5 = {fold}"))
    if not is_empty(live):
        yield from _fit_uplift_model(trial, seed).score(live)


def _fit_uplift_model(rows: DuckDBPyRelation, seed: int) -> UpliftModel:
    trial = fetch_sample(_MAX_FIT_ROWS, rows)
    features = select_features(trial)
    encoder = encoders.create_standard_encoder(features)
    matrix = encoder.fit_transform(features)
    churned = trial["is_churned"].to_numpy(float)
    treated, propensity = (
        trial["churnline_is_treated"].to_numpy(bool),
        trial["churnline_treated_share"],
    )

    risk = _fit_forest(matrix[~treated], churned[~treated], seed, min_leaf_rows=150, oob_score=True)
    control_risk = risk.predict(matrix)
    control_risk[~treated] = risk.oob_prediction_
    # Transformed outcome: its mean is the treatment effect for any `control_risk`, and an accurate
    # `control_risk` reduces its variance.
    effects = (control_risk - churned) * (treated - propensity) / (propensity * (1 - propensity))
    return UpliftModel(
        encoder,
        risk,
        _fit_forest(matrix, effects, seed, min_leaf_rows=effects.var() / _LEAF_ERROR**2),
    )


def _fit_forest(matrix: Any, target: Any, seed: int, min_leaf_rows: float, **options: Any) -> Any:
    sample_size = min(len(matrix), _MAX_TREE_ROWS)
    forest = RandomForestRegressor(
        min_samples_leaf=max(10, int(min(min_leaf_rows, sample_size / 10))),
        max_features=0.5,
        max_samples=sample_size,
        n_jobs=get_core_count(),
        random_state=seed,
        **options,
    )
    return forest.fit(matrix, target).set_params(n_jobs=None)
