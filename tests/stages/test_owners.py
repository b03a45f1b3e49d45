"""Lists and plans within each owner's capacity, their deadlines, and a file for each owner."""

import numpy as np
import pandas as pd
import pytest

import churnline
from support.billing_exports import TODAY, create_settings, create_subscriptions
from support.database import Database
from support.lazy_build import LazyBuild, get_model_error
from support.plans import create_plan_scores, create_random_plans, solve_linear_programme

COSTS = "scenario,customer_value,contact_cost,save_rate,max_flagged_per_owner\ncall,900,15,0.3,40"


def create_owned_scores(seed, live_count, owner_count, has_values=True):
    """Owners differ in size and in the value of their accounts. Some customers have none."""
    rows, rng = create_plan_scores(seed, live_count, has_values), np.random.default_rng(seed)
    owners = rng.choice(owner_count, len(rows), p=rng.dirichlet(np.full(owner_count, 3)))
    if has_values:
        rows["customer_value"] *= rng.uniform(0.5, 2, owner_count)[owners].round(2)
    return rows.assign(
        manager=pd.Series(owners).map("Team {}".format).mask(rng.random(len(rows)) < 0.04)
    )


@pytest.mark.parametrize(
    ("seed", "owner_count", "has_values", "plan_count"),
    [
        (0, 6, True, 4),
        pytest.param(1, 12, False, 12, marks=pytest.mark.slow),
        pytest.param(2, 40, True, 12, marks=pytest.mark.slow),
    ],
)
def test_lists_and_plans_are_within_one_percent_of_optimal(
    tmp_path, seed, owner_count, has_values, plan_count
):
    live_count, rng = 1500, np.random.default_rng(seed)
    costs = create_random_plans(seed, live_count, plan_count)
    plan_capacities = costs.groupby("plan").plan.transform(
        lambda _: rng.integers(60, 500) // owner_count
    )
    costs["max_flagged_per_owner"] = plan_capacities.where(rng.random(len(costs)) < 0.7)
    overrides = {"Team 0": 0, "Team 1": 400 // owner_count}
    scores = create_owned_scores(seed, live_count, owner_count, has_values)
    database = LazyBuild(
        tmp_path,
        scores=scores,
        costs=costs,
        owners=pd.DataFrame({"owner": map(str.upper, overrides), "capacity": overrides.values()}),
        owner_column="manager",
        holdout_share=0,
    )
    live = database.fetch_frame("from churnline__scores where split = 'live'")
    live_owners = scores.manager.set_axis(scores.customer_id.astype(str))[live.customer_id]
    risk, value = (
        live[[name]].fillna(200).to_numpy() for name in ("probability", "customer_value")
    )
    contact_list, ratios = database.fetch_frame("from churnline__contact_list"), {}
    lists = [*costs.groupby("plan"), *costs.assign(plan_budget=np.nan).groupby("scenario")]
    for name, offers in lists:
        rate, cost, incentive = offers[["save_rate", "contact_cost", "incentive_cost"]].to_numpy().T
        gains = risk * rate * value - cost - incentive * (1 - risk * (1 - rate))
        spends, budget = cost + incentive, offers.plan_budget.astype(float).iloc[0]
        limits = offers.reindex(columns=["max_flagged", "budget", "max_flagged_share"]).to_numpy().T
        capacities = np.floor(
            np.fmin.reduce([limits[0], limits[1] / spends, limits[2] * live_count]) + 1e-9
        )
        owners = live_owners.dropna().unique()
        owner_rows = [
            np.outer(live_owners == owner, offers.max_flagged_per_owner.notna()) for owner in owners
        ]
        owner_limits = [
            overrides.get(owner, offers.max_flagged_per_owner.max()) for owner in owners
        ]

        listed, chosen = contact_list[contact_list.scenario == name], np.zeros_like(gains)
        indexes = pd.Index(live.customer_id).get_indexer(listed.customer_id)
        chosen[indexes, pd.Index(offers.scenario).get_indexer(listed.offer)] = 1
        assert list(listed.owner.fillna("")) == list(live_owners.iloc[indexes].fillna(""))
        assert not (np.array([(row * chosen).sum() for row in owner_rows]) > owner_limits).any()
        assert not (chosen.sum(axis=0) > capacities).any()
        assert not (chosen * spends).sum() > budget + 1e-6
        optimum = solve_linear_programme(
            gains, spends, capacities, budget, owner_rows, owner_limits
        )
        ratios[name] = ((gains * chosen).sum() + 1e-9) / (optimum + 1e-9)
    assert min(ratios.values()) >= 0.99, {
        name: ratio for name, ratio in ratios.items() if ratio < 0.99
    }


@pytest.fixture(scope="module")
def results(module_directory):
    scores = create_owned_scores(3, 3000, 5).replace(
        {"Team 0": "=A/B: north", "Team 1": "=A?B: north"}
    )
    renewals = pd.Timestamp.today().normalize() + pd.to_timedelta(np.arange(len(scores)) % 365, "D")
    (module_directory / "costs.csv").write_text(COSTS)
    return churnline.build(
        scores=scores.assign(renewal=renewals, customer_value=scores.customer_value * 4),
        costs=module_directory / "costs.csv",
        owners=pd.DataFrame({"owner": ["Team 2", "Taem 3"], "capacity": [20, 5]}),
        owner_column="manager",
        renewal_column="renewal",
        out=module_directory / "shop.duckdb",
    )


def test_each_owner_has_their_capacity_and_their_share_of_holdout(results):
    owners = results.owner_forecast.set_index("owner")
    assert owners.live_customers.sum() == 3000
    assert owners.contacts.sum() == results.forecast.contacts.item()
    assert owners.contacts[owners.index.isna()].item() > 40
    owners = owners[owners.index.notna()]
    assert list(owners.capacity) == list(owners.capacity_used) == list(owners.contacts)
    assert sorted(owners.contacts) == [20, 40, 40, 40, 40]
    assert ((owners.holdouts - owners.contacts / 9).abs() <= 1.5).all()
    database = Database(results.path)
    assert '"Taem 3"' in database.fetch_findings("owners_unmatched")["owners"]
    assert "of 3,000 live" in database.fetch_findings("customers_without_owner")["owner_column"]


def test_deadline_is_the_day_before_a_renewal_in_the_label_window(results):
    listed = results.contact_list
    days_to_renewal = listed.customer_id.str.extract(r"(\d+)")[0].astype(int) % 365
    expected = np.where(days_to_renewal == 0, 7, np.minimum(days_to_renewal - 1, 97))
    assert list((listed.contact_deadline - listed.prediction_date).dt.days) == list(expected)


def test_export_writes_each_owners_contacts_once(results, tmp_path):
    contacts = results.contact_list.query("arm == 'contact'")
    expected = {frozenset(rows.customer_id) for _, rows in contacts.groupby("owner", dropna=False)}
    results.export("contact_list", tmp_path / "calls.xlsx", "call", by_owner=True)
    sheets = pd.read_excel(tmp_path / "calls.xlsx", None, engine="calamine", dtype=str)
    assert {frozenset(rows.customer_id) for rows in sheets.values()} == expected
    assert {"Team 2", "No owner"} < sheets.keys()

    directory = results.export("contact_list", tmp_path / "calls.csv", "call", by_owner=True)[
        "path"
    ]
    files = list(directory.glob("*.csv"))
    assert {frozenset(pd.read_csv(file, dtype=str).customer_id) for file in files} == expected
    # The queue is empty until the next build, so no owner may keep an old file.
    (directory / "notes.csv").write_text("mine")
    results.export("work_queue", tmp_path / "calls.csv", by_owner=True)
    assert [file.name for file in directory.glob("*.csv")] == ["notes.csv"]


@pytest.mark.slow
def test_current_owner_comes_from_undated_attributes_and_is_no_feature(tmp_path):
    subscriptions = {item.customer_id: item for item in create_subscriptions(1000)}
    owners = pd.DataFrame(
        {"customer_id": subscriptions.keys(), "manager": np.arange(1000) % 4 * 1.0}
    )
    database = LazyBuild(
        tmp_path,
        **create_settings("stripe csv", tmp_path, subscriptions.values()),
        attributes=owners,
        owner_column="manager",
        costs=COSTS.replace(",40", ",500").replace("900", "90000"),
        algorithm="logistic",
    )
    assert "manager" not in database.fetch_frame("from churnline__features")
    deadlines = set()
    for row in database.fetch_frame("from churnline__contact_list").itertuples():
        item = subscriptions[row.customer_id]
        assert float(row.owner) == item.number % 4
        days_to_renewal = (item.get_period_end(TODAY) - TODAY).days
        if item.interval_months != 3 and days_to_renewal > 0:
            expected = min(days_to_renewal - 1, 97) if item.interval_months == 12 else 97
            assert (row.contact_deadline - TODAY).days == expected
            deadlines.add(expected)
    assert len(deadlines) > 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "expected_message"),
    [
        ({"owner_column": None}, "Set owner_column"),
        ({"owner_column": "csm"}, "no input has such a column"),
        ({"owners": "owner,capacity\nTeam 1,-1"}, "a negative number"),
        ({"owners": "owner,capacity\nTeam 1,5\nteam 1,6"}, "one capacity for each owner"),
    ],
)
def test_invalid_owner_settings_are_rejected(tmp_path, settings, expected_message):
    settings = {
        "scores": create_owned_scores(0, 50, 2),
        "costs": COSTS,
        "owner_column": "manager",
    } | settings
    assert expected_message in get_model_error(tmp_path, "churnline__findings", **settings)
