"""Write simulated histories as Parquet files, and return the settings that read them."""

import unicodedata

import duckdb
import numpy as np
import pandas as pd

from support.plain_dbt import run_dbt


def write_demo(directory):
    """Write the `make demo` data set with 1,500 customers."""
    run_dbt(
        directory,
        "build",
        "--select",
        "+path:models/demo",
        "demo_churnline__costs",
        demo_customers=1500,
    )
    names = ["subscriptions", "events", "attributes", "costs", "campaigns"]
    with duckdb.connect(directory / "churnline.duckdb") as connection:
        for name in names:
            connection.table(f"demo_churnline__{name}").write_parquet(f"{directory}/{name}.parquet")
    return {name: directory / f"{name}.parquet" for name in names} | {"segment_column": "plan"}


def write_messy_events(directory):
    """Write events with text-typed values, late rows, an outage and special characters."""
    rng = np.random.default_rng(0)
    row_count = 30_000
    customer = rng.integers(0, 600, row_count)
    last_day = np.minimum(rng.uniform(60, 900, 600), 420)[customer]
    day = rng.uniform(0, last_day)
    event_times = pd.Timestamp("2025-01-01", tz="UTC") + pd.to_timedelta(day, "D").round("s")
    types = ["Sign in", "sign-in", "SIGN IN.", "it's \\n ${env:HOME}", "caf\xe9", None]
    types += [unicodedata.normalize("NFD", "Caf\xe9"), "\uff42uy", "buy"]
    amounts = np.round(rng.normal(300, 900, row_count), 2)
    events = pd.DataFrame(
        {
            "Customer ID": [f"{rng.choice(['', ' ', chr(160)])}c\\{n}" for n in customer],
            "event_at": event_times.tz_convert("Asia/Kolkata").astype(str),
            "loaded": (event_times + pd.to_timedelta(rng.exponential(4, row_count), "D"))
            .floor("s")
            .as_unit("us"),
            "event_type": rng.choice(np.array(types, object), row_count),
            "amount": [f"{n:,.2f} \u20ac".translate(str.maketrans(",.", ".,")) for n in amounts],
            "Minutes Used": rng.choice(["1.5", "20", None], row_count),
            "product": rng.choice(["tea", "Tea", "cake", None], row_count),
        }
    )
    events.loc[::97, "Customer ID"] = "NULL"
    events[(day < 200) | (day > 215)].to_parquet(directory / "events.parquet")
    return {
        "events": directory / "events.parquet",
        "loaded_at_column": "loaded",
        "time_zone": "America/Los_Angeles",
        "activity_types": "Sign In.,buy,CAF\xc9",
        "refunds_are_activity": "false",
        "event_columns": "Minutes Used,product",
        "observation_days": 70,
        "label_days": 28,
        "prediction_dates": "weekly",
        "train_window_days": 120,
        "separate_customers": "true",
    }


def write_messy_subscriptions(directory):
    """Write overlapping periods with nulls in the optional columns and day-first dates."""
    rng = np.random.default_rng(1)
    row_count = 2500

    def mask_randomly(values, non_null_fraction):
        return pd.Series(values).where(rng.random(len(values)) < non_null_fraction)

    def sample_days(low, high):
        return pd.to_timedelta(rng.integers(low, high, row_count), "D")

    def format_dates(dates):
        return dates.dt.strftime("%d/%m/%y")

    start = pd.Series(pd.Timestamp("2024-06-01") + sample_days(0, 700))
    pd.DataFrame(
        {
            "customer_id": 12_345_000.0 + rng.integers(0, 1200, row_count),
            "started_at": format_dates(start),
            "ended_at": mask_randomly(format_dates(start + sample_days(0, 400)), 0.8),
            "notice": mask_randomly((start + sample_days(20, 300)).astype("datetime64[us]"), 0.1),
            "renewal": mask_randomly((start + sample_days(300, 400)).dt.date, 0.7),
            "trial": rng.choice(["Yes", "no", "NO", "0", "false"], row_count),
            "customer_value": mask_randomly(rng.uniform(5, 500, row_count), 0.9),
            "tier": mask_randomly(rng.choice(["gold", "Gold.", "gold", "tin"], row_count), 0.7),
            "why": mask_randomly(rng.choice(["Left", "left.", "failed", "paused"], row_count), 0.9),
            "cents": mask_randomly(rng.choice([999, 2500, 12000], row_count), 0.97),
        }
    ).to_parquet(directory / "subscriptions.parquet")
    pd.DataFrame(
        {
            "customer_id": 12_345_000 + np.arange(1100),
            "born": mask_randomly(
                [f"1{n % 10}/0{n % 9 + 1}/{n % 45 + 55}" for n in range(1100)], 0.9
            ),
            "Seats (`paid`)": rng.choice(["1", "2.5", "(3)", "N/A", "40%"], 1100),
            "term": rng.choice(["30d", "90d"], 1100),
            "rate": rng.random(1100).astype("float32"),
        }
    ).to_parquet(directory / "attributes.parquet")
    return {
        "subscriptions": directory / "subscriptions.parquet",
        "attributes": directory / "attributes.parquet",
        "static_columns": "born,Seats (`paid`),term,rate",
        "date_format": "%d/%m/%y",
        "notice_column": "notice",
        "renewal_column": "renewal",
        "trial_column": "trial",
        "end_reason_column": "why",
        "churn_reasons": "left",
        "pause_reasons": "paused",
        "max_pause_days": 40,
        "mrr_column": "cents",
        "mrr_in_cents": "true",
        "contraction_share": 0.4,
        "segment_column": "tier",
        "complete_before": "2026-04-15",
    }
