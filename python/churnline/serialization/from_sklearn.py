"""Converts a fitted scikit-learn pipeline to a serializable `Member`.

It only reads attributes, so it also accepts the proxy objects that legacy.skops_archive reads
from a format 1 file. Those always have the attributes of scikit-learn 1.9.
"""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from churnline.serialization.members import Classifier, Column, Custom, Linear, Member, Network
from churnline.serialization.symmetric_trees import SymmetricTrees
from churnline.serialization.trees import NODE, Trees

Codes = dict[str, dict[str, int]]


def convert_pipeline(name: str, pipeline: Any, create_fallback: Callable[[], Classifier]) -> Member:
    """Calls `create_fallback` for a classifier that cannot be converted."""
    encoding, *steps = (step for _, step in pipeline.steps)
    codes, columns = _convert_encoder(*(step for _, step in encoding.steps))
    convert = _CONVERTERS.get(name.split()[0])
    classifier = convert(columns, *steps) if convert else None
    return Member(codes, columns, classifier or create_fallback())


def convert_or_wrap_pipeline(name: str, pipeline: Any, features: pd.DataFrame) -> Member:
    """Wraps the classifier in `Custom` if algorithm_params made it impossible to convert."""
    create_fallback = partial(Custom, pipeline[1:] if len(pipeline) > 2 else pipeline[-1])
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        member = convert_pipeline(name, pipeline, create_fallback)
        expected = pipeline.predict_proba(features)[:, 1]
        if np.allclose(member.predict_probabilities(features, {}), expected, rtol=0, atol=1e-9):
            return member
    return convert_pipeline("custom", pipeline, create_fallback)


def _convert_encoder(transformer: Any, scaler: Any = None) -> tuple[Codes, list[Column]]:
    codes: Codes = {}
    columns: list[Column] = []
    for kind, step, names in transformer.transformers_:
        if kind == "numbers" and names:
            columns += (
                _convert_rank_encoder(step)
                if hasattr(step, "ranks_")
                else _convert_imputer(step, names)
            )
        elif kind == "texts":
            weight = (transformer.transformer_weights or {}).get(kind, 1)
            for index, name in enumerate(names):
                codes[name], tables = _convert_category_encoder(step, index)
                columns += [Column(name, by_code=table, scale=1 / weight) for table in tables]
    if scaler is not None:
        scales = zip(columns, scaler.mean_.tolist(), scaler.scale_.tolist(), strict=True)
        columns = [replace(column, centre=centre, scale=scale) for column, centre, scale in scales]
    return codes, columns


def _convert_rank_encoder(encoder: Any) -> Iterator[Column]:
    for name, (knots, knot_ranks) in encoder.ranks_.items():
        for heights in encoder.compute_basis(name, knot_ranks):
            yield Column(name, knots=knots.tolist(), heights=heights.tolist(), fill=0)
    for name in encoder.nullable_columns_:
        yield Column(name, marks_gaps=True)


def _convert_imputer(imputer: Any, names: list[str]) -> Iterator[Column]:
    if not hasattr(imputer, "statistics_"):
        yield from map(Column, names)
        return
    for name, fill in zip(names, imputer.statistics_.tolist(), strict=True):
        yield Column(name, fill=fill)
    for index in imputer.indicator_.features_:
        yield Column(names[index], marks_gaps=True)


def _convert_category_encoder(
    encoder: Any, index: int
) -> tuple[dict[str, int], list[list[float | None]]]:
    categories, infrequent_indices = encoder.categories_[index], encoder._infrequent_indices[index]
    has_infrequent = infrequent_indices is not None
    frequent = np.delete(categories, infrequent_indices if has_infrequent else [])
    codes, size = {value: code for code, value in enumerate(frequent, 1)}, len(frequent)
    if type(encoder).__name__ == "OneHotEncoder":
        return codes, np.eye(size + 1)[[*codes.values(), *[0] * has_infrequent]].tolist()
    if type(encoder).__name__ == "PooledCodes" or not has_infrequent:
        return codes, [[size if has_infrequent else None, *range(size)]]
    # Format 1 encodes infrequent and unknown categories differently.
    return codes | dict.fromkeys(categories[infrequent_indices], size + 1), [
        [None, *range(size + 1)]
    ]


def _convert_logistic(columns: list[Column], pca: Any, regression: Any) -> Linear:
    rotation, intercept = pca.components_.T, np.ravel(regression.intercept_)[0]
    return Linear(rotation, -(pca.mean_ @ rotation), regression.coef_[0], float(intercept))


def _convert_additive(columns: list[Column], regression: Any) -> Linear:
    return Linear(
        regression.coef_.T, np.zeros(1), np.ones(1), float(np.ravel(regression.intercept_)[0])
    )


