"""Campaign treatment effects, their intervals, uplift, and reweighting of contacted customers."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from support import simulated
from support.command import EXAMPLES, build, get_build_error, get_public_data
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow

COSTS = "scenario,customer_value,contact_cost,save_rate\ncall,300,12,0.3"


def simulate_trial(rows, effect, seed=0, holdout_share=0.5):
    rng = np.random.default_rng(seed)
    risk = rng.uniform(0.02, 0.8, rows)
    is_treated = rng.random(rows) >= holdout_share
    return pd.DataFrame(
        {
            "customer_id": [f"t{index}" for index in range(rows)],
            "arm": np.where(is_treated, "contact", "holdout"),
            "probability": risk,
            "is_churned": (rng.random(rows) < risk - is_treated * effect(risk)).astype(int),
        }
    )


def compute_mid_risk_effect(risk):
    return 0.2 * np.exp(-(((risk - 0.4) / 0.09) ** 2)) - 0.02


@pytest.fixture(scope="module")
def hillstrom(tmp_path_factory):
    settings, data = EXAMPLES / "hillstrom.yml", get_public_data("hillstrom.csv")
    return LazyBuild(
        tmp_path_factory.mktemp("hillstrom"), settings, campaigns=data, analyses="none"
    )


@pytest.fixture(scope="module")
def heterogeneous_effect_build(module_directory):
    scores = simulated.create_scores(3000).astype({"is_churned": float})
    scores.loc[2000:, "is_churned"] = None
    return LazyBuild(
        module_directory,
        scores=scores,
        campaigns=simulate_trial(20_000, compute_mid_risk_effect),
        costs=COSTS,
        analyses="uplift",
        contact_by="uplift",
    )


def test_hillstrom_effect_matches_the_published_value(hillstrom):
    row = hillstrom.fetch_frame("from churnline__campaign_effects where arm = 'Mens E-Mail'").iloc[
        0
    ]
    estimates = row[["churn_reduction", "churn_reduction_low", "churn_reduction_high", "save_rate"]]
    assert list(estimates) == pytest.approx([0.0766, 0.0700, 0.0832, 0.0857], abs=5e-5)
    assert set(hillstrom.fetch_findings("recorded_after_contact")) == {"conversion", "spend"}
    assert not hillstrom.fetch_findings("arms_do_not_fit")


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("targeting", ["uplift", "risk"])
def test_qini_curve_matches_scikit_uplift(heterogeneous_effect_build, targeting, monkeypatch):
    # scikit-uplift imports this alias of cumsum, which scikit-learn 1.10 removed.
    cumsum = partial(np.cumsum, dtype=float)
    monkeypatch.setattr("sklearn.utils.extmath.stable_cumsum", cumsum, raising=False)
    from sklift.metrics import qini_curve

    rows = heterogeneous_effect_build.fetch_frame("from int_churnline__uplift_trials")
    expected = dict(
        zip(*qini_curve(rows.stayed, rows[targeting], rows.is_treated.astype(int)), strict=True)
    )
    query = "select distinct customers, qini from churnline__uplift_curves where targeting = ?"
    actual = dict(heterogeneous_effect_build.fetch_rows(query, targeting))
    assert len(actual) > 90
    assert actual == pytest.approx(
        {customers: expected[customers] for customers in actual}, abs=1e-6
    )


@pytest.mark.parametrize(("rows", "holdout_share"), [(300, 0.1), (1000, 0.1)])
@pytest.mark.parametrize("effect", [np.zeros_like, compute_mid_risk_effect])
def test_effect_intervals_have_95_percent_coverage(tmp_path, effect, rows, holdout_share):
    trials = [
        simulate_trial(rows, effect, seed, holdout_share).assign(campaign=seed)
        for seed in range(600)
    ]
    pd.concat(trials).to_parquet(tmp_path / "trials.parquet", index=False)
    database = LazyBuild(tmp_path, campaigns=tmp_path / "trials.parquet", costs=COSTS)
    effects = database.fetch_frame("from churnline__campaign_effects")
    true_effect = effect(np.linspace(0.02, 0.8, 10_000)).mean()
    for name, true_value in {
        "churn_reduction": true_effect,
        "save_rate": true_effect / 0.41,
        "net_saving": (300 * true_effect - 12) * effects.treated_customers,
    }.items():
        is_outside_interval = (effects[f"{name}_low"] > true_value) | (
            effects[f"{name}_high"] < true_value
        )
        assert 0.025 <= is_outside_interval.mean() <= 0.08, name
    [(low, high)] = database.fetch_rows(
        "select churn_reduction_low, churn_reduction_high from churnline__pooled_effects"
    )
    assert low - 0.002 < true_effect < high + 0.002


def test_uplift_targeting_is_recommended_when_risk_targeting_is_unprofitable(
    heterogeneous_effect_build,
):
    database = heterogeneous_effect_build
    policies = database.fetch_frame(
        "from churnline__uplift_policies where scenario = 'call'"
    ).set_index("targeting")
    assert policies.profit_per_customer["risk"] < 0 < policies.profit_per_customer_low["uplift"]
    assert list(policies.index[policies.is_recommended]) == ["uplift"]

    bands = database.fetch_frame("from churnline__effects_by_risk order by risk_band")
    true_effect = (
        compute_mid_risk_effect(np.linspace(0.02, 0.8, 10_000)).reshape(5, -1).mean(axis=1)
    )
    assert (
        (bands.churn_reduction_low < true_effect) & (true_effect < bands.churn_reduction_high)
    ).sum() >= 4
    assert list(database.fetch_findings("uplift_beats_risk")) == ["call"]
    contact_list = database.fetch_frame("from churnline__contact_list where scenario = 'call'")
    assert contact_list.probability.between(0.25, 0.55).mean() > 0.8


def test_proportional_effect_does_not_recommend_uplift(tmp_path):
    database = LazyBuild(
        tmp_path,
        campaigns=simulate_trial(4000, lambda risk: 0.3 * risk),
        costs=COSTS,
        analyses="uplift",
    )
    assert database.fetch_findings("uplift_is_no_better")
    query = "select scenario, save_rate, is_inconclusive from churnline__scenarios order by 1"
    assert database.fetch_rows(query) == [
        ("call", 0.3, None),
        ("call_measured", pytest.approx(0.3, abs=0.07), False),
    ]


def test_pooling_is_not_confounded_by_different_holdout_shares(tmp_path):
    low_risk_trial = simulate_trial(6000, np.zeros_like, holdout_share=0.1).query(
        "probability < 0.3"
    )
    high_risk_trial = simulate_trial(6000, np.zeros_like, seed=1, holdout_share=0.7).query(
        "probability > 0.5"
    )
    database = LazyBuild(
        tmp_path,
        campaigns=pd.concat(
            [low_risk_trial.assign(campaign="a"), high_risk_trial.assign(campaign="b")]
        ),
    )
    assert database.fetch_value("select is_inconclusive from churnline__pooled_effects")
    assert list(database.fetch_findings("arms_do_not_fit")) == ["b"]


@pytest.mark.parametrize("holdout_label", [0, None])
def test_harmful_or_open_campaign_builds_successfully(tmp_path, holdout_label):
    rows = simulate_trial(6000, np.zeros_like, holdout_share=0.1)
    is_kept = (rows.arm == "contact") | (rows.index % 2 == 0) & (holdout_label == 0)
    rows["is_churned"] = rows.is_churned.where(is_kept, holdout_label)
    database = LazyBuild(
        tmp_path, scores=simulated.create_scores(), campaigns=rows, costs=COSTS
    ).run()
    measured = database.fetch_rows(
        "select cutoff from churnline__recommendations where scenario = 'call_measured'"
    )
    assert measured == ([] if holdout_label is None else [(None,)])
    assert bool(database.fetch_findings("campaign_open")) == (holdout_label is None)


def test_holdout_reweighting_recovers_the_untreated_churn_rate(tmp_path):
    rng = np.random.default_rng(2)
    scores = simulated.create_scores(40_000)
    contact_list = scores[scores.score > 0.3][["customer_id"]]
    contact_list["arm"] = rng.choice(["contact", "holdout"], len(contact_list), p=[0.8, 0.2])
    retained_indices = contact_list.index[contact_list.arm == "contact"][::2]
    treated_scores = scores.assign(
        is_churned=scores.is_churned.mask(scores.index.isin(retained_indices), 0)
    )

    database = LazyBuild(
        tmp_path,
        scores=treated_scores,
        campaigns=contact_list.join(treated_scores.is_churned),
        holdout_share=0.2,
    )
    [(rows, rate)] = database.fetch_rows(
        "select scored_rows, churn_rate from churnline__model_metrics"
    )
    assert (rows, rate) == pytest.approx((40_000, scores.is_churned.mean()), rel=0.03)
    assert treated_scores.is_churned.mean() < 0.8 * rate
    assert database.fetch_findings("contacted_rows_unused")


def test_trial_without_a_control_arm_is_rejected(tmp_path):
    rows = simulate_trial(50, np.zeros_like).replace("holdout", "none")
    assert "control_arm" in get_build_error(tmp_path, campaigns=rows)


def test_small_holdout_is_inconclusive(tmp_path):
    rows = pd.DataFrame(
        {"arm": ["holdout"] * 8 + ["contact"] * 80, "is_churned": [1] * 68 + [0] * 20}
    )
    assert fisher_exact([[8, 0], [60, 20]]).pvalue > 0.1
    assert LazyBuild(tmp_path, campaigns=rows).fetch_value(
        "select is_inconclusive from churnline__campaign_effects"
    )


def test_summary_pools_more_than_six_campaigns(tmp_path):
    rows = pd.DataFrame({"arm": ["holdout", "contact"] * 70, "is_churned": [1, 0, 0, 0] * 35})
    database = build(tmp_path, campaigns=rows.assign(campaign=rows.index // 20))
    [line] = [line for line in database.stdout.splitlines() if line.startswith("all 7")]
    assert "50.0%" in line
