from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_churnline__model_inputs")
    models = dbt.ref("int_churnline__fitted_models")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.importance.compute_classifier_importance",
        [rows, models, settings],
        feature="varchar",
        level="varchar",
        value="double",
        low="double",
        high="double",
    )
