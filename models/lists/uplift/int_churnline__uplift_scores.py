from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_churnline__uplift_rows")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.uplift.score_uplift",
        [rows, settings],
        offer="varchar",
        row_id="bigint",
        customer_id="varchar",
        risk="double",
        uplift="double",
    )
