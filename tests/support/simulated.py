"""Small simulated inputs."""

from datetime import date

import numpy as np
import pandas as pd


def create_scores(row_count=200, seed=0):
    rng = np.random.default_rng(seed)
    risk = rng.beta(1.5, 4, row_count)
    return pd.DataFrame(
        {
            "customer_id": [f"c{index}" for index in range(row_count)],
            "score": risk,
            "is_churned": (rng.random(row_count) < risk).astype(int),
        }
    )


def create_customers(row_count=400, seed=0):
    rng = np.random.default_rng(seed)
    usage = rng.normal(size=row_count).round(4)
    plan = rng.choice(["basic", "plus", "pro"], row_count)
    risk = 1 / (1 + np.exp(1.5 + usage - (plan == "basic")))
    return pd.DataFrame(
        {
            "customer_id": [f"c{index}" for index in range(row_count)],
            "usage": usage,
            "plan": plan,
            "is_churned": (rng.random(row_count) < risk).astype(int),
        }
    )


def create_business(customers=500, seed=0, start="2025-01-01", days=540):
    """Return (subscriptions, events). Mean lifetime is proportional to the event rate."""
    rng = np.random.default_rng(seed)
    first_day = pd.Timestamp(start)
    periods, events = [], []
    for index in range(customers):
        rate = rng.uniform(0.05, 0.3)
        start_day = max(0, int(rng.integers(-days // 2, days - 30)))
        end_day = start_day + 1 + int(rng.exponential(2500 * rate))
        periods.append((f"c{index}", start_day, end_day if end_day < days else None))
        events += [
            (f"c{index}", day, rng.choice(["login", "order"]), float(rng.integers(1, 50)))
            for day in start_day + np.flatnonzero(rng.random(min(end_day, days) - start_day) < rate)
        ]
    subscriptions = pd.DataFrame(periods, columns=["customer_id", "started_at", "ended_at"])
    log = pd.DataFrame(events, columns=["customer_id", "event_at", "event_type", "amount"])
    for frame, name in [
        (subscriptions, "started_at"),
        (subscriptions, "ended_at"),
        (log, "event_at"),
    ]:
        frame[name] = first_day + pd.to_timedelta(frame[name], unit="D")
    return subscriptions, log


def create_dated_scores(last_month, rows_per_date=400):
    """Return monthly scores for months 0 to `last_month`. The last month is unlabelled."""
    cohorts = [
        create_scores(rows_per_date, seed).assign(prediction_date=date(2025, 7 + seed, 1))
        for seed in range(last_month + 1)
    ]
    cohorts[-1]["is_churned"] = None
    return pd.concat(cohorts)


def create_lifetimes():
    """Customers with a duration in `days`. The first 200 are live."""
    rng = np.random.default_rng(3)
    rows = create_customers(1500).assign(noise=rng.normal(size=1500).round(3))
    churn_times = rng.exponential(400 * np.exp(rows.usage - (rows.plan == "basic")))
    censoring_times = rng.uniform(1, 900, 1500)
    rows["days"] = np.minimum(churn_times, censoring_times).round()
    rows["paid_so_far"] = 3 * rows.days + rng.integers(9, size=1500)
    rows["is_churned"] = (churn_times < censoring_times).astype(float)
    rows.loc[:199, ["is_churned", "days", "paid_so_far"]] = [np.nan, 0, 0]
    return rows
