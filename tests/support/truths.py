"""Simulated customers with known churn probabilities, and the true saving of a contact list."""

import numpy as np
import pandas as pd
from scipy.special import expit

COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,300,12,0.3\n"
TODAY = pd.Timestamp("2026-04-01")
HISTORY_DAYS = 640


def compute_gains(risks, value=300, save_rate=0.3):
    return pd.Series(risks * save_rate * value - 12).rename(str)


def create_customers(rows=12_000, seed=0):
    """The second half is live. `risk` is the true churn probability, a function of `driver`."""
    rng = np.random.default_rng(seed)
    driver = rng.normal(size=rows)
    risk = expit(1.2 * driver - 2.2)
    labels = pd.Series(rng.random(rows) < risk, dtype="boolean").where(np.arange(rows) < rows / 2)
    return pd.DataFrame(
        {"customer_id": range(rows), "driver": driver, "risk": risk, "is_churned": labels}
    )


def convert_to_scores(rows):
    return rows.drop(columns="driver").rename(columns={"risk": "score"})


def create_subscribers(customers=6000, seed=0, recent_factor=1.0, strength=0.9):
    """Simulate a constant churn hazard, multiplied by `recent_factor` in the last 260 days."""
    rng = np.random.default_rng(seed)
    driver = rng.normal(size=customers)
    rate = np.exp(strength * driver - 6.2)
    start_days = -rng.integers(1, HISTORY_DAYS + 200, customers).clip(max=HISTORY_DAYS)
    change_days = np.maximum(start_days, -260)
    end_days = start_days + rng.exponential(1 / rate)
    end_days = np.ceil(
        np.where(
            end_days < change_days, end_days, change_days + (end_days - change_days) / recent_factor
        )
    )
    return pd.DataFrame(
        {
            "customer_id": range(customers),
            "driver": driver,
            "daily_rate": rate * recent_factor,
            "started_at": TODAY + pd.to_timedelta(start_days, "D"),
            "ended_at": TODAY + pd.to_timedelta(np.where(end_days < 0, end_days, np.nan), "D"),
        }
    )


def create_subscribers_over_time(hazard_ratios, customers=12_000, seed=0):
    """`hazard_ratios` has one factor for each day of history, and for the 98 days after TODAY.

    `risk` is the true probability of churn in the live label window.
    """
    rng, today = np.random.default_rng(seed), len(hazard_ratios) - 98
    driver = rng.normal(size=customers)
    rate, cumulative = np.exp(0.9 * driver - 6.4), np.cumsum(hazard_ratios)
    start_days = rng.integers(-today // 2, today, customers).clip(min=0)
    end_days = cumulative.searchsorted(cumulative[start_days] + rng.exponential(1 / rate))
    survival = np.exp(np.outer(cumulative[today - 1] - cumulative[[today + 7, -1]], rate))
    return pd.DataFrame(
        {
            "customer_id": range(customers),
            "driver": driver,
            "risk": (survival[0] - survival[1]) * (end_days >= today),
            "started_at": TODAY + pd.to_timedelta(start_days - today, "D"),
            "ended_at": TODAY
            + pd.to_timedelta(np.where(end_days < today, end_days - today, np.nan), "D"),
        }
    )


def get_history_settings(subscribers, periods=None, today=TODAY):
    """Return the inputs and settings for a build from `subscribers`."""
    periods = subscribers[["customer_id", "started_at", "ended_at"]] if periods is None else periods
    return {
        "subscriptions": periods,
        "attributes": subscribers[["customer_id", "driver"]],
        "static_columns": "driver",
        "complete_before": today.date(),
        "costs": COSTS,
        "algorithm": "logistic",
    }


def compute_window_risks(subscribers, gap_window_days=8, label_days=90):
    gap_survival = np.exp(-gap_window_days * subscribers.daily_rate)
    return gap_survival * -np.expm1(-label_days * subscribers.daily_rate)


def assert_saving_matches_forecast(database, true_gains, scenario="call", tolerance=0.25):
    live_ids = database.fetch_column(
        "select customer_id from churnline__scores where split = 'live'"
    )
    contact_list = database.fetch_frame(
        f"from churnline__contact_list where scenario = '{scenario}'"
    )
    optimal_saving, true_saving = (
        true_gains[live_ids].clip(lower=0).sum(),
        true_gains[contact_list.customer_id].sum(),
    )
    assert true_saving > 0.9 * optimal_saving > 0
    assert abs(contact_list.expected_saving.sum() - true_saving) < tolerance * optimal_saving
