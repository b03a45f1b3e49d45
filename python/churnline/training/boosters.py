"""Adapts the differing APIs of HistGradientBoostingClassifier and CatBoost."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

# On a fold with few churners, noise can trigger early stopping almost immediately.
_MIN_ROUNDS = 25


def uses_early_stopping(classifier: Any) -> bool:
    if _is_catboost(classifier):
        return bool(classifier.get_params().get("early_stopping_rounds"))
    is_booster = isinstance(classifier, HistGradientBoostingClassifier)
    return is_booster and classifier.early_stopping is True


def get_early_stopping_options(
    classifier: Any, matrix: Any, labels: Any, weights: Any
) -> dict[str, Any]:
    """The keyword arguments of `fit` that set the validation set for early stopping."""
    if _is_catboost(classifier):
        from catboost import Pool

        return {"eval_set": Pool(matrix, labels, weight=weights)}
    return {"X_val": matrix, "y_val": labels, "sample_weight_val": weights}


def get_best_round_count(classifier: Any) -> int | None:
    """1.2 times the best round, since bagged fits gain from more. None without early stopping."""
    if not uses_early_stopping(classifier):
        return None
    is_catboost = _is_catboost(classifier)
    best_round = classifier.tree_count_ if is_catboost else np.argmax(classifier.validation_score_)
    return max(int(1.2 * best_round), _MIN_ROUNDS)


def set_round_count(classifier: Any, round_count: int) -> None:
    if _is_catboost(classifier):
        classifier.set_params(iterations=round_count)
    else:
        classifier.set_params(max_iter=round_count, early_stopping=False)


def patch_degenerate_columns(classifier: Any, matrix: Any) -> Any:
    """Histogram boosting fails on an all-NaN column, and CatBoost if every column is constant."""
    if isinstance(classifier, HistGradientBoostingClassifier):
        matrix[0, np.isnan(matrix).all(axis=0)] = 0
    elif _is_catboost(classifier) and not (np.fmax.reduce(matrix) > np.fmin.reduce(matrix)).any():
        matrix[:2, 0] = 0, 1
    return matrix


def _is_catboost(classifier: Any) -> bool:
    """Compares the class name, since CatBoost takes half a second to import."""
    return type(classifier).__name__ == "CatBoostClassifier"
