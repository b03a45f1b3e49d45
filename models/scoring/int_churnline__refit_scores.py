from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_churnline__model_inputs")
    plan = dbt.ref("int_churnline__refit_plan")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.scoring.score_refits",
        [rows, plan, settings],
        row_id="bigint",
        score="double",
        run="varchar",
        split="varchar",
    )
