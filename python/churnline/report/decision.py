"""Reads the recommendations, and the data with which the cost studio evaluates other costs."""

from dataclasses import dataclass
from typing import Any

from churnline.database import Connection, Row, fetch_rows
from churnline.report import charts
from churnline.report.cutoff_text import format_cutoffs
from churnline.report.formatting import is_ratio_scenario

# The cutoffs of every policy and cost ratio range, plus about 1,200 per split for the curve and the
# constraints. Each has its counts on the validation split, for selection, and on the reporting
# split.
_POINTS_QUERY = """
    with counts as (
        select *, coalesce(cutoff, 'infinity') as threshold,
            count(*) over (partition by split) as cutoff_count
        from churnline__confusion_counts
        where split = 'validation' or is_reporting_split
    ),
    sampled as (
        select threshold from counts
        qualify flagged_share in (0, 1)
            or row_number() over (partition by split order by flagged)
                % (1 + cutoff_count // 1200) = 0
        union select coalesce(cutoff, 'infinity') from churnline__break_even_ranges
        union select coalesce(cutoff, 'infinity') from churnline__policies
    )
    select nullif(sampled.threshold, 'infinity') as cutoff, reporting.tp, reporting.fp,
        if(validation.threshold = sampled.threshold, [validation.tp, validation.fp], null)
            as validation_counts
    from sampled
    asof join (from counts where is_reporting_split) as reporting
        on sampled.threshold <= reporting.threshold
    asof join (from counts where split = 'validation') as validation
        on sampled.threshold <= validation.threshold
    order by sampled.threshold desc
"""
_CUTOFF_RANGES_QUERY = """
    select policy, cost_ratio_from, cost_ratio_to, cutoff
    from churnline__break_even_ranges where is_reporting_split
"""
_CURRENT_CUTOFF_QUERY = """
    select cutoff, tp, fp from churnline__policies
    where policy = 'current' and is_reporting_split limit 1
"""


@dataclass(frozen=True)
class Decision:
    metrics: Row
    scenarios: list[Row]
    selected: Row
    studio_data: dict[str, Any]


def read_decision(connection: Connection, selected_scenario: str) -> Decision:
    [metrics] = fetch_rows(connection, "from churnline__model_metrics where is_reporting_split")
    scenarios = fetch_rows(
        connection,
        "select recommendations.*, "
        "scenarios.* exclude (scenario, cost_ratio, is_inconclusive) "
        "from churnline__recommendations as recommendations "
        "join churnline__scenarios as scenarios using (scenario) order by 2, 1",
    )
    points, cutoff_ranges = (
        fetch_rows(connection, _POINTS_QUERY),
        fetch_rows(connection, _CUTOFF_RANGES_QUERY),
    )
    current = fetch_rows(connection, _CURRENT_CUTOFF_QUERY)
    cutoff_rows = [*scenarios, *points, *current]
    labels = format_cutoffs(connection, [cutoff_row["cutoff"] for cutoff_row in cutoff_rows])
    for cutoff_row in cutoff_rows:
        cutoff_row["label"] = labels[cutoff_row["cutoff"]]

    cost_parameters = ["customer_value", "contact_cost", "save_rate", "incentive_cost"]
    scenario_columns = [
        "scenario",
        "cost_fn",
        "cost_fp",
        "cost_tp",
        "cost_tn",
        "cost_ratio",
        *cost_parameters,
    ]
    scenario_columns += [
        "budget",
        "max_flagged",
        "max_flagged_share",
        "min_recall",
        "min_precision",
    ]
    [summary] = fetch_rows(connection, "from int_churnline__score_summary")
    return Decision(
        metrics,
        scenarios,
        selected=next(row for row in scenarios if row["scenario"] == selected_scenario),
        studio_data={
            "churners": metrics["churners"],
            "non_churners": metrics["scored_rows"] - metrics["churners"],
            "campaigns_in_validation": summary["campaigns_in_validation"],
            "scenarios": [
                {name: row[name] for name in scenario_columns}
                | {"is_monetary": not is_ratio_scenario(row["scenario"])}
                for row in scenarios
            ],
            "points": points,
            "cutoff_ranges": cutoff_ranges,
            "current": current[0] if current else None,
            "chart": charts.create_chart_spec(charts.plot_cost_curve(bool(current))),
        },
    )
