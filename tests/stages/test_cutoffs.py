"""Counts, metrics and cutoffs, checked against scikit-learn, brute force and known edge cases."""

from fractions import Fraction

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013
from sklearn import metrics

from support import simulated
from support.replay import Replay

LIMITS = ["max_flagged_share", "max_flagged", "min_recall", "min_precision"]
MODELS = [
    "churnline__break_even_ranges",
    "churnline__confusion_counts",
    "churnline__cost_per_cutoff",
    "churnline__curve_points",
    "churnline__cutoff_by_ratio",
    "churnline__model_metrics",
    "churnline__recommendations",
    "churnline_best_cutoff",
    "churnline_cost_at",
    "int_churnline__limit_findings",
]


def create_scenarios(*rows):
    frame = pd.DataFrame(rows, columns=["cost_fn", "cost_fp", "cost_tp", "cost_tn", *LIMITS])
    return frame.astype(float).assign(scenario=[str(index) for index in range(len(rows))])


def create_scored_rows(scores, labels, splits="validation"):
    return pd.DataFrame(
        {"score": np.asarray(scores, float), "is_churned": np.asarray(labels, int), "split": splits}
    )


@pytest.fixture(scope="module")
def replay(module_directory):
    initial_scores = simulated.create_scores()
    tables = {
        "scores": create_scored_rows(initial_scores.score, initial_scores.is_churned),
        "costs": create_scenarios({"cost_fn": 5, "cost_fp": 1}),
    }
    return Replay(module_directory, tables, MODELS)


@pytest.fixture
def case_runner(replay):
    def replay_case(text, ratio=5, **limits):
        scores, labels = zip(*(pair.split(":") for pair in text.split()), strict=True)
        costs = create_scenarios({"cost_fn": ratio, "cost_fp": 1, **limits})
        return replay.replace_inputs(scores=create_scored_rows(scores, labels), costs=costs)

    return replay_case


def fetch_cheapest_policy(database, columns="cutoff, total_cost"):
    [row] = database.fetch_rows(
        f"select {columns} from churnline__policies where policy = 'cheapest'"
    )
    return row


def fetch_cutoff_ranges(database):
    return database.fetch_rows(
        """
        select cost_ratio_from, cost_ratio_to, cutoff from churnline__break_even_ranges
        where policy = 'cheapest' and split = 'validation' order by 1
        """
    )


@pytest.mark.parametrize("text", [".8:1 .8:0 .3:0", ".8:0 .8:1 .3:0"])
def test_equal_scores_are_never_split(case_runner, text):
    assert fetch_cheapest_policy(case_runner(text)) == (0.8, 1)


def test_score_equal_to_the_cutoff_is_flagged_in_every_view(case_runner):
    database = case_runner(".6:1 .4:1 .2:0")
    for relation in [
        "churnline__confusion_counts",
        "churnline__cost_per_cutoff",
        "churnline__cost_curve",
        "churnline__break_even_ranges",
        "churnline__cutoff_by_ratio",
        "churnline__policies",
        "churnline_cost_at(0.4, 5, 1)",
        "churnline_best_cutoff(5, 1, policy := 'cheapest')",
    ]:
        assert (
            database.fetch_value(f"select distinct flagged from {relation} where cutoff = 0.4") == 2
        )


def test_flagging_no_customers_can_be_optimal(case_runner):
    database = case_runner("1:0 1:0 .2:1", ratio=2)
    assert fetch_cutoff_ranges(database) == [(0, 2, None), (2, None, 0.2)]
    assert fetch_cheapest_policy(database) == (None, 2)


def test_nearly_equal_scores_remain_distinct(case_runner):
    database = case_runner("3e-12:1 2e-12:0 1e-12:0")
    assert fetch_cheapest_policy(database) == (3e-12, 0)
    assert database.fetch_value("select roc_auc from churnline__model_metrics") == 1


def test_optimal_cutoff_is_not_restricted_to_a_grid(case_runner):
    assert fetch_cheapest_policy(case_runner(".9:1 .003:1 .002:0 .001:0")) == (0.003, 0)


