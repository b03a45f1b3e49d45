"""Counts, metrics, calibration and EMPC from scikit-learn and empulse."""

import json
import sys
from pathlib import Path

import pandas as pd
from empulse.metrics import empc_score
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import average_precision_score, confusion_matrix_at_thresholds, roc_auc_score

source, output_directory = map(Path, sys.argv[1:])
table = pd.read_parquet(source)
labels, scores = table["is_churned"].to_numpy(), table["score"].to_numpy()

_, fp, _, tp, cutoffs = confusion_matrix_at_thresholds(labels, scores)
pd.DataFrame({"cutoff": cutoffs, "tp": tp, "fp": fp}).to_parquet(
    output_directory / "counts.parquet"
)
table["probability"] = IsotonicRegression().fit_transform(scores, labels)
table.to_parquet(output_directory / "scores.parquet")

metrics = {
    "roc_auc": roc_auc_score(labels, scores),
    "average_precision": average_precision_score(labels, scores),
    "empc": empc_score(labels, scores, clv=200, incentive_cost=10, contact_cost=1),
    "cutoffs": len(cutoffs),
}
print(json.dumps(metrics))
