"""The public functions that delete from the history."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from churnline.errors import BadInputError
from churnline.state.history import delete_customers, delete_old_runs
from churnline.state.paths import expand_path


def forget(history: str | Path, customer_ids: Any) -> int:
    """Deletes customers from every run file in the history.

    It does not modify inputs, campaigns or databases. A later build records a customer again if
    they are still in its inputs.

    Args:
        history: The directory of the `history` setting.
        customer_ids: The ids to delete, as they appear in the contact list: one id, a sequence, or
            a data frame with one column or with a column `customer_id`.

    Returns:
        The number of run files that contained any of the ids.

    Raises:
        BadInputError: `history` has no run files, or one is read-only.
        ChurnlineError: Rewriting a run file failed.

    Warns:
        UserWarning: No run contains some of the ids, or a file could not be read.
    """
    file_count, _, problems = forget_customers(history, customer_ids)
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    return file_count


def prune(history: str | Path, keep: int) -> int:
    """Deletes all runs except launched ones and the run of record of the latest prediction dates.

    Files that are not valid runs are neither counted nor deleted.

    Args:
        history: The directory of the `history` setting.
        keep: The number of prediction dates to keep.

    Returns:
        The number of runs deleted.

    Raises:
        BadInputError: `keep` is less than 1, or `history` has no run files.
    """
    return delete_old_runs(expand_path(history), keep)[0]


def forget_customers(history: str | Path, customer_ids: Any) -> tuple[int, list[str], list[str]]:
    """Returns the number of files rewritten, the unmatched ids, and a sentence for each problem."""
    file_count, unmatched, runs = delete_customers(expand_path(history), _list_ids(customer_ids))
    problems = [f"No run contains these ids: {', '.join(unmatched)}."] if unmatched else []
    problems += [
        f"{path} is not a readable run, so it may still contain the customers: {cause}."
        for path, cause in runs.invalid_files.items()
    ]
    return file_count, unmatched, problems


def _list_ids(values: Any) -> list[str]:
    if names := list(getattr(values, "column_names", getattr(values, "columns", []))):
        if len(names) > 1 and "customer_id" not in names:
            raise BadInputError(
                f"customer_ids has {len(names)} columns, and none is customer_id. Give one column."
            )
        values = values[names[0] if len(names) == 1 else "customer_id"]
    if hasattr(values, "to_pylist"):
        values = values.to_pylist()
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    # A data frame converts integer ids to floats if any is missing.
    texts = (
        str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        for value in values
    )
    return list(dict.fromkeys(texts))
