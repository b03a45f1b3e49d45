"""Per-customer values, sensitivity, segments and challenger scores, checked against pandas."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn.metrics import confusion_matrix_at_thresholds

from support import simulated, truths
from support.command import build, get_build_error
from support.lazy_build import LazyBuild

COSTS = """scenario,customer_value,contact_cost,save_rate,incentive_cost,max_flagged_share
free,200,5,0.3,10,
capped,200,5,0.3,10,0.05
"""


@pytest.fixture(scope="module")
def rows():
    """The score understates the risk of one region, and overstates that of the other."""
    rng = np.random.default_rng(0)
    size = 8000
    score = rng.beta(2, 5, size)
    region = rng.choice(["it's north", "south", "tiny"], size, p=[0.499, 0.499, 0.002])
    risk = np.where(region == "south", 0.3 * score, np.minimum(1.9 * score, 1))
    return pd.DataFrame(
        {
            "customer_id": np.arange(size),
            "score": score,
            "truth": risk,
            "noise": rng.random(size),
            "region": region,
            "customer_value": rng.lognormal(5, 1, size).round(),
            "is_churned": (rng.random(size) < risk).astype(int),
            "split": ["validation", "test"] * (size // 2),
        }
    )


@pytest.fixture(scope="module")
def database(module_directory, rows):
    settings = {"segment_column": "Region", "compare_columns": "truth,noise"}
    return LazyBuild(module_directory, scores=rows, costs=COSTS, **settings)


@pytest.fixture(scope="module")
def evaluation_rows(database):
    return database.fetch_frame("from churnline__scores where split = 'test'").astype(
        {"is_churned": int}
    )


def compute_total_cost(rows, flagged, value=200, contact=5, save_rate=0.3):
    flagged_costs = contact + np.where(
        rows.is_churned, save_rate * 10 + (1 - save_rate) * value, 10
    )
    return np.where(flagged, flagged_costs, rows.is_churned * value).sum()


@pytest.mark.parametrize(("scenario", "capacity"), [("free", 4000), ("capped", 200)])
def test_value_policy_selects_the_highest_expected_savings(
    database, evaluation_rows, scenario, capacity
):
    probability, value = evaluation_rows.probability, evaluation_rows.customer_value
    saving = probability * 0.3 * (value - 10) - (1 - probability) * 10 - 5
    flagged = evaluation_rows.index.isin(saving[saving > 0].nlargest(capacity).index)
    costs = database.fetch_frame(
        f"from churnline__value_policies where scenario = '{scenario}' and is_reporting_split"
    ).set_index("policy")
    cutoff = database.fetch_value(
        "select cutoff from churnline__recommendations where scenario = ?", scenario
    )
    assert costs.flagged["by_value"] == flagged.sum()
    assert costs.total_cost["by_value"] == approx(
        compute_total_cost(evaluation_rows, flagged, value)
    )
    assert costs.total_cost["steady"] == approx(
        compute_total_cost(evaluation_rows, evaluation_rows.score >= cutoff, value)
    )
    assert costs.total_cost["by_value"] < costs.total_cost["steady"]


def test_sensitivity_points_use_their_swept_cost_parameters(database, evaluation_rows):
    names = {"customer_value": "value", "contact_cost": "contact", "save_rate": "save_rate"}
    sweeps = database.fetch_frame("from churnline__sensitivity where scenario = 'free'")
    assert sweeps.groupby("lever").is_assumed.sum().to_dict() == dict.fromkeys(names, 1)
    for point in sweeps.itertuples():
        cost_parameter = {names[point.lever]: point.lever_value}
        saving = compute_total_cost(evaluation_rows, False, **cost_parameter) - compute_total_cost(
            evaluation_rows, evaluation_rows.score >= point.cutoff, **cost_parameter
        )
        assert point.net_saving_per_customer == approx(saving / len(evaluation_rows))


def test_saving_is_zero_at_break_even_cost_parameters(database, evaluation_rows):
    [(cutoff, save_rate, contact)] = database.fetch_rows(
        """
        select cutoff, break_even_save_rate, break_even_contact_cost from churnline__recommendations
        join churnline__break_even_levers using (scenario) where scenario = 'free'
        """
    )
    for cost_parameter in ({"save_rate": save_rate}, {"contact": contact}):
        assert compute_total_cost(
            evaluation_rows, evaluation_rows.score >= cutoff, **cost_parameter
        ) == approx(compute_total_cost(evaluation_rows, False, **cost_parameter))


def test_net_benefit_weights_false_positives_by_threshold_odds(database, evaluation_rows):
    [(cutoff, benefit)] = database.fetch_rows(
        """
        select cutoff, net_benefit from churnline__net_benefit
        where threshold = 0.2 and is_reporting_split
        """
    )
    flagged = evaluation_rows.is_churned[evaluation_rows.score >= cutoff]
    assert benefit == approx((flagged.sum() - (1 - flagged).sum() / 4) / len(evaluation_rows))


def test_segments_are_priced_at_per_segment_cutoffs(database, evaluation_rows):
    cutoffs = database.fetch_frame(
        """
        from churnline__segment_cutoffs
        where scenario = 'free' and policy = 'steady' and is_reporting_split
        """
    ).set_index("segment")
    global_cutoff = database.fetch_value(
        "select cutoff from churnline__recommendations where scenario = 'free'"
    )
    assert cutoffs.cutoff["it's north"] < cutoffs.cutoff["tiny"] == global_cutoff
    per_segment_cost = compute_total_cost(
        evaluation_rows, evaluation_rows.score >= evaluation_rows.segment.map(cutoffs.cutoff)
    )
    assert cutoffs.total_cost.sum() == approx(per_segment_cost)
    assert database.fetch_rows(
        """
        select saving_per_customer, is_better from churnline__comparisons
        where kind = 'segments' and scenario = 'free'
        """
    ) == [
        (
            approx(
                (
                    compute_total_cost(evaluation_rows, evaluation_rows.score >= global_cutoff)
                    - per_segment_cost
                )
                / len(evaluation_rows)
            ),
            True,
        )
    ]


def test_segment_counts_match_scikit_learn(database, rows):
    query = """
        select tn, fp, fn, tp, cutoff from churnline__segment_counts
        where segment = ? and split = ? and cutoff is not null order by flagged
    """
    for (segment, split), subset in rows.groupby(["region", "split"]):
        expected = confusion_matrix_at_thresholds(subset.is_churned, subset.score)
        assert database.fetch_rows(query, segment, split) == list(zip(*expected, strict=True))


def test_each_segment_range_has_the_minimum_cost_cutoff(database, rows):
    ranges = database.fetch_frame(
        "from churnline__segment_ranges where policy = 'cheapest' and split = 'validation'"
    )
    assert set(ranges.segment) == {"it's north", "south"}
    for segment, segment_ranges in ranges.groupby("segment"):
        subset = rows[(rows.region == segment) & (rows.split == "validation")]
        _, fp, fn, _, cutoffs = confusion_matrix_at_thresholds(subset.is_churned, subset.score)
        # Prepend the point at which no rows are flagged.
        fp, fn = np.append(0, fp), np.append(subset.is_churned.sum(), fn)
        ratios = (segment_ranges.cost_ratio_from + segment_ranges.cost_ratio_to.fillna(10_000)) / 2
        expected = [np.append(np.inf, cutoffs)[np.argmin(ratio * fn + fp)] for ratio in ratios]
        assert list(segment_ranges.cutoff.fillna(np.inf)) == expected


def test_score_columns_are_compared_by_cost(database):
    challengers = database.fetch_frame(
        "from churnline__comparisons where scenario = 'free'"
    ).set_index("rival")
    assert (
        challengers.saving_per_customer_low["truth"]
        > 0
        > challengers.saving_per_customer_high["noise"]
    )
    assert set(database.fetch_findings("rival_is_better")) == {"truth", "Region"}
    assert set(database.fetch_findings("rival_is_no_better")) == {"noise"}


@pytest.mark.parametrize("setting", ["segment_column", "value_column", "compare_columns"])
def test_unknown_column_setting_is_rejected(tmp_path, rows, setting):
    assert '"regoin"' in get_build_error(tmp_path, scores=rows.head(300), **{setting: "regoin"})


@pytest.mark.slow
def test_challengers_are_compared_under_a_binding_limit(tmp_path):
    rows = simulated.create_scores(1000)
    rows["rival"] = rows.score + np.random.default_rng(0).normal(0, 0.2, 1000)
    costs = "scenario,cost_fn,cost_fp,max_flagged\nfree,5,1,\nroomy,5,1,5000\ntight,5,1,60"
    database = LazyBuild(tmp_path, scores=rows, costs=costs, compare_columns="rival")
    savings = dict(
        database.fetch_rows("select scenario, saving_per_customer from churnline__comparisons")
    )
    main_churners, rival_churners = (
        rows.nlargest(60, name).is_churned.sum() for name in ("score", "rival")
    )
    assert savings["tight"] == approx(6 * (rival_churners - main_churners) / 1000)
    assert savings["tight"] != 0
    assert savings["free"] == savings["roomy"]


@pytest.mark.slow
def test_margin_prices_past_cutoffs_at_the_values_of_that_time(tmp_path):
    """High-risk accounts are small, and everyone's price has doubled since the test date."""
    subscribers = truths.create_subscribers(5000).assign(
        mrr=lambda rows: (40 * np.exp(-0.7 * rows.driver)).round()
    )
    change_date = truths.TODAY - pd.Timedelta(60, "D")
    periods = subscribers[["customer_id", "started_at", "ended_at", "mrr"]]
    is_repriced = (periods.started_at < change_date) & ~(periods.ended_at <= change_date)
    periods = pd.concat(
        [
            periods.assign(ended_at=periods.ended_at.mask(is_repriced, change_date)),
            periods[is_repriced].assign(started_at=change_date, mrr=lambda rows: 2 * rows.mrr),
        ]
    )
    settings = truths.get_history_settings(subscribers, periods)
    settings["costs"] = "scenario,margin,contact_cost,save_rate\ncall,0.7,12,0.3\n"
    database = build(tmp_path, **settings, mrr_column="mrr")

    test_rows = database.fetch_frame("from churnline__scores where split = 'test'")
    months = (
        test_rows.customer_value / 0.7 / subscribers.mrr[test_rows.customer_id.astype(int)].array
    )
    live_months = database.fetch_column("select expected_months from churnline__customer_values")
    assert months.mean() == approx(np.mean(live_months), rel=0.05)

    cutoff = database.fetch_value("select cutoff from churnline__recommendations")
    flagged = test_rows[test_rows.score >= cutoff]
    expected_saving = (0.3 * flagged.customer_value * flagged.is_churned - 12).sum()
    costs = dict(
        database.fetch_rows(
            "select policy, total_cost from churnline__value_policies "
            "where scenario = 'call' and split = 'test'"
        )
    )
    assert costs["nobody"] - costs["steady"] == approx(expected_saving)
    assert f"was {expected_saving:,.0f} in call" in " ".join(database.stdout.split())
    assert database.fetch_value("select customer_value from churnline__scenarios") == approx(
        database.fetch_value(
            "select avg(customer_value) from churnline__scores "
            "where split = 'validation' and is_churned"
        )
    )
