"""A fitted model and its predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.pipeline import Pipeline

from churnline.training.calibration import Array
from churnline.training.threads import get_thread_count, limit_threads


@dataclass(frozen=True)
class Blend:
    """The log-odds are `intercept` plus the weighted sum of the members' log-odds."""

    weights: dict[str, float]
    intercept: float

    def combine(self, probabilities: dict[str, Array]) -> Array:
        terms = (weight * to_log_odds(probabilities[name]) for name, weight in self.weights.items())
        return np.asarray(expit(self.intercept + sum(terms)))


@dataclass(frozen=True)
class Model:
    # Fitted pipelines, or serialized `Member`s.
    members: dict[str, Any]
    # Prior correction for sampling the two classes at different rates.
    odds_factor: float
    # If None, the score is the mean of the members' probabilities.
    blend: Blend | None = None

    def predict(self, features: pd.DataFrame) -> Array:
        return self.combine(self.predict_by_member(features, {}))

    def predict_by_member(
        self, features: pd.DataFrame, encoded: dict[Any, Any]
    ) -> dict[str, Array]:
        """`encoded` caches the encodings of `features`, which members share."""
        # Idle BLAS threads spin, and would starve the threads of the next member.
        with limit_threads(blas=1, openmp=get_thread_count(features)):
            return {
                name: _predict_member(member, features, encoded)
                for name, member in self.members.items()
            }

    def combine(self, probabilities: dict[str, Array]) -> Array:
        """Rounds the result, since summation order could give equal rows unequal scores."""
        if self.blend:
            return self._correct_odds(self.blend.combine(probabilities)).round(9)
        mean: Array = np.mean(
            [self._correct_odds(probability) for probability in probabilities.values()], axis=0
        )
        return mean.round(12)

    def collapse_bag(self) -> Model:
        """A faster approximation, in which the first fit of each algorithm takes all its weight."""
        if not self.blend:
            return self
        first_members: dict[str, str] = {}
        weights: dict[str, float] = {}
        for name, weight in self.blend.weights.items():
            first = first_members.setdefault(name.split()[0], name)
            weights[first] = weights.get(first, 0) + weight
        members = {name: self.members[name] for name in weights}
        return Model(members, self.odds_factor, Blend(weights, self.blend.intercept))

    def _correct_odds(self, probability: Array) -> Array:
        return probability * self.odds_factor / (1 + probability * (self.odds_factor - 1))


def _predict_member(member: Any, features: pd.DataFrame, encoded: dict[Any, Any]) -> Array:
    if not isinstance(member, Pipeline):
        return np.asarray(member.predict_probabilities(features, encoded))
    if id(member[0]) not in encoded:
        # Fits that share an encoder are consecutive, and caching one matrix bounds memory.
        encoded.clear()
        encoded[id(member[0])] = member[:-1].transform(features)
    return np.asarray(member[-1].predict_proba(encoded[id(member[0])])[:, 1])


def to_log_odds(probabilities: Array) -> Array:
    """Finite even for probabilities of 0 and 1."""
    return np.asarray(logit(1e-5 + (1 - 2e-5) * probabilities))
