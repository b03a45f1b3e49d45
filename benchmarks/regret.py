"""Measure each cutoff policy's regret on simulated customers with known churn probabilities.

Also measures interval coverage and calibration error. Every case runs the package's dbt models.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtr, ndtri
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from peers.threshold import tune_cutoff
from support.replay import Replay

COST_RATIOS = [2, 5, 10, 30]
BASE_RATES = [0.02, 0.1, 0.3]
SAMPLE_SIZES = [300, 1_000, 3_000, 10_000]
POPULATION = ndtri((np.arange(200_000) + 0.5) / 200_000)

# (log-odds of churn up to an intercept, given a standard normal z; score, given z and risk)
SHAPES: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "calibrated": (lambda z: 1.5 * z, lambda z, risk: risk),
    "overconfident": (lambda z: 1.2 * z, lambda z, risk: expit(3 * logit(risk) + 2)),
    "weak, in points": (lambda z: 0.6 * z, lambda z, risk: 500 + 100 * z),
    "strong, as ranks": (lambda z: 3 * z, lambda z, risk: ndtr(z)),
    "long tail": (lambda z: 1.5 * z, lambda z, risk: np.exp(2 * z)),
    "flat, then steep": (lambda z: 0.2 * z + 3 * np.maximum(z - 0.8, 0), lambda z, risk: risk**0.5),
    "levels off": (lambda z: 2.5 * np.tanh(z), lambda z, risk: expit(z - 1)),
    "two clusters": (lambda z: 0.4 * z + 3 * expit(8 * (z - 1)), lambda z, risk: risk**2),
}


def run_shape(shape: str, repeats: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as directory:
        costs = pd.DataFrame({"scenario": COST_RATIOS, "cost_fn": COST_RATIOS, "cost_fp": 1})
        initial_scores = pd.DataFrame({"score": np.arange(40.0), "is_churned": [0, 1] * 20})
        models = ["churnline__recommendations", "churnline__scores"]
        replay = Replay(Path(directory), {"scores": initial_scores, "costs": costs}, models)
        cases = product(BASE_RATES, SAMPLE_SIZES, range(repeats))
        return pd.DataFrame(row for case in cases for row in run_case(replay, shape, *case))


def run_case(
    replay: Replay, shape: str, base_rate: float, size: int, repeat: int
) -> Iterator[dict[str, Any]]:
    log_odds, compute_scores = SHAPES[shape]
    intercept = brentq(lambda b: expit(log_odds(POPULATION) + b).mean() - base_rate, -20, 20)
    risks = expit(log_odds(POPULATION) + intercept)
    scores = compute_scores(POPULATION, risks)

    rng = np.random.default_rng([list(SHAPES).index(shape), int(100 * base_rate), size, repeat])
    sample_indices = rng.integers(len(risks), size=size)
    labels = (rng.random(size) < risks[sample_indices]).astype(int)
    if labels.sum() < 10:
        return
    replay.replace_inputs(
        scores=pd.DataFrame({"score": scores[sample_indices], "is_churned": labels})
    )
    brier = compute_excess_brier_scores(replay, scores[sample_indices], labels, scores, risks)

    for row in replay.fetch_frame("from churnline__recommendations").itertuples():
        ratio = row.cost_ratio
        costs = np.append(0, (ratio * risks - (1 - risks)).cumsum() / len(risks)) + 1 - base_rate
        query = "select cutoff from churnline__policies where policy = 'cheapest' and scenario = ?"
        cutoffs = {
            "steady": row.cutoff,
            "cheapest": replay.fetch_value(query, row.scenario),
            "tuned": tune_cutoff(scores[sample_indices], labels, ratio),
        }
        true_costs = {
            name: costs[-1 if pd.isna(cutoff) else scores.searchsorted(cutoff)]
            for name, cutoff in cutoffs.items()
        }
        optimal_cutoff = scores[min(costs.argmin(), len(scores) - 1)]
        is_interior = 0.005 < costs.argmin() / len(risks) < 0.995
        yield {
            "shape": shape,
            **{name: cost / costs.min() - 1 for name, cost in true_costs.items()},
            **brier,
            "has_interval": is_interior and labels.sum() >= 30,
            "cost_covered": row.cost_per_customer_low
            <= true_costs["steady"]
            <= row.cost_per_customer_high,
            "cutoff_covered": row.cutoff_low <= optimal_cutoff
            and not row.cutoff_high < optimal_cutoff,
        }


def compute_excess_brier_scores(
    replay: Replay, sample_scores: Any, labels: Any, scores: Any, risks: Any
) -> dict[str, float]:
    """Return each calibrator's population Brier score minus that of the true probabilities."""
    steps = replay.fetch_frame("from int_churnline__calibration order by applies_from")
    standardized_scores = ((sample_scores - sample_scores.mean()) / sample_scores.std())[:, None]
    sigmoid = LogisticRegression(alpha=0).fit(standardized_scores, labels)
    probabilities = {
        "ours": steps.probability.to_numpy()[steps.applies_from.searchsorted(scores, "right") - 1],
        "sigmoid": sigmoid.predict_proba(
            ((scores - sample_scores.mean()) / sample_scores.std())[:, None]
        )[:, 1],
        "isotonic": IsotonicRegression(out_of_bounds="clip")
        .fit(sample_scores, labels)
        .predict(scores),
    }
    return {
        f"brier_{name}": ((probability - risks) ** 2).mean()
        for name, probability in probabilities.items()
    }


def main(repeats: int) -> None:
    with ProcessPoolExecutor() as pool:
        cases = pd.concat(pool.map(run_shape, SHAPES, [repeats] * len(SHAPES)))
    cases = pd.concat([cases, cases.assign(shape="pooled")])
    by_shape = cases.groupby("shape", sort=False)

    regret = 100 * by_shape[["steady", "cheapest", "tuned"]].mean()
    regret["steady / cheapest"] = regret.steady / regret.cheapest
    coverage = cases[cases.has_interval].groupby("shape")[["cost_covered", "cutoff_covered"]].mean()
    print(f"Regret in percent, and coverage, over {len(cases) // 2:,} cases")
    print(regret.join(coverage).to_markdown(floatfmt=".2f"))
    print("\nBrier score over that of the true risks, times 1,000")
    print((1000 * by_shape.mean().filter(like="brier")).to_markdown(floatfmt=".2f"))


if __name__ == "__main__":
    main(repeats=int(sys.argv[1]) if sys.argv[1:] else 10)
