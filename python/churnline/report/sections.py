"""The report's chart sections. Each appears only if its relation exists and has rows."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import altair as alt
import yaml

from churnline.database import Connection, Row, fetch_rows, list_public_relations
from churnline.report.charts import (
    AMOUNT_AXIS,
    create_chart_spec,
    plot_bars,
    plot_error_bars,
    plot_intervals,
    plot_lines,
    plot_reference_line,
    plot_reliability,
)
from churnline.report.formatting import format_scenario_title

Charts = list[dict[str, Any]]

_CURRENT_SECTIONS = {"plan", "track_record", "effects", "uplift"}
_PERCENT_AXIS = {"format": "%"}
_DATE_CHANNEL = alt.X(
    "day:T",
    title="Prediction date",
    scale={"type": "utc"},
    axis={"format": "%b %Y", "tickCount": 5},
)


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    caption: str
    charts: Charts


def build_sections(
    connection: Connection, list_scenario: str, scenario: str, is_score_only: bool
) -> Iterator[Section]:
    """Yields the sections for `list_scenario`. If that is a plan, `scenario` is its top offer."""
    relations = list_public_relations(connection)
    definitions = yaml.safe_load(files("churnline.report").joinpath("sections.yml").read_bytes())
    for name, section in definitions.items():
        # A scoring-only build may retain an evaluation whose costs are those of the fit.
        if section["relation"] in relations and (not is_score_only or name in _CURRENT_SECTIONS):
            section_scenario = list_scenario if section.get("uses_list_scenario") else scenario
            parameters = [section_scenario] if "$1" in section["query"] else []
            if data := fetch_rows(connection, section["query"], *parameters):
                caption = section["caption"].format(
                    scenario=format_scenario_title(section_scenario)
                )
                if name == "drivers":
                    _add_feature_descriptions(connection, data)
                yield Section(name, section["title"], caption, _CHART_BUILDERS[name](data))


def _add_feature_descriptions(connection: Connection, importances: list[Row]) -> None:
    """Sets each row's `name`. Databases from the first release have no `description` column."""
    columns = {
        row["feature"]: row for row in fetch_rows(connection, "from churnline__feature_columns")
    }
    for row in importances:
        row["name"] = columns[row["feature"]].get("description") or row["feature"]


def _plot_plan(data: list[Row]) -> Charts:
    x = alt.X("budget:Q", title="Budget", axis=AMOUNT_AXIS)
    chart = plot_lines(data, x, alt.Y("saving:Q", title="Expected saving", axis=AMOUNT_AXIS))
    [chosen_budget] = [row["budget"] for row in data if row["is_chosen"]]
    return [create_chart_spec(chart + plot_reference_line(chosen_budget, x, "Today"))]


def _plot_track_record(data: list[Row]) -> Charts:
    charts = []
    for name, axis_title, axis in [
        ("churn", "Share who churn", _PERCENT_AXIS),
        ("saving", "Saving", AMOUNT_AXIS),
    ]:
        non_null_rows = [row for row in data if row[name] is not None]
        error_bars = [
            {"day": row["day"], name: row[name] - 1.96 * error, "high": row[name] + 1.96 * error}
            for row in non_null_rows
            if (error := row[f"{name}_error"])
        ]
        y = alt.Y(f"{name}:Q", title=axis_title, axis=axis)
        chart = plot_error_bars(error_bars, _DATE_CHANNEL, y) + plot_lines(
            non_null_rows, _DATE_CHANNEL, y, point=True
        )
        charts.append(create_chart_spec(chart, 200))
    return charts


def _plot_cutoff_ranges(data: list[Row]) -> Charts:
    x = alt.X(
        "cost_ratio:Q",
        title="Cost of a miss, in false alarms",
        scale={"type": "log", "nice": False},
        axis={"values": [0.5, 1, 2, 5, 10, 20, 50, 100], "format": "~r"},
    )
    y = alt.Y("flagged_share:Q", title="Share contacted", axis=_PERCENT_AXIS)
    return [create_chart_spec(plot_lines(data, x, y, interpolate="step-after"))]


