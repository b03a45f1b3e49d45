"""Measure the coverage of the forecast's 90% interval on simulated subscription businesses.

Each has a random mix of seasonality, drift, a lasting change and a spike, and a known save rate.
Pass the first seed and the number of businesses to override the defaults.
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from support import truths
from support.lazy_build import LazyBuild


def sample_hazard_ratios(rng: np.random.Generator) -> tuple[Any, dict[str, bool]]:
    """Returns a factor for each day, and which of the four components it has."""
    today = int(rng.integers(640, 1500))
    days = np.arange(today + 98)
    components = {
        "season": rng.uniform(0.2, 0.7) * np.cos(2 * np.pi * (days / 365.25 + rng.random())),
        "drift": lfilter([0.02], [1, -0.995], rng.normal(size=len(days))),
        "step": rng.choice([-1, 1]) * rng.uniform(0.3, 0.9) * (days > rng.uniform(0, today - 30)),
        "spike": np.log(3) * (np.abs(days - rng.uniform(0, today - 90)) < rng.uniform(10, 30)),
    }
    is_present = dict(zip(components, rng.random(4) < [0.5, 0.3, 0.5, 0.3], strict=True))
    log_ratios = sum(values * is_present[name] for name, values in components.items())
    return np.exp(log_ratios), is_present


def evaluate_business(seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    hazard_ratios, is_present = sample_hazard_ratios(rng)
    subscribers = truths.create_subscribers_over_time(
        hazard_ratios, int(rng.integers(4000, 10_000)), seed + 1_000_000
    )
    gains = truths.compute_gains(subscribers.risk)
    with tempfile.TemporaryDirectory() as directory:
        settings = truths.get_history_settings(subscribers)
        database = LazyBuild(Path(directory), **settings, save_rate_certainty=10_000)
        [(forecast, low, high)] = database.fetch_rows(
            "select expected_saving, expected_saving_low, expected_saving_high "
            "from churnline__forecast"
        )
        listed = database.fetch_frame("from int_churnline__selected_contacts")
    saving = gains[listed.customer_id[listed.arm == "contact"]].sum()
    return is_present | {
        "is_covered": low <= saving <= high,
        "forecast": forecast,
        "saving": saving,
        "list_saving": gains[listed.customer_id].sum(),
        "optimum": gains.clip(lower=0).sum(),
    }


def main(first_seed: int = 1000, count: int = 120) -> None:
    with ProcessPoolExecutor() as pool:
        runs = pd.DataFrame(pool.map(evaluate_business, range(first_seed, first_seed + count)))
    groups = {name: runs[runs[name]] for name in ["season", "drift", "step", "spike"]}
    table = pd.DataFrame(
        {
            "with": name,
            "businesses": len(rows),
            "coverage": rows.is_covered.mean(),
            "forecast / true saving": rows.forecast.sum() / rows.saving.sum(),
            "share of optimum": rows.list_saving.sum() / rows.optimum.sum(),
        }
        for name, rows in (groups | {"all": runs}).items()
    )
    print(table.to_markdown(index=False, floatfmt=".2f"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
