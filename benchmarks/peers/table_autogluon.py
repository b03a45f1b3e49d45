"""Write AutoGluon's churn probabilities for each table's test rows. Runs in its own virtualenv."""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from autogluon.tabular import TabularPredictor

for path in map(Path, sys.argv[1:]):
    table = pd.read_parquet(path)
    is_test = table.pop("split") == "test"
    with tempfile.TemporaryDirectory() as directory:
        predictor = TabularPredictor(
            "is_churned", eval_metric="log_loss", path=directory, verbosity=0
        )
        predictor.fit(
            table[~is_test],
            hyperparameters={"GBM": {}, "CAT": {}, "RF": {}, "XT": {}},
            num_bag_folds=5,
            ag_args_ensemble={"fold_fitting_strategy": "sequential_local"},
        )
        probabilities = predictor.predict_proba(table[is_test], as_multiclass=False)
    probabilities.to_frame("chance").to_parquet(path.with_suffix(".autogluon"))
