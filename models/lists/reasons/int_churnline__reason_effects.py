from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    reason_rows = dbt.ref("int_churnline__reason_rows")
    catalogue = dbt.ref("int_churnline__reason_features")
    models = dbt.ref("int_churnline__fitted_models")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.reasons.compute_reason_effects",
        [reason_rows, catalogue, models, settings],
        customer_id="varchar",
        rank="bigint",
        feature="varchar",
        number="double",
        text="varchar",
        usual_number="double",
        usual_text="varchar",
        effect="double",
    )
