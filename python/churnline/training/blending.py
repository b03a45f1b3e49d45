"""Ensembles: an unweighted mean of algorithms, or the bagged and stacked blend of `auto`."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from itertools import product

import numpy as np
from duckdb import DuckDBPyRelation
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.pipeline import Pipeline

from churnline.training import temporal_validation
from churnline.training.algorithms import LARGE_ROW_COUNT, get_blend_priors
from churnline.training.boosters import get_best_round_count
from churnline.training.calibration import Array
from churnline.training.config import TrainingConfig
from churnline.training.cores import get_core_count
from churnline.training.fitting import fit_member, fit_member_like, suppress_convergence_warnings
from churnline.training.model import Blend, Model, to_log_odds
from churnline.training.threads import get_thread_count, limit_threads
from churnline.training.training_set import (
    TrainingSet,
    concatenate_training_sets,
    read_training_set,
)

# L2 penalty towards the prior weights: a normal prior with a standard deviation of about 0.2.
_PRIOR_STRENGTH = 10
_MIN_WEIGHT = 0.02


@dataclass(frozen=True)
class Bag:
    # Keyed by algorithm, then by held-out fold.
    fits: dict[str, dict[int, Pipeline]]
    blend: Blend
    odds_factor: float

    def get_fold_model(self, fold: int) -> Model:
        members = {name: by_fold[fold] for name, by_fold in self.fits.items()}
        return Model(members, self.odds_factor, self.blend)

    def to_model(self) -> Model:
        weights = self.get_weights_by_fit()
        members = {key: self.fits[key.split()[0]][int(key.split()[1])] for key in weights}
        return Model(members, self.odds_factor, Blend(weights, self.blend.intercept))

    def get_weights_by_fit(self) -> dict[str, float]:
        return {
            f"{name} {fold}": weight / len(self.fits[name])
            for name, weight in self.blend.weights.items()
            for fold in self.fits[name]
        }

    def get_round_count(self, name: str) -> int | None:
        return get_best_round_count(next(iter(self.fits[name].values()))[-1])


@suppress_convergence_warnings()
def fit_model(algorithms: str, rows: DuckDBPyRelation, config: TrainingConfig) -> Model:
    """`algorithms` is one name, or several joined by plus signs."""
    training = temporal_validation.equalize_base_rates(read_training_set(rows))
    members = {name: fit_member(name, config, training) for name in sorted(algorithms.split("+"))}
    return Model(members, _get_odds_factor(training, config))


@suppress_convergence_warnings()
def fit_bag(rows: DuckDBPyRelation, config: TrainingConfig, folds: list[int]) -> Bag:
    """With no `folds`, holds out each fold in turn, or only one above `LARGE_ROW_COUNT` rows."""
    training = _read_weighted_training_set(rows)
    row_folds = training.metadata["churnline_fold"].to_numpy()
    folds = folds or np.unique(row_folds)[: 1 if len(training) > LARGE_ROW_COUNT else None].tolist()
    priors = get_blend_priors(config, training.features)
    temporal_split = temporal_validation.split_by_date(training) if len(priors) > 1 else None
    fold_splits = {
        fold: (training[row_folds != fold], training[row_folds == fold]) for fold in folds
    }

    # Early stopping uses only the first fold, so the labels of other folds cannot leak into their
    # out-of-fold scores.
    first_fits = _run_fits(
        priors, lambda name: fit_member(name, config, *fold_splits[folds[0]]), training
    )
    other_fits = _run_fits(
        product(priors, folds[1:]),
        lambda job: fit_member_like(first_fits[job[0]], job[0], config, fold_splits[job[1]][0]),
        training,
    )
    fits = {
        name: {fold: other_fits.get((name, fold), first_fits[name]) for fold in folds}
        for name in priors
    }

    held_out = {fold: fold_rows for fold, (_, fold_rows) in fold_splits.items() if fold_rows}
    scores = np.vstack(
        [
            _predict_log_odds({name: fits[name][fold] for name in fits}, fold_rows)
            for fold, fold_rows in held_out.items()
        ]
    )
    scored_rows = concatenate_training_sets(list(held_out.values()))
    prior = np.array(list(priors.values())) / sum(priors.values())
    if temporal_split:
        earlier_fits = _run_fits(
            priors, lambda name: fit_member(name, config, *temporal_split), training
        )
        shares = _fit_member_shares(
            _predict_log_odds(earlier_fits, temporal_split.later),
            temporal_split.later,
            prior,
            config,
        )
    else:
        shares = _fit_member_shares(scores, scored_rows, prior, config)
    [scale], intercept = _fit_stacking_weights(
        scores @ shares[:, None], scored_rows, np.ones(1), config
    )
    # The floor on `scale` keeps the scores ordered when the features have no signal.
    weights = zip(priors, (max(scale, 0.1) * shares).round(4).tolist(), strict=True)
    blend = Blend({name: weight for name, weight in weights if weight}, round(intercept, 4))
    return Bag(fits, blend, _get_odds_factor(training, config))


@suppress_convergence_warnings()
def refit_bag(bag: Bag, rows: DuckDBPyRelation, config: TrainingConfig) -> Model:
    """Refits the blend's algorithms on `rows`.

    The fits of `bag` keep half the weight, unless `rows` are dated or the odds factor differs.
    """
    training, weights = _read_weighted_training_set(rows), bag.blend.weights
    members = _run_fits(
        weights,
        lambda name: fit_member(name, config, training, round_count=bag.get_round_count(name)),
        training,
    )
    if (
        training.metadata["prediction_date"].notna().any()
        or training.odds_factor != bag.odds_factor
    ):
        return Model(members, _get_odds_factor(training, config), bag.blend)
    halved_weights = {
        name: weight / 2 for name, weight in (weights | bag.get_weights_by_fit()).items()
    }
    return Model(
        members | bag.to_model().members,
        bag.odds_factor,
        Blend(halved_weights, bag.blend.intercept),
    )


def _read_weighted_training_set(rows: DuckDBPyRelation) -> TrainingSet:
    return temporal_validation.weigh_recent_dates(
        temporal_validation.equalize_base_rates(read_training_set(rows))
    )


def _get_odds_factor(training: TrainingSet, config: TrainingConfig) -> float:
    return training.odds_factor if config.resampling == "none" else 1


def _run_fits[Job](
    jobs: Iterable[Job], fit_job: Callable[[Job], Pipeline], rows: TrainingSet
) -> dict[Job, Pipeline]:
    """Runs small fits in parallel on one core each, and large fits serially on all cores."""
    # scikit-learn fails on a module that another thread is still importing.
    import_module("catboost")
    jobs = list(jobs)
    with (
        limit_threads(blas=1),
        ThreadPoolExecutor(get_core_count() // get_thread_count(rows.features)) as pool,
    ):
        return dict(zip(jobs, pool.map(fit_job, jobs), strict=True))


def _predict_log_odds(members: dict[str, Pipeline], rows: TrainingSet) -> Array:
    return to_log_odds(
        np.column_stack(list(Model(members, 1).predict_by_member(rows.features, {}).values()))
    )


def _fit_member_shares(
    scores: Array, rows: TrainingSet, prior: Array, config: TrainingConfig
) -> Array:
    shares, _ = _fit_stacking_weights(scores, rows, prior, config)
    shares = np.where(shares >= _MIN_WEIGHT, shares, 0)
    return shares / shares.sum() if shares.any() else prior


def _fit_stacking_weights(
    scores: Array, rows: TrainingSet, prior: Array, config: TrainingConfig
) -> tuple[Array, float]:
    """Logistic regression with non-negative weights and an L2 penalty towards `prior`."""
    row_weights = rows.weights if config.resampling == "none" else rows.get_balanced_weights()
    # Reduces the effective sample size, since the rows of one customer are correlated.
    row_weights = row_weights * np.sqrt(len(np.unique(rows.customer_hashes)) / len(rows))
    design = np.column_stack([scores, np.ones(len(rows))])
    prior_mean, penalty = np.append(prior, 0), np.append(np.full(len(prior), _PRIOR_STRENGTH), 0.1)

    def compute_loss(weights: Array) -> tuple[float, Array]:
        log_odds, deviation = design @ weights, weights - prior_mean
        value = (
            row_weights @ (np.logaddexp(0, log_odds) - rows.labels * log_odds)
            + penalty @ deviation**2
        )
        return value, (
            row_weights * (expit(log_odds) - rows.labels)
        ) @ design + 2 * penalty * deviation

    solution = minimize(
        compute_loss, prior_mean, jac=True, bounds=[(0, None)] * len(prior) + [(None, None)]
    ).x
    return solution[:-1], float(solution[-1])
