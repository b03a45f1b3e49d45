from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_churnline__survival_rows")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.survival.fit_survival",
        [rows, settings],
        model="varchar",
        measure="varchar",
        row_id="bigint",
        feature="varchar",
        level="varchar",
        value="double",
        low="double",
        high="double",
    )
