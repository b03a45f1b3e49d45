"""Multi-offer plans, checked against a linear programme and launched as campaigns."""

import numpy as np
import pandas as pd
import pytest

from support import simulated
from support.command import build, get_build_error, run_command
from support.lazy_build import LazyBuild
from support.plans import create_plan_scores, create_random_plans, solve_linear_programme


@pytest.mark.parametrize(
    ("seed", "live_count", "has_values"),
    [
        pytest.param(0, 1500, True, marks=pytest.mark.slow),
        pytest.param(1, 1500, False, marks=pytest.mark.slow),
        (2, 600, True),
    ],
)
def test_plan_is_within_one_percent_of_optimal_and_respects_limits(
    tmp_path, seed, live_count, has_values
):
    costs = create_random_plans(seed, live_count)
    database = LazyBuild(
        tmp_path,
        scores=create_plan_scores(seed, live_count, has_values),
        costs=costs,
        holdout_share=0,
    )
    live_scores = database.fetch_frame("from churnline__scores where split = 'live'")
    risk, value = (
        live_scores[[name]].fillna(200).to_numpy() for name in ("probability", "customer_value")
    )
    contact_list, optimality_ratios = database.fetch_frame("from churnline__contact_list"), {}
    for plan, offers in costs.groupby("plan"):
        rate, cost, incentive = offers[["save_rate", "contact_cost", "incentive_cost"]].to_numpy().T
        gains = risk * rate * value - cost - incentive * (1 - risk * (1 - rate))
        unit_spends, budget = cost + incentive, offers.plan_budget.iloc[0]
        limits = [
            offers.max_flagged,
            offers.budget / unit_spends,
            offers.max_flagged_share * live_count,
        ]
        capacities = np.floor(np.fmin.reduce(limits) + 1e-9)
        plan_contacts = contact_list[contact_list.scenario == plan]
        rows = pd.Index(live_scores.customer_id).get_indexer(plan_contacts.customer_id)
        offer_indices = pd.Index(offers.scenario).get_indexer(plan_contacts.offer)
        assert plan_contacts.customer_id.is_unique
        assert not (np.bincount(offer_indices, minlength=len(offers)) > capacities).any()
        assert not unit_spends[offer_indices].sum() > budget + 1e-6
        assert list(plan_contacts.expected_saving) == pytest.approx(gains[rows, offer_indices])
        optimality_ratios[plan] = (gains[rows, offer_indices].sum() + 1e-9) / (
            solve_linear_programme(gains, unit_spends, capacities, budget) + 1e-9
        )
    assert min(optimality_ratios.values()) >= 0.99, optimality_ratios


COSTS = """scenario,plan,plan_budget,customer_value,contact_cost,save_rate,max_flagged
email,spring,{},200,1,0.1,
call,spring,,200,12,0.4,900
"""


@pytest.mark.slow
def test_plan_curve_predicts_the_saving_at_other_budgets(tmp_path):
    rows = create_plan_scores(0, 4000, True)
    database = LazyBuild(tmp_path, scores=rows, costs=COSTS.format(4000))
    curve = database.fetch_frame("from churnline__plan_curve order by budget")
    [chosen] = curve[curve.is_chosen].itertuples()
    query = (
        "select spend, contacts, expected_saving from churnline__forecast where scenario = 'spring'"
    )
    assert database.fetch_rows(query) == [
        pytest.approx((chosen.budget, chosen.contacts, chosen.expected_saving))
    ]
    assert 3988 < chosen.budget <= 4000
    assert (np.diff(curve.next_saving_per_spend) < 1e-9).all()
    for budget in (5000, ""):
        [(spend, _, saving)] = LazyBuild(
            tmp_path, scores=rows, costs=COSTS.format(budget)
        ).fetch_rows(query)
        assert np.interp(spend, curve.budget, curve.expected_saving) == pytest.approx(
            saving, rel=0.01
        )


@pytest.mark.slow
def test_each_offer_is_measured_against_its_matching_holdout(tmp_path):
    rows = create_plan_scores(0, 20_000, False)
    settings = {"costs": COSTS.format("").replace("900", "5000"), "holdout_share": 0.3}
    database = build(tmp_path, scores=rows, **settings)
    assert (
        run_command(
            "launch", "april", database.path, "--scenario=spring", "--out", tmp_path / "launched"
        )[0]
        == 0
    )
    launch_rows = pd.read_parquet(tmp_path / "launched")
    assert launch_rows.customer_id.is_unique
    save_rates = launch_rows.scenario.map({"email": 0, "call": 0.6}) * (
        launch_rows.arm == "contact"
    )
    launch_rows["is_churned"] = np.random.default_rng(1).random(
        len(launch_rows)
    ) < launch_rows.probability * (1 - save_rates)
    assumed_build = database
    database = LazyBuild(tmp_path, scores=rows, campaigns=launch_rows, cooldown_days=0, **settings)

    assert database.fetch_column("select scenario from churnline__campaigns") == ["spring"]
    rates = launch_rows.groupby(["arm", "scenario"]).is_churned.mean()
    effects = dict(
        database.fetch_rows("select scenario, churn_reduction from churnline__campaign_effects")
    )
    assert effects == pytest.approx(dict(rates["holdout"] - rates["contact"]))
    assert rates["holdout", "call"] > 1.5 * rates["holdout", "email"]
    query = "select max(expected_saving) from churnline__contact_list where scenario = ?"
    assert (
        database.fetch_value(query, "spring")
        == database.fetch_value(query, "call_measured")
        == database.fetch_value(query, "call")
        > assumed_build.fetch_value(query, "call")
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("costs", "expected_message"),
    [
        (COSTS.format(5).replace("spring,,", "spring,6,"), "conflicting plan_budget"),
        (COSTS.format(5).replace("spring", "call"), "also the name of a scenario"),
        (COSTS.format(5).replace("email,spring", "email,"), "plan_budget but no plan"),
        (COSTS.format(5).replace("max_flagged", "min_recall").replace("900", "0.5"), "min_recall"),
    ],
)
def test_invalid_plan_is_rejected(tmp_path, costs, expected_message):
    assert expected_message in get_build_error(
        tmp_path, scores=simulated.create_scores(), costs=costs
    )


@pytest.mark.slow
def test_report_renders_a_plan_without_live_customers(tmp_path):
    database = build(tmp_path, scores=simulated.create_scores(), costs=COSTS.format(""))
    report_path = tmp_path / "report.html"
    assert run_command("report", database.path, "--scenario=spring", "--out", report_path)[0] == 0
    assert "With “call”" in report_path.read_text()
