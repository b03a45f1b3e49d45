"""The serialized form of a fitted pipeline, which predicts without the library that fitted it.

A classifier returns one row of probabilities for the unchanged matrix, then one per `Change`. It
recomputes only what a change affects, so a dozen changes cost little more than one prediction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from churnline.serialization.symmetric_trees import SymmetricTrees
from churnline.serialization.trees import Change, Trees


@dataclass(frozen=True)
class Column:
    """The transform from a feature to one column of the matrix."""

    feature: str
    # Text features: the value for each category code. None is a missing value.
    by_code: list[float | None] | None = None
    # Numeric features: the imputed value, or whether the column is a missing-value indicator.
    fill: float | None = None
    marks_gaps: bool = False
    # If set, the value is first interpolated linearly through these points.
    knots: list[float] | None = None
    heights: list[float] | None = None
    centre: float = 0
    scale: float = 1

    @cached_property
    def key(self) -> tuple[str, str]:
        return self.feature, repr(self)


class Matrix:
    """A lazily computed design matrix. `cache` shares numeric columns between members."""

    def __init__(self, member: Member, features: pd.DataFrame, cache: dict[Any, Any]) -> None:
        self.row_count = len(features)
        self._columns, self._features, self._cache = member.columns, features, cache
        self._codes = {
            name: features[name].map(codes).fillna(0).to_numpy(np.intp)
            for name, codes in member.codes.items()
        }

    def get_column(self, index: int) -> NDArray[Any]:
        column = self._columns[index]
        # Not cached, since each categorical split of a tree may have its own column.
        if column.by_code is not None:
            by_code = (np.array(column.by_code, float) - column.centre) / column.scale
            return np.asarray(by_code.take(self._codes[column.feature]))
        if column.key not in self._cache:
            values = self._features[column.feature].to_numpy(float)
            if column.knots and column.heights:
                values = np.interp(values, column.knots, column.heights)
            if column.marks_gaps:
                values = np.isnan(values)
            elif column.fill is not None:
                values = np.where(np.isnan(values), column.fill, values)
            self._cache[column.key] = (values - column.centre) / column.scale
        return np.asarray(self._cache[column.key])

    def to_array(self) -> NDArray[Any]:
        return np.stack([self.get_column(index) for index in range(len(self._columns))]).T

    def iter_products(self, weights: NDArray[Any], changes: list[Change]) -> Iterator[NDArray[Any]]:
        matrix = self.to_array()
        yield (product := matrix @ weights)
        for change in changes:
            indices = list(change)
            yield (
                product + (np.array(list(change.values())) - matrix[:, indices]) @ weights[indices]
            )


@dataclass(frozen=True)
class Linear:
    """Log-odds are `(matrix @ rotation + shift) @ weights + intercept`."""

    # Folding these two into `weights` would change the last digits of a score.
    rotation: NDArray[np.float64]
    shift: NDArray[np.float64]
    weights: NDArray[np.float64]
    intercept: float

    def predict_probabilities(self, matrix: Matrix, changes: list[Change]) -> NDArray[np.float64]:
        logits = [
            (product + self.shift) @ self.weights
            for product in matrix.iter_products(self.rotation, changes)
        ]
        return np.asarray(expit(np.array(logits) + self.intercept))


@dataclass(frozen=True)
class Network:
    """A multilayer perceptron with ReLU hidden layers and a log-odds output."""

    # The input size, then the size of each layer.
    sizes: list[int]
    # For each layer, its weights in row-major order and then its biases.
    numbers: NDArray[np.float64]

    def predict_probabilities(self, matrix: Matrix, changes: list[Change]) -> NDArray[np.float64]:
        layers, start = [], 0
        for input_size, output_size in pairwise(self.sizes):
            layers.append(
                self.numbers[start : start + (input_size + 1) * output_size].reshape(
                    -1, output_size
                )
            )
            start += layers[-1].size
        logits = []
        for product in matrix.iter_products(layers[0][:-1], changes):
            values = product + layers[0][-1]
            for layer in layers[1:]:
                values = values.clip(min=0, out=values) @ layer[:-1] + layer[-1]
            logits.append(values[:, 0])
        return np.asarray(expit(logits))


@dataclass(frozen=True)
class Custom:
    """Wraps a classifier that cannot be converted, and so needs its own library."""

    estimator: Any

    def predict_probabilities(self, matrix: Matrix, changes: list[Change]) -> NDArray[np.float64]:
        probabilities = []
        for change in [{}, *changes]:
            changed = matrix.to_array()
            changed[:, list(change)] = list(change.values())
            probabilities.append(np.asarray(self.estimator.predict_proba(changed))[:, 1])
        return np.array(probabilities)


Classifier = Linear | Network | Trees | SymmetricTrees | Custom


@dataclass(frozen=True)
class Member:
    """Replaces a fitted pipeline in `Model.members`."""

    # Category codes by text feature. Unlisted categories have code 0.
    codes: dict[str, dict[str, int]]
    columns: list[Column]
    classifier: Classifier

    def predict_probabilities(
        self, features: pd.DataFrame, cache: dict[Any, Any]
    ) -> NDArray[np.float64]:
        return np.asarray(
            self.classifier.predict_probabilities(Matrix(self, features, cache), [])[0]
        )

    def predict_with_baseline(
        self, features: pd.DataFrame, baseline: pd.DataFrame, feature_groups: list[list[str]]
    ) -> NDArray[np.float64]:
        """Predicts `features`, then again with each group set to the single row of `baseline`."""
        values = Matrix(self, baseline, {}).to_array()[0] if self.columns else []
        changes = [
            {
                index: values[index]
                for index, column in enumerate(self.columns)
                if column.feature in group
            }
            for group in feature_groups
        ]
        return self.classifier.predict_probabilities(Matrix(self, features, {}), changes)

    def prune(self) -> Member:
        """Returns a copy without the columns and categories that affect no score."""
        columns, classifier = self.columns, self.classifier
        if isinstance(classifier, Trees):
            nodes = classifier.nodes.copy()
            is_split = nodes["column"] >= 0
            used, nodes["column"][is_split] = np.unique(
                nodes["column"][is_split], return_inverse=True
            )
            columns = [columns[index] for index in used]
            classifier = replace(classifier, nodes=nodes)
        elif isinstance(classifier, SymmetricTrees):
            used, indices = np.unique(classifier.asked, return_inverse=True)
            columns = [columns[index] for index in used]
            classifier = replace(classifier, asked=indices.astype(np.int32))
        codes = {}
        for name, category_codes in self.codes.items():
            tables = np.array([column.by_code for column in columns if column.feature == name])
            if len(tables):
                affects_score = (tables != tables[:, :1]).any(axis=0)
                codes[name] = {
                    value: code for value, code in category_codes.items() if affects_score[code]
                }
        return Member(codes, columns, classifier)
