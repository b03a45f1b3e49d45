"""scikit-learn's threshold tuner, set to minimise cost."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV


def compute_cost(labels: Any, flagged: Any, ratio: float) -> float:
    labels, flagged = np.asarray(labels, bool), np.asarray(flagged, bool)
    return float(np.mean(ratio * (labels & ~flagged) + (~labels & flagged)))


def create_boosting_model(seed: int) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        learning_rate=0.05, max_iter=600, early_stopping=True, random_state=seed
    )


def create_tuner(model: Any, ratio: float, **options: Any) -> TunedThresholdClassifierCV:
    scoring = make_scorer(compute_cost, greater_is_better=False, ratio=ratio)
    return TunedThresholdClassifierCV(model, scoring=scoring, **options)


def tune_cutoff(scores: Any, labels: Any, ratio: float) -> float:
    model = PassthroughClassifier().fit(scores, labels)
    return (
        create_tuner(model, ratio, cv="prefit", refit=False)
        .fit(scores[:, None], labels)
        .best_threshold_
    )


class PassthroughClassifier(ClassifierMixin, BaseEstimator):
    def fit(self, scores: Any, labels: Any) -> PassthroughClassifier:
        self.classes_ = np.unique(labels)
        return self

    def decision_function(self, scores: Any) -> Any:
        return scores[:, 0]
