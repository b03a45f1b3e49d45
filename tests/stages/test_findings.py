"""Findings that no other test module covers, and `fail_on`."""

import numpy as np
import pandas as pd
import pytest

from support import simulated
from support.command import build, get_build_error
from support.database import Database
from support.lazy_build import LazyBuild, get_model_error


def get_message(database, finding):
    return " ".join(database.fetch_findings(finding).values())


def test_clean_scores_raise_only_notes(tmp_path):
    database = LazyBuild(tmp_path, scores=simulated.create_scores(3000).drop(columns="customer_id"))
    assert database.fetch_column("select distinct severity from churnline__findings") == ["note"]
    for name in ["rows_numbered", "no_test_split", "costs_are_assumed"]:
        assert database.fetch_findings(name)
    for name in ["thin_test_split", "scores_rank_poorly", "values_not_used"]:
        assert not database.fetch_findings(name)


def test_fetch_findings_rejects_an_unknown_name(tmp_path):
    with pytest.raises(AssertionError, match="no finding scores_drfit"):
        Database(tmp_path / "churnline.duckdb").fetch_findings("scores_drfit")


def test_messy_scores_raise_input_findings(tmp_path):
    scores = simulated.create_scores(400).assign(customer_value=10, split="validation")
    scores["score"] = 0.5
    scores.loc[:14, "split"] = "test"
    scores["is_churned"] = np.where(scores.is_churned, "gone", ["here", "paused"] * 200)
    scores.loc[390:, "is_churned"] = None
    database = LazyBuild(
        tmp_path,
        scores=scores,
        suppress="customer_id,why\nc399,asked\nc9999,asked\n,asked\n",
        churned_value="gone",
    )
    assert "here, paused" in get_message(database, "several_retained_labels")
    assert "AUC 0.500" in get_message(database, "scores_rank_poorly")
    assert "1 of the 2 id(s)" in get_message(database, "suppress_ids_unknown")
    assert get_message(database, "left_off_the_list").startswith("1 live customer")
    assert get_message(database, "suppress_ids_blank").startswith("1 row")
    assert get_message(database, "blank_labels").startswith("10 row")
    for name in ["thin_test_split", "values_not_used"]:
        assert database.fetch_findings(name)


def test_missed_test_limit_and_reweighting_raise_findings(tmp_path):
    scores = simulated.create_scores(2000).assign(split=["validation", "test"] * 1000)
    scores.loc[scores.split == "test", "score"] *= 0.5
    costs = "scenario,cost_fn,cost_fp,min_recall\nmost,2,1,0.8\n"
    database = LazyBuild(tmp_path, scores=scores, costs=costs, churn_rate=0.1)
    assert "In scenario most" in get_message(database, "limit_missed_on_test")
    assert "each non-churner counts" in get_message(database, "rows_reweighted")


def test_messy_features_raise_type_and_missing_value_findings(tmp_path):
    customers = simulated.create_customers(600)
    customers["seats"] = [f"about {n}" if n % 100 == 0 else n % 90 for n in range(600)]
    customers.loc[500:, "is_churned"] = None
    customers.loc[550:, "usage"] = None
    database = LazyBuild(tmp_path, customers=customers, algorithm="logistic", keep_columns="usage")
    assert "about 0" in get_message(database, "numbers_read_as_text")
    kinds = dict(database.fetch_rows("select feature, kind from churnline__feature_columns"))
    assert kinds["seats"] == "number"
    assert '"usage" is filled for 50%' in get_message(database, "blanker_when_live")


def test_incomplete_trials_raise_campaign_findings(tmp_path):
    rng = np.random.default_rng(0)
    trial_rows = pd.DataFrame(
        {
            "campaign": ["whole"] * 4000 + ["no holdout"] * 20,
            "arm": ["contact", "holdout"] * 2000 + ["contact"] * 20,
            "is_churned": pd.array(rng.random(4020) < 0.3, "boolean"),
        }
    )
    trial_rows.loc[:9, "is_churned"] = None
    costs = "scenario,customer_value,contact_cost,save_rate\ncall,200,5,0.5\n"
    database = LazyBuild(tmp_path, campaigns=trial_rows, costs=costs)
    assert "no holdout" in get_message(database, "campaign_has_one_arm")
    assert "without 10 customer(s)" in get_message(database, "outcomes_missing")
    assert "similar shares" in get_message(database, "outcomes_missing")
    assert "assumes a save rate of 50%" in get_message(database, "save_rate_contradicted")


def test_early_outlier_event_raises_a_finding(tmp_path):
    _, events = simulated.create_business(200)
    events.loc[0, "event_at"] = pd.Timestamp("1970-01-01")
    database = LazyBuild(tmp_path, events=events)
    assert "2025-01-01" in get_message(database, "early_stray_events")


@pytest.mark.slow
def test_fail_on_publishes_nothing(tmp_path):
    scores = simulated.create_scores(400)
    build(tmp_path, scores=scores, fail_on="scores_drift")
    suppress = "customer_id,why\nc1,asked\n,asked\n"
    published = (tmp_path / "churnline.duckdb").read_bytes()
    for fail_on in ["suppress_ids_blank", "warning"]:
        message = get_build_error(tmp_path, scores=scores, suppress=suppress, fail_on=fail_on)
        assert "suppress_ids_blank" in message
    assert "is not a finding" in get_build_error(tmp_path, scores=scores, fail_on="scores_drfit")
    assert (tmp_path / "churnline.duckdb").read_bytes() == published


@pytest.mark.slow
def test_suppressed_id_parsed_as_a_header_is_still_suppressed(tmp_path):
    scores = simulated.create_scores(300)
    scores.loc[[7, 8, 9], ["score", "is_churned"]] = [0.95, None]
    database = LazyBuild(tmp_path, scores=scores, suppress="c7\nc8\n", suppress_id_column="c7")
    assert database.fetch_column("select distinct customer_id from churnline__contact_list") == [
        "c9"
    ]
    assert "2 live customer(s)" in get_message(database, "left_off_the_list")


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Unknown", "Non-payment", "departd", "Yes"])
def test_retained_label_that_may_mean_churned_or_unknown_is_rejected(tmp_path, label):
    scores = simulated.create_scores(300)
    scores["is_churned"] = np.where(scores.is_churned, "departed", ["here", "not churning"] * 150)
    if label == "Unknown":
        LazyBuild(tmp_path, scores=scores, churned_value="departed").run("stg_churnline__scores")
    scores.loc[:4, "is_churned"] = label
    message = get_model_error(
        tmp_path, "stg_churnline__scores", scores=scores, churned_value="departed"
    )
    assert "5 rows with the label" in message
    assert "churned_value" in message


@pytest.mark.parametrize(
    ("scale", "offset", "valid_cutoff", "invalid_cutoff"), [(1, 0, 1, 50), (100, 300, 0, 0.5)]
)
def test_current_cutoff_on_another_scale_is_rejected(
    tmp_path, scale, offset, valid_cutoff, invalid_cutoff
):
    scores, model = simulated.create_scores(300), "int_churnline__score_summary"
    scores["score"] = scale * scores.score + offset
    LazyBuild(tmp_path, scores=scores, current_cutoff=valid_cutoff).run(model)
    message = get_model_error(tmp_path, model, scores=scores, current_cutoff=invalid_cutoff)
    assert f"current_cutoff is {invalid_cutoff}," in message
