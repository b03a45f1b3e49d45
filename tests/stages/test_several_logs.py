"""Each event log is parsed with its own formats, and checked against the others for overlap."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from churnline.errors import BadInputError
from support.lazy_build import LazyBuild

pytestmark = pytest.mark.slow

OVERLAP = "stg_churnline__event_overlap"
DAYS = pd.date_range("2026-01-01", periods=30).repeat(10)
DAILY_EVENTS = pd.DataFrame({"customer_id": [1, 1, *range(8)] * 30, "event_at": DAYS})
TIMED_EVENTS = DAILY_EVENTS.assign(event_at=DAYS + pd.to_timedelta(np.arange(300) % 10, "h"))


def write_logs(directory, logs):
    paths = []
    for name, rows in logs.items():
        path = directory / name
        path.parent.mkdir(exist_ok=True)
        getattr(rows, f"to_{path.suffix[1:]}")(path, index=False)
        paths.append(str(path))
    return paths


@pytest.mark.parametrize("kinds", ["csv csv", "parquet parquet", "csv parquet"])
def test_files_may_share_equal_rows_but_not_a_period(tmp_path, kinds):
    def count_events(*parts):
        names = [f"{index}.{kind}" for index, kind in enumerate(kinds.split())]
        paths = write_logs(tmp_path, dict(zip(names, parts, strict=True)))
        events = paths if kinds == "csv parquet" else tmp_path / f"[01].{kinds.split()[0]}"
        database = LazyBuild(tmp_path, events=events).run(OVERLAP)
        return database.fetch_value("select count(*) from stg_churnline__events")

    assert count_events(DAILY_EVENTS[:101], DAILY_EVENTS[101:]) == 300
    assert count_events(DAILY_EVENTS[::2], DAILY_EVENTS[1::2]) == 300
    with pytest.raises(BadInputError, match="10 events would count twice"):
        count_events(DAILY_EVENTS[:110], DAILY_EVENTS[100:])
    with pytest.raises(BadInputError, match="4 events would count twice"):
        count_events(TIMED_EVENTS[:107], TIMED_EVENTS[103:])


def test_number_and_date_formats_are_detected_per_log(tmp_path):
    german = pd.DataFrame(
        {"customer_id": "a", "event_at": ["13.02.2026", "01.03.2026"], "amount": ["8.654", "1,50"]}
    )
    american = pd.DataFrame(
        {"customer_id": "b", "event_at": ["02/13/2026", "01/03/2026"], "amount": ["1.25", "1,500"]}
    )
    typed = pd.DataFrame({"customer_id": ["c"], "event_at": DAYS[:1], "amount": 8.654})
    paths = write_logs(tmp_path, {"de.csv": german, "us.csv": american, "shop.parquet": typed})
    assert LazyBuild(tmp_path, events=paths).fetch_rows(
        "select customer_id, event_on::varchar, amount from stg_churnline__events order by all"
    ) == [
        ("a", "2026-02-13", 8654),
        ("a", "2026-03-01", 1.5),
        ("b", "2026-01-03", 1500),
        ("b", "2026-02-13", 1.25),
        ("c", "2026-01-01", 8.654),
    ]


def test_untyped_logs_are_named_after_their_keys_or_directories(tmp_path):
    def list_types(events):
        return LazyBuild(tmp_path, events=events).fetch_column(
            "select distinct given_type from stg_churnline__events order by 1"
        )

    first, second = TIMED_EVENTS[:100], TIMED_EVENTS[100:]
    paths = write_logs(tmp_path, {"orders/part-0.csv": first, "logins/part-0.csv": second})
    assert list_types([str(Path(path).with_name("part-*")) for path in paths]) == [
        "logins",
        "orders",
    ]
    assert list_types({"2025": first, "2026": second}) == ["2025", "2026"]
