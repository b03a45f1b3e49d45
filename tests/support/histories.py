"""Small histories, parsed from strings of month-day dates in 2026."""

from datetime import date

import numpy as np
import pandas as pd

DATE = date(2026, 3, 1)
SETTINGS = {"gap_days": 0, "label_days": 30, "grace_days": 7, "complete_before": "2026-06-30"}


def parse_day(text):
    return pd.Timestamp(f"2026-{text}") if text else pd.NaT


def parse_periods(text):
    """One customer's periods. `01-01 03-10, 03-12` is a closed one and then an open one."""
    spans = [[*span.split(), None][:2] for span in text.split(",")]
    return pd.DataFrame(
        {
            "customer_id": "a",
            "started_at": [parse_day(start) for start, _ in spans],
            "ended_at": [parse_day(end) for _, end in spans],
            "notice": pd.NaT,
            "renewal": pd.NaT,
            "trial": False,
            "customer_value": 10.0,
            "status": ["cancelled" if end else "active" for _, end in spans],
        }
    )


def parse_versions(text):
    """One customer's plans. `basic 01-01 03-01, - 03-01` is basic and then none."""
    rows = [[*version.split(), None][:3] for version in text.split(",")]
    return pd.DataFrame(
        {
            "customer_id": "a",
            "plan": [None if plan == "-" else plan for plan, _, _ in rows],
            "dbt_valid_from": [parse_day(start) for _, start, _ in rows],
            "dbt_valid_to": [parse_day(end) for _, _, end in rows],
        }
    )


def mask_future_data(as_of, rows, start_column, later_columns, seed):
    """Drop rows that start at or after `as_of`, and randomize later dates in `later_columns`."""
    as_of = pd.Timestamp(as_of)
    known = rows[rows[start_column] < as_of].copy()
    rng = np.random.default_rng(seed)
    for name in later_columns:
        random_dates = as_of + pd.to_timedelta(rng.integers(0, 200, len(known)), "D")
        known[name] = known[name].mask(known[name] >= as_of, random_dates.to_numpy())
    return known
