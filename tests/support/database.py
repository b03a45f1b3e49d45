"""Query helpers and assertions for a built database."""

import duckdb
import pandas as pd

from support.finding_coverage import get_finding_names, record_finding


class Database:
    def __init__(self, path, stdout=""):
        self.path = path
        self.stdout = stdout

    def connect(self):
        return duckdb.connect(self.path, read_only=True)

    def fetch_rows(self, query, *parameters):
        self._prepare(query)
        with self.connect() as connection:
            return connection.execute(query, parameters).fetchall()

    def fetch_column(self, query, *parameters):
        return [value for (value,) in self.fetch_rows(query, *parameters)]

    def fetch_value(self, query, *parameters):
        [value] = self.fetch_column(query, *parameters)
        return value

    def fetch_frame(self, query):
        self._prepare(query)
        with self.connect() as connection:
            return connection.execute(query).df()

    def fetch_findings(self, name):
        """Return the messages of the finding `name`, keyed by subject."""
        assert name in get_finding_names(), f"The catalogue has no finding {name}."
        union_query = " union all ".join(
            f"from {relation}" for relation in self._get_findings_relations(name)
        )
        messages = dict(
            self.fetch_rows(f"select subject, message from ({union_query}) where finding = ?", name)
        )
        if messages:
            record_finding(name)
        return messages

    def _prepare(self, query):
        """Hook for subclasses to build the relations that `query` reads."""

    def _get_findings_relations(self, name):
        return ["churnline__findings"]


def assert_same_rows(actual, expected):
    """Assert that two DataFrames are equal, ignoring order, with a float tolerance of 1e-9."""
    assert len(actual) > 0
    assert sorted(actual.columns) == sorted(expected.columns)
    keys = [name for name in actual.columns if actual[name].dtype.kind != "f"]
    keys += [name for name in actual.columns if name not in keys]
    actual, expected = (frame.sort_values(keys, ignore_index=True) for frame in (actual, expected))
    pd.testing.assert_frame_equal(actual, expected, check_like=True, rtol=0, atol=1e-9)


def assert_same_results(actual, expected):
    """Assert that two builds have equal cohorts, features and downstream results."""
    names = ["cohorts", "features", "feature_columns", "scores", "recommendations", "findings"]
    for name in [*names, "contact_list"]:
        assert_same_rows(
            *(database.fetch_frame(f"from churnline__{name}") for database in (actual, expected))
        )
