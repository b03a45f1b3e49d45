"""Encodes a frame of numeric and text columns, with missing values, as a matrix."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

# Infrequent categories are pooled, so that memory does not grow with cardinality.
_POOLING_OPTIONS = {"max_categories": 50, "min_frequency": 10}
_MIN_CUSTOMERS = 5
_KNOT_QUANTILES = [0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 0.995]


class PooledCodes(OrdinalEncoder):  # type: ignore[misc]
    """Encodes unknown categories as infrequent, so a model file need not list infrequent ones."""

    def transform(self, texts: pd.DataFrame) -> Any:
        codes = super().transform(texts)
        infrequent_codes = [
            np.nan if infrequent is None else len(values) - len(infrequent)
            for values, infrequent in zip(
                self.categories_, self.infrequent_categories_, strict=True
            )
        ]
        return np.where(np.isnan(codes), infrequent_codes, codes)


class RankCurves(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Linear splines of each column's normal scores, constant beyond the outermost knots."""

    def __init__(self, slope: float, has_hinges: bool) -> None:
        self.slope, self.has_hinges = slope, has_hinges

    def fit(self, numbers: pd.DataFrame, labels: Any = None) -> RankCurves:
        self.ranks_ = {name: _compute_knot_ranks(numbers[name].to_numpy()) for name in numbers}
        self.nullable_columns_ = list(numbers.columns[numbers.isna().any()])
        return self

    def compute_basis(self, name: Any, rank: Any) -> list[Any]:
        if not self.has_hinges or len(self.ranks_[name][0]) <= 5:
            return [self.slope * rank]
        return [self.slope * rank, (rank + 1).clip(max=0), rank.clip(min=0), (rank - 1).clip(min=0)]

    def transform(self, numbers: pd.DataFrame) -> Any:
        columns = []
        for name, points in self.ranks_.items():
            rank = np.interp(numbers[name].to_numpy(), *points)
            columns += self.compute_basis(name, np.where(np.isnan(rank), 0, rank))
        return np.array(
            columns + [numbers[name].isna().to_numpy() for name in self.nullable_columns_]
        ).T


def _compute_knot_ranks(values: Any) -> tuple[Any, Any]:
    """The knots, including the hinges at -1, 0 and 1, and the normal score of each."""
    values = np.sort(values[~np.isnan(values)]) if not np.isnan(values).all() else np.zeros(1)
    knots = np.unique(np.quantile(values, _KNOT_QUANTILES, method="midpoint"))
    ranks = ndtri(
        (values.searchsorted(knots) + values.searchsorted(knots, "right")) / 2 / len(values)
    )
    all_knots = np.union1d(knots, np.interp([-1, 0, 1], ranks, knots))
    return all_knots, np.interp(all_knots, knots, ranks)


def create_rank_encoder(features: pd.DataFrame, has_hinges: bool) -> Pipeline:
    """For penalized fits. Fewer columns get a larger scale, and so a weaker effective penalty."""
    slope = max(1, np.sqrt(30 / features.shape[1]))
    columns = [
        ("numbers", RankCurves(slope, has_hinges), list_numeric_columns(features)),
        ("texts", _create_one_hot_step(), list_text_columns(features)),
    ]
    return make_pipeline(ColumnTransformer(columns, transformer_weights={"texts": 1.5 * slope}))


def create_standard_encoder(features: pd.DataFrame) -> Pipeline:
    """Imputes, one-hot encodes and standardizes, so that any estimator accepts the matrix."""
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    columns = [
        ("numbers", imputer, list_numeric_columns(features)),
        ("texts", _create_one_hot_step(), list_text_columns(features)),
    ]
    return make_pipeline(ColumnTransformer(columns), StandardScaler())


def create_one_hot_encoder(features: pd.DataFrame) -> Pipeline:
    """One-hot encodes text columns. Numeric columns pass through, including NaN."""
    columns = [
        ("numbers", "passthrough", list_numeric_columns(features)),
        ("texts", _create_one_hot_step(), list_text_columns(features)),
    ]
    return make_pipeline(ColumnTransformer(columns))


def _create_one_hot_step() -> OneHotEncoder:
    return OneHotEncoder(
        handle_unknown="infrequent_if_exist", sparse_output=False, **_POOLING_OPTIONS
    )


def create_ordinal_encoder(features: pd.DataFrame) -> Pipeline:
    """Ordinal-encodes text columns and puts them first. Numeric columns keep their NaN."""
    encoder = PooledCodes(
        handle_unknown="use_encoded_value", unknown_value=np.nan, **_POOLING_OPTIONS
    )
    # Histogram boosting fails on an all-NaN column.
    non_empty_columns = [
        name for name in list_numeric_columns(features) if features[name].notna().any()
    ]
    columns = [
        ("texts", encoder, list_text_columns(features)),
        ("numbers", "passthrough", non_empty_columns),
    ]
    return make_pipeline(ColumnTransformer(columns))


def mask_rare_categories(features: pd.DataFrame, customers: Any) -> pd.DataFrame:
    """Makes the categories of fewer than `_MIN_CUSTOMERS` customers infrequent.

    An identifier such as a phone number repeats on each of a customer's dates, so it could
    otherwise reach `min_frequency`.
    """
    features = features.copy(deep=False)
    for name in list_text_columns(features):
        customers_by_category = pd.Series(customers, features.index).groupby(features[name])
        is_frequent = customers_by_category.transform("size") >= _POOLING_OPTIONS["min_frequency"]
        is_personal = is_frequent & (customers_by_category.transform("nunique") < _MIN_CUSTOMERS)
        features.loc[is_personal, name] = [f"ROW {row}" for row in np.flatnonzero(is_personal)]
    return features


def list_numeric_columns(features: pd.DataFrame) -> list[str]:
    return list(features.select_dtypes("number").columns)


def list_text_columns(features: pd.DataFrame) -> list[str]:
    return list(features.select_dtypes(exclude="number").columns)
