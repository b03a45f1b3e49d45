"""Formats numbers, periods and scenario names for display."""

import math
import re
from datetime import timedelta

from churnline.database import Row

_RATIO_SCENARIO_PATTERN = re.compile(r"\bmiss_(\d+(?:\.\d+)?)x\b")


def format_money(amount: float | None) -> str:
    """Formats with no decimals from 100, and with two significant digits below 0.01."""
    if amount is None:
        return "-"
    if 1e-9 < abs(amount) < 0.01:
        return f"{amount:.{1 - math.floor(math.log10(abs(amount)))}f}".rstrip("0")
    return f"{amount:z,.0f}" if abs(amount) >= 100 else f"{amount:z,.2f}".removesuffix(".00")


def format_compact_money(amount: float | None) -> str:
    """Abbreviates amounts from 1e7 with M, B or T, so that tables fit narrow screens."""
    for magnitude, suffix in [(1e12, "T"), (1e9, "B"), (1e6, "M")]:
        if amount and abs(amount) >= max(magnitude, 1e7):
            return f"{amount / magnitude:,.4g}{suffix}"
    return format_money(amount)


def format_money_range(low: float, high: float) -> str:
    """Formats both bounds with the precision of the one that is larger in magnitude."""
    bounds = (round(low), round(high)) if max(abs(low), abs(high)) >= 100 else (low, high)
    return " to ".join(map(format_money, bounds))


def is_ratio_scenario(scenario: str) -> bool:
    """Returns whether the scenario's unit is the cost of a false positive rather than money."""
    return _RATIO_SCENARIO_PATTERN.fullmatch(scenario) is not None


def format_finding_message(text: str) -> str:
    """Removes references to relations and expands scenario names, for non-technical readers."""
    text = re.sub(r"(,? and| [Ss]ee|, and see) churnline__\w+(( and|,) churnline__\w+)*", "", text)
    text = re.sub(r"churnline__(\w+)", lambda match: match[1].replace("_", " "), text)
    return _RATIO_SCENARIO_PATTERN.sub(r"“one miss = \1 false alarms”", text.replace("..", "."))


def format_scenario_title(scenario: str) -> str:
    if match := _RATIO_SCENARIO_PATTERN.fullmatch(scenario):
        return f"one miss = {match[1]} false alarms"
    return re.sub(r"_measured\b", ", as measured", scenario)


def format_percent(share: float | None) -> str:
    return "-" if share is None else f"{share:z.1%}"


def format_count(count: int) -> str:
    return f"{count:,}"


def format_label_window(run: Row, forecast: Row) -> str:
    """Describes the label window, whose dates are known only if churnline derived the labels."""
    if not run["complete_before"] or run["inputs"].startswith(("scores", "customers")):
        return "churn in one period like those of your past data"
    return f"churn from {forecast['label_from']} to {forecast['label_until'] - timedelta(1)}"


def format_data_age(run: Row, forecast: Row) -> str:
    """Returns a sentence if the list is over two weeks older than the build, or an empty string."""
    age_days = (run["built_at"].date() - forecast["prediction_date"]).days
    if age_days <= 14 or run["is_simulated"]:
        return ""
    return f"The list is for {forecast['prediction_date']}, {age_days:,} days before this build."


def format_net_saving(effect: Row) -> str:
    """Formats a campaign's net saving with its confidence interval."""
    if effect["net_saving_low"] is None:
        return format_money(effect["net_saving"])
    interval = format_money_range(effect["net_saving_low"], effect["net_saving_high"])
    return f"{format_money(effect['net_saving'])} ({interval})"


def format_evaluated_rows(recommendation: Row) -> str:
    """Describes the evaluated rows. Label windows overlap, so amounts are means over dates."""
    first, last = recommendation["first_date"], recommendation["last_date"]
    count, split = recommendation["customers_per_campaign"], recommendation["evaluated_on"]
    customers = f"{count:,.0f} {split} customers"
    if recommendation["campaigns"] == 1:
        return f"{customers} of {first}" if first else customers
    return (
        f"{customers} per campaign, as the mean of {recommendation['campaigns']:,} dates from "
        f"{first} to {last}"
    )


def group_by_unit(rows: list[Row]) -> list[tuple[str, list[Row]]]:
    """Groups rows by cost unit, so that no table column mixes money with false positives."""
    groups = {
        unit: [row for row in rows if is_ratio_scenario(row["scenario"]) == is_ratio]
        for unit, is_ratio in [("money", False), ("false alarms", True)]
    }
    return [(unit, group) for unit, group in groups.items() if group]
