"""Baseline for a purchase log: full-history features, gradient boosting and logistic regression."""

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def predict_probabilities(log: pd.DataFrame, rows: pd.DataFrame, label_days: int) -> np.ndarray:
    """Return the mean predicted churn probability for each test row of `rows`.

    `rows` has the columns customer_id, prediction_date, is_churned and split.
    """
    visits = _aggregate_visits(log)
    by_date = {
        date: _compute_features(visits, date, label_days) for date in set(rows["prediction_date"])
    }
    keys = pd.MultiIndex.from_frame(rows[["prediction_date", "customer_id"]])
    features, is_test = pd.concat(by_date).loc[keys].to_numpy(float), rows["split"] == "test"
    models = [
        HistGradientBoostingClassifier(
            learning_rate=0.03,
            max_iter=250,
            max_leaf_nodes=8,
            min_samples_leaf=50,
            max_features=0.5,
            l2_regularization=5,
            early_stopping=False,
            random_state=0,
        ),
        make_pipeline(
            FunctionTransformer(lambda x: np.nan_to_num(np.sign(x) * np.log1p(np.abs(x)))),
            StandardScaler(),
            LogisticRegression(alpha=20, max_iter=500),
        ),
    ]
    fitted_models = [
        model.fit(features[~is_test], rows["is_churned"][~is_test]) for model in models
    ]
    return np.mean(
        [fitted_model.predict_proba(features[is_test])[:, 1] for fitted_model in fitted_models],
        axis=0,
    )


def _aggregate_visits(log: pd.DataFrame) -> pd.DataFrame:
    log = log.assign(amount=log.get("amount", 0), day=log["event_at"].dt.floor("D"))
    grouped = log.groupby([log["customer_id"].astype(str), "day"])["amount"]
    visits = grouped.agg(lines="size", spend="sum").reset_index()
    return visits.assign(gap=visits.groupby("customer_id")["day"].diff().dt.days)


def _compute_features(visits: pd.DataFrame, date: pd.Timestamp, label_days: int) -> pd.DataFrame:
    past = visits[visits["day"] < date].set_index("customer_id")
    days_ago = (date - past["day"]).dt.days
    sums = {"lines": past["lines"], "season": days_ago.between(357 - label_days, 357)}
    sums |= {f"fading {days}": 0.5 ** (days_ago / days) for days in (7, 30, 90, 365)}
    for days in (7, 14, 30, 60, 90, 180, 365, 730):
        sums |= {
            f"visits {days}": days_ago <= days,
            f"spend {days}": past["spend"] * (days_ago <= days),
        }
    by_customer = past.assign(ago=days_ago, month=days_ago // 30).groupby("customer_id")
    recency, age, gaps = by_customer["ago"].min(), by_customer["ago"].max(), by_customer["gap"]
    return pd.concat(
        [
            pd.DataFrame(sums).groupby("customer_id").sum(),
            by_customer["spend"].agg(["size", "sum", "mean", "max", "first", "last"]),
            gaps.agg(["mean", "median", "std", "max", "last"]),
            *(
                recency,
                age,
                1 - recency / age,
                recency / gaps.mean(),
                by_customer.size() / (age + 30),
            ),
            by_customer["month"].nunique(),
        ],
        axis=1,
        ignore_index=True,
    )
