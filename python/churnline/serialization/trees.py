"""An ensemble of binary decision trees as NumPy arrays, independent of the fitting library."""

from dataclasses import dataclass
from itertools import pairwise
from operator import gt, le
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

# A row goes left if its value in `column` is at most `threshold`, or is NaN and `gap_goes_left`.
# Child indices are relative to the tree's root, and follow their parent's. A leaf has column -1.
NODE = np.dtype(
    [
        ("column", "<i4"),
        ("threshold", "<f8"),
        ("gap_goes_left", "?"),
        ("left", "<i4"),
        ("right", "<i4"),
        ("value", "<f8"),
    ]
)
_MAX_SMALL_TREE_NODES = 255
# Small enough for a batch to stay in the CPU cache.
BATCH_ROW_COUNT = 16_384

# Maps a column index to a value that replaces that column in every row.
Change = dict[int, float]


class Columns(Protocol):
    """A matrix whose columns are computed on demand."""

    row_count: int

    def get_column(self, index: int) -> NDArray[Any]: ...


@dataclass(frozen=True)
class Trees:
    nodes: NDArray[Any]
    roots: list[int]
    # `base` plus one leaf value per tree is either log-odds or a sum of probabilities ("votes").
    total: Literal["log_odds", "votes"]
    base: float
    # Values are cast to this dtype before comparison with a threshold.
    precision: Literal["float32", "float64"]

    def predict_probabilities(self, columns: Columns, changes: list[Change]) -> NDArray[np.float64]:
        trees = [self.nodes[start:end] for start, end in pairwise([*self.roots, len(self.nodes)])]
        totals = np.zeros((1 + len(changes), columns.row_count))
        totals[0] = self.base
        if max(map(len, trees)) <= _MAX_SMALL_TREE_NODES:
            for tree in trees:
                _add_by_node(totals, tree, columns, changes, self.precision)
            totals[1:] += totals[0]
        else:
            totals[1:] = self.base
            for total, change in zip(totals, [{}, *changes], strict=True):
                _add_by_level(total, trees, columns, change, self.precision)
        return totals / len(trees) if self.total == "votes" else np.asarray(expit(totals))


def _add_by_node(
    totals: Any, tree: NDArray[Any], columns: Columns, changes: list[Change], precision: str
) -> None:
    """Evaluates every split on every row, which is faster than traversal for a small tree.

    Adds the leaf values to `totals[0]`, and the difference that each change makes to `totals[1:]`.
    """
    splits, conditions = [], {}
    leaves: dict[int, Any] = {index: np.uint8(index) for index in range(len(tree))}
    for index, node in reversed(list(enumerate(tree.tolist()))):
        column, threshold, missing_goes_left, left, right, _ = node
        if column >= 0:
            compare, true_child, false_child = (
                (gt, right, left) if missing_goes_left else (le, left, right)
            )
            limit = np.float64(threshold)
            conditions[index] = compare(
                columns.get_column(column).astype(precision, copy=False), limit
            )
            leaves[index] = _select_branchless(
                conditions[index], leaves[true_child], leaves[false_child]
            )
            splits.append((index, column, compare, limit, true_child, false_child))
    leaf_values = tree["value"].take(leaves[0])
    totals[0] += leaf_values

    for total, change in zip(totals[1:], changes, strict=True):
        changed_leaves: dict[int, Any] = {}
        for index, column, compare, limit, true_child, false_child in splits:
            if_true, if_false = (
                changed_leaves.get(true_child, leaves[true_child]),
                changed_leaves.get(false_child, leaves[false_child]),
            )
            if column in change:
                condition = compare(np.array(change[column], precision), limit)
                changed_leaves[index] = if_true if condition else if_false
            elif true_child in changed_leaves or false_child in changed_leaves:
                changed_leaves[index] = _select_branchless(conditions[index], if_true, if_false)
        if changed_leaves:
            total += tree["value"].take(changed_leaves[0]) - leaf_values


def _select_branchless(condition: Any, if_true: Any, if_false: Any) -> Any:
    """A branchless `np.where` for uint8 values."""
    return if_false ^ (if_true ^ if_false) * condition.view(np.uint8)


def _add_by_level(
    total: Any, trees: list[NDArray[Any]], columns: Columns, change: Change, precision: str
) -> None:
    """Traverses each tree one level at a time for a batch of rows. A leaf is its own child."""
    used = np.unique(np.concatenate([tree["column"].clip(0) for tree in trees]))
    matrix = np.stack([columns.get_column(index) for index in used], axis=1, dtype=precision)
    for index, value in change.items():
        matrix[:, used == index] = value
    has_missing = np.isnan(matrix).any()
    for tree in trees:
        is_leaf = tree["column"] < 0
        column = used.searchsorted(tree["column"])
        threshold, missing_goes_right = tree["threshold"].copy(), ~tree["gap_goes_left"]
        children = np.column_stack([tree["left"], tree["right"]]).astype(np.intp)
        children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
        for batch_start in range(0, len(matrix), BATCH_ROW_COUNT):
            rows = np.arange(batch_start, min(batch_start + BATCH_ROW_COUNT, len(matrix)))
            nodes = np.zeros_like(rows)
            while len(rows):
                row_offsets = rows * len(used)
                for _ in range(4):
                    values = matrix.take(row_offsets + column.take(nodes))
                    goes_right = values > threshold.take(nodes)
                    if has_missing:
                        goes_right |= np.isnan(values) & missing_goes_right.take(nodes)
                    nodes = children.take(nodes + nodes + goes_right)
                is_at_leaf = is_leaf.take(nodes)
                done, active = np.flatnonzero(is_at_leaf), np.flatnonzero(~is_at_leaf)
                total[rows.take(done)] += tree["value"][nodes.take(done)]
                rows, nodes = rows.take(active), nodes.take(active)
