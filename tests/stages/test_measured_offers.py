"""A measured save rate applies only to the scenarios and risk range that the trial covered."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn.linear_model import LogisticRegression

from churnline.training.penalty import convert_penalty
from support import simulated, truths
from support.command import get_build_error
from support.lazy_build import LazyBuild
from support.truths import COSTS, assert_saving_matches_forecast, compute_gains

pytestmark = pytest.mark.slow

SAVE_RATES_QUERY = (
    "select scenario, save_rate from churnline__scenarios where measured_from is not null"
)


@pytest.fixture(scope="module")
def customers():
    return truths.create_customers()


def simulate_trial(risks, save_rates, holdout_share=0.5, seed=0):
    rng, risks = np.random.default_rng(seed), np.asarray(risks)
    is_holdout = rng.random(len(risks)) < holdout_share
    arms = np.where(is_holdout, "holdout", rng.choice(list(save_rates), len(risks)))
    row_save_rates = np.select([arms == arm for arm in save_rates], list(save_rates.values()), 0)
    return pd.DataFrame(
        {"arm": arms, "is_churned": rng.random(len(risks)) < risks * (1 - row_save_rates)}
    )


def test_measured_save_rate_applies_only_within_the_trial_risk_range(tmp_path, customers):
    risks = truths.create_customers(150_000, seed=1).query("risk > 0.4").risk.to_numpy()
    campaign = simulate_trial(risks, {"contact": 0.6}).assign(probability=risks)
    costs = COSTS.replace("0.3", "0.05")
    database = LazyBuild(
        tmp_path, scores=truths.convert_to_scores(customers), campaigns=campaign, costs=costs
    )
    true_gains = compute_gains(customers.risk, save_rate=np.where(customers.risk > 0.4, 0.6, 0.05))
    assert_saving_matches_forecast(database, true_gains, "call_measured")


def test_measured_save_rate_shrinks_toward_the_prior_by_trial_size(tmp_path):
    small_trial = pd.DataFrame(
        {"arm": ["holdout"] * 20 + ["contact"] * 80, "is_churned": [1, 0, 0, 0] * 25}
    )

    def fetch_measured_save_rate(campaign, **settings):
        database = LazyBuild(tmp_path, campaigns=campaign, costs=COSTS, **settings)
        assert database.fetch_value("select save_rate from churnline__pooled_effects") == 0
        return dict(database.fetch_rows(SAVE_RATES_QUERY))["call_measured"]

    assert 0.25 < fetch_measured_save_rate(small_trial) < 0.3
    assert fetch_measured_save_rate(small_trial, save_rate_certainty=1) < 0.22
    assert fetch_measured_save_rate(pd.concat([small_trial] * 300)) < 0.02


@pytest.mark.parametrize("named_by", ["arm", "row", "nothing"])
def test_arm_is_priced_only_by_its_matching_scenario(tmp_path, named_by):
    campaign = simulate_trial(np.full(30_000, 0.3), {"call": 0.4, "email": 0})
    if named_by != "arm":
        campaign["scenario"] = (
            campaign.arm.where(campaign.arm != "holdout") if named_by == "row" else None
        )
        campaign["arm"] = campaign.arm.where(campaign.arm == "holdout", "contact")
    database = LazyBuild(tmp_path, campaigns=campaign, costs=f"{COSTS}email,300,1,0.05")
    query = (
        "select measured_from, save_rate from churnline__scenarios where measured_from is not null"
    )
    expected = [("call", approx(0.4, abs=0.05)), ("email", approx(0, abs=0.05))]
    assert sorted(database.fetch_rows(query)) == ([] if named_by == "nothing" else expected)
    assert bool(database.fetch_findings("arm_has_no_scenario")) == (named_by == "nothing")


def test_unequal_allocation_requires_stratification(tmp_path):
    campaign = pd.concat(
        simulate_trial(np.full(4000, risk), {"contact": 0}, share, seed).assign(region=region)
        for seed, (region, risk, share) in enumerate([("east", 0.05, 0.8), ("west", 0.35, 0.3)])
    )
    assert "strata_column" in get_build_error(tmp_path, campaigns=campaign)

    database = LazyBuild(tmp_path, campaigns=campaign, strata_column="Region")
    arms = campaign.groupby(["region", "arm"]).is_churned
    rates, sizes = arms.mean().unstack(), arms.size().unstack()
    expected = np.average(rates.holdout - rates.contact, weights=sizes.prod(axis=1) / 4000)
    query = "select churn_reduction, is_inconclusive from churnline__campaign_effects"
    assert database.fetch_rows(query) == [(approx(expected), True)]


class TestOfferEvents:
    @pytest.fixture(scope="class")
    @classmethod
    def settings(cls):
        _, log = simulated.create_business(900)
        is_recent = log.event_at.between("2025-11-01", "2025-11-30")
        campaign = pd.DataFrame({"customer_id": log.customer_id[is_recent].unique()})
        campaign["arm"] = np.where(campaign.index % 3, "contact", "holdout")
        campaign["prediction_date"] = "2026-01-01"
        return {"events": log, "campaigns": campaign, "algorithm": "logistic"}

    def add_offer_events(self, settings, event_type):
        offer_events = settings["campaigns"].query("arm == 'contact'")[["customer_id"]]
        offer_events = offer_events.assign(
            event_at=pd.Timestamp("2026-01-12"), event_type=event_type
        )
        return settings | {"events": pd.concat([settings["events"], offer_events])}

    def test_offer_event_type_is_not_counted_as_activity(self, tmp_path, settings):
        baseline = LazyBuild(tmp_path, **settings)
        database = LazyBuild(tmp_path, **self.add_offer_events(settings, "voucher"))
        for query in ["from churnline__campaign_effects", "from churnline__cohorts order by all"]:
            assert database.fetch_rows(query) == baseline.fetch_rows(query) != []
        assert list(database.fetch_findings("offer_in_the_log")) == ["voucher"]

    def test_offer_logged_as_an_existing_event_type_is_rejected(self, tmp_path, settings):
        message = get_build_error(tmp_path, **self.add_offer_events(settings, "login"))
        assert "on 2026-01-12, 100%" in message


def test_training_weights_holdout_rows_by_inverse_probability(tmp_path, customers):
    rows = customers.drop(columns="risk").assign(
        split=np.where(customers.index % 5, "train", "test")
    )
    contact_list = rows[(rows.driver > 0.3) & rows.is_churned.notna()]
    campaign = contact_list[["customer_id", "is_churned"]].assign(arm="contact")
    campaign.iloc[::8, -1] = "holdout"
    database = LazyBuild(
        tmp_path, customers=rows, campaigns=campaign, costs=COSTS, algorithm="logistic"
    )
    assert_saving_matches_forecast(database, compute_gains(customers.risk))

    scores = database.fetch_frame(
        "from churnline__scores join churnline__features using (customer_id)"
    )
    training_rows, live = (scores[scores.split == split] for split in ("validation", "live"))
    assert training_rows.weight.max() >= 7
    model = LogisticRegression(**convert_penalty(alpha=0), tol=1e-10)
    model.fit(
        training_rows[["driver"]], training_rows.is_churned.astype(bool), training_rows.weight
    )
    assert list(live.score) == approx(model.predict_proba(live[["driver"]])[:, 1], abs=1e-6)


def test_list_uses_a_valid_trial_and_ignores_a_damaged_one(tmp_path, customers):
    trial = simulate_trial(np.full(40_000, 0.3), {"contact": 0.15})
    settings = {"scores": truths.convert_to_scores(customers), "costs": COSTS}
    database = LazyBuild(tmp_path, campaigns=trial, **settings)
    assert_saving_matches_forecast(database, compute_gains(customers.risk, save_rate=0.15))

    is_lost = (trial.arm == "contact") & trial.is_churned & (trial.index % 2 == 0)
    database = LazyBuild(tmp_path, campaigns=trial[~is_lost], **settings)
    assert database.fetch_findings("arms_do_not_fit")
    assert database.fetch_value("select save_rate from churnline__pooled_effects") > 0.4
    assert database.fetch_rows(SAVE_RATES_QUERY) == []


def test_trial_column_that_reveals_the_label_is_excluded(tmp_path):
    trial = simulate_trial(np.full(4000, 0.3), {"contact": 0.05})
    amounts = np.random.default_rng(1).integers(0, 50, (2, 4000))
    trial = trial.assign(
        past_amount=amounts[0], renewal_amount=(1 + amounts[1]) * ~trial.is_churned
    )
    database = LazyBuild(tmp_path, campaigns=trial, costs=COSTS)
    assert database.fetch_rows("from int_churnline__arm_balance order by feature") == [
        ("past_amount", True),
        ("renewal_amount", False),
    ]


def test_trial_that_lost_outcomes_in_one_arm_sets_no_save_rate(tmp_path):
    campaign = simulate_trial(np.full(8000, 0.2), {"contact": 0})
    is_lost = (campaign.arm == "contact") & campaign.is_churned & (campaign.index % 3 == 0)
    campaign["is_churned"] = campaign.is_churned.astype("boolean").mask(is_lost)
    database = LazyBuild(tmp_path, campaigns=campaign, costs=COSTS)
    assert not database.fetch_rows(SAVE_RATES_QUERY)
    assert "no list uses" in database.fetch_findings("outcomes_missing")["trial"]


@pytest.mark.parametrize(("age_days", "is_used"), [(20, False), (120, True)])
def test_campaign_labelled_before_its_window_closes_sets_no_save_rate(tmp_path, age_days, is_used):
    today, subscribers = pd.Timestamp.today().normalize(), truths.create_subscribers(1000)
    subscribers[["started_at", "ended_at"]] += today - truths.TODAY
    campaign = simulate_trial(np.full(1000, 0.2), {"contact": 0.5}).assign(
        customer_id=range(1000), prediction_date=today - pd.Timedelta(age_days, "D")
    )
    settings = truths.get_history_settings(subscribers, today=today)
    database = LazyBuild(tmp_path, **settings, campaigns=campaign)
    assert bool(database.fetch_rows(SAVE_RATES_QUERY)) == is_used
