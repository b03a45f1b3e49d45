from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    models = dbt.ref("int_churnline__fitted_models")
    metadata = dbt.ref("int_churnline__model_metadata")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "serialization.stored_model.store_model",
        [models, metadata, settings],
        path="varchar",
    )
