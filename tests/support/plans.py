"""Random plans, and the linear programme that bounds their saving."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linprog

from support import simulated


def create_random_plans(seed, live_count, plan_count=24):
    """In most plans cost increases with save rate. Each limit type is binding in some plan."""
    rng, rows = np.random.default_rng(seed), []
    for plan in range(plan_count):
        offer_count = rng.integers(2, 6)
        rates, costs = (
            np.sort(rng.uniform(0.03, 0.6, offer_count)),
            np.exp(rng.uniform(-1, 3.3, offer_count)),
        )
        costs = (np.sort(costs) if plan % 4 else costs).round(2)
        budget = round(live_count * rng.uniform(0.5, 8)) if plan % 3 else None
        for index, (rate, cost) in enumerate(zip(rates, costs, strict=True)):
            limit = rng.choice(["max_flagged", "budget", "max_flagged_share", "none"])
            share = rng.uniform(0.03, 0.4)
            size = {
                "max_flagged": int(share * live_count),
                "budget": round(share * live_count * cost),
            }
            rows.append(
                {"scenario": f"{plan}-{index}", "plan": f"plan {plan}", "plan_budget": budget}
                | {"customer_value": 200, "contact_cost": cost, "save_rate": rate.round(3)}
                | {"incentive_cost": rng.choice([0, 0, 10]), limit: size.get(limit, share)}
            )
    return pd.DataFrame(rows).drop(columns="none")


def create_plan_scores(seed, live_count, has_values):
    rows = simulated.create_scores(3000 + live_count, seed).astype({"is_churned": float})
    rows.loc[3000:, "is_churned"] = None
    values = np.random.default_rng(seed).lognormal(5, 0.8, len(rows)).round()
    return rows.assign(customer_value=values) if has_values else rows


def solve_linear_programme(gains, unit_spends, capacities, budget, owner_rows=(), owner_limits=()):
    """`owner_rows` are further constraints on the flattened `gains`, bounded by `owner_limits`."""
    customer_count, offers = gains.shape
    limits = sparse.vstack(
        [
            sparse.kron(sparse.eye_array(customer_count), np.ones((1, offers))),
            sparse.kron(
                sparse.coo_array(np.ones((1, customer_count))),
                np.vstack([np.eye(offers), unit_spends]),
            ),
            *(sparse.coo_array(row.reshape(1, -1)) for row in owner_rows),
        ]
    )
    bounds = np.nan_to_num([*np.ones(customer_count), *capacities, budget, *owner_limits], nan=1e9)
    return -linprog(-gains.ravel(), limits, bounds).fun
