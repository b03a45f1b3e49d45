"""Benchmark the misclassification cost of a default build against peers on public data.

Pass `logs` or `tables` to run one suite. AUTOGLUON is the path of a Python interpreter with
AutoGluon installed. CHURNLINE_BENCH is a directory that caches the tables and AutoGluon's
predictions.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from peers import log_script, threshold
from support.command import ROOT, build, get_public_data
from support.lazy_build import LazyBuild

SPLIT_COUNT = 5
COST_RATIOS = [2, 5, 10]
# (file name, label column, churned value, regex of the id and target leakage columns)
TABLES = {
    "iranian": ("iranian_churn.csv", "Churn", 1, "^$"),
    "telco": ("ibm_telco.csv", "Churn", "Yes", "customerID"),
    "powerco": ("powerco_client_data.csv", "churn", 1, "^id$"),
    "bank": ("bank_churners.csv", "Attrition_Flag", "Attrited Customer", "CLIENTNUM|Naive_Bayes"),
}
# The algorithm_params among which each table's are chosen, by their cost on the other tables.
CANDIDATES = {
    "defaults": "",
    "library defaults": "additive.C=1,catboost.learning_rate=0.03,boosting.learning_rate=0.1,"
    "boosting.max_features=1.0,boosting.min_samples_leaf=20,boosting.l2_regularization=0",
    "with a forest": "forest.min_samples_leaf=2",
}
# The complete_before dates at which each log is truncated, and its label_days.
LOGS = {
    "grocery": (["2007-03-10", "2007-06-10", "2007-09-10", "2007-12-29"], [90, 30]),
    "online_retail_orders": (["2011-11-10", "2011-12-09"], [90, 30]),
    "complete_journey_baskets": (["2017-09-10", "2017-12-30"], [30]),
}


def evaluate_log(name: str, end: str, label_days: int) -> dict[str, Any]:
    path = get_public_data(f"logs/{name}.parquet")
    with tempfile.TemporaryDirectory() as directory:
        database = build(Path(directory), events=path, complete_before=end, label_days=label_days)
        rows = database.fetch_frame("from churnline__scores where split in ('validation', 'test')")
        base_rate, test = rows[rows.split != "test"].is_churned.mean(), rows[rows.split == "test"]
        ratios = np.array([0.5, 1, 2]) * (1 - base_rate) / base_rate
        query = "select coalesce(max(cutoff), 'inf') from churnline_best_cutoff({}, 1)"
        cutoffs = [database.fetch_value(query.format(ratio)) for ratio in ratios]
    peer_probabilities = log_script.predict_probabilities(pd.read_parquet(path), rows, label_days)

    def compute_saving(flagged: Any, ratio: float) -> float:
        baseline_cost = min(
            threshold.compute_cost(test.is_churned, flag, ratio) for flag in (False, True)
        )
        return 1 - threshold.compute_cost(test.is_churned, flagged, ratio) / baseline_cost

    return {
        "log": f"{name}, {label_days} days",
        "saving": np.mean(
            list(
                map(
                    compute_saving,
                    (test.score >= cutoff for cutoff in cutoffs),
                    ratios,
                    strict=True,
                )
            )
        ),
        "peer's saving": np.mean(
            [compute_saving(peer_probabilities >= 1 / (1 + ratio), ratio) for ratio in ratios]
        ),
        "AUC": roc_auc_score(test.is_churned, test.score),
        "peer's AUC": roc_auc_score(test.is_churned, peer_probabilities),
        "churn": test.is_churned.mean(),
        "probability": test.probability.mean(),
        "peer's probability": peer_probabilities.mean(),
    }


def benchmark_logs(pool: ProcessPoolExecutor, directory: Path) -> None:
    cases = [(name, *case) for name, options in LOGS.items() for case in product(*options)]
    runs = pd.DataFrame(pool.map(evaluate_log, *zip(*cases, strict=True)))
    table = runs.groupby("log", sort=False).mean()
    table.loc["all"] = runs.mean(numeric_only=True)
    print(table.assign(ratio=table["saving"] / table["peer's saving"]).to_markdown(floatfmt=".3f"))


def split_table(directory: Path, name: str, seed: int) -> Path:
    file, label, churned_value, excluded_pattern = TABLES[name]
    table = pd.read_csv(get_public_data(file), na_values=" ")
    table = table.drop(columns=table.filter(regex=excluded_pattern).columns)
    table["is_churned"] = (table.pop(label) == churned_value).astype(int)
    _, test = train_test_split(
        table.index, test_size=0.3, stratify=table["is_churned"], random_state=seed
    )
    path = directory / f"{name}_{seed}.parquet"
    table.assign(split=np.where(table.index.isin(test), "test", "train")).to_parquet(path)
    return path


def evaluate_table(path: Path, candidate: str) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as directory:
        database = LazyBuild(
            Path(directory), customers=path, algorithm_params=CANDIDATES[candidate] or None
        )
        query = "select cost_ratio, cost_per_customer from churnline__recommendations"
        costs = dict(database.fetch_rows(query))
    labels = pd.read_parquet(path).query("split == 'test'")["is_churned"]
    peer_probabilities = pd.read_parquet(path.with_suffix(".autogluon"))["chance"]
    return [
        {
            "table": path.stem.rpartition("_")[0],
            "candidate": candidate,
            "cost": costs[ratio],
            "peer's cost": threshold.compute_cost(
                labels, peer_probabilities >= 1 / (1 + ratio), ratio
            ),
        }
        for ratio in COST_RATIOS
    ]


def benchmark_tables(pool: ProcessPoolExecutor, directory: Path) -> None:
    paths = [split_table(directory, name, seed) for name in TABLES for seed in range(SPLIT_COUNT)]
    if uncached_paths := [path for path in paths if not path.with_suffix(".autogluon").exists()]:
        script = ROOT / "benchmarks" / "peers" / "table_autogluon.py"
        subprocess.run([os.environ["AUTOGLUON"], "-P", script, *uncached_paths], check=True)
    cases = zip(*product(paths, CANDIDATES), strict=True)
    runs = pd.DataFrame([run for runs in pool.map(evaluate_table, *cases) for run in runs])
    means = runs.groupby(["table", "candidate"]).mean()
    ratios = (means["cost"] / means["peer's cost"]).unstack()
    table = means.xs("defaults", level="candidate").join(ratios)
    choices = {name: ratios.drop(name).mean().idxmin() for name in TABLES}
    table["left out"] = pd.Series({name: ratios.loc[name, choices[name]] for name in TABLES})
    table.loc["mean"] = table.mean()
    print(table.assign(chosen=pd.Series(choices)).to_markdown(floatfmt=".3f"))


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as temporary_directory, ProcessPoolExecutor() as pool:
        for name, case in {"logs": benchmark_logs, "tables": benchmark_tables}.items():
            if name in names or not names:
                case(pool, Path(os.environ.get("CHURNLINE_BENCH", temporary_directory)))


if __name__ == "__main__":
    main(sys.argv[1:])
