"""Simulated subscriptions with end reasons, pauses and mrr, and a reference labelling function."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

START, OPEN = date(2024, 1, 1), date.max
PRICES = [20, 50, 120]


def create_subscribers(count=3000, days=900, seed=0):
    """The cancellation hazard depends on `x`; payment failure, pause and downgrade do not."""
    rng, rows = np.random.default_rng(seed), []
    attributes = pd.DataFrame(
        {"customer_id": [f"c{n}" for n in range(count)], "x": rng.normal(size=count)}
    )
    for customer, x in attributes.itertuples(index=False):
        day, tier = int(rng.integers(-200, days)), int(rng.integers(3))
        while day < days:
            rates = {"cancelled": 0.02 * np.exp(x), "payment_failed": 0.006, "paused": 0.006}
            waiting_times = {
                end_reason: rng.exponential(30 / rate) for end_reason, rate in rates.items()
            }
            waiting_times |= {"downgrade": rng.exponential(30 / 0.015)} if tier else {}
            reason = min(waiting_times, key=waiting_times.get)
            end = day + 1 + int(waiting_times[reason])
            rows.append(
                (customer, day, *((end, reason) if end < days else (None, None)), PRICES[tier])
            )
            tier -= reason == "downgrade"
            is_resumed = reason == "paused" and rng.random() < 0.8
            day = end if reason == "downgrade" else end + 60 if is_resumed else days
    periods = pd.DataFrame(rows, columns=["customer_id", "started_at", "ended_at", "reason", "mrr"])
    for name in ("started_at", "ended_at"):
        periods[name] = pd.Timestamp(START) + pd.to_timedelta(periods[name], "D")
    return periods, attributes, START + timedelta(days)


def compute_outcome(periods, prediction_date, *, grace, pause, gap, label, share):
    """Return the label or exclusion reason on `prediction_date`, evaluated day by day.

    `periods` holds one customer's (start, end, reason, mrr) tuples.
    """

    def get_episode_end(episode):
        """Return (end date, is_pause, last start date that would continue the episode)."""
        last = max(end for _, end, _, _ in episode)
        is_pause = any(end == last and end_reason == "paused" for _, end, end_reason, _ in episode)
        return last, is_pause, min(last, date(9000, 1, 1)) + timedelta(pause if is_pause else grace)

    def get_revenue(day):
        active_mrrs = [mrr for start, end, _, mrr in periods if start <= day < end]
        return sum(active_mrrs) if active_mrrs else None

    episode = [period for period in periods if period[0] < prediction_date]
    last, is_pause, deadline = get_episode_end(episode)
    if deadline < prediction_date:
        return "already_left"
    if last < prediction_date and is_pause:
        return "paused"

    for period in sorted(periods):
        if prediction_date <= period[0] <= get_episode_end(episode)[2]:
            episode.append(period)
    episode_end = get_episode_end(episode)[0]
    is_churn = any(
        end == episode_end and end_reason in ("cancelled", "paused")
        for _, end, end_reason, _ in episode
    )

    def get_state(day):
        return sum(start <= day < end for start, end, _, _ in periods), get_revenue(day)

    last = next(
        day
        for days_ago in range(1, 400)
        if get_state(day := prediction_date - timedelta(days_ago))[0]
    )
    first, until = (
        next(
            day
            for n in range(400)
            if get_state(day := last + timedelta(direction * n)) != get_state(last) or n == 399
        )
        for direction in (-1, 1)
    )
    is_overlap = all(0 < get_state(day)[0] < get_state(last)[0] for day in (first, until))
    baseline_mrr = get_revenue(first if is_overlap and (until - first).days - 1 <= grace else last)
    for days_ahead in range(gap + 1 + label):
        day = prediction_date + timedelta(days_ahead)
        grace_revenues = [get_revenue(day + timedelta(offset)) or 0 for offset in range(grace + 1)]
        is_contraction = (
            baseline_mrr > 0
            and get_revenue(day) is not None
            and max(grace_revenues) <= baseline_mrr * (1 - share)
        )
        if day >= episode_end or is_contraction:
            if days_ahead <= gap:
                return "left_in_blackout"
            return "churned" if day < episode_end or is_churn else "other_ending"
    return "stayed"
