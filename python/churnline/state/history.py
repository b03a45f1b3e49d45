"""The history directory, which stores each run's predictions as one Parquet file.

An empty file named launched_RUN_ID marks a run whose list was launched, which is never pruned.
"""

import glob
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import duckdb
from filelock import FileLock

from churnline.database import Connection
from churnline.errors import BadInputError, get_first_line
from churnline.writers.files import create_sibling_temp_directory, fsync_file, replace_atomically

_FORMAT = 1
# The name that a build gives a run file: its prediction date, and then its run id.
_NAME_GLOB = "run_????-??-??_????????T????????????.parquet"


@dataclass(frozen=True)
class RunFile:
    path: Path
    run_id: str
    prediction_date: date

    @property
    def has_original_name(self) -> bool:
        return self.path.name == _format_name(self.prediction_date, self.run_id)


@dataclass
class History:
    directory: Path
    # Valid run files, including copies.
    runs: list[RunFile] = field(default_factory=list)
    # Files that are named like runs but are not readable as such, each with the cause.
    invalid_files: dict[Path, str] = field(default_factory=dict)


def read_history(directory: Path) -> History:
    history = History(directory)
    with duckdb.connect() as connection:
        for path in sorted(directory.glob("run_*.parquet")):
            try:
                history.runs.append(_read_run_file(connection, path))
            except (duckdb.Error, ValueError) as error:
                history.invalid_files[path] = get_first_line(error)
    return history


def list_run_patterns(history: History) -> list[str]:
    """Returns glob patterns that match each run once. Raises if a run would be missing."""
    for path, cause in history.invalid_files.items():
        if path.match(_NAME_GLOB) or "newer churnline" in cause:
            raise BadInputError(f"Cannot read the run {path}: {cause}. Restore it, or move it.")
    original_ids = {run.run_id for run in history.runs if run.has_original_name}
    renamed = {run.run_id: run.path for run in history.runs if run.run_id not in original_ids}
    # A pattern, unlike a list of files, still matches after `prune`.
    directory = glob.escape(str(history.directory.resolve()))
    return [f"{directory}/{_NAME_GLOB}"] * bool(original_ids) + [
        glob.escape(str(path.resolve())) for path in renamed.values()
    ]


@contextmanager
def stage_run(connection: Connection, directory: Path) -> Iterator[tuple[Path, Path] | None]:
    """Yields a temporary file with the build's run and its final path, or None if it has no run."""
    rows = connection.table("int_churnline__run_rows")
    with ExitStack() as stack:
        staged = None
        for prediction_date, run_id in rows.select("prediction_date, run_id").limit(1).fetchall():
            path = directory / _format_name(prediction_date, run_id)
            temp_file = stack.enter_context(create_sibling_temp_directory(path)) / "run.tmp"
            rows.write_parquet(str(temp_file))
            fsync_file(temp_file)
            staged = temp_file, path
        yield staged


def mark_launched(directory: Path, run_ids: Iterable[str]) -> None:
    for run_id in run_ids:
        (directory / f"launched_{run_id}").touch()


def delete_customers(directory: Path, customer_ids: list[str]) -> tuple[int, list[str], History]:
    """Returns the number of files rewritten, the ids that none contained, and the history."""
    with _lock_history(directory) as history, duckdb.connect() as connection:
        connection.execute(
            "create table erased as select unnest(?::varchar[]) as id", [customer_ids]
        )
        is_erased = "coalesce(customer_id in (select id from erased), false)"
        found_ids: set[str] = set()
        changed_count = 0
        for run in history.runs:
            rows = _read_parquet(connection, run.path)
            if matches := rows.filter(is_erased).select("customer_id").distinct().fetchall():
                with replace_atomically(run.path) as temp_file:
                    rows.filter(f"not {is_erased}").write_parquet(str(temp_file))
                found_ids.update(customer_id for (customer_id,) in matches)
                changed_count += 1
    return changed_count, [item for item in customer_ids if item not in found_ids], history


def delete_old_runs(directory: Path, keep: int) -> tuple[int, History]:
    """Keeps every launched run, and the run of record of the latest `keep` prediction dates."""
    if keep < 1:
        raise BadInputError(f"keep is {keep}. It must be a positive integer.")
    with _lock_history(directory) as history:
        launched = {
            run.run_id for run in history.runs if (directory / f"launched_{run.run_id}").exists()
        }
        runs_of_record = {
            run.prediction_date: run.run_id
            for run in sorted(history.runs, key=lambda run: (run.run_id in launched, run.run_id))
        }
        retained = launched | {runs_of_record[day] for day in sorted(runs_of_record)[-keep:]}
        removed = [run for run in history.runs if run.run_id not in retained]
        for run in removed:
            run.path.unlink()
    return len({run.run_id for run in removed}), history


def _format_name(prediction_date: date, run_id: str) -> str:
    return f"run_{prediction_date}_{run_id}.parquet"


def _read_run_file(connection: Connection, path: Path) -> RunFile:
    rows = _read_parquet(connection, path)
    summaries = rows.aggregate(
        "format, run_id, prediction_date, count(details)",
        "format, run_id, prediction_date",
    ).fetchall()
    match summaries:
        case [(int(version), *_), *_] if version > _FORMAT:
            raise ValueError(f"it has format {version}, from a newer churnline")
        case [(_, str(run_id), date() as day, 1)] if re.fullmatch(r"\d{8}T\d{12}", run_id):
            run = RunFile(path, run_id, day)
            if run.has_original_name or not path.match(_NAME_GLOB):
                return run
            raise ValueError(f"it contains another run, {_format_name(day, run_id)}")
    raise ValueError("it does not contain exactly one run")


def _read_parquet(connection: Connection, path: Path) -> duckdb.DuckDBPyRelation:
    return connection.read_parquet(glob.escape(str(path)), hive_partitioning=False)


@contextmanager
def _lock_history(directory: Path) -> Iterator[History]:
    """Holds an exclusive lock, which prevents lost updates between concurrent rewrites."""
    if not any(directory.glob("run_*.parquet")):
        raise BadInputError(
            f"There is no run in {directory}. Give the directory of the setting history."
        )
    with FileLock(directory / ".lock"):
        yield read_history(directory)
