from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_churnline__model_inputs")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.scoring.fit_or_load",
        [rows, settings],
        kind="varchar",
        row_id="bigint",
        score="double",
        algorithm="varchar",
        resampling="varchar",
        is_chosen="boolean",
        archive="blob",
        metadata="varchar",
    )
