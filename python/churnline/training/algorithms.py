"""Factories of unfitted pipelines, one per algorithm. Each function's name is its algorithm's."""

import pandas as pd
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from churnline.training import encoders
from churnline.training.config import TrainingConfig
from churnline.training.cores import get_core_count
from churnline.training.penalty import convert_penalty
from churnline.training.threads import get_thread_count

# Above this row count, a single booster matches a blend, and a higher learning rate fits as well.
LARGE_ROW_COUNT = 100_000
_WIDE_COLUMN_COUNT = 100
_MAX_NETWORK_ROWS = 15_000
_MAX_TREE_ROWS = 15_000


def get_blend_priors(config: TrainingConfig, features: pd.DataFrame) -> dict[str, float]:
    """The prior weight of each algorithm that `auto` blends, slowest to fit first."""
    row_count, column_count = features.shape
    priors = {"catboost": 1.0}
    if row_count <= _MAX_NETWORK_ROWS and column_count <= _WIDE_COLUMN_COUNT:
        priors |= {"network": 0.5}
    if row_count <= LARGE_ROW_COUNT:
        priors |= {"boosting": 1, "additive": 1.5}
        priors |= {"logistic": 0} if column_count <= _WIDE_COLUMN_COUNT else {}
    priors |= {
        name: 1 for name, overrides in config.parameters.items() if overrides and name != "custom"
    }
    return priors | ({"custom": 1} if config.estimator is not None else {})


def additive(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    is_wide = features.shape[1] > _WIDE_COLUMN_COUNT
    return make_pipeline(
        encoders.create_rank_encoder(features, has_hinges=not is_wide),
        LogisticRegression(
            **convert_penalty(C=0.03),
            solver="lbfgs" if is_wide else "newton-cholesky",
            max_iter=1000,
        ),
    )


def network(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    """A multilayer perceptron: weak alone, but its errors differ from those of tree models."""
    row_count = len(features)
    epochs = min(150_000 // row_count + 10, 100)
    return make_pipeline(
        encoders.create_rank_encoder(features, has_hinges=True),
        MLPClassifier(
            (48, 24),
            alpha=600 / row_count,
            learning_rate_init=0.005,
            batch_size=min(256, row_count),
            max_iter=epochs,
            n_iter_no_change=epochs,
        ),
    )


def logistic(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    return make_pipeline(
        encoders.create_standard_encoder(features),
        # Drops only collinear directions, which leave an unpenalized fit with no unique solution.
        PCA(n_components=1 - 1e-12, svd_solver="covariance_eigh"),
        LogisticRegression(**convert_penalty(alpha=0), solver="newton-cholesky", tol=1e-9),
    )


def forest(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    return make_pipeline(
        encoders.create_standard_encoder(features),
        RandomForestClassifier(
            criterion="entropy",
            min_samples_leaf=2,
            max_samples=_MAX_TREE_ROWS if len(features) > _MAX_TREE_ROWS else None,
            n_jobs=get_core_count(),
        ),
    )


def boosting(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    # SMOTE interpolates between rows, so it cannot use missing values or ordinal codes.
    is_ordinal = config.resampling != "smote"
    categorical_indices = (
        list(range(len(encoders.list_text_columns(features)))) if is_ordinal else []
    )
    return make_pipeline(
        encoders.create_ordinal_encoder(features)
        if is_ordinal
        else encoders.create_standard_encoder(features),
        HistGradientBoostingClassifier(
            categorical_features=categorical_indices or None,
            learning_rate=0.08 if len(features) <= LARGE_ROW_COUNT else 0.2,
            max_iter=600,
            max_features=0.3,
            min_samples_leaf=10,
            l2_regularization=1.0,
            early_stopping=True,
            n_iter_no_change=15 if len(features) <= LARGE_ROW_COUNT else 5,
        ),
    )


def catboost(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    from catboost import CatBoostClassifier

    is_large, column_count = len(features) > LARGE_ROW_COUNT, features.shape[1]
    return make_pipeline(
        (
            encoders.create_standard_encoder
            if config.resampling == "smote"
            else encoders.create_one_hot_encoder
        )(features),
        CatBoostClassifier(
            iterations=300 if is_large else 1000,
            learning_rate=0.35 if is_large else 0.08 * max(1, len(features) / 10_000) ** 0.5,
            early_stopping_rounds=5 if is_large else 30,
            # CatBoost's default depends on `iterations`.
            leaf_estimation_iterations=1 if is_large else 10,
            bootstrap_type="No" if is_large else "MVS",
            border_count=64 if is_large or column_count > _WIDE_COLUMN_COUNT else 254,
            # Samples about 15 or 30 columns per split, which bounds the time on wide tables.
            rsm=min(1, (15 if is_large else 30) / column_count),
            random_state=0,
            thread_count=get_thread_count(features),
            logging_level="Silent",
            allow_writing_files=False,
        ),
    )


def custom(features: pd.DataFrame, config: TrainingConfig) -> Pipeline:
    return make_pipeline(encoders.create_standard_encoder(features), clone(config.estimator))


ALGORITHMS = {
    factory.__name__: factory
    for factory in (additive, network, logistic, forest, boosting, catboost, custom)
}
