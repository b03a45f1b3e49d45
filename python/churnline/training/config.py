"""Reads the training config from the settings."""

import pkgutil
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import yaml
from duckdb import DuckDBPyRelation
from sklearn.base import BaseEstimator

from churnline.training.errors import ValidationError
from churnline.training.penalty import convert_penalty

_ALGORITHMS = ("additive", "network", "logistic", "forest", "boosting", "catboost", "custom")


@dataclass(frozen=True)
class TrainingConfig:
    algorithm: str
    parameters: dict[str, dict[str, Any]]
    estimator: BaseEstimator | None
    resampling: str
    seed: int


def read_training_config(settings: DuckDBPyRelation) -> TrainingConfig:
    [values] = settings.to_arrow_table().to_pylist()
    if values["resampling"] == "smote":
        _require_extra("imblearn", extra="smote")
    if "survival" in values["analyses"]:
        _require_extra("sksurv", extra="survival")
    return TrainingConfig(
        algorithm=values["algorithm"],
        parameters=_parse_parameters(values["algorithm_params"], values["algorithm"]),
        estimator=_load_estimator(values["estimator"]) if values["estimator"] else None,
        resampling=values["resampling"],
        seed=values["random_seed"],
    )


def _require_extra(module: str, extra: str) -> None:
    if not find_spec(module):
        raise ValidationError(
            f"{extra} requires an optional dependency. Install churnline[{extra}]."
        )


def _parse_parameters(items: list[str], default_algorithm: str) -> dict[str, dict[str, Any]]:
    parameters: dict[str, dict[str, Any]] = {name: {} for name in _ALGORITHMS}
    for item in items:
        path, _, text = (part.strip() for part in item.partition("="))
        algorithm, _, name = path.rpartition(".")
        if not text or (algorithm or default_algorithm) not in parameters:
            raise ValidationError(
                f'Setting algorithm_params contains "{item}". Write each as forest.max_depth=20, '
                f"for one of {', '.join(_ALGORITHMS)}."
            )
        parameters[algorithm or default_algorithm][name] = _parse_value(text)
    for algorithm in ("additive", "logistic"):
        parameters[algorithm] = convert_penalty(**parameters[algorithm])
    return parameters


def _parse_value(text: str) -> Any:
    if text == "None":
        return None
    for parse in (int, float, yaml.safe_load):
        try:
            return parse(text)
        except ValueError, yaml.YAMLError:
            continue
    return text


def _load_estimator(path: str) -> BaseEstimator:
    try:
        estimator = pkgutil.resolve_name(path)
        if isinstance(estimator, type) and issubclass(estimator, BaseEstimator):
            estimator = estimator()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ValidationError(
            f'Setting estimator is "{path}", which cannot be loaded: {error}. Use an import path '
            "such as sklearn.ensemble.ExtraTreesClassifier. Put a custom module on PYTHONPATH."
        ) from error
    if not isinstance(estimator, BaseEstimator) or not hasattr(estimator, "predict_proba"):
        raise ValidationError(
            f'Setting estimator is "{path}", which is not a scikit-learn classifier with '
            "predict_proba."
        )
    return estimator
