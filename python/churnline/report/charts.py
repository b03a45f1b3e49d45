"""Chart builders. They use the Okabe-Ito palette, and no series differs by colour alone."""

from typing import Any

import altair as alt

from churnline.database import Row

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#6B7280"
_COLOURS = [BLUE, ORANGE, GREEN, "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_FONT = "system-ui, sans-serif"
# SI prefixes from 1e6, such as 45M, keep the axis labels narrow.
AMOUNT_AXIS = {"labelExpr": "format(datum.value, abs(datum.value) >= 1e6 ? '.4~s' : ',.6~r')"}


def create_chart_spec(chart: Any, height: int = 260) -> dict[str, Any]:
    styled = (
        chart.properties(
            width="container",
            height=height,
            padding={"left": 8, "right": 14, "top": 5, "bottom": 5},
        )
        .configure(font=_FONT, range={"category": _COLOURS}, background="transparent")
        .configure_view(stroke=None)
        .configure_axis(
            labelFontSize=12,
            titleFontSize=12,
            titleFontWeight="normal",
            gridColor="#E8EAED",
            labelSeparation=8,
            labelOverlap=True,
        )
        .configure_legend(orient="top", title=None, labelFontSize=12, columns=2, symbolSize=160)
    )
    # Schema validation would dominate the run time, and the tests render every chart.
    spec: dict[str, Any] = styled.to_dict(validate=False)
    return spec


def plot_cost_curve(has_current: bool) -> Any:
    x = alt.X("share:Q", title="Share of customers contacted", axis={"format": "%"})
    y = alt.Y("cost:Q", title="Total cost", scale={"zero": False}, axis=AMOUNT_AXIS)
    names = ["Recommended", "Exact minimum", "Your line", *["Current"] * has_current]
    curve = alt.Chart(alt.NamedData("curve")).mark_line(color=GREY).encode(x, y)
    marks = alt.Chart(alt.NamedData("marks")).mark_point(size=150, strokeWidth=2.5, opacity=1)
    return curve + marks.encode(
        x,
        y,
        alt.Color("name:N", scale={"domain": names}),
        alt.Shape("name:N", scale={"domain": names}),
        tooltip=["name:N", "cutoff:N", alt.Tooltip("cost:Q", format=",.2f")],
    )


def plot_lines(data: list[Row], x: Any, y: Any, **mark: Any) -> Any:
    """Plots one line per value of the column `series`, or a single line without that column."""
    chart = _create_chart(data).mark_line(**{"color": BLUE, "clip": True} | mark).encode(x, y)
    # Invisible points carry the tooltips: a line is hard to hover over, and shows only its first
    # row.
    hover_targets = (
        _create_chart(data)
        .mark_circle(size=220, opacity=0)
        .encode(x, y, tooltip=_create_tooltips(data, x, y))
    )
    if "series" not in data[0]:
        return chart + hover_targets
    order = {"domain": list(dict.fromkeys(row["series"] for row in data))}
    dashes = order | {"range": [[1, 0], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4], [12, 4], [1, 5]]}
    styles = alt.Color("series:N", scale=order), alt.StrokeDash("series:N", scale=dashes)
    return chart.encode(*styles) + hover_targets


def plot_error_bars(data: list[Row], x: Any, y: Any) -> Any:
    """Plots vertical bars from `y` to the column `high`, in the colour of the second series."""
    return _create_chart(data).mark_rule(color=ORANGE).encode(x, y, y2="high:Q")


def plot_reference_line(value: float, x: Any, label: str) -> Any:
    """Plots a vertical line at `value`, annotated with `label`."""
    base = _create_chart([{x.to_dict()["field"]: value}]).encode(x)
    text = base.mark_text(text=label, color=ORANGE, baseline="bottom", y=-2, fontSize=12)
    return base.mark_rule(color=ORANGE, strokeDash=[4, 3]) + text


def _create_tooltips(data: list[Row], *channels: Any) -> list[Any]:
    tooltips = [alt.Tooltip("series:N", title="Line")] if "series" in data[0] else []
    for channel in (encoding.to_dict() for encoding in channels):
        format_specifier = {"temporal": "%d %b %Y", "quantitative": ",.4~r"}.get(
            channel["type"], ""
        )
        format_specifier = (
            ".1%" if channel.get("axis", {}).get("format") == "%" else format_specifier
        )
        utc: dict[str, Any] = (
            {"timeUnit": "utcyearmonthdate"} if channel["type"] == "temporal" else {}
        )
        title = channel["title"] or "Name"
        tooltips.append(
            alt.Tooltip(
                field=channel["field"],
                type=channel["type"],
                title=title,
                format=format_specifier,
                **utc,
            )
        )
    return tooltips


def plot_intervals(data: list[Row], category: Any, title: str, number_format: str) -> Any:
    """Plots points with horizontal error bars, from the columns `value`, `low` and `high`."""
    base = _create_chart(data).encode(category)
    x = alt.X("value:Q", title=title, axis={"format": number_format, "tickCount": 6})
    error_bars = base.mark_rule(color=BLUE).encode(alt.X("low:Q", title=title), x2="high:Q")
    zero = _create_chart([{"value": 0}]).mark_rule(color=GREY).encode(x)
    return (
        zero
        + error_bars
        + base.mark_circle(color=BLUE, size=80, opacity=1).encode(
            x, tooltip=_create_tooltips(data, category, x)
        )
    )


def plot_bars(data: list[Row], x: Any, y: Any) -> Any:
    return (
        _create_chart(data).mark_bar(color=BLUE).encode(x, y, tooltip=_create_tooltips(data, x, y))
    )


def plot_reliability(data: list[Row]) -> Any:
    x = alt.X("predicted:Q", title="Predicted chance of churn", axis={"format": "%"})
    y = alt.Y("observed:Q", title="Share who churned", axis={"format": "%"})
    max_value = max(max(row["predicted"], row["observed"]) for row in data)
    endpoints = [{"predicted": end, "observed": end} for end in (0, max_value)]
    diagonal = _create_chart(endpoints).mark_line(color=GREY, strokeWidth=1).encode(x, y)
    calibrated = [row for row in data if row["series"] == "Calibrated"]
    error_bars = (
        _create_chart(calibrated)
        .mark_rule(color=BLUE)
        .encode(x, alt.Y("low:Q", title="Share who churned"), y2="high:Q")
    )
    return diagonal + error_bars + plot_lines(data, x, y)


def _create_chart(data: list[Row]) -> Any:
    return alt.Chart({"values": data})
