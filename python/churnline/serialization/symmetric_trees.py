"""CatBoost's symmetric (oblivious) trees, in which all nodes of a level share one split."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from churnline.serialization.trees import Change, Columns


@dataclass(frozen=True)
class SymmetricTrees:
    """Each array has a row per tree. `asked` holds the column index of each level's split.

    A value above the threshold of level n sets bit n of the leaf index.
    """

    asked: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    values: NDArray[np.float64]
    base: float

    def predict_probabilities(self, columns: Columns, changes: list[Change]) -> NDArray[np.float64]:
        column_values = {
            column_index: columns.get_column(column_index).astype(np.float32)
            for column_index in np.unique(self.asked).tolist()
        }
        totals = np.zeros((1 + len(changes), columns.row_count))
        totals[0] = self.base
        index_dtype = np.min_scalar_type(self.values.shape[1] - 1)
        for split_columns, thresholds, values in zip(
            self.asked, self.thresholds, self.values, strict=True
        ):
            bits = np.zeros(columns.row_count, index_dtype)
            for column_index, threshold in zip(split_columns[::-1], thresholds[::-1], strict=True):
                bits += bits
                bits += (column_values[column_index] > threshold).view(np.uint8)
            leaf, column_indices = bits.astype(np.intp), split_columns.tolist()
            totals[0] += values.take(leaf)
            for total, change in zip(totals[1:], changes, strict=True):
                if not change.keys().isdisjoint(column_indices):
                    total += (
                        values[_remap_leaves(column_indices, thresholds, change)] - values
                    ).take(leaf)
        totals[1:] += totals[0]
        return np.asarray(expit(totals))


def _remap_leaves(
    split_columns: list[int], thresholds: NDArray[np.float32], change: Change
) -> NDArray[np.intp]:
    """Maps each leaf index to the leaf that its rows reach after `change`."""
    leaves = np.arange(2 ** len(split_columns))
    for level, column_index in enumerate(split_columns):
        if column_index in change:
            is_above = int(np.float32(change[column_index]) > thresholds[level])
            leaves = leaves & ~(1 << level) | is_above << level
    return leaves
