"""Scenarios given as a cost matrix or as cost parameters, and their CLI output."""

import pytest
from pytest import approx  # noqa: PT013

from churnline.report.cutoff_text import format_cutoff
from support import simulated
from support.command import build
from support.lazy_build import get_model_error

COSTS = """scenario,cost_fn,cost_fp,customer_value,contact_cost,save_rate,incentive_cost,budget
miss_5x,5,1,,,,,
Bob's {{ offer }},,,200,1,30%,10,
break even,,,100,30,0.3,,
hopeless,,,100,50,0.1,,
on a budget,,,1000,2,0.5,,41
"""


@pytest.fixture(scope="module")
def database(module_directory):
    scores = simulated.create_scores(400)
    scores.loc[:199, "is_churned"] = None
    return build(
        module_directory, scores=scores, costs=COSTS, cost_ratios="5, 2.5", current_cutoff=0.3
    )


def fetch_recommendation(database, scenario, columns):
    [row] = database.fetch_rows(
        f"select {columns} from churnline__recommendations where scenario = ?", scenario
    )
    return row


def test_cost_parameters_convert_to_a_cost_matrix(database):
    [cost_matrix] = database.fetch_rows(
        """
        select cost_fn, cost_fp, cost_tp, cost_tn, cost_ratio from churnline__scenarios
        where scenario like 'Bob%'
        """
    )
    assert cost_matrix == approx((200, 11, 1 + 3 + 140, 0, 56 / 11))


def test_cost_ratios_do_not_duplicate_existing_scenarios(database):
    query = "select scenario from churnline__scenarios where scenario like 'miss%' order by all"
    assert database.fetch_column(query) == ["miss_2.5x", "miss_5x"]


@pytest.mark.parametrize("scenario", ["break even", "hopeless"])
def test_nonpositive_cost_ratio_flags_no_customers(database, scenario):
    assert fetch_recommendation(database, scenario, "cutoff, flagged, saving_per_customer") == (
        None,
        0,
        0,
    )
    assert scenario in database.fetch_findings("contact_never_pays")


def test_budget_caps_flagged_count_and_excludes_the_everybody_baseline(database):
    flagged, baseline = fetch_recommendation(database, "on a budget", "flagged, baseline_policy")
    assert 15 <= flagged <= 20
    assert baseline == "nobody"


def test_printed_table_reports_total_costs(database):
    *_, line = [line for line in database.stdout.splitlines() if line.startswith("miss_5x")]
    cost, *savings = (float(field.replace(",", "")) for field in line.split()[-4:])
    totals = dict(
        database.fetch_rows(
            "select policy, total_cost from churnline__policies where scenario = 'miss_5x'"
        )
    )
    assert cost == fetch_recommendation(database, "miss_5x", "total_cost")[0]
    assert savings == [totals[name] - cost for name in ("current", "nobody", "everybody")]
    assert "Bob's {{ offer }}" in database.stdout
    assert "current cutoff is 0.3" in " ".join(database.stdout.split())


@pytest.mark.parametrize(
    ("cutoff", "next_score", "expected_text"),
    [
        (0.25, 0.1, "0.25"),
        (0.12345678, 0.1, "0.123456"),
        (0.12345678, 0.12345671, "0.12345678"),
        (-0.12345612, None, "-0.123457"),
        (3e-12, 2e-12, "3e-12"),
    ],
)
def test_formatted_cutoff_flags_the_same_rows(cutoff, next_score, expected_text):
    assert format_cutoff(cutoff, next_score) == expected_text


def test_error_names_the_row_of_the_file_when_scenarios_form_a_plan(tmp_path):
    costs = """scenario,customer_value,contact_cost,save_rate,plan
    zeta,200,-1,0.3,spring
    alpha,200,5,0.3,
    beta,200,5,0.3,spring
    gamma,200,5,0.3,
    """
    assert "row 1" in get_model_error(
        tmp_path, "stg_churnline__costs", scores=simulated.create_scores(), costs=costs
    )
