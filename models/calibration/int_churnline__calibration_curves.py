from typing import Any

from churnline.training import run_step


def model(dbt: Any, session: Any) -> Any:
    bins = dbt.ref("int_churnline__bins")
    bucket_counts = dbt.ref("int_churnline__bucket_bin_counts")
    weights = dbt.ref("int_churnline__bootstrap_weights")
    summary = dbt.ref("int_churnline__score_summary")
    settings = dbt.ref("stg_churnline__settings")
    return run_step(
        session,
        settings,
        "training.curves.fit_curves",
        [bins, bucket_counts, weights, summary],
        replicate="bigint",
        score_from="double",
        probability="double",
        isotonic_probability="double",
        score_set="varchar",
    )
