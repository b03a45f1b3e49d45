"""Published reference values for public data sets."""

from datetime import date

import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

from support.command import EXAMPLES, build, get_public_data
from support.lazy_build import LazyBuild


@pytest.fixture(scope="module", params=["scores", "customers"])
def iranian(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("iranian")
    if request.param == "scores":
        return build(directory, scores=get_public_data("iranian_scores.csv"))
    return build(
        directory,
        customers=get_public_data("iranian_churn_split.csv"),
        label_column="Churn",
        algorithm="logistic",
    )


@pytest.mark.parametrize(
    ("ratio", "cutoff", "counts", "cost", "ratios"),
    [
        (2, 0.269495, (206, 121, 85, 28), 141, (1.36, 2.80)),
        (5, 0.198735, (240, 129, 111, 20), 211, (4.00, 7.33)),
        (10, 0.143066, (286, 134, 152, 15), 302, (9.50, 13.07)),
    ],
)
def test_iranian_cheapest_cutoffs_match_reference_values(
    iranian, ratio, cutoff, counts, cost, ratios
):
    [(actual_cutoff, *rest)] = iranian.fetch_rows(
        """
        select cutoff, flagged, tp, fp, fn, total_cost from churnline__policies
        where policy = 'cheapest' and scenario = ?
        """,
        f"miss_{ratio}x",
    )
    assert actual_cutoff == approx(cutoff, abs=1e-6)
    assert rest == [*counts, cost]
    assert iranian.fetch_rows(
        """
        select round(cost_ratio_from, 2), round(cost_ratio_to, 2) from churnline__break_even_ranges
        where policy = 'cheapest' and cutoff = ?
        """,
        actual_cutoff,
    ) == [ratios]


def test_iranian_other_policies_match_reference_values(iranian):
    policies = iranian.fetch_frame("from churnline__policies where scenario = 'miss_5x'")
    policies = policies.set_index("policy")
    assert list(policies.loc["current", ["tp", "fp", "fn", "tn"]]) == [69, 25, 80, 772]
    assert policies.cost_per_customer["current"] == approx(0.449, abs=5e-4)
    assert list(policies.flagged[["f1", "youden", "nobody", "everybody"]]) == [206, 240, 0, 946]


def test_iranian_metrics_match_reference_values(iranian):
    [metrics] = iranian.fetch_rows(
        "select roc_auc, average_precision, brier_score from churnline__model_metrics"
    )
    assert metrics == approx((0.926078, 0.739753, 0.072223), abs=1e-6)
    assert iranian.fetch_value("select count(cutoff) from churnline__confusion_counts") == 895


def test_printed_cutoffs_reproduce_the_printed_flagged_counts(iranian):
    lines = [line.split() for line in iranian.stdout.splitlines() if line.startswith("miss_")]
    assert [line[-2:] for line in lines[3:]] == [
        ["0.269494", "141"],
        ["0.198735", "211"],
        ["0.143066", "302"],
    ]
    for _, cutoff, flagged, *_ in lines[:3]:
        query = "select count(*) from churnline__scores where score >= ?"
        assert iranian.fetch_value(query, float(cutoff)) == int(flagged)


def test_offer_example_costs_match_reference_values(tmp_path):
    offer = LazyBuild(
        tmp_path, EXAMPLES / "offer_scores.yml", scores=get_public_data("offer_scores.csv")
    )
    assert [
        offer.fetch_value(
            f"select total_cost from churnline_cost_at({cutoff}, 200, 30, cost_tp := 30)"
        )
        for cutoff in (0.05, 0.10, 0.15, 0.20, 0.30, 0.50)
    ] == [42_860, 38_670, 37_930, 39_020, 42_630, 46_870]
    policies = offer.fetch_frame("from churnline__policies").set_index("policy")
    assert list(policies.loc["cheapest", ["cutoff", "total_cost"]]) == [
        approx(0.135026, abs=1e-6),
        37_630,
    ]
    assert policies.cutoff["bayes"] == approx(0.15)


@pytest.mark.slow
def test_online_retail_cohorts_match_reference_values(tmp_path):
    retail = LazyBuild(
        tmp_path, EXAMPLES / "online_retail.yml", events=get_public_data("online_retail.parquet")
    )
    cohorts = retail.fetch_frame(
        """
        select prediction_date, count(*) as customers, count_if(is_churned) as churned,
            any_value(split) as split
        from churnline__cohorts where is_churned is not null group by all order by all
        """
    )
    assert list(cohorts.prediction_date) == list(pd.date_range("2011-03", "2011-09", freq="MS"))
    assert list(cohorts.customers) == [1749, 1812, 1925, 1993, 2001, 2060, 1958]
    assert list(cohorts.churned) == [745, 745, 782, 862, 775, 717, 603]
    assert list(cohorts.split) == ["validation"] * 3 + ["unused"] * 3 + ["test"]
    assert retail.fetch_value("select complete_before from churnline__run_info") == date(
        2011, 12, 9
    )
    assert set(retail.fetch_column("select evaluated_on from churnline__recommendations")) == {
        "test"
    }
    assert "135,080" in retail.fetch_findings("events_without_customer")["events"]
    assert "time to churn" in retail.fetch_findings("no_churn_elbow")["label_days"]


def test_iranian_maximum_profit_matches_empulse(tmp_path):
    costs = "scenario,customer_value,contact_cost,save_rate,incentive_cost\noffer,200,1,0.3,10"
    iranian = LazyBuild(tmp_path, scores=get_public_data("iranian_scores.csv"), costs=costs)
    assert iranian.fetch_rows(
        """
        select max_profit_per_customer, expected_max_profit_per_customer
        from churnline__expected_profit
        """
    ) == [approx((6.345666, 6.361241), abs=1e-6)]


def test_summary_says_why_the_contact_list_is_empty(iranian):
    assert iranian.fetch_rows("from churnline__contact_list") == []
    assert "No customer is live" in iranian.stdout
