"""Counts, metrics, isotonic calibration and EMPC in NumPy and SciPy, from a single sort."""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.optimize import isotonic_regression
from scipy.special import betaincinv

source, output_directory = map(Path, sys.argv[1:])
table = pq.read_table(source)
scores = table["score"].to_numpy()
order = np.argsort(-scores)
sorted_scores, labels = scores[order], table["is_churned"].to_numpy()[order]

tie_end_indices = np.flatnonzero(np.append(sorted_scores[1:] != sorted_scores[:-1], True))
tp = labels.cumsum()[tie_end_indices]
fp = tie_end_indices + 1 - tp
pq.write_table(
    pa.table({"cutoff": sorted_scores[tie_end_indices], "tp": tp, "fp": fp}),
    output_directory / "counts.parquet",
)

new_tp, new_fp = np.diff(tp, prepend=0), np.diff(fp, prepend=0)
fit = isotonic_regression(new_tp / (new_tp + new_fp), weights=new_tp + new_fp, increasing=False)
probabilities = np.empty_like(scores)
probabilities[order] = fit.x.repeat(new_tp + new_fp)
pq.write_table(
    table.append_column("probability", [probabilities]), output_directory / "scores.parquet"
)

hull_indices = fit.blocks[1:] - 1
save_rates = betaincinv(6, 14, (np.arange(10_000) + 0.5) / 10_000)[:, None]
profits = (
    (tp[hull_indices] * (190 * save_rates - 1) - 11 * fp[hull_indices]).max(axis=1).clip(min=0)
)
metrics = {
    "roc_auc": new_fp @ (tp - new_tp / 2) / tp[-1] / fp[-1],
    "average_precision": new_tp @ (tp / (tp + fp)) / tp[-1],
    "empc": profits.mean() / len(scores),
    "cutoffs": len(tie_end_indices),
}
print(json.dumps(metrics))