def test_collinear_roc_point_has_no_cutoff_range(case_runner):
    assert fetch_cutoff_ranges(case_runner(".9:1 .7:1 .7:0 .5:1 .5:0 .3:0 .1:0")) == [
        (0, 1, 0.9),
        (1, None, 0.5),
    ]


def test_metrics_use_uncalibrated_scores(case_runner):
    database = case_runner(".1:0 .2:1 .3:0 .4:1")
    assert database.fetch_value("select roc_auc from churnline__model_metrics") == 0.75


def test_limit_inside_a_tie_excludes_the_tied_rows(case_runner):
    assert fetch_cheapest_policy(case_runner(".9:1 .5:1 .5:0 .5:0", max_flagged=2), "flagged") == (
        1,
    )


def test_infeasible_limit_returns_no_cutoff_and_raises_a_finding(case_runner):
    database = case_runner(".9:0 .5:1 .5:0 .1:0", min_precision=0.6)
    assert database.fetch_rows(
        "select is_feasible, cutoff, total_cost, saving_per_customer "
        "from churnline__recommendations"
    ) == [(False, None, None, None)]
    assert list(database.fetch_findings("limits_not_met")) == ["0"]


def test_cost_tie_with_rounding_error_selects_fewer_rows(case_runner):
    database = case_runner(".9:1 .5:1 .5:0 .5:0 .5:0 .1:0")
    query = "select flagged from churnline_best_cutoff(2.1, 0.7, policy := 'cheapest')"
    assert database.fetch_value(query) == 1


def test_non_probability_scores_have_no_bayes_or_current_policy(case_runner):
    database = case_runner("80:1 -3:0 12:0")
    assert fetch_cheapest_policy(database) == (80, 0)
    assert not database.fetch_rows("from churnline__policies where policy in ('bayes', 'current')")
    assert database.fetch_value("select brier_score from churnline__model_metrics") is None


@pytest.mark.parametrize(
    ("call", "expected_message"),
    [
        ("churnline_best_cutoff(5, 0)", "cost_fp must be greater"),
        ("churnline_best_cutoff(null, 1)", "cost_fn must be a finite"),
        ("churnline_best_cutoff(5, 1, policy := 'best')", "policy must be"),
        ("churnline_cost_at(0.5, 'nan', 1)", "cost_fn must be a finite"),
    ],
)
def test_cost_macros_reject_invalid_arguments(replay, call, expected_message):
    with pytest.raises(duckdb.InvalidInputException, match=expected_message):
        replay.fetch_rows(f"from {call}")


def test_best_cutoff_flags_no_customers_when_contact_is_unprofitable(case_runner):
    query = "select cutoff, total_cost from churnline_best_cutoff(10, 20, cost_tp := 25)"
    assert case_runner(".9:1 .1:0").fetch_rows(query) == [(None, 10)]


def count_flagged(rows, cutoff):
    flagged = rows["is_churned"].values[
        rows["score"].values >= (np.inf if cutoff is None else cutoff)
    ]
    return int(flagged.sum()), int((flagged == 0).sum())


def compute_exact_cost(rows, cutoff, costs):
    tp, fp = count_flagged(rows, cutoff)
    churner_count = int(rows["is_churned"].values.sum())
    counts = {"tp": tp, "fp": fp, "fn": churner_count - tp, "tn": len(rows) - churner_count - fp}
    return sum(
        count * Fraction(str(costs.get(f"cost_{cell}", 0))) for cell, count in counts.items()
    )


def search_optimal_cutoff(rows, costs):
    """Return (is_feasible, minimum-cost feasible cutoff) by brute force. Ties take the highest."""
    feasible_cutoffs, churner_count = [], rows.is_churned.sum()
    for cutoff in [None, *sorted(set(rows.score), reverse=True)]:
        tp, fp = count_flagged(rows, cutoff)
        if (
            (tp + fp) / len(rows) <= costs.get("max_flagged_share", 1)
            and tp + fp <= costs.get("max_flagged", len(rows))
            and tp / churner_count >= costs.get("min_recall", 0)
            and (cutoff is None or tp / (tp + fp) >= costs.get("min_precision", 0))
        ):
            feasible_cutoffs.append(cutoff)
    if not feasible_cutoffs or (feasible_cutoffs == [None] and "min_precision" in costs):
        return False, None
    return True, min(feasible_cutoffs, key=lambda cutoff: compute_exact_cost(rows, cutoff, costs))


