"""The terminal summary of a build: forecast, historical evaluation, campaigns and findings."""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path

import duckdb
from tabulate import tabulate

from churnline.database import (
    Connection,
    Row,
    fetch_rows,
    fetch_rows_if_built,
    list_relations,
    open_build,
)
from churnline.readers import parquet
from churnline.readers.inputs import find_files
from churnline.report.cutoff_text import format_cutoffs
from churnline.report.formatting import (
    format_data_age,
    format_evaluated_rows,
    format_label_window,
    format_money,
    format_money_range,
    format_net_saving,
    format_percent,
)

_WIDTH = 100
_SCREEN_LINES = 30
_MAX_CAMPAIGNS = 6
_FORECAST_CLAUSES = "where live_customers > 0 order by expected_saving desc, scenario"


def summarize_build(database: Path) -> str:
    with open_build(database) as connection:
        [run] = fetch_rows(connection, "from churnline__run_info")
        forecasts = fetch_rows_if_built(connection, "forecast", _FORECAST_CLAUSES)
        paragraphs = [
            _wrap_text(_format_introduction(run, forecasts)),
            _format_table(map(_format_forecast_row, forecasts)),
        ]
        if run["model_id"] and not run["score_only"]:
            paragraphs += _format_evaluation(connection, run, with_intervals=not forecasts)
        effects = fetch_rows_if_built(connection, "campaign_effects")
        if len(effects) > _MAX_CAMPAIGNS:
            pooled = fetch_rows_if_built(connection, "pooled_effects")
            effects = [row | {"campaign": f"all {row['campaigns']:,}"} for row in pooled]
        paragraphs.append(_format_table(map(_format_effect_row, effects)))
        paragraphs.append(_wrap_text(_format_programme(connection)))
        body = "\n\n".join(filter(None, paragraphs))
        findings = _format_findings(
            fetch_rows(connection, "from churnline__findings"), body.count("\n")
        )
    return "\n\n".join(filter(None, [body, findings]))


def read_build_summary(database: Path) -> Row:
    """Returns the summary for --json, as complete rows of the public relations."""
    with open_build(database) as connection:
        [run] = fetch_rows(connection, "from churnline__run_info")
        names = ["forecast", "recommendations", "findings"]
        return {"run_info": run} | {name: fetch_rows_if_built(connection, name) for name in names}


def summarize_panel(directory: Path, notes: list[str]) -> tuple[str, Row]:
    files, _ = find_files("panel", str(directory))
    with duckdb.connect() as connection:
        panel = connection.sql(parquet.build_query(files, str(directory)))
        [(text,)] = panel.aggregate("max(churnline_origin)").fetchall()
    origin = json.loads(text)
    paragraphs = [
        _wrap_text(
            f"Data is taken as complete before {origin['complete_before']}. The panel has "
            f"{origin['rows']:,} rows and {len(origin['features']):,} features."
        ),
        *(_format_finding(severity, message) for _, severity, _, message in origin["findings"]),
        *(_format_finding("note", message) for message in notes),
    ]
    return "\n\n".join(paragraphs), {"rows": origin["rows"], "features": list(origin["features"])}


def _format_findings(findings: list[Row], lines_used: int) -> str:
    """Formats every warning, and as many notes as fit in `_SCREEN_LINES`."""
    lines: list[str] = []
    for index, row in enumerate(findings):
        finding_lines = _format_finding(row["severity"], row["message"]).splitlines()
        if (
            row["severity"] == "note"
            and lines_used + len(lines + finding_lines) + 5 > _SCREEN_LINES
        ):
            lines.append(f"{len(findings) - index:,} more note(s) are in churnline__findings.")
            break
        lines += finding_lines
    return "\n".join(lines)


def _format_finding(severity: str, message: str) -> str:
    return _wrap_text(f"{severity.capitalize()}: {message}", indent="  ")


def _format_introduction(run: Row, forecasts: list[Row]) -> str:
    sentences = []
    if run["is_simulated"]:
        sentences.append("No input was given, so this is a simulated business.")
    if run["complete_before"]:
        sentences.append(f"Data is taken as complete before {run['complete_before']}.")
    if forecasts and (age := format_data_age(run, forecasts[0])):
        sentences.append(age)
    if run["score_only"]:
        sentences.append(f"Scored with the stored model {run['model_id']}.")
    if forecasts:
        sentences.append(
            f"One campaign to the {forecasts[0]['live_customers']:,} live customers, against "
            f"{format_label_window(run, forecasts[0])}:"
        )
    elif run["model_id"]:
        sentences.append("No customer is live (unlabelled), so the contact list is empty.")
    return " ".join(sentences)


def _format_forecast_row(row: Row) -> dict[str, str]:
    return {
        "Today's list": row["scenario"],
        "By": row["contact_by"],
        "Contact": f"{row['contacts']:,}",
        "Hold out": f"{row['holdouts']:,}",
        "Spend": format_money(row["spend"]),
        "Should save": format_money(row["expected_saving"]),
        "90% interval": format_money_range(row["expected_saving_low"], row["expected_saving_high"])
        if row["contacts"]
        else "-",
    }


