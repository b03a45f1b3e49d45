from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    calibration = dbt.ref("int_churnline__calibration")
    outcomes = dbt.ref("int_churnline__outcomes")
    open_outcomes = dbt.ref("int_churnline__open_outcomes")
    pairs = dbt.ref("int_churnline__refit_pairs")
    summary = dbt.ref("int_churnline__score_summary")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.live_curve.fit_live_curve",
        [calibration, outcomes, open_outcomes, pairs, summary, settings],
        cutoff="double",
        validation_cutoff="double",
        validation_rows="bigint",
        validation_probability="double",
        probability="double",
        error="double",
        running_reach="double",
        due_reach="double",
        overdue_reach="double",
        seasonal_shifts="varchar",
    )
