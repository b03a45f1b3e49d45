"""Compute a cutoff and contact list from events with polars and LightGBM.

Uses the same approximations as churnline, such as training on a sample of customers.
"""

import datetime as dt
import json
import sys

import lightgbm
import numpy as np
import polars as pl

COST_RATIO, SAMPLE_ROWS = 5, 400_000
EPOCH = dt.date(1970, 1, 1)
customer, day, days_ago, amount, gap = map(pl.col, ["customer_id", "day", "ago", "amount", "gap"])

log = (
    pl.scan_parquet(sys.argv[1])
    .select(
        customer.cast(pl.UInt32),
        amount.cast(pl.Float32),
        day=pl.col("event_at").dt.date().cast(pl.Int16),
    )
    .sort(customer.cast(pl.UInt64) * 65536 + day.cast(pl.UInt64))
    .with_columns(
        customer.set_sorted(), gap=pl.when(customer == customer.shift()).then(day - day.shift())
    )
    .collect()
)
first_day, today = log["day"].min(), log["day"].max()
month_starts = [
    date for date in range(first_day + 90, today) if (EPOCH + dt.timedelta(date)).day == 1
]
labelled_dates = [date for date in month_starts if date + 98 <= today]


def build_cohort(events: pl.DataFrame, date: int) -> pl.DataFrame:
    is_new_day, positive_gap = gap.fill_null(1) > 0, pl.when(gap > 0).then(gap.cast(pl.Float32))
    past = (
        events.lazy()
        .filter(day < date)
        .with_columns(ago=date - day, opens=is_new_day, gap=positive_gap)
    )
    half_window_sign, is_new_day = (91 - 2 * days_ago).sign(), pl.col("opens")
    recent = past.filter(days_ago <= 90).group_by(customer)
    recent = recent.agg(
        *[(days_ago <= days).sum().alias(f"events_{days}") for days in (7, 30, 90)],
        *[(amount * (days_ago <= days)).sum().alias(f"amount_{days}") for days in (7, 30, 90)],
        days_90=is_new_day.sum(),
        trend=half_window_sign.mean(),
        amount_trend=(half_window_sign * amount).sum(),
        latest=amount.last(),
    )
    history = past.group_by(customer).agg(
        *[
            (is_new_day * 2 ** (days_ago.cast(pl.Float32) / -half_life))
            .sum()
            .alias(f"decayed_{half_life}")
            for half_life in (90, 360)
        ],
        silence=days_ago.last(),
        age=days_ago.first(),
        days=is_new_day.sum(),
        lines=pl.len(),
        spend=amount.sum(),
        usual=gap.mean(),
        spread=gap.std(),
        longest=gap.max(),
        fresh=(is_new_day * (days_ago.cast(pl.Float32) * -0.0231).exp()).sum(),
        year=(is_new_day & (days_ago <= 365)).sum(),
        season=(is_new_day & days_ago.is_between(268, 357)).sum(),
    )
    returned = events.lazy().filter(day.is_between(date + 8, date + 97)).select(customer).unique()
    recency, age, days, mean_gap = map(pl.col, ["silence", "age", "days", "usual"])
    return (
        recent.join(history, on="customer_id")
        .join(returned.with_columns(churned=False), on="customer_id", how="left")
        .with_columns(
            pl.col("days", "spend", "fresh", "decayed_90", "decayed_360") / (age + 30),
            pl.col("year") / (age.clip(0, 365) + 30),
            pl.col("lines") / days,
            pl.col("spread") / mean_gap,
            pl.col("churned").fill_null(True),
            age=pl.when(date - age >= first_day + 90).then(age),
            first_seen=age,
            seniority=age / (date - first_day),
            overdue=recency / mean_gap,
            longest=recency / pl.col("longest"),
            few_days=days.clip(0, 5),
            typical=pl.col("spend") / days,
            date=date,
        )
        .collect()
    )


def build_feature_matrix(rows: pl.DataFrame) -> np.ndarray:
    return rows.drop("customer_id", "churned", "date").cast(pl.Float32).to_numpy()


def build_dataset(rows: pl.DataFrame) -> lightgbm.Dataset:
    return lightgbm.Dataset(build_feature_matrix(rows), rows["churned"].to_numpy())


test, live = build_cohort(log, labelled_dates[-1]), build_cohort(log, today)
closed_dates = [date for date in labelled_dates if date + 98 <= labelled_dates[-1]]
sample_fraction = min(1, SAMPLE_ROWS / len(test) / len(closed_dates))
sample = log.filter(customer.hash(0) % 10_000 < 10_000 * sample_fraction)
panel = pl.concat([build_cohort(sample, date) for date in labelled_dates])
is_closed, is_held_out = pl.col("date") <= closed_dates[-1], customer.hash(1) % 5 == 0
validation = panel.filter(is_closed & is_held_out)

options = {"objective": "binary", "learning_rate": 0.2, "max_bin": 63, "verbose": -1}
options |= {"feature_fraction_bynode": 0.5, "force_col_wise": True}
model = lightgbm.train(
    options,
    build_dataset(panel.filter(is_closed & ~is_held_out)),
    300,
    valid_sets=[build_dataset(validation)],
    callbacks=[lightgbm.early_stopping(5, verbose=False)],
)
scores, churned = model.predict(build_feature_matrix(validation)), validation["churned"].to_numpy()
order = np.argsort(-scores)
cutoff = scores[order][np.where(churned[order], COST_RATIO, -1).cumsum().argmax()]

refitted_model = lightgbm.train(
    options, build_dataset(panel.filter(~is_held_out)), model.best_iteration
)
contact_list = live.select(
    customer, score=refitted_model.predict(build_feature_matrix(live))
).filter(pl.col("score") >= cutoff)
contact_list.sort("score", descending=True).write_parquet(f"{sys.argv[2]}/list.parquet")

flagged, churned = model.predict(build_feature_matrix(test)) >= cutoff, test["churned"].to_numpy()
cost = np.mean(COST_RATIO * (churned & ~flagged) + (flagged & ~churned))
print(json.dumps({"cost": cost, "test_rows": len(test), "churners": int(churned.sum())}))
