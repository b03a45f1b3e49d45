"""Converts model files of formats 1 and 2 to the current objects and metadata."""

from collections.abc import Callable
from functools import partial
from typing import Any
from zipfile import ZipFile

from churnline.legacy.skops_archive import read_proxy_objects
from churnline.serialization.from_sklearn import convert_pipeline
from churnline.serialization.members import Custom, Member

# Early files have no value for these settings, so any current value is accepted.
_LATER_SETTINGS = {"max_pause_days", "mrr_in_cents"}


def read_format_1_members(
    archive: ZipFile, load_pipelines: Callable[[], dict[str, Any]]
) -> dict[str, Member]:
    """Format 1 is a skops archive. `load_pipelines` is called only for a custom estimator."""

    def load_custom(name: str) -> Custom:
        return Custom(load_pipelines()[name][-1])

    return {
        name: convert_pipeline(name, pipeline, partial(load_custom, name))
        for name, pipeline in read_proxy_objects(archive).items()
    }


def upgrade_metadata(metadata: dict[str, Any], current_settings: dict[str, Any]) -> dict[str, Any]:
    """Returns `metadata` with the keys that the current format has."""
    defaults = {name: current_settings[name] for name in _LATER_SETTINGS}
    settings = defaults | metadata["settings"]
    metadata = (
        {"out_of_sample_from": settings.get("complete_before")} | metadata | {"settings": settings}
    )
    if "live_curve" in metadata:
        return metadata
    # Format 1 stores only the validation calibration curve.
    live_curve = [
        step
        | {"validation_cutoff": step["cutoff"], "validation_probability": step["probability"]}
        | {"error": 0.1, "running_reach": 1, "due_reach": 0, "overdue_reach": 0}
        for step in metadata["calibration"]
    ]
    return metadata | {"live_curve": live_curve}
