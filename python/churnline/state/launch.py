"""Records a contact list as a campaign, and checks it against the campaigns already recorded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path

import duckdb
from filelock import FileLock

from churnline.database import (
    Connection,
    Row,
    fetch_rows,
    fetch_rows_if_built,
    list_relations,
    open_build,
    validate_scenario,
)
from churnline.errors import BadInputError
from churnline.sql import quote_literal
from churnline.state import campaigns, history
from churnline.state.campaigns import LAUNCHES_TABLE, Campaign
from churnline.state.paths import (
    find_input_directory,
    find_source,
    get_campaign_directory,
    list_link_directories,
)
from churnline.state.recording import PendingCampaign, store_campaign
from churnline.writers.publish import INVENTORY_TABLE


@dataclass
class Launcher:
    """The campaigns that are relevant to one build. `open_launcher` stores `pending` on exit."""

    connection: Connection
    database: Path
    # Directories to check in addition to the database's own.
    directories: list[Path] = field(default_factory=list)
    pending: PendingCampaign | None = None

    @cached_property
    def run(self) -> Row:
        query = "select *, strftime(built_at, '%Y%m%dT%H%M%S%f') as run_id from churnline__run_info"
        return fetch_rows(self.connection, query)[0]

    @cached_property
    def list_date(self) -> date | None:
        """The prediction date of the live customers."""
        relation = "forecast" if "churnline__forecast" in self.relations else "launch_rows"
        query = f"select max(prediction_date) as day from churnline__{relation}"
        day: date | None = fetch_rows(self.connection, query)[0]["day"]
        return day

    @cached_property
    def relations(self) -> list[str]:
        return list_relations(self.connection)

    @property
    def is_built_by_dbt(self) -> bool:
        return INVENTORY_TABLE not in self.relations

    @cached_property
    def seen_names(self) -> set[str]:
        """The names of the campaigns that the build read."""
        rows = fetch_rows_if_built(self.connection, "campaigns")
        if "stg_churnline__launches" in self.relations:
            query = "select distinct churnline_campaign as campaign from stg_churnline__launches"
            rows += fetch_rows(self.connection, query)
        return {row["campaign"] for row in rows}

    @cached_property
    def history_directory(self) -> Path | None:
        return find_input_directory(self.connection, self.database, "history")

    @cached_property
    def linked_campaigns(self) -> list[Campaign]:
        directories = list_link_directories(self.database, self.history_directory)
        return campaigns.list_linked_campaigns(directories)

    @cached_property
    def stored_campaigns(self) -> list[Campaign]:
        found = [
            campaign
            for directory in self.directories
            for campaign in campaigns.list_directory_campaigns(directory)
        ]
        found += self.linked_campaigns
        if LAUNCHES_TABLE in self.relations:
            found += campaigns.read_campaigns(self.connection, LAUNCHES_TABLE, None)
        return found

    @property
    def unseen_campaigns(self) -> list[Campaign]:
        return [item for item in self.stored_campaigns if item.name not in self.seen_names]

    def is_record_of(self, campaign: Campaign, scenario: str) -> bool:
        """Whether `campaign` is this build's list for `scenario`."""
        if (campaign.scenario, campaign.prediction_date) != (scenario, self.list_date):
            return False
        if campaign.run_id:
            return bool(campaign.run_id == self.run["run_id"])
        stored, listed = (
            self.connection.sql(f"select customer_id, arm, score {query}")
            for query in (campaign.query, self._select_list(scenario))
        )
        return len(stored) == len(listed) == len(stored.intersect(listed))

    def validate_no_conflict(self, scenario: str | None, may_repeat_run: bool = False) -> None:
        """Raises if the list has a customer of an open campaign that the build did not read.

        `scenario` None checks every list. `may_repeat_run` accepts this build's own campaigns.
        """
        cooldown_days = self.run["cooldown_days"] or 0
        for campaign in self.unseen_campaigns:
            own_scenario = campaign.scenario if may_repeat_run else scenario
            if own_scenario and self.is_record_of(campaign, own_scenario):
                continue
            query = f"""
                select 1 from ({campaign.query})
                where customer_id in (select customer_id {self._select_list(scenario)})
                    and ? < greatest(
                        label_until, if(arm = 'holdout', null, prediction_date + {cooldown_days:d})
                    )
                limit 1
            """
            if fetch_rows(self.connection, query, self.list_date):
                raise self.create_conflict_error(campaign)

    def create_conflict_error(self, campaign: Campaign) -> BadInputError:
        is_linked = campaign.name in {linked.name for linked in self.linked_campaigns}
        option = (
            f" with --campaigns {campaign.path.parent}" if campaign.path and not is_linked else ""
        )
        return BadInputError(
            f"This list was built without campaign {campaign.name}, so it does not exclude that "
            f"campaign's contacts and holdout. Build again{option}. If that campaign was never "
            f"sent, {campaign.format_deletion_advice()}."
        )

    def select_campaign_rows(self, name: str, scenario: str) -> duckdb.DuckDBPyRelation:
        return self.connection.sql(
            f"select {quote_literal(name)} as campaign, *, "
            f"{quote_literal(self.run['run_id'])} as churnline_run_id "
            f"from churnline__launch_rows where list_scenario = {quote_literal(scenario)}"
        )

    def _select_list(self, scenario: str | None) -> str:
        condition = "true" if scenario is None else f"scenario = {quote_literal(scenario)}"
        return f"from churnline__contact_list where {condition}"


