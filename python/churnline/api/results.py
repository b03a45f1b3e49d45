"""The Python interface to a built database."""

import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from churnline.database import Row, list_public_relations, open_build, resolve_relation_name
from churnline.errors import BadInputError, get_first_line
from churnline.sql import quote_identifier
from churnline.state.paths import DEFAULT_LAUNCH_DIRECTORY, expand_path

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Report:
    """The HTML report, which a notebook displays inline.

    Attributes:
        html: The self-contained HTML document.
    """

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # An iframe isolates the page's styles and scripts from the notebook's.
        style = "width: 100%; height: 46rem; border: 0"
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


@dataclass(frozen=True)
class Results:
    """A built database. Each call opens it read-only and closes it again.

    Each public relation is a DataFrame attribute without its prefix, such as `forecast`. Methods
    raise BadInputError if the database is missing, corrupt or incompletely built.

    Attributes:
        path: Path of the DuckDB file.
        schema: The schema of the build, or None if the database has only one.
    """

    path: Path
    schema: str | None = None
    # The TemporaryDirectory of `path`, if any. This reference delays its cleanup.
    home: object = field(default=None, repr=False, compare=False)

    @property
    def relations(self) -> list[str]:
        """The names of the public relations, without the `churnline__` prefix."""
        with open_build(self.path, self.schema) as connection:
            return [name.removeprefix("churnline__") for name in list_public_relations(connection)]

    def __getitem__(self, relation: str) -> pd.DataFrame:
        """Reads a public relation.

        Args:
            relation: Its name, with or without the `churnline__` prefix.

        Returns:
            All of its rows.

        Raises:
            BadInputError: There is no such relation.
        """
        with open_build(self.path, self.schema) as connection:
            name = resolve_relation_name(connection, relation)
        return self.sql(f"from {quote_identifier(name)}")

    def __getattr__(self, relation: str) -> pd.DataFrame:
        """Returns `self[relation]`, but raises AttributeError in place of BadInputError."""
        if relation.startswith("_"):
            raise AttributeError(relation)
        try:
            return self[relation]
        except BadInputError as error:
            raise AttributeError(str(error)) from error

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.relations]

    def sql(self, query: str, *parameters: Any) -> pd.DataFrame:
        """Runs a read-only query.

        Args:
            query: DuckDB SQL.
            *parameters: Values for the placeholders in `query`.

        Returns:
            The result set.

        Raises:
            duckdb.Error: The query failed.
        """
        with open_build(self.path, self.schema) as connection:
            # DuckDB cannot bind NumPy scalars.
            values = [
                value.item() if hasattr(value, "dtype") and not value.ndim else value
                for value in parameters
            ]
            return connection.execute(query, values).df()

    def best_cutoff(
        self,
        cost_fn: float,
        cost_fp: float,
        cost_tp: float = 0,
        cost_tn: float = 0,
        policy: str = "steady",
    ) -> pd.DataFrame:
        """Selects the cutoff for a cost matrix, without a rebuild.

        Args:
            cost_fn: Cost of a false negative: a churner who is not flagged.
            cost_fp: Cost of a false positive. Must be greater than `cost_tn`.
            cost_tp: Cost of a true positive.
            cost_tn: Cost of a true negative.
            policy: `steady` to select on the calibration curve, or `cheapest` for the exact
                minimum cost on the validation split.

        Returns:
            One row per split, with the cutoff, confusion counts and costs.

        Raises:
            BadInputError: A cost or `policy` is invalid, or the build has no historical evaluation.
        """
        call = "churnline_best_cutoff(?, ?, cost_tp := ?, cost_tn := ?, policy := ?)"
        return self._query_what_if_macro(call, cost_fn, cost_fp, cost_tp, cost_tn, policy)

    def cost_at(
        self, cutoff: float, cost_fn: float, cost_fp: float, cost_tp: float = 0, cost_tn: float = 0
    ) -> pd.DataFrame:
        """Computes the cost of a cutoff for a cost matrix, without a rebuild.

        Args:
            cutoff: Scores at or above this value are flagged.
            cost_fn: Cost of a false negative: a churner who is not flagged.
            cost_fp: Cost of a false positive.
            cost_tp: Cost of a true positive.
            cost_tn: Cost of a true negative.

        Returns:
            One row per split, with the confusion counts and costs.

        Raises:
            BadInputError: An argument is invalid, or the build has no historical evaluation.
        """
        call = "churnline_cost_at(?, ?, ?, cost_tp := ?, cost_tn := ?)"
        return self._query_what_if_macro(call, cutoff, cost_fn, cost_fp, cost_tp, cost_tn)

    def report(self, out: str | Path | None = None, scenario: str | None = None) -> Report:
        """Renders the HTML report.

        Args:
            out: Path of an .html or .htm file to write it to. If None, no file is written.
            scenario: The scenario or plan to show first. If None, one is selected automatically.

        Returns:
            The report.

        Raises:
            BadInputError: `scenario` is unknown, or `out` has another suffix or is protected.
            ChurnlineError: Writing `out` failed.
        """
        # Altair takes a second to import.
        from churnline.report.page import create_report

        return Report(
            create_report(self.path, self.schema, expand_path(out) if out else None, scenario)
        )

    def export(
        self,
        relation: str,
        out: str | Path,
        scenario: str | None = None,
        with_holdout: bool = False,
        campaigns: str | Path | None = None,
        by_owner: bool = False,
    ) -> Row:
        """Writes a public relation to a file.

        One scenario's contact list is also recorded as a campaign, unless it already is one.

        Args:
            relation: Its name, with or without the `churnline__` prefix.
            out: Path of the .csv, .parquet or .xlsx file to write.
            scenario: If set, the rows of other scenarios are excluded.
            with_holdout: Whether to include the holdout rows of `contact_list`, `launch_rows` or
                `reasons`. Such an export is for analysis, and records no campaign.
            campaigns: An existing directory of campaigns to check the list against, and to record
                it in. The database's own campaigns are always checked.
            by_owner: Whether to write a sheet for each owner or, for .csv and .parquet, a file for
                each in the directory that is `out` without its extension.

        Returns:
            A dict of `path` (absolute), `rows` (the row count), `without_holdout` (whether holdout
            rows were filtered out), `campaign` (the name of the list's campaign, or None) and
            `message` (what was recorded).

        Raises:
            BadInputError: An argument is invalid, `out` is not an earlier export, or the list
                contains customers of a campaign or opt-outs that the build did not read.
            ChurnlineError: Writing `out` failed.
        """
        from churnline.writers.export import export

        path = expand_path(out)
        directory = expand_path(campaigns) if campaigns else None
        # A temporary database's own campaign directory is deleted with it.
        default = path.parent / DEFAULT_LAUNCH_DIRECTORY if self.home else None
        return export(
            self.path,
            self.schema,
            relation,
            path,
            scenario,
            with_holdout,
            directory,
            default,
            by_owner,
        )

    def launch(self, name: str, scenario: str, out: str | Path = DEFAULT_LAUNCH_DIRECTORY) -> Row:
        """Saves a contact list and its holdout as a campaign, in a read-only Parquet file.

        Args:
            name: The campaign's name, which is also the stem of its file name.
            scenario: The scenario or plan whose list is launched.
            out: Directory of campaigns. It is created if missing.

        Returns:
            A dict of `path` (absolute), and the customer counts `contacts` and `holdouts`.

        Raises:
            BadInputError: `name` is invalid or already used, `scenario` is unknown or has no
                contacts, or `out` contains a campaign that the build did not read.
            ChurnlineError: Writing the file failed.
        """
        from churnline.state.launch import launch

        path, sizes = launch(self.path, self.schema, name, scenario, expand_path(out))
        return {
            "path": path.resolve(),
            "contacts": sizes["contacts"],
            "holdouts": sizes["holdouts"],
        }

    def _query_what_if_macro(self, call: str, *arguments: Any) -> pd.DataFrame:
        if "recommendations" not in self.relations:
            raise BadInputError(f"{self.path} contains no historical evaluation. Use a full build.")
        try:
            return self.sql(f"from {call}", *arguments)
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            raise BadInputError(get_first_line(error)) from error


def open(database: str | Path = "churnline.duckdb", schema: str | None = None) -> Results:
    """Opens a database that churnline or dbt built.

    Args:
        database: Path of the DuckDB file.
        schema: The schema of the build. Required if the database contains several.

    Returns:
        The built database.

    Raises:
        BadInputError: The file is missing, locked or corrupt, it has no complete build, or `schema`
            does not identify exactly one.
    """
    path = expand_path(database).absolute()
    with open_build(path, schema):
        return Results(path, schema)
