"""Fits one algorithm."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import resample
from sklearn.utils.validation import has_fit_parameter

from churnline.training import boosters
from churnline.training.algorithms import ALGORITHMS
from churnline.training.config import TrainingConfig
from churnline.training.errors import ValidationError
from churnline.training.threads import get_thread_count, limit_threads
from churnline.training.training_set import Mask, TrainingSet


@contextmanager
def suppress_convergence_warnings() -> Iterator[None]:
    """The network never converges, nor does logistic regression on separable classes.

    Validation measures the quality of both.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", LinAlgWarning)
        yield


def fit_member(
    algorithm: str,
    config: TrainingConfig,
    training: TrainingSet,
    held_out: TrainingSet | None = None,
    round_count: int | None = None,
) -> Pipeline:
    """Fits the pipeline of `algorithm`.

    A booster runs for `round_count` if given. Otherwise it stops early on `held_out`, or on 10% of
    the customers.
    """
    pipeline = ALGORITHMS[algorithm](training.features, config)
    matrix = pipeline[:-1].fit_transform(training.features)
    return _fit_last_step(pipeline, algorithm, config, matrix, training, held_out, round_count)


def fit_member_like(
    template: Pipeline, algorithm: str, config: TrainingConfig, training: TrainingSet
) -> Pipeline:
    """Reuses the encoder and round count of `template`, so a bag encodes each row only once."""
    classifier = ALGORITHMS[algorithm](training.features, config)[-1]
    pipeline = Pipeline([*template.steps[:-1], (template.steps[-1][0], classifier)])
    matrix, round_count = (
        template[:-1].transform(training.features),
        boosters.get_best_round_count(template[-1]),
    )
    return _fit_last_step(pipeline, algorithm, config, matrix, training, None, round_count)


def _fit_last_step(
    pipeline: Pipeline,
    algorithm: str,
    config: TrainingConfig,
    matrix: Any,
    training: TrainingSet,
    held_out: TrainingSet | None,
    round_count: int | None,
) -> Pipeline:
    classifier = pipeline[-1]
    seed_parameters = [name for name in classifier.get_params() if name.endswith("random_state")]
    try:
        classifier.set_params(
            **dict.fromkeys(seed_parameters, config.seed) | config.parameters[algorithm]
        )
        options = {}
        if boosters.uses_early_stopping(classifier):
            if round_count:
                boosters.set_round_count(classifier, round_count)
            elif held_out:
                held_out_matrix = pipeline[:-1].transform(held_out.features)
                options = boosters.get_early_stopping_options(
                    classifier, held_out_matrix, *_get_labels_and_weights(held_out, config)
                )
            else:
                # Split by customer: rows of one customer on both sides would delay stopping.
                is_held_out = _select_early_stopping_rows(training)
                targets = _get_labels_and_weights(training[is_held_out], config)
                options = boosters.get_early_stopping_options(
                    classifier, matrix[is_held_out], *targets
                )
                matrix, training = matrix[~is_held_out], training[~is_held_out]
        _fit_classifier(classifier, matrix, training, config, options)
    # CatBoost's errors have no narrower base class.
    except Exception as error:
        is_user_configured = algorithm == "custom" or config.parameters[algorithm]
        if not is_user_configured or isinstance(error, MemoryError):
            raise
        cause = " ".join(str(error).split())
        raise ValidationError(
            f"Cannot fit {algorithm}: {cause} Check algorithm_params, estimator and resampling."
        ) from error
    if algorithm == "forest":
        # Threads sum the trees in a nondeterministic order, which changes a score's last digits.
        classifier.set_params(n_jobs=None)
    return pipeline


def _get_labels_and_weights(rows: TrainingSet, config: TrainingConfig) -> tuple[Any, Any]:
    if config.resampling != "none":
        return rows.labels, rows.get_balanced_weights()
    return rows.labels, rows.weights if np.ptp(rows.weights) else None


def _fit_classifier(
    classifier: Any,
    matrix: Any,
    training: TrainingSet,
    config: TrainingConfig,
    options: dict[str, Any],
) -> None:
    labels, weights = training.labels, training.weights
    supports_weights = (
        has_fit_parameter(classifier, "sample_weight") and config.resampling != "smote"
    )
    if config.resampling == "class_weights":
        options["sample_weight"] = training.get_balanced_weights()
    elif np.ptp(weights) and supports_weights:
        options["sample_weight"] = weights
    elif np.ptp(weights):
        matrix, labels = resample(matrix, labels, sample_weight=weights, random_state=config.seed)
    if config.resampling == "smote":
        from imblearn.over_sampling import SMOTE

        neighbour_count = min(5, np.bincount(labels).min() - 1)
        smote = SMOTE(k_neighbors=neighbour_count, random_state=config.seed)
        matrix, labels = smote.fit_resample(matrix, labels)
    if isinstance(classifier, MLPClassifier):
        matrix = matrix.astype(np.float32)
    with limit_threads(openmp=get_thread_count(matrix)):
        classifier.fit(boosters.patch_degenerate_columns(classifier, matrix), labels, **options)


def _select_early_stopping_rows(training: TrainingSet) -> Mask:
    """Selects all rows of every tenth customer, stratified by class."""
    churners = np.unique(training.customer_hashes[training.labels])
    non_churners = np.setdiff1d(training.customer_hashes, churners)
    return np.isin(training.customer_hashes, np.concatenate([churners[::10], non_churners[::10]]))