@contextmanager
def open_launcher(database: Path, schema: str | None, is_writing: bool) -> Iterator[Launcher]:
    """With `is_writing`, holds a lock, so that concurrent commands cannot record one list twice."""
    if is_writing:
        database, schema = _resolve_published_copy(database, schema)
    with open_build(database, schema) as connection:
        is_built_by_dbt = Launcher(connection, database).is_built_by_dbt
    # DuckDB's own lock protects the table of a dbt build.
    with _lock_campaigns(database) if is_writing and not is_built_by_dbt else nullcontext():
        with open_build(database, schema) as connection:
            launcher = Launcher(connection, database)
            yield launcher
            if not (pending := launcher.pending):
                return
            [(build_schema,)] = connection.sql("select current_schema()").fetchall()
            history_directory = launcher.history_directory
            run_id = launcher.run["run_id"]
        if history_directory:
            history.mark_launched(history_directory, [run_id])
        link_directories = list_link_directories(database, history_directory)
        store_campaign(
            database, link_directories, pending, build_schema if is_built_by_dbt else None
        )


def launch(
    database: Path, schema: str | None, name: str, scenario: str, directory: Path
) -> tuple[Path, Row]:
    """Returns the new file, and the list's row of churnline__holdout_sizing."""
    if not re.fullmatch(r"\w([\w .-]{0,78}\w)?", name) or name.startswith("_"):
        raise BadInputError(
            f'"{name}" is not a valid file name. Use up to 80 letters, digits, spaces, dots and '
            "dashes, and start with a letter or a digit."
        )
    path = directory / f"{name}.parquet"
    with open_launcher(database, schema, is_writing=True) as launcher:
        validate_scenario(launcher.connection, scenario)
        launcher.directories = [directory]
        names = launcher.seen_names | {campaign.name for campaign in launcher.stored_campaigns}
        if path.exists() or name.casefold() in map(str.casefold, names):
            raise BadInputError(
                f"Campaign {name} exists, and is never replaced. For another campaign, choose "
                "a new name."
            )
        exported = None
        for campaign in launcher.unseen_campaigns:
            if not (campaign.export_key and launcher.is_record_of(campaign, scenario)):
                raise launcher.create_conflict_error(campaign)
            exported = campaign
        sizes = fetch_rows_if_built(
            launcher.connection, "holdout_sizing", f"where scenario = {quote_literal(scenario)}"
        )
        if not sizes:
            raise BadInputError(f"Scenario {scenario} lists no live customer to contact.")
        # The record of an export is renamed whole, since a retry of that export reads it.
        rows = (
            launcher.connection.sql(exported.query).select(
                f"* replace ({quote_literal(name)} as campaign)"
            )
            if exported
            else launcher.select_campaign_rows(name, scenario)
        )
        launcher.pending = PendingCampaign(name, rows.to_arrow_table(), path, exported)
    return path, sizes[0]


def _resolve_published_copy(database: Path, schema: str | None) -> tuple[Path, str | None]:
    """Returns the original of a published copy, since the next build reads its campaigns."""
    with open_build(database, schema) as connection:
        if not (source := find_source(connection, database)):
            return database, schema
        run_id = Launcher(connection, database).run["run_id"]
        [(schema,)] = connection.sql("select current_schema()").fetchall()
    with open_build(source, schema) as connection:
        if Launcher(connection, source).run["run_id"] != run_id:
            raise BadInputError(
                f"{database} is a copy of an earlier build of {source}, so its list is out of "
                f"date. Use {source}, or publish it again."
            )
    return source, schema


def _lock_campaigns(database: Path) -> FileLock:
    directory = get_campaign_directory(database)
    try:
        directory.mkdir(exist_ok=True)
    except OSError as error:
        raise BadInputError(
            f"Cannot create {directory}, which records the lists sent from {database}: "
            f"{error.strerror}."
        ) from error
    return FileLock(directory / ".lock")
