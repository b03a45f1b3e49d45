"""Staging parses edge-case ids, timestamps, snapshots and invalid rows equally on both engines."""

from decimal import Decimal

import duckdb
import pandas as pd

from churnline.engine.spark.session import open_spark_session
from support.database import assert_same_rows
from support.lazy_build import LazyBuild
from support.plain_dbt import run_dbt

MODELS = ["stg_churnline__subscriptions", "stg_churnline__attributes", "stg_churnline__event_ids"]
SETTINGS = {"time_zone": "America/New_York", "skip_bad_rows": 0.2, "date_format": "%d/%m/%Y"}
START_TIMES = [
    "1772330400",
    "1772330400000",
    "20260301",
    "2026-02-28 21:30:00 PST",
    "25/02/2026",
    "x",
]
INPUTS = {
    "subscriptions": {
        "customer_id": ["1.0", "2,00", "1e+05", "007", "12.000", "6"],
        "started_at": START_TIMES,
        "ended_at": [1780000000.0, 20260601.0, None, None, None, None],
    },
    "attributes": {
        "customer_id": [Decimal(value).quantize(Decimal("1e-9")) for value in (10, 10, 0)],
        "dbt_valid_from": pd.to_datetime(["2026-01-01 02:00"] * 3, utc=True),
        "dbt_valid_to": ["2026-02-01", None, None],
        "plan": ["pro", "pro", "Pro."],
        "seats": ["1", "1", "2"],
        "fee": ["1,5", "1,5", "2"],
    },
    "events": {"customer_id": ["1.0", "1"], "event_at": [1772330400] * 2},
}


def test_spark_staging_matches_duckdb(master, tmp_path):
    files = {name: tmp_path / f"{name}.parquet" for name in INPUTS}
    for name, columns in INPUTS.items():
        pd.DataFrame(columns).to_parquet(files[name], use_deprecated_int96_timestamps=True)
    duckdb_build = LazyBuild(tmp_path, **files, **SETTINGS).run(*MODELS)
    assert duckdb_build.fetch_value("select count(*) from stg_churnline__subscriptions") == 5

    sources = {name: f"parquet.`{file}`" for name, file in files.items()}
    with open_spark_session(master, tmp_path / "warehouse") as spark:
        selection = " ".join(f"+{model}" for model in MODELS)
        run_dbt(tmp_path, "run", "--target", "spark", "--select", selection, **sources, **SETTINGS)
        for model in MODELS:
            spark.table(f"churnline.{model}").write.parquet(str(tmp_path / model))
            spark_rows = duckdb.read_parquet(f"{tmp_path}/{model}/*.parquet").df()
            assert_same_rows(spark_rows, duckdb_build.fetch_frame(f"from {model}"))
