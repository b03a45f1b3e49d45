"""Renders the report template as a self-contained HTML file."""

from pathlib import Path

import altair as alt
import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined

from churnline.database import (
    Connection,
    fetch_rows,
    fetch_rows_if_built,
    is_duckdb_file,
    open_build,
    validate_scenario,
)
from churnline.errors import BadInputError
from churnline.legacy.databases import add_missing_columns
from churnline.report import formatting
from churnline.report.decision import read_decision
from churnline.report.sections import build_sections
from churnline.writers.files import replace_atomically
from churnline.writers.protected import check_may_be_report, check_output

_MAX_FINDINGS = 50
_MAX_CAMPAIGNS = 200

# The default scenario. In order of preference: a conclusively measured save rate, a positive cost
# ratio that is not inconclusive, a save rate, no measured counterpart, and the median cost ratio.
_DEFAULT_SCENARIO_QUERY = """
    select scenario from churnline__scenarios
    order by
        is_inconclusive is not false, cost_ratio <= 0 or is_inconclusive is true,
        save_rate is null,
        list_contains(list(measured_from) over (), scenario),
        abs(rank() over (order by cost_ratio) - (count(*) over () + 1) / 2), scenario
    limit 1
"""
_OFFERS_QUERY = """
    select offer, count(*) as contacts, sum(expected_saving) as expected_saving
    from churnline__contact_list where scenario = ? and arm = 'contact'
    group by offer order by 3 desc, 1
"""


def create_report(
    database: Path, schema: str | None, out: Path | None, scenario: str | None
) -> str:
    if out and (out.suffix.lower() not in (".html", ".htm") or is_duckdb_file(out)):
        raise BadInputError(f"The report is an HTML file, and {out} is not. Choose another --out.")
    with open_build(database, schema) as connection:
        if out:
            check_output(out, connection, database)
            check_may_be_report(out)
        add_missing_columns(connection)
        page = _render_page(connection, scenario)
    if out:
        with replace_atomically(out) as temp_file:
            temp_file.write_text(page, encoding="utf-8")
    return page


def _render_page(connection: Connection, scenario: str | None) -> str:
    [run] = fetch_rows(connection, "from churnline__run_info")
    forecasts = fetch_rows_if_built(
        connection, "forecast", "where live_customers > 0 order by expected_saving desc, scenario"
    )
    plans = [row["scenario"] for row in forecasts if row["contact_by"] == "plan"]
    scenario = (
        scenario
        or next(iter(plans), None)
        or fetch_rows(connection, _DEFAULT_SCENARIO_QUERY)[0]["scenario"]
    )
    validate_scenario(connection, scenario)
    scenarios = {
        row["scenario"]: row for row in fetch_rows(connection, "from churnline__scenarios")
    }
    offers = fetch_rows(connection, _OFFERS_QUERY, scenario) if scenario in plans else []
    evaluation_scenario = scenario
    if scenario not in scenarios:
        # The historical evaluation has no plans, so it shows the plan's offer with the largest
        # saving.
        plan_scenarios = sorted(name for name, row in scenarios.items() if row["plan"] == scenario)
        evaluation_scenario = offers[0]["offer"] if offers else plan_scenarios[0]
    has_evaluation = run["model_id"] and not run["score_only"]
    return (
        _create_jinja_environment()
        .get_template("page.html")
        .render(
            run=run,
            scenario=scenario,
            forecasts=forecasts,
            forecast=next((row for row in forecasts if row["scenario"] == scenario), None),
            offers=offers,
            scenarios=scenarios,
            decision=read_decision(connection, evaluation_scenario) if has_evaluation else None,
            findings=fetch_rows(connection, "from churnline__findings"),
            max_findings=_MAX_FINDINGS,
            effects=fetch_rows_if_built(connection, "campaign_effects", f"limit {_MAX_CAMPAIGNS}"),
            sections=list(
                build_sections(connection, scenario, evaluation_scenario, run["score_only"])
            ),
            bundle=_bundle_chart_libraries(),
        )
    )


def _bundle_chart_libraries() -> str:
    version = alt.VEGALITE_VERSION.rsplit(".", 1)[0]
    # The type stub requires `snippet`, which is optional at run time.
    return vl_convert.javascript_bundle(vl_version=version)  # type: ignore[call-arg]


def _create_jinja_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("churnline.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = [
        formatting.format_compact_money,
        formatting.format_count,
        formatting.format_data_age,
        formatting.format_evaluated_rows,
        formatting.format_net_saving,
        formatting.format_finding_message,
        formatting.format_label_window,
        formatting.format_money,
        formatting.format_money_range,
        formatting.format_percent,
        formatting.format_scenario_title,
    ]
    environment.filters.update({function.__name__: function for function in filters})
    environment.globals.update(group_by_unit=formatting.group_by_unit)
    environment.tests.update(ratio_scenario=formatting.is_ratio_scenario)
    environment.policies["json.dumps_kwargs"] = {"default": str, "separators": (",", ":")}
    return environment
