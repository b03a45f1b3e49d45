"""Fitted models as rows of `int_churnline__fitted_models`, from which later steps load them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cloudpickle  # type: ignore[import-untyped]
import pandas as pd
from duckdb import DuckDBPyRelation

from churnline.serialization import archive, custom_estimator
from churnline.sql import quote_identifier, quote_literal
from churnline.training.config import read_training_config
from churnline.training.encoders import list_text_columns
from churnline.training.errors import ValidationError
from churnline.training.model import Model
from churnline.training.rows import fetch_sample, is_empty, select_features

_VERIFICATION_ROWS = 1000


def encode_model(model: Model, rows: DuckDBPyRelation, settings: DuckDBPyRelation) -> bytes:
    """Returns the value of the column `archive`, verified on a sample of `rows`."""
    serialize, _ = _select_codec(settings)
    features = select_features(fetch_sample(_VERIFICATION_ROWS, rows))
    return archive.write_archive(model, features, {}, serialize)


def load_model(
    name: str, models: DuckDBPyRelation, settings: DuckDBPyRelation
) -> tuple[Model, pd.DataFrame]:
    """Returns the model `name` (live or test) and its probe rows."""
    rows = models.filter(f"name = {quote_literal(name)}").select("archive").fetchall()
    if not rows:
        raise ValidationError(
            f"int_churnline__fitted_models has no {name} model. Run the stage score again, with "
            "the current settings."
        )
    _, deserialize = _select_codec(settings)
    return archive.read_archive(rows[0][0], "int_churnline__fitted_models", deserialize)


def select_model_inputs(
    rows: DuckDBPyRelation, probe: pd.DataFrame, key_columns: list[str]
) -> DuckDBPyRelation:
    """Returns `key_columns` and the features of `probe`, cast to their training types."""
    types = dict(zip(map(str.lower, rows.columns), map(str, rows.types), strict=True))
    text_columns = list_text_columns(probe)
    casts = {
        name.lower(): _build_cast_expression(rows, types, probe[name], name in text_columns)
        for name in probe.columns
    }
    return rows.select(", ".join([*key_columns, *(casts[name] for name in types if name in casts)]))


def _select_codec(
    settings: DuckDBPyRelation,
) -> tuple[Callable[[Any], bytes], Callable[[bytes], Any]]:
    """The functions that serialize and deserialize a classifier that has no array form.

    skops rejects many user-configured estimators, so those are pickled. A build with the default
    estimators, or with a model from a file, never unpickles.
    """
    config = read_training_config(settings)
    is_customized = config.estimator is not None or any(config.parameters.values())
    if is_customized and is_empty(settings.filter("score_only")):
        return cloudpickle.dumps, cloudpickle.loads
    return (
        custom_estimator.serialize_estimator,
        partial(custom_estimator.deserialize_estimator, config.estimator),
    )


def _build_cast_expression(
    rows: DuckDBPyRelation, types: dict[str, str], probe: pd.Series[Any], is_text: bool
) -> str:
    """SQL that casts the column of `probe` to the type that it had when the model was fitted."""
    name = str(probe.name)
    column, expected_type = quote_identifier(name), "VARCHAR" if is_text else "DOUBLE"
    if name.lower() not in types:
        raise ValidationError(
            f'The stored model needs the feature "{name}", which the current inputs do not '
            "provide. Supply the inputs that it was fitted on, or fit again."
        )
    if is_text and types[name.lower()] == "DOUBLE" and _has_numeric_categories(probe):
        return rf"regexp_replace({column}::varchar, '\.0$', '') as {column}"
    if types[name.lower()] != expected_type and not is_empty(rows.filter(f"{column} is not null")):
        fitted_kind, current_kind = ("text", "numbers") if is_text else ("numbers", "text")
        raise ValidationError(
            f'Column "{name}" contained {fitted_kind} when the model was fitted, and now contains '
            f"{current_kind}. Correct it, or fit again."
        )
    return f"{column}::{expected_type} as {column}"


def _has_numeric_categories(probe: pd.Series[Any]) -> bool:
    """Earlier releases fitted a numeric column with a few text values as categories."""
    return bool(pd.to_numeric(probe.dropna(), errors="coerce").notna().mean() >= 0.7)