def _format_evaluation(connection: Connection, run: Row, with_intervals: bool) -> list[str]:
    [metrics] = fetch_rows(connection, "from churnline__model_metrics where is_reporting_split")
    scenarios = fetch_rows(
        connection,
        """
        select chosen.*, exact.cutoff as exact_cutoff, exact.total_cost as exact_cost, (
            select max(cost_per_customer) filter (policy = 'nobody')
                - max(cost_per_customer) filter (policy = chosen.policy)
            from churnline__value_policies as valued
            where valued.scenario = chosen.scenario and valued.is_reporting_split
        ) as saving_at_own_values
        from churnline__recommendations as chosen
        join churnline__policies as exact using (scenario)
        where exact.policy = 'cheapest' and exact.is_reporting_split
        order by cost_ratio, scenario
        """,
    )
    cutoff_columns = ("cutoff", "exact_cutoff")
    cutoffs = [row[name] for row in scenarios for name in cutoff_columns]
    # Avoids `churnline__scores`, which would also look up every row's probability.
    cutoff_labels = format_cutoffs(connection, cutoffs, scores="int_churnline__scores")
    for row in scenarios:
        row.update({name: cutoff_labels[row[name]] for name in cutoff_columns})
    return [
        _wrap_text(_format_legend(run, metrics, scenarios[0])),
        _format_table(map(_format_cutoff_row, scenarios)),
        _wrap_text(_format_own_value_savings(scenarios)),
        _format_table(
            _format_uncertainty_row(row)
            for row in scenarios
            if row["is_feasible"] and with_intervals
        ),
    ]


def _format_legend(run: Row, metrics: Row, recommendation: Row) -> str:
    auc_text = f", AUC {metrics['roc_auc']:.3f}" if metrics["roc_auc"] is not None else ""
    sentences = [
        f"Historical evaluation, on {format_evaluated_rows(recommendation)}, of whom "
        f"{format_percent(metrics['churn_rate'])} churned "
        f"({run['chosen_algorithm']} scores{auc_text}), flagging at or above the cutoff."
    ]
    if run["higher_is_safer"]:
        sentences.append("Scores are negated, so a cutoff of -60 flags those at 60 or less.")
    if run["current_cutoff"] is None:
        sentences.append("Set current_cutoff to compare with the cutoff that you use today.")
    else:
        verb = "is assumed to be" if run["is_current_cutoff_assumed"] else "is"
        sentences.append(f"The current cutoff {verb} {run['current_cutoff']}.")
    return " ".join(sentences)


def _format_cutoff_row(row: Row) -> dict[str, str]:
    if not row["is_feasible"]:
        return {"Scenario": row["scenario"], "Cutoff": "none fits"}
    return {
        "Scenario": row["scenario"],
        "Cutoff": row["cutoff"],
        "Flags": f"{row['flagged'] / row['campaigns']:,.0f} ({row['flagged_share']:.0%})",
        "Cost": format_money(row["total_cost"] / row["campaigns"]),
        "Saved vs current": _format_per_campaign(row, "saving_per_customer_vs_current"),
        "vs nobody": _format_per_campaign(row, "saving_per_customer_vs_nobody"),
        "vs everybody": _format_per_campaign(row, "saving_per_customer_vs_everybody"),
    }


def _format_own_value_savings(scenarios: list[Row]) -> str:
    savings = [
        f"{_format_per_campaign(row, 'saving_at_own_values')} in {row['scenario']}"
        for row in scenarios
        if row["is_feasible"] and row["saving_at_own_values"] is not None
    ]
    if not savings:
        return ""
    return f"At each customer's own value, the saving vs nobody was {', '.join(savings)}."


def _format_uncertainty_row(row: Row) -> dict[str, str]:
    low, high = row["cutoff_low"], row["cutoff_high"]
    upper = "nobody" if high is None else f"{high:.3g}"
    return {
        "\nScenario": row["scenario"],
        "Best cutoff\n(90% interval)": "-" if low is None else f"{low:.3g} to {upper}",
        "Saving\n(90% interval)": f"{_format_per_campaign(row, 'saving_per_customer_low')} to "
        f"{_format_per_campaign(row, 'saving_per_customer_high')} vs {row['baseline_policy']}",
        "Exact minimum\non validation": row["exact_cutoff"],
        "\nIts cost": format_money(row["exact_cost"] / row["campaigns"]),
    }


def _format_programme(connection: Connection) -> str:
    sentences = [
        f"The {row['campaigns']:,} measured campaigns spent {format_money(row['spend'])}. Net "
        f"saving (95%): {format_net_saving(row)}."
        for row in fetch_rows_if_built(connection, "programme_total", "where campaigns > 1")
    ]
    [(queued,)] = (
        connection.sql("select count(*) from churnline__work_queue").fetchall()
        if "churnline__work_queue" in list_relations(connection)
        else [(0,)]
    )
    if queued:
        sentences.append(f"{queued:,} customer(s) are still to be reached: see work_queue.")
    return " ".join(sentences)


def _format_effect_row(row: Row) -> dict[str, str]:
    low, high = (
        format_percent(row["churn_reduction_low"]),
        format_percent(row["churn_reduction_high"]),
    )
    return {
        "Campaign": row["campaign"],
        "Arm": row["scenario"] if row["arm"] == "contact" and row["scenario"] else row["arm"],
        "Fall in churn (95%)": f"{format_percent(row['churn_reduction'])} ({low} to {high})",
        "Save rate": format_percent(row["save_rate"]),
        **({} if row.get("reach_rate") is None else {"Reached": format_percent(row["reach_rate"])}),
        "Net saving (95%)": format_net_saving(row),
        "Effect": "inconclusive" if row["is_inconclusive"] else "significant",
    }


def _format_table(rows: Iterable[dict[str, str]]) -> str:
    rows = list(rows)
    return tabulate(
        rows,
        headers="keys",
        tablefmt="plain",
        missingval="-",
        colglobalalign="right",
        colalign=["left"] if rows else None,
        disable_numparse=True,
    )


def _format_per_campaign(row: Row, per_customer_column: str) -> str:
    amount = row[per_customer_column]
    return "-" if amount is None else format_money(amount * row["customers_per_campaign"])


def _wrap_text(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