def _plot_sensitivity(data: list[Row]) -> Charts:
    y = alt.Y("saving:Q", title="Net saving per customer", axis=AMOUNT_AXIS)
    axes = {
        "customer_value": alt.X("value:Q", title="Value of a customer", axis=AMOUNT_AXIS),
        "contact_cost": alt.X("value:Q", title="Cost of a contact", axis=AMOUNT_AXIS),
        "save_rate": alt.X("value:Q", title="Save rate", axis=_PERCENT_AXIS),
    }
    charts = (
        plot_lines([row for row in data if row["lever"] == parameter], x, y)
        + plot_reference_line(data[0][parameter], x, "Assumed")
        for parameter, x in axes.items()
    )
    return [create_chart_spec(chart, height=180) for chart in charts]


def _plot_lift(data: list[Row]) -> Charts:
    x = alt.X("decile:O", title="Tenth of customers, highest scores first", axis={"labelAngle": 0})
    return [
        create_chart_spec(
            plot_bars(data, x, alt.Y("lift:Q", title="Churn rate, times the average"))
        )
    ]


def _plot_importance(data: list[Row]) -> Charts:
    """Places each label above its mark, so that it can use the chart's full width."""
    wrapped = [row | {"name": textwrap.fill(row["name"], 46)} for row in data]
    labels = {"labelExpr": "split(datum.value, '\\n')", "labelLimit": 0, "labelOverlap": False}
    max_line_count = max(row["name"].count("\n") for row in wrapped) + 1
    labels |= {
        "labelAlign": "left",
        "labelPadding": -2,
        "labelOffset": -7 * max_line_count - 8,
        "ticks": False,
        "domain": False,
    }
    names = alt.Y("name:N", title=None, sort=None, axis=labels)
    chart = plot_intervals(wrapped, names, "Fall in AUC when shuffled", "~f")
    return [create_chart_spec(chart, height=(24 + 14 * max_line_count) * len(data))]


def _plot_backtest(data: list[Row]) -> Charts:
    return [
        create_chart_spec(
            plot_lines(
                data,
                _DATE_CHANNEL,
                alt.Y(field, title=name, scale={"zero": False}),
                point=len(data) < 3,
            ),
            200,
        )
        for field, name in [("auc:Q", "AUC"), ("cost:Q", "Cost per customer")]
    ]


def _plot_survival(data: list[Row]) -> Charts:
    x = alt.X("days:Q", title="Days since joining")
    y = alt.Y(
        "survival:Q", title="Share still customers", axis=_PERCENT_AXIS, scale={"domain": [0, 1]}
    )
    return [create_chart_spec(plot_lines(data, x, y, interpolate="step-after"))]


def _plot_return_curve(data: list[Row]) -> Charts:
    x = alt.X("quiet_days:Q", title="Days of silence")
    y = alt.Y("return_share:Q", title="Share who come back", axis=_PERCENT_AXIS)
    return [create_chart_spec(plot_lines(data, x, y))]


def _plot_effects(data: list[Row]) -> Charts:
    bands = alt.Y("band:N", title=None, sort=None)
    return [
        create_chart_spec(plot_intervals(data, bands, "Fall in churn", "%"), height=30 * len(data))
    ]


def _plot_uplift(data: list[Row]) -> Charts:
    x = alt.X("contacted_share:Q", title="Share of the trial contacted", axis=_PERCENT_AXIS)
    return [create_chart_spec(plot_lines(data, x, alt.Y("profit:Q", title="Profit per customer")))]


_CHART_BUILDERS = {
    "plan": _plot_plan,
    "track_record": _plot_track_record,
    "ladder": _plot_cutoff_ranges,
    "sensitivity": _plot_sensitivity,
    "calibration": lambda data: [create_chart_spec(plot_reliability(data))],
    "lift": _plot_lift,
    "drivers": _plot_importance,
    "backtest": _plot_backtest,
    "survival": _plot_survival,
    "returns": _plot_return_curve,
    "effects": _plot_effects,
    "uplift": _plot_uplift,
}