def _convert_network(columns: list[Column], network: Any) -> Network | None:
    if network.activation != "relu":
        return None
    layers = [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]
    sizes = [len(columns), *(layer.shape[1] for layer in layers)]
    return Network(sizes, np.concatenate(layers, axis=None, dtype=float))


def _convert_catboost(columns: list[Column], booster: Any) -> SymmetricTrees:
    with tempfile.TemporaryDirectory() as directory:
        booster.save_model(f"{directory}/model.json", format="json")
        exported = json.loads(Path(directory, "model.json").read_bytes())
    trees = exported["oblivious_trees"]
    depth = max(len(tree["splits"] or []) for tree in trees)
    # Shallower trees are padded with splits whose threshold is infinite.
    split_columns, thresholds = (
        np.zeros((len(trees), depth), "<i4"),
        np.full((len(trees), depth), np.inf, "<f4"),
    )
    values = np.zeros((len(trees), 2**depth))
    scale, [bias] = exported["scale_and_bias"]
    for index, tree in enumerate(trees):
        for level, split in enumerate(tree["splits"] or []):
            split_columns[index, level], thresholds[index, level] = (
                split["float_feature_index"],
                split["border"],
            )
        values[index, : len(tree["leaf_values"])] = tree["leaf_values"]
    return SymmetricTrees(split_columns, thresholds, scale * values, bias)


def _convert_forest(columns: list[Column], forest: Any) -> Trees:
    trees = []
    for estimator in forest.estimators_:
        state = estimator.tree_.__getstate__()
        nodes, values = state["nodes"], state["values"][:, 0, 1]
        fields = ["feature", "threshold", "missing_go_to_left", "left_child", "right_child"]
        trees.append(_build_tree(nodes[fields], values, nodes["left_child"] < 0))
    return Trees(*_concatenate_trees(trees), total="votes", base=0.0, precision="float32")


def _convert_boosting(columns: list[Column], booster: Any) -> Trees | None:
    """Each categorical split appends to `columns` an indicator: 0 for categories that go left."""
    order, categories = np.arange(len(columns)), []
    if booster.is_categorical_ is not None:
        # The booster moves categorical columns to the front and re-encodes their values.
        order = np.argsort(~booster.is_categorical_, kind="stable")
        steps = {name: step for name, step, _ in booster._preprocessor.transformers_}
        categories = steps["encoder"].categories_
        if any(columns[index].by_code is None for index in order[: len(categories)]):
            return None

    trees = []
    for [predictor] in booster._predictors:
        nodes = predictor.nodes
        fields = ["feature_idx", "num_threshold", "missing_go_to_left", "left", "right"]
        tree = _build_tree(nodes[fields], nodes["value"], nodes["is_leaf"] > 0)
        is_split = tree["column"] >= 0
        tree["column"][is_split] = order[tree["column"][is_split]]
        for index in np.flatnonzero(is_split & (nodes["is_categorical"] > 0)):
            node, text_column = nodes[index], columns[tree["column"][index]]
            bitset = predictor.raw_left_cat_bitsets[node["bitset_idx"]].astype("<u4")
            bits = np.unpackbits(bitset.view(np.uint8), bitorder="little").tolist()
            goes_left = dict(zip(categories[node["feature_idx"]].tolist(), bits, strict=False))
            encoded_values = (
                np.array(text_column.by_code, float) - text_column.centre
            ) / text_column.scale
            left_flags = [
                goes_left.get(number, node["missing_go_to_left"]) for number in encoded_values
            ]
            tree["column"][index], tree["threshold"][index] = len(columns), 0.5
            columns.append(
                Column(text_column.feature, by_code=[int(not left) for left in left_flags])
            )
        trees.append(tree)
    base = booster._baseline_prediction.item()
    return Trees(*_concatenate_trees(trees), total="log_odds", base=base, precision="float64")


def _build_tree(splits: NDArray[Any], values: NDArray[Any], is_leaf: NDArray[Any]) -> NDArray[Any]:
    """`splits` has every field of `NODE` except `value`, in order, under any names."""
    tree = np.zeros(len(splits), NODE)
    tree[["column", "threshold", "gap_goes_left", "left", "right"]] = splits
    tree[is_leaf] = (-1, 0, False, 0, 0, 0)
    tree["value"][is_leaf] = values[is_leaf]
    return tree


def _concatenate_trees(trees: list[NDArray[Any]]) -> tuple[NDArray[Any], list[int]]:
    return np.concatenate(trees), np.cumsum([0, *map(len, trees[:-1])]).tolist()


_CONVERTERS: dict[str, Callable[..., Classifier | None]] = {
    "additive": _convert_additive,
    "network": _convert_network,
    "catboost": _convert_catboost,
    "logistic": _convert_logistic,
    "forest": _convert_forest,
    "boosting": _convert_boosting,
}
