"""Command handlers. Each returns text, and data for --json. Its docstring is its --help text."""

from argparse import Namespace
from pathlib import Path
from tempfile import gettempdir
from typing import Any, NamedTuple

import churnline
from churnline.api.building import merge_settings
from churnline.api.history import forget_customers
from churnline.cli.summary import read_build_summary, summarize_build, summarize_panel
from churnline.database import Row
from churnline.errors import BadInputError
from churnline.settings import INPUTS, get_declared_settings
from churnline.state.history import delete_old_runs


class CommandOutput(NamedTuple):
    text: str
    data: Row


def build(options: Namespace) -> CommandOutput:
    """Build the database and print the forecast and the historical evaluation."""
    results = churnline.build(
        options.settings_file, out=options.out, spark=options.spark, **_get_flag_values(options)
    )
    if options.json:
        return CommandOutput(
            "", {"path": results.path.resolve(), **read_build_summary(results.path)}
        )
    return CommandOutput(f"{summarize_build(results.path)}\n\nWrote {options.out}", {})


def panel(options: Namespace) -> CommandOutput:
    """Build cohorts and features on Spark, for a later build --panel."""
    values = merge_settings(options.settings_file, _get_flag_values(options), Path(gettempdir()))

    from churnline.engine.spark.panel import write_panel

    notes = write_panel(values, options.out, options.spark)
    text, metadata = summarize_panel(options.out, notes)
    return CommandOutput(
        f"{text}\n\nWrote {options.out}", {"path": options.out.resolve(), **metadata}
    )


def report(options: Namespace) -> CommandOutput:
    """Write the decision report, as one HTML file."""
    _create_results(options).report(options.out, options.scenario)
    return CommandOutput(f"Wrote {options.out.resolve()}", {"path": options.out.resolve()})


def export(options: Namespace) -> CommandOutput:
    """Write one public relation as a file."""
    out = options.out or Path(f"{options.relation}.csv")
    result = _create_results(options).export(
        options.relation,
        out,
        options.scenario,
        options.with_holdout,
        options.campaigns,
        options.by_owner,
    )
    text = f"Wrote {result['rows']:,} rows to {result['path'] if options.by_owner else out}"
    if result["without_holdout"] and result["rows"]:
        text += ", without the holdout"
    elif result["without_holdout"]:
        text += ": the contact list is empty. If it was launched, see its campaign file."
    return CommandOutput(f"{text}\n{result['message']}".strip(), result)


def launch(options: Namespace) -> CommandOutput:
    """Save a contact list and its holdout as a campaign."""
    result = _create_results(options).launch(options.name, options.scenario, options.out)
    text = (
        f"Wrote {options.out / result['path'].name}: {result['contacts']:,} to contact and "
        f"{result['holdouts']:,} held out.\nExport the contact list before you build again. "
        f"Later builds of {options.database} exclude these customers."
    )
    return CommandOutput(text, result)


def publish(options: Namespace) -> CommandOutput:
    """Copy a build for BI tools: to a DuckDB file, to Parquet files, or both."""
    from churnline.writers.republish import publish_database, publish_parquet

    if not options.out and not options.parquet:
        raise BadInputError("Specify a destination: --out FILE, --parquet DIRECTORY, or both.")
    lines, file_count = [], 0
    if options.out:
        publish_database(options.database, options.schema, options.out)
        lines.append(f"Wrote {options.out}")
    if options.parquet:
        file_count = publish_parquet(options.database, options.schema, options.parquet)
        lines.append(f"Wrote {file_count} files in {options.parquet}")
    path, directory = (
        destination and destination.resolve() for destination in (options.out, options.parquet)
    )
    return CommandOutput("\n".join(lines), {"path": path, "folder": directory, "files": file_count})


def forget(options: Namespace) -> CommandOutput:
    """Delete customers from every run in the history."""
    run_count, unmatched_ids, problems = forget_customers(options.history, options.customer_ids)
    lines = [f"Deleted the matching customers from {run_count:,} run(s)."] if run_count else []
    advice = (
        "Your inputs, campaign files, exports and databases were not modified. Remove the "
        "customers from the inputs before you build again, or that build records them again."
    )
    data = {"runs": run_count, "unmatched_ids": unmatched_ids, "warnings": problems}
    return CommandOutput("\n".join([*lines, *problems, advice]), data)


def prune(options: Namespace) -> CommandOutput:
    """Keep only launched runs and the latest prediction dates in the history."""
    run_count, history = delete_old_runs(options.history, options.keep)
    problems = [
        f"{path} is not a readable run, so it was ignored: {cause}."
        for path, cause in history.invalid_files.items()
    ]
    text = "\n".join([f"Removed {run_count:,} run(s).", *problems])
    return CommandOutput(text, {"runs": run_count, "warnings": problems})


def _get_flag_values(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in [*INPUTS, *get_declared_settings()]}


def _create_results(options: Namespace) -> churnline.Results:
    return churnline.Results(options.database, options.schema)
