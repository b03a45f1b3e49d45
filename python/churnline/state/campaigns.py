"""Finds, validates and writes launched campaigns, the only record of each customer's arm.

A link is a text file with a campaign's relative path. Each campaign has one in the campaign
directory of its database, and one in the history, so that a missing file is detected.
"""

import glob
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import duckdb

from churnline.database import Connection
from churnline.errors import BadInputError, get_first_line
from churnline.sql import quote_literal
from churnline.state.paths import to_relative_path
from churnline.writers.files import create_atomically, replace_atomically, resolve_path

# The table in which plain dbt stores launches.
LAUNCHES_TABLE = "churnline_launches"
_LAUNCH_COLUMNS = {"campaign", "customer_id", "arm", "model_id", "list_scenario", "label_until"}
# Files of earlier releases lack all of these. `launch` writes only the first.
_OPTIONAL_COLUMNS = """
    select null::varchar as churnline_run_id, null::varchar as churnline_export_key,
        null::varchar as churnline_exported_row
    where false
"""


@dataclass(frozen=True)
class Campaign:
    name: str
    scenario: str
    prediction_date: date
    run_id: str | None
    # Identifies the `export` command that recorded this campaign, or is None.
    export_key: str | None
    # None for a campaign in `LAUNCHES_TABLE`.
    path: Path | None
    # A query for its rows.
    query: str

    def format_deletion_advice(self) -> str:
        if not self.path:
            return f"delete its rows from the table {LAUNCHES_TABLE}"
        return f"delete {self.path} and each file {self.name}.link"


def list_linked_campaigns(
    directories: list[Path], superseded: Iterable[str] = ()
) -> list[Campaign]:
    """Returns the campaigns that `directories` link to, except those named in `superseded`.

    The first directory is the database's own, whose files need no link.
    """
    targets = {
        link: resolve_path(directory / link.read_text(encoding="utf-8", errors="replace"))
        for directory in directories
        for link in sorted(directory.glob("[!.]*.link"))
    }
    found = read_campaign_files(
        [*_list_files(directories[0]), *filter(Path.is_file, targets.values())]
    )
    names = set(superseded)
    for link, target in targets.items():
        if link.stem not in names | {campaign.name for campaign in found} and not target.is_file():
            links = " and ".join(str(other) for other in targets if other.name == link.name)
            raise BadInputError(
                f"Campaign {link.stem} was launched, but {target} does not exist. Restore it, or "
                f"pass its new directory as --campaigns. If the list was never sent, "
                f"delete {links}."
            )
    return [campaign for campaign in found if campaign.name not in names]


def list_directory_campaigns(directory: Path) -> list[Campaign]:
    return read_campaign_files(_list_files(directory))


def read_campaign_files(paths: Iterable[Path]) -> list[Campaign]:
    """Skips Parquet files that are not launches, and copies. Raises if a file is unreadable."""
    campaigns: dict[tuple[str, date, str | None], Campaign] = {}
    with duckdb.connect() as connection:
        # A copy has a longer name than its original, such as "may (1).parquet".
        for path in sorted(paths, key=lambda path: len(path.name)):
            pattern = quote_literal(glob.escape(str(path)))
            try:
                found = read_campaigns(
                    connection, f"read_parquet({pattern}, hive_partitioning = false)", path
                )
            except duckdb.Error as error:
                raise BadInputError(
                    f"Cannot read {path}, so its customers cannot be excluded. Restore it, or "
                    f"move it elsewhere. {get_first_line(error)}"
                ) from error
            for campaign in found:
                key = campaign.name, campaign.prediction_date, campaign.run_id
                campaigns.setdefault(key, campaign)
    return list(campaigns.values())


def read_campaigns(connection: Connection, relation: str, path: Path | None) -> list[Campaign]:
    rows = connection.sql(f"from {relation}")
    types = dict(zip(rows.columns, map(str, rows.types), strict=True))
    if not types.keys() >= _LAUNCH_COLUMNS or types["label_until"] != "DATE":
        return []
    query = f"from (from {relation} union all by name {_OPTIONAL_COLUMNS})"
    summaries = connection.sql(
        "select campaign, min(list_scenario), min(prediction_date), min(churnline_run_id), "
        f"min(churnline_export_key) {query} where model_id is not null group by all order by all"
    ).fetchall()
    return [
        Campaign(
            name,
            scenario,
            day,
            run_id,
            key,
            path,
            f"{query} where campaign = {quote_literal(name)}",
        )
        for name, scenario, day, run_id, key in summaries
    ]


def write_campaign_file(
    link_directories: list[Path], path: Path, rows: duckdb.DuckDBPyRelation
) -> None:
    """Creates the read-only file `path`, which must not exist, and its links."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with create_atomically(path) as temp_file:
        rows.write_parquet(str(temp_file))
        temp_file.chmod(temp_file.stat().st_mode & 0o444)
    with ExitStack() as rollback:
        rollback.callback(delete_campaign_file, link_directories, path.stem, path)
        link_campaign(link_directories, path.stem, path)
        rollback.pop_all()


def link_campaign(directories: list[Path], name: str, path: Path) -> None:
    for directory in directories:
        link, target = directory / f"{name}.link", to_relative_path(path, directory)
        is_linked = link.is_file() and link.read_bytes() == target.encode()
        # A name from plain dbt may not be a valid file name.
        if not is_linked and link.parent == directory:
            directory.mkdir(exist_ok=True)
            with replace_atomically(link) as temp_file:
                temp_file.write_text(target, encoding="utf-8")


def delete_campaign_file(link_directories: list[Path], name: str, path: Path) -> None:
    for directory in link_directories:
        (directory / f"{name}.link").unlink(missing_ok=True)
    path.unlink()


def _list_files(directory: Path) -> list[Path]:
    """Skips the hidden, lock and temporary files of file managers, Excel and churnline."""
    return sorted(
        path
        for path in directory.rglob("*.parquet", case_sensitive=False)
        if path.is_file() and not any(part[0] in ".~" for part in path.relative_to(directory).parts)
    )