class TestRandomScoresWithManyTies:
    @pytest.fixture(scope="class", params=range(12))
    @classmethod
    def random_case(cls, request, replay):
        rng = np.random.default_rng(request.param)
        size = int(rng.integers(60, 300))
        score_step_count = int(rng.choice([3, 10, 40, 1000]))
        scores = rng.integers(0, score_step_count + 1, size) / score_step_count
        labels = rng.random(size) < 0.1 + 0.6 * scores ** rng.choice([0, 1, 3])
        rows = create_scored_rows(
            scores, labels, rng.choice(["validation", "test"], size, p=[0.7, 0.3])
        )
        costs = [
            {"cost_fn": 1, "cost_fp": 1},
            {"cost_fn": 0.6, "cost_fp": 0.2},
            {"cost_fn": 7.5, "cost_fp": 3, "cost_tp": -1.5, "cost_tn": 0.5},
            {"cost_fn": 4, "cost_fp": 1, "max_flagged_share": round(rng.random(), 2)},
            {"cost_fn": 9, "cost_fp": 1, "max_flagged": int(rng.integers(0, 60))},
            {"cost_fn": 1, "cost_fp": 2, "min_recall": round(rng.random(), 2)},
            {"cost_fn": 6, "cost_fp": 1, "min_precision": round(rng.random(), 2)},
            {"cost_fn": 3, "cost_fp": 1, "min_recall": 0.5, "max_flagged_share": 0.4},
        ]
        by_split = dict(list(rows.groupby("split")))
        return replay.replace_inputs(scores=rows, costs=create_scenarios(*costs)), by_split, costs

    def test_counts_match_scikit_learn(self, random_case):
        database, by_split, _ = random_case
        for split, rows in by_split.items():
            counts = database.fetch_rows(
                """
                select tn, fp, fn, tp, cutoff from churnline__confusion_counts
                where split = ? order by flagged
                """,
                split,
            )
            expected = metrics.confusion_matrix_at_thresholds(rows.is_churned, rows.score)
            churner_count = rows.is_churned.sum()
            assert counts[0] == (len(rows) - churner_count, 0, churner_count, 0, None)
            assert counts[1:] == list(zip(*expected, strict=True))

    def test_metrics_match_scikit_learn(self, random_case):
        database, by_split, _ = random_case
        for split, rows in by_split.items():
            [actual] = database.fetch_rows(
                """
                select roc_auc, average_precision, brier_score, top_decile_lift
                from churnline__model_metrics where split = ?
                """,
                split,
            )
            fpr, tpr, _ = metrics.roc_curve(rows.is_churned, rows.score)
            rate = rows.is_churned.mean()
            assert actual == approx(
                (
                    metrics.roc_auc_score(rows.is_churned, rows.score),
                    metrics.average_precision_score(rows.is_churned, rows.score),
                    metrics.brier_score_loss(rows.is_churned, rows.score),
                    10 * np.interp(0.1, rate * tpr + (1 - rate) * fpr, tpr),
                )
            )

    def test_curve_points_match_scikit_learn(self, random_case):
        database, by_split, _ = random_case
        for split, rows in by_split.items():
            fpr, tpr, _ = metrics.roc_curve(rows.is_churned, rows.score, drop_intermediate=False)
            precisions, _, thresholds = metrics.precision_recall_curve(rows.is_churned, rows.score)
            points = database.fetch_frame(
                f"from churnline__curve_points where split = '{split}' and cutoff is not null"
            )
            assert len(points) >= 3
            # A cutoff from validation may lie between two scores of test.
            pr_indices = np.searchsorted(thresholds, points.cutoff)
            roc_indices = len(thresholds) - pr_indices
            assert list(points.false_positive_rate) == approx(fpr[roc_indices])
            assert list(points.recall) == approx(tpr[roc_indices])
            assert list(points.precision) == approx(precisions[pr_indices])

    def test_cutoff_range_is_optimal_at_both_bounds(self, random_case):
        database, by_split, _ = random_case
        ranges = fetch_cutoff_ranges(database)
        assert [start for start, _, _ in ranges] == [0, *(end for _, end, _ in ranges[:-1])]
        for start, end, cutoff in ranges:
            for ratio in (start + 1e-5, end or 1000):
                costs = {"cost_fn": Fraction(ratio).limit_denominator(10**6), "cost_fp": 1}
                assert search_optimal_cutoff(by_split["validation"], costs) == (True, cutoff)

    def test_cheapest_policy_matches_brute_force_on_each_split(self, random_case):
        database, by_split, all_costs = random_case
        for index, costs in enumerate(all_costs):
            is_feasible, cutoff = search_optimal_cutoff(by_split["validation"], costs)
            for split, rows in by_split.items():
                cost = (
                    approx(float(compute_exact_cost(rows, cutoff, costs))) if is_feasible else None
                )
                assert database.fetch_rows(
                    """
                    select is_feasible, cutoff, total_cost from churnline__policies
                    where policy = 'cheapest' and scenario = ? and split = ?
                    """,
                    str(index),
                    split,
                ) == [(is_feasible, cutoff, cost)]

    def test_cost_macros_match_the_policies(self, random_case):
        database, _, _ = random_case
        columns = "split, cutoff, tp, fp, fn, tn, total_cost"
        cost_arguments = "7.5, 3, cost_tp := -1.5, cost_tn := 0.5"
        expected_rows = database.fetch_rows(
            f"select {columns} from churnline__policies where is_recommended and scenario = '2'"
        )
        cutoff = "null" if expected_rows[0][1] is None else repr(expected_rows[0][1])
        for call in (
            f"churnline_best_cutoff({cost_arguments})",
            f"churnline_cost_at({cutoff}, {cost_arguments})",
        ):
            assert set(database.fetch_rows(f"select {columns} from {call}")) == set(expected_rows)

    def test_f1_and_youden_policies_maximize_their_metrics(self, random_case):
        database, by_split, _ = random_case
        rows = by_split["validation"]
        churner_count = int(rows.is_churned.sum())
        cutoffs = [None, *sorted(set(rows.score), reverse=True)]
        for policy, compute_metric in {
            "f1": lambda tp, fp: Fraction(2 * tp, tp + fp + churner_count),
            "youden": lambda tp, fp: (
                Fraction(tp, churner_count) - Fraction(fp, len(rows) - churner_count)
            ),
        }.items():
            values = [compute_metric(*count_flagged(rows, cutoff)) for cutoff in cutoffs]
            query = "select distinct cutoff from churnline__policies where policy = ?"
            assert database.fetch_value(query, policy) == cutoffs[values.index(max(values))]

    def test_downsampled_cost_curve_preserves_each_minimum(self, random_case):
        database, _, _ = random_case
        minimum_query = (
            "select scenario, split, min(total_cost).round(9) from {} group by all order by all"
        )
        assert database.fetch_rows(
            minimum_query.format("churnline__cost_curve")
        ) == database.fetch_rows(minimum_query.format("churnline__cost_per_cutoff"))

    def test_saving_is_relative_to_the_cheaper_trivial_policy_on_test(self, random_case):
        database, by_split, costs = random_case
        test = by_split["test"]
        [(cutoff, saving)] = database.fetch_rows(
            "select cutoff, saving_per_customer from churnline__recommendations "
            "where scenario = '1'"
        )
        baseline = min(
            compute_exact_cost(test, None, costs[1]), compute_exact_cost(test, -1, costs[1])
        )
        assert saving == approx(
            float(baseline - compute_exact_cost(test, cutoff, costs[1])) / len(test)
        )
