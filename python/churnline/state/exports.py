"""Selects the rows of a contact list for the retention team, and records them as a campaign."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyRelation

from churnline.database import fetch_rows_if_built
from churnline.errors import BadInputError
from churnline.sql import quote_literal
from churnline.state import opt_outs
from churnline.state.campaigns import Campaign, list_directory_campaigns
from churnline.state.launch import Launcher
from churnline.state.paths import (
    DEFAULT_LAUNCH_DIRECTORY,
    find_input_directory,
    get_campaign_directory,
    to_relative_path,
)
from churnline.state.recording import PendingCampaign


@dataclass(frozen=True)
class ListExport:
    rows: DuckDBPyRelation
    # The campaign that records `rows`, if any.
    campaign: str | None
    # A sentence for the user about that record, or about why there is none.
    message: str


def prepare_list_export(
    launcher: Launcher,
    name: str,
    rows: DuckDBPyRelation,
    scenario: str | None,
    out: Path,
    directory: Path | None,
) -> ListExport:
    """`rows` are those of the relation `name` for `scenario`, and are to be written to `out`.

    `directory` is the campaigns directory to check and to record in, or None for the default.
    """
    connection, database = launcher.connection, launcher.database
    input_directory = find_input_directory(connection, database, "campaigns")
    launcher.directories = [directory or DEFAULT_LAUNCH_DIRECTORY, *filter(None, [input_directory])]
    opt_outs.validate_unchanged(connection, database)
    contacts = "from churnline__contact_list where arm = 'contact'"
    if name == "churnline__reasons":
        launcher.validate_no_conflict(None, may_repeat_run=True)
        return ListExport(rows.filter(f"customer_id in (select customer_id {contacts})"), None, "")

    key = json.dumps([name, scenario, to_relative_path(out, database.parent)])
    # A job that is retried from its start has rebuilt, and so has a list without these customers.
    if all(item.run_id != launcher.run["run_id"] for item in launcher.stored_campaigns):
        for campaign in launcher.stored_campaigns:
            if (campaign.export_key, campaign.prediction_date) == (key, launcher.list_date):
                return _repeat_export(launcher, campaign, rows)

    scenarios = [
        row for (row,) in connection.sql(f"select distinct scenario {contacts}").fetchall()
    ]
    scenarios = [item for item in scenarios if scenario in (None, item)]
    is_comparison = len(scenarios) > 1
    launcher.validate_no_conflict(
        scenario if len(scenarios) != 1 else scenarios[0], may_repeat_run=is_comparison
    )
    rows = rows.filter("arm = 'contact'")
    if not scenarios:
        return ListExport(rows, None, "")
    if reason := _get_reason_not_to_record(launcher, len(scenarios)):
        return ListExport(rows, None, f"No campaign was recorded, since {reason}")
    for campaign in launcher.stored_campaigns:
        if launcher.is_record_of(campaign, scenarios[0]):
            return ListExport(rows, campaign.name, f"It is the list of campaign {campaign.name}.")
    directory = directory or _select_directory(launcher, input_directory)
    launcher.pending = pending = _create_record(launcher, rows, scenarios[0], key, directory)
    message = (
        f"Recorded as campaign {pending.name}, in {pending.path or database}. Later builds exclude "
        "its customers and measure its effect."
    )
    for name in sorted(
        {
            item.name
            for item in launcher.stored_campaigns
            if item.prediction_date == launcher.list_date
        }
    ):
        message += f" It omits the customers of campaign {name}, which has the same date."
    return ListExport(rows, pending.name, message)


def validate_directory(directory: Path) -> None:
    if not directory.is_dir():
        raise BadInputError(
            f"--campaigns is {directory}, which is not a directory. Correct it, or omit it."
        )


def _get_reason_not_to_record(launcher: Launcher, scenario_count: int) -> str | None:
    if scenario_count > 1:
        return f"the file has {scenario_count} alternative lists. To send one, add --scenario."
    if launcher.run["is_simulated"]:
        return "the customers are simulated."
    if fetch_rows_if_built(launcher.connection, "findings", "where finding = 'rows_numbered'"):
        return "a later build could not identify the customers. Set customer_id_column."
    return None


def _select_directory(launcher: Launcher, input_directory: Path | None) -> Path | None:
    """Returns None for a dbt build, whose campaigns are in a table."""
    if launcher.is_built_by_dbt:
        return None
    # The files of an external trial may have other column names, so none is added beside them.
    if input_directory and (
        list_directory_campaigns(input_directory) or not any(input_directory.iterdir())
    ):
        return input_directory
    return get_campaign_directory(launcher.database)


def _create_record(
    launcher: Launcher, rows: DuckDBPyRelation, scenario: str, key: str, directory: Path | None
) -> PendingCampaign:
    digest = hashlib.sha256(f"{launcher.run['run_id']} {scenario}".encode()).hexdigest()
    slug = re.sub(r"[^A-Za-z0-9]+", "_", scenario)[:40].strip("_") or "list"
    name = f"{slug}_{launcher.list_date}_{digest[:6]}"
    exported = rows.set_alias("exported").select(
        "customer_id, to_json(exported)::varchar as churnline_exported_row"
    )
    campaign_rows = (
        launcher.select_campaign_rows(name, scenario)
        .join(exported, "customer_id", "left")
        .select(f"*, {quote_literal(key)} as churnline_export_key")
    )
    path = directory / f"{name}.parquet" if directory else None
    return PendingCampaign(name, campaign_rows.to_arrow_table(), path)


def _repeat_export(launcher: Launcher, campaign: Campaign, rows: DuckDBPyRelation) -> ListExport:
    """Returns the rows that were exported for `campaign`, without customers who since opted out."""
    structure = json.dumps(dict(zip(rows.columns, map(str, rows.types), strict=True)))
    is_suppressed = (
        "customer_id in (select customer_id from int_churnline__suppressed)"
        if "int_churnline__suppressed" in launcher.relations
        else "false"
    )
    query = f"""
        select unnest(from_json(churnline_exported_row, {quote_literal(structure)}))
        from ({campaign.query})
        where arm = 'contact' and ({is_suppressed}) is not true
        order by (churnline_exported_row ->> 'rank')::bigint, score desc, customer_id
    """
    message = (
        f"The list for {campaign.prediction_date} was already exported to this file, as campaign "
        f"{campaign.name}, so it was written again. If it was never sent, "
        f"{campaign.format_deletion_advice()}, and build again."
    )
    return ListExport(launcher.connection.sql(query), campaign.name, message)
